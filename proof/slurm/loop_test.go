//go:build linux

package slurm_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

// lab is a repository whose verify logs each of its runs, and waits while the file "hold" names its cost.
type lab struct {
	t           *testing.T
	binary, dir string
}

func newLab(t *testing.T, binary string) lab {
	l := lab{t: t, binary: binary, dir: t.TempDir()}
	sh(t, l.dir, `mkdir repo state; touch hold; cd repo; git init -q; echo 100 > cost
echo '{"plugins":{"entries":{"ganglion":{"config":{"autoresearch-loop":{"slurm":{"partition":"work"}}}}}}}' > ../state/openclaw.json
cat > verify.sh <<END
echo "\$(cat cost) \$SLURM_JOB_PARTITION \$(test -e litter && echo littered)" >> `+l.dir+`/runs; touch litter
while grep -qxf cost `+l.dir+`/hold; do sleep 0.05; done
echo "METRIC cost=\$(cat cost)"
END
git add .; git -c user.name=a -c user.email=a@example.com commit -qm first`)
	return l
}

func (l lab) command(args ...string) *exec.Cmd {
	command := exec.Command(l.binary, append([]string{"loop"}, append(args, "--json")...)...)
	command.Dir = filepath.Join(l.dir, "repo")
	command.Env = append(os.Environ(), "OPENCLAW_STATE_DIR="+filepath.Join(l.dir, "state"))
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

func (l lab) loop(args ...string) (run api.Run) {
	l.t.Helper()
	output, err := l.command(args...).Output()
	if err != nil {
		l.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	sdktest.NoError(l.t, json.Unmarshal(output, &run))
	return run
}

// inBackground gives a function that kills the process, with its plugins.
func (l lab) inBackground(args ...string) (kill func()) {
	command := l.command(args...)
	sdktest.NoError(l.t, command.Start())
	kill = func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	}
	l.t.Cleanup(kill)
	return kill
}

func (l lab) runsOf(cost string) int {
	return strings.Count("\n"+sh(l.t, l.dir, "cat runs || true"), "\n"+cost+" work")
}

func (l lab) awaitRun(cost string) {
	l.t.Helper()
	sdktest.Eventually(l.t, "a run at "+cost, func() bool { return l.runsOf(cost) > 0 })
}

func (l lab) hold(costs string) { sh(l.t, l.dir, "printf '%s\\n' "+costs+" > hold") }

// The nth attempt sets the cost to 100 - n, and logs that it was made.
func (l lab) start(more ...string) []string {
	agent := "read a n rest; echo $((100 - n)) > cost; echo $n >> " + l.dir + "/edits"
	return append([]string{"start", "--goal", "lower the cost", "--verify", "sh verify.sh", "--runner", "slurm", "--agent-cmd", agent}, more...)
}

func TestALoopOnSlurm(t *testing.T) {
	needSlurm(t)
	binary := filepath.Join(t.TempDir(), "ganglion")
	sh(t, "", "go build -o "+binary+" ../../cmd/ganglion")

	t.Run("a kill of our process submits nothing twice, and a lost job is no verdict", func(t *testing.T) {
		l := newLab(t, binary)
		l.hold("100 99 98")
		kill := l.inBackground(l.start("--max-iterations", "2")...)
		l.awaitRun("100")
		kill()
		l.hold("99 98")
		kill = l.inBackground("resume")
		l.awaitRun("99")
		kill()
		sdktest.Equal(t, sh(t, "", "squeue --noheader --states=running | wc -l"), "1")

		l.inBackground("resume")
		l.hold("98")
		l.awaitRun("98")
		sh(t, "", "sbatch --wait --partition=urgent --exclusive --output=/dev/null --wrap=true")
		l.hold("none")
		sdktest.Eventually(t, "the end", func() bool { return l.loop("status").Status.Over() })
		run := l.loop("status")
		sdktest.Equal(t, []int{run.Iteration, run.Successes, run.Runs}, []int{2, 2, 6})
		sdktest.Equal(t, []int{l.runsOf("100"), l.runsOf("99"), l.runsOf("98")}, []int{4, 1, 2})
		sdktest.Equal(t, sh(t, l.dir, "cat edits"), "1\n2")
		sdktest.Lacks(t, sh(t, l.dir, "cat runs"), "littered")
	})

	for name, killFirst := range map[string]bool{"a stop cancels every job": false, "so does a stop after a kill": true} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, binary)
			l.hold("99 98 97")
			kill := l.inBackground(l.start("--parallel", "3", "--max-repeats", "1")...)
			for _, cost := range []string{"99", "98", "97"} {
				l.awaitRun(cost)
			}
			if killFirst {
				kill()
			}
			sdktest.Equal(t, l.loop("stop").Status, api.Stopped)
			sdktest.Eventually(t, "the queue to empty", func() bool { return sh(t, "", "squeue --noheader") == "" })
			sdktest.Equal(t, sh(t, l.dir, "find state -name stdout"), "")
		})
	}
}
