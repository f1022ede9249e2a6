//go:build unix

package verdicts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	loop "ganglion/plugins/autoresearch-loop"
	"ganglion/plugins/autoresearch-loop/api"
	tasks "ganglion/plugins/task-tree"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// checkers is the folder that scripts/checkers.sh fills.
var checkers = os.Getenv("GANGLION_CHECKERS")

func TestMain(m *testing.M) {
	sdktest.Register(loop.New(), tasks.New())
	if checkers != "" {
		_ = os.Setenv("PATH", filepath.Join(checkers, "venv/bin")+":"+os.Getenv("GANGLION_GOLANGCI")+":"+os.Getenv("PATH"))
	}
	_ = os.Unsetenv("VIRTUAL_ENV")
	_ = os.Setenv("UV_OFFLINE", "1")
	_ = os.Setenv("UV_FIND_LINKS", filepath.Join(checkers, "wheels"))
	_ = os.Setenv("UV_NO_INDEX", "1")
	_ = os.Setenv("npm_config_update_notifier", "false")
	os.Exit(m.Run())
}

// need skips a test that lacks a program. In CI that is a failure.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if program == "node_modules" && checkers != "" {
			continue
		}
		_, err := exec.LookPath(program)
		if err != nil && os.Getenv("GANGLION_NO_SKIPS") != "" {
			t.Fatal(err)
		}
		if err != nil {
			t.Skipf("%s is missing; scripts/test fetches all but cargo, hyperfine, wrk and make", program)
		}
	}
}

type project struct {
	*sdktest.Rig
	dir, side string
	user      sdk.Caller
}

// newProject commits the files of an archive. Scripts that start with #! can be run.
func newProject(t *testing.T, files []txtar.File) *project {
	t.Helper()
	base, _ := filepath.EvalSymlinks(t.TempDir())
	p := &project{Rig: sdktest.New(t, `{"task-tree": {"max_tries": 1}}`), dir: filepath.Join(base, "app"), side: t.TempDir()}
	p.user = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI, Dir: p.dir}
	for _, file := range files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(string(file.Data), "#!") {
			mode = 0o755
		}
		path := filepath.Join(p.dir, file.Name)
		sdktest.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		sdktest.NoError(t, os.WriteFile(path, file.Data, mode))
	}
	p.sh("git init -q -b main; git config user.name user; git config user.email user@example.com; git add .; git commit -qm first")
	return p
}

func projectOf(t *testing.T, archive string) *project {
	t.Helper()
	return newProject(t, txtar.Parse([]byte(archive)).Files)
}

func (p *project) sh(script string) string {
	p.T.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "SIDE="+p.side)
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.T.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// agent makes the nth edit in the nth attempt, and keeps each brief.
func (p *project) agent(edits ...string) {
	script := fmt.Sprintf("SIDE=%q; cat > $SIDE/brief; n=$(sed -n '1s/Attempt \\([0-9]*\\).*/\\1/p' $SIDE/brief); cp $SIDE/brief $SIDE/brief$n\n", p.side)
	script += "sub() { sed -i.old \"$1\" \"$2\"; rm \"$2.old\"; }\ncase $n in\n"
	for i, edit := range edits {
		script += fmt.Sprintf("%d) %s\n;;\n", i+1, edit)
	}
	sdktest.NoError(p.T, os.WriteFile(filepath.Join(p.side, "agent.sh"), []byte(script+"esac\n"), 0o600))
	p.UseAgentCmd("sh " + filepath.Join(p.side, "agent.sh"))
}

// loop has no flag beyond the goal and the command.
func (p *project) loop(goal, verify string, edits ...string) api.Run {
	p.T.Helper()
	return p.loopWith(api.StartInput{Goal: goal, Verify: verify}, edits...)
}

func (p *project) loopWith(in api.StartInput, edits ...string) api.Run {
	p.T.Helper()
	p.agent(edits...)
	in.MaxIterations = len(edits)
	return sdktest.Must(p.Rig, api.Start, p.user, in).Run
}

func verdicts(run api.Run) string {
	var all []string
	for _, attempt := range run.History {
		all = append(all, string(attempt.Result)+":"+string(attempt.Reason))
	}
	return strings.Join(all, " ")
}
