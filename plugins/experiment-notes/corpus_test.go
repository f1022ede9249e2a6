//go:build unix

package notes

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk/sdktest"
)

// occurrence is one real run of one kind of failure.
type occurrence struct{ kind, command, output string }

// TestCorpus really runs each kind of failure in testdata three times, with other
// paths and values. It teaches half of the kinds a fix, and then all. A repeat
// must get its own kind's fix, and no error may get another's.
func TestCorpus(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			judge(t, provoke(t, file))
		})
	}
}

// provoke runs several kinds at once, since nearly all of this package's time goes into these compilers and interpreters.
func provoke(t *testing.T, file string) (kinds [][]occurrence) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		status, _ := strconv.Atoi(strings.Split(request.URL.Path, "/")[1])
		w.WriteHeader(status)
	}))
	defer server.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	table, err := os.ReadFile(file)
	sdktest.NoError(t, err)
	addresses := strings.NewReplacer("SERVER", server.URL, "CLOSED", closed.URL)
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(table))), func(line string) bool { return strings.HasPrefix(line, "#") })
	kinds = make([][]occurrence, len(lines))
	var running sync.WaitGroup
	for i, line := range lines {
		running.Go(func() {
			cores <- struct{}{}
			defer func() { <-cores }()
			kinds[i] = runThrice(t, strings.TrimSpace(line), addresses)
		})
	}
	running.Wait()
	if t.Failed() {
		t.FailNow()
	}
	return slices.DeleteFunc(kinds, func(runs []occurrence) bool { return len(runs) == 0 })
}

// cores holds a token for each kind that is running.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

// runThrice takes a kind as "program :: set-up :: command". It gives nothing if this machine lacks the program.
func runThrice(t *testing.T, kind string, addresses *strings.Replacer) (runs []occurrence) {
	env := append(os.Environ(), "LC_ALL=C", "GOPROXY=off", "GOFLAGS=", "PIP_NO_INDEX=1", "NO_PROXY=*", "no_proxy=*",
		"npm_config_offline=true", "npm_config_update_notifier=false", "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com")
	for i, name := range []string{"alpha", "zeta_two", "report"} {
		values := strings.NewReplacer("NAME", name, "NUM", fmt.Sprint(7+i*311))
		fields := strings.Split(addresses.Replace(values.Replace(kind)), " :: ")
		program, setUp, command := fields[0], fields[1], fields[2]
		if _, err := exec.LookPath(program); err != nil {
			return nil
		}
		dir := t.TempDir()
		if setUp != "true" {
			receipt, err := local.Run(t.Context(), run.Command{Shell: setUp, Dir: dir, Env: env})
			if err != nil || receipt.ExitCode != 0 {
				t.Errorf("%+v, %v", receipt, err)
				return nil
			}
		}
		receipt, err := local.Run(t.Context(), run.Command{Shell: command, Dir: dir, Env: env})
		if err != nil || receipt.ExitCode == 0 {
			t.Errorf("did not fail: %+v, %v", receipt, err)
			return nil
		}
		runs = append(runs, occurrence{kind: kind, command: command, output: receipt.Output})
	}
	return runs
}

func judge(t *testing.T, kinds [][]occurrence) {
	r := newRig(t)
	taught := map[string]bool{}
	var repeats, right, asked, wrong int
	for half := range 2 {
		for i, runs := range kinds {
			if first := runs[0]; i%2 == half {
				taught[first.kind] = true
				r.ran(session(fmt.Sprint(i)), first.command, 2, first.output)
				r.ran(session(fmt.Sprint(i)), fmt.Sprint("mend ", i), 0, "")
				r.ran(session(fmt.Sprint(i)), first.command, 0, "")
			}
		}
		for i, runs := range kinds {
			for _, run := range runs[1:] {
				matches := sdktest.Must(r.Rig, api.Match, owner, api.MatchInput{Cmd: run.command, Error: run.output}).Matches
				isRight := len(matches) == 1 && matches[0].Fix == fmt.Sprint("mend ", i)
				asked++
				if len(matches) > 0 && !isRight {
					wrong++
					t.Logf("a wrong fix %v for %s\n%s", matches, run.kind, run.output)
				}
				if half == 0 {
					continue
				}
				repeats++
				if isRight {
					right++
				} else if len(matches) == 0 {
					t.Logf("no fix for %s\n%s\nfirst:\n%s", run.kind, run.output, runs[0].output)
				}
			}
		}
	}
	t.Logf("%d kinds: %d of %d repeats got the right fix; %d of %d errors got a wrong one", len(taught), right, repeats, wrong, asked)
	if repeats == 0 || right*100 < repeats*95 || wrong*100 > asked {
		t.Fail()
	}
}
