//go:build unix

package notes

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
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
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { judge(t, provoke(t, file)) })
	}
}

func provoke(t *testing.T, file string) (kinds [][]occurrence) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		status, _ := strconv.Atoi(strings.Split(request.URL.Path, "/")[1])
		w.WriteHeader(status)
	}))
	defer server.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	table, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	env := append(os.Environ(), "LC_ALL=C", "GOPROXY=off", "GOFLAGS=", "PIP_NO_INDEX=1", "npm_config_offline=true", "npm_config_update_notifier=false", "NO_PROXY=*", "no_proxy=*", "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com")
	for line := range strings.Lines(string(table)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var runs []occurrence
		for i, name := range []string{"alpha", "zeta_two", "report"} {
			fields := strings.Split(strings.NewReplacer("NAME", name, "NUM", fmt.Sprint(7+i*311), "SERVER", server.URL, "CLOSED", closed.URL).Replace(strings.TrimSpace(line)), " :: ")
			if _, err := exec.LookPath(fields[0]); err != nil {
				break
			}
			dir := t.TempDir()
			if receipt, err := local.Run(t.Context(), run.Command{Shell: fields[1], Dir: dir, Env: env}); err != nil || receipt.ExitCode != 0 {
				t.Fatalf("%+v, %v", receipt, err)
			}
			receipt, err := local.Run(t.Context(), run.Command{Shell: fields[2], Dir: dir, Env: env})
			if err != nil || receipt.ExitCode == 0 {
				t.Fatalf("did not fail: %+v, %v", receipt, err)
			}
			runs = append(runs, occurrence{strings.TrimSpace(line), fields[2], receipt.Output})
		}
		if len(runs) > 0 {
			kinds = append(kinds, runs)
		}
	}
	return kinds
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
				if asked++; len(matches) > 0 && !isRight {
					wrong++
					t.Logf("a wrong fix %v for %s\n%s", matches, run.kind, run.output)
				}
				if half == 0 {
					continue
				}
				if repeats++; isRight {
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
