//go:build unix

package proof

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	loop "ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

// run is a loop in which the test makes the edits. Its metric is the number in a file. cmd/ganglion has the kills.
type run struct {
	*pack
	id, repo, worktree string
}

func (r run) shell(script string) string {
	r.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = r.repo
	command.Env = environ(r.repo)
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func beginRun(p *pack) run {
	r := run{pack: p, repo: p.t.TempDir()}
	r.shell("git init -q -b main; echo 100 > cost; git add .; git -c user.name=u -c user.email=u@example.com commit -qm first")
	begun := decoded[loop.Run](p, "loop.begin", `{"goal": "lower", "verify": "echo METRIC cost=$(cat cost)", "repo": %q}`, r.repo)
	r.id = begun.ID
	r.worktree = begun.Worktree
	return r
}

func (r run) edit(cost int) {
	writeFile(r.t, filepath.Join(r.worktree, "cost"), fmt.Appendln(nil, cost))
}

func (r run) keep(cost int) {
	r.t.Helper()
	r.edit(cost)
	sdktest.Equal(r.t, decoded[loop.Run](r.pack, "loop.step", `{"id": %q}`, r.id).Best, new(float64(cost)))
}

// checkHistory also checks the run's branch, and that the user's checkout is as it was.
func (r run) checkHistory(keeps ...int) {
	r.t.Helper()
	status := decoded[loop.Run](r.pack, "loop.status", `{"id": %q}`, r.id)
	var kept []int
	for _, attempt := range status.History {
		kept = append(kept, int(*attempt.Metric))
	}
	sdktest.Equal(r.t, kept, keeps)
	shown := r.shell("git fsck --no-dangling; git status --short; cat cost; git show " + status.Branch + ":cost")
	sdktest.Equal(r.t, shown, fmt.Sprintf("100\n%d\n", keeps[len(keeps)-1]))
}

func TestADamagedRunIsNamedKeptAndConfined(t *testing.T) {
	p := start(t, t.TempDir())
	hurt := beginRun(p)
	other := beginRun(p)
	hurt.keep(99)
	other.keep(97)
	folder := filepath.Join(p.root, agentFolder, "loops", hurt.id)
	eachDamage(t, folder, []string{"run.json", "attempts/1.patch"}, sized(2, 40), func(t *testing.T, name string, damaged []byte) {
		path := filepath.Join(folder, name)
		whole, _ := os.ReadFile(path) // eachDamage has read it.
		writeFile(t, path, damaged)
		other.checkHistory(97)
		sdktest.Holds(t, p.must("loop.list", `{}`), other.id)
		if _, err := p.call("loop.summary", `{"id": %q}`, hurt.id); err != nil {
			sdktest.Holds(t, p.must("doctor", `{}`), path)
			for _, op := range []string{"loop.step", "loop.resume", "loop.stop", "loop.clean"} {
				sdktest.Holds(t, fmt.Sprint(p.call(op, `{"id": %q}`, hurt.id)), path)
			}
		} else {
			hurt.checkHistory(99)
			p.must("loop.report", `{"id": %q}`, hurt.id)
		}
		left, _ := os.ReadFile(path) // It is compared.
		sdktest.Equal(t, string(left), string(damaged))
		writeFile(t, path, whole)
	})
	hurt.keep(98)
	hurt.checkHistory(99, 98)
}

func TestManyProcessesJudgeOneEditOnce(t *testing.T) {
	r := beginRun(start(t, t.TempDir()))
	r.edit(99)
	var stepping sync.WaitGroup
	for range sized(3, 20) {
		p := start(t, r.root)
		stepping.Go(func() {
			if _, err := p.call("loop.step", `{"id": %q}`, r.id); err != nil && !strings.Contains(err.Error(), "is running") {
				t.Error(err)
			}
		})
	}
	stepping.Wait()
	status := decoded[loop.Run](r.pack, "loop.status", `{"id": %q}`, r.id)
	sdktest.Equal(t, status.Successes, 1)
	sdktest.Equal(t, status.Best, new(99.0))
	sdktest.Equal(t, status.Iteration, len(status.History))
	sdktest.Equal(t, r.shell("git rev-list --count main.."+status.Branch), "1\n")
}
