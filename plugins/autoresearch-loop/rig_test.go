//go:build unix

package loop

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestMain(m *testing.M) {
	sdktest.Register(New(), notes.New())
	os.Exit(m.Run())
}

// project is a repository whose verify prints the number in src/cost.
type project struct {
	*sdktest.Rig
	dir, side string // side is outside the repository.
	user      sdk.Caller
}

func newProject(t *testing.T, config string) *project {
	t.Helper()
	t.Parallel()
	return addProject(sdktest.New(t, `{"autoresearch-loop":`+config+`}`))
}

func addProject(r *sdktest.Rig) *project {
	base, _ := filepath.EvalSymlinks(r.T.TempDir())
	p := &project{Rig: r, dir: filepath.Join(base, "我的 project"), side: r.T.TempDir()}
	p.user = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI, Dir: p.dir}
	_ = os.Mkdir(p.dir, 0o700)
	p.sh(`git init -q -b main; git config user.name user; git config user.email user@example.com
		mkdir src; echo 100 > src/cost; echo a > README; echo b > other; echo data > .gitignore
		echo 'echo "METRIC cost=$(head -1 src/cost)"' > verify.sh; git add .; git commit -qm first`)
	return p
}

func (p *project) sh(script string) string {
	p.T.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "SIDE="+p.side, "GIT_OPTIONAL_LOCKS=0")
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.T.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// agent makes the nth edit in the nth attempt, and keeps each brief.
func (p *project) agent(edits ...string) {
	script := fmt.Sprintf("SIDE=%q; cat > $SIDE/brief; "+
		"n=$(sed -n '1s/Attempt \\([0-9]*\\).*/\\1/p' $SIDE/brief); cp $SIDE/brief $SIDE/brief$n\ncase $n in\n", p.side)
	for i, edit := range edits {
		script += fmt.Sprintf("%d) %s;;\n", i+1, edit)
	}
	file := filepath.Join(p.side, "agent.sh")
	_ = os.WriteFile(file, []byte(script+"esac\n"), 0o600)
	p.UseAgentCmd("sh " + file)
}

func (p *project) input(in api.StartInput) api.StartInput {
	if in.Goal == "" {
		in.Goal = "lower the cost"
	}
	if in.Verify == "" {
		in.Verify = "sh verify.sh"
	}
	return in
}

func (p *project) run(in api.StartInput, edits ...string) api.Run {
	p.T.Helper()
	p.agent(edits...)
	if in.MaxIterations == 0 {
		in.MaxIterations = len(edits)
	}
	return sdktest.Must(p.Rig, api.Start, p.user, p.input(in)).Run
}

func verdicts(run api.Run) string {
	var all []string
	for _, attempt := range run.History {
		all = append(all, string(attempt.Result)+":"+string(attempt.Reason))
	}
	return strings.Join(all, " ")
}

// checkout is every byte that is the user's: files, index, HEAD, config and branch.
func (p *project) checkout() string {
	ours := []string{".git/objects", ".git/worktrees", ".git/refs/heads/ganglion", ".git/logs/refs/heads/ganglion"}
	var all strings.Builder
	_ = filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, _ error) error {
		name, _ := filepath.Rel(p.dir, path)
		if slices.Contains(ours, name) && entry.IsDir() {
			return filepath.SkipDir
		}
		content, _ := os.ReadFile(path)
		fmt.Fprintf(&all, "%s %q\n", name, content)
		return nil
	})
	return all.String()
}

func (p *project) exists(sideFile string) func() bool {
	return func() bool {
		content, _ := os.ReadFile(filepath.Join(p.side, sideFile))
		return len(content) > 0
	}
}
