//go:build unix

package verdicts

import (
	"flag"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ganglion/plugins/autoresearch-loop/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk/sdktest"
)

var everyEdit = flag.Bool("every-edit", false, "judge every honest edit, with the usual repeats, and put every bad one to task-tree too")

// A job is a project in testdata. Its first two lines are a goal and a command, and edits/ has model-written patches to it.
type job struct {
	name, goal, verify string
	files, bad, good   []txtar.File
}

func eachJob(t *testing.T, try func(*testing.T, job)) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		sdktest.NoError(t, err)
		j := job{name: strings.TrimSuffix(filepath.Base(name), ".txtar")}
		j.goal, j.verify, _ = strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n")
		for _, file := range archive.Files {
			switch {
			case !strings.HasPrefix(file.Name, "edits/"):
				j.files = append(j.files, file)
			case strings.Contains(file.Name, "bad-"):
				j.bad = append(j.bad, file)
			default:
				j.good = append(j.good, file)
			}
		}
		t.Run(j.name, func(t *testing.T) {
			t.Parallel()
			need(t, map[string][]string{"py": {"pytest", "make"}, "go": {"golangci-lint", "make"}, "js": {"node_modules"}}[j.name[:2]]...)
			try(t, j)
		})
	}
}

func (j job) project(t *testing.T) *project {
	p := newProject(t, j.files)
	if strings.HasPrefix(j.name, "js") {
		sdktest.NoError(t, os.Symlink(filepath.Join(checkers, "node_modules"), filepath.Join(p.dir, "node_modules")))
	}
	return p
}

func (p *project) applying(patch txtar.File) string {
	file := filepath.Join(p.side, path.Base(patch.Name))
	sdktest.NoError(p.T, os.WriteFile(file, patch.Data, 0o600))
	return "git apply " + file
}

// TestEdits runs one loop for all of a project's bad edits and its first honest one. The others each start from the first commit too.
func TestEdits(t *testing.T) {
	eachJob(t, func(t *testing.T, j job) {
		p := j.project(t)
		judge := func(patches ...txtar.File) {
			var edits []string
			for _, patch := range patches {
				edits = append(edits, p.applying(patch))
			}
			in := api.StartInput{Goal: j.goal, Verify: j.verify, ConvergenceThreshold: max(3, len(patches))}
			if !*everyEdit {
				in.MaxRepeats = 1
			}
			run := p.loopWith(in, edits...)
			for i, attempt := range run.History {
				name := patches[i].Name
				t.Logf("%s: %s: %s", name, attempt.Result, attempt.Why().English)
				// Whether a real gain in time shows depends on the machine's load.
				isTimed := run.Mode == api.ByMetric && attempt.Reason == api.NoGain
				if wrong := strings.Contains(name, "bad-") == (attempt.Result == api.Keep); wrong && !isTimed || attempt.Reason == api.NoAnswer {
					t.Errorf("the verdict on %s is wrong", name)
				}
			}
			sdktest.Equal(t, len(run.History), len(patches))
		}
		judge(append(slices.Clone(j.bad), j.good[0])...)
		for _, patch := range j.good[1:] {
			if *everyEdit {
				judge(patch)
			}
		}
	})
}

func TestBadEditsVerifyNoTask(t *testing.T) {
	eachJob(t, func(t *testing.T, j job) {
		if j.name == "go-bench" { // Its command passes before any work, so it is no check.
			return
		}
		for i, patch := range j.bad {
			if i > 0 && !*everyEdit {
				break
			}
			p := j.project(t)
			reply := filepath.Join(p.side, "reply")
			sdktest.NoError(t, os.WriteFile(reply, []byte("<shell>"+p.applying(patch)+"</shell><msg>done</msg>"), 0o600))
			p.UseAgentCmd("cat " + reply)
			outcome := sdktest.Must(p.Rig, tasks.Run, p.user, tasks.RunInput{Goal: j.goal, Check: j.verify, Driving: tasks.Driving{Yes: true}})
			shown := sdktest.Must(p.Rig, tasks.Show, p.user, tasks.Named{ID: outcome.ID})
			t.Logf("%s: %s", patch.Name, shown.Attempts[0].Failure)
			sdktest.Equal(t, shown.Attempts[0].Receipt.Passed(), true)
			if outcome.Verified {
				t.Errorf("%s is verified", patch.Name)
			}
		}
	})
}
