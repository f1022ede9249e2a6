//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	loop "ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

var kills = flag.Int("kills", 6, "how many runs to kill")

type shell struct {
	t   *testing.T
	dir string
}

func (s shell) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "OPENCLAW_STATE_DIR="+s.dir+".state", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

func (s shell) run(script string) string {
	s.t.Helper()
	output, err := s.command(script).Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// kill ends a command's host, its plugins, or both.
func kill(cmd *exec.Cmd, host, plugins bool) {
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(cmd.Process.Pid)).Output()
	for child := range strings.FieldsSeq(string(children)) {
		if pid, _ := strconv.Atoi(child); plugins {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	if host {
		_ = cmd.Process.Kill()
	}
	_ = cmd.Wait()
}

func TestKilledLoopResumes(t *testing.T) {
	const (
		project = `git init -q -b main; echo 100 > cost; echo a > staged; echo b > unstaged; git add .
			git -c user.name=u -c user.email=u@example.com commit -qm first
			echo c > staged; git add staged; echo d > unstaged; echo e > notes.txt`
		start = `exec ganglion loop start --json --goal lower --verify 'echo METRIC cost=$(cat cost)' --max-iterations 6 --commit-each-success=%v \
			--agent-cmd 'n=$(sed -n "1s/Attempt \([0-9]*\).*/\1/p"); echo $((n %% 2 ? 100 - n : 100 + n)) > cost'`
		checkout = `find . -type f ! -path './.git/objects/*' ! -path '*/heads/ganglion/*' | sort | xargs cksum`
	)
	random := rand.New(rand.NewPCG(1, 1))
	interrupted := 0
	var whole time.Duration
	for i := 0; interrupted < *kills; i++ {
		s := shell{t, filepath.Join(t.TempDir(), "repo")}
		_ = os.Mkdir(s.dir, 0o700)
		s.run(project)
		before := s.run(checkout)
		eachCommit := i%2 == 0
		began := time.Now()
		cmd := s.command(fmt.Sprintf(start, eachCommit))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			_ = cmd.Wait()
			whole = time.Since(began)
		} else {
			time.Sleep(time.Duration(random.Float64() * float64(whole)))
			kill(cmd, i%3 != 0, i%3 != 1)
		}
		status := s.run("ganglion loop status --json || true")
		if strings.Contains(status, "not_found") {
			sdktest.Equal(t, s.run(checkout), before)
			continue
		}
		if !strings.Contains(status, `"status":"completed"`) {
			interrupted++
		}
		var run loop.Run
		_ = json.Unmarshal([]byte(s.run("ganglion loop resume --json")), &run)
		var results []string
		for _, attempt := range run.History {
			results = append(results, fmt.Sprint(attempt.Iteration, attempt.Result))
		}
		sdktest.Equal(t, run.Status, "completed")
		sdktest.Equal(t, run.Successes, 3)
		sdktest.Equal(t, run.Failures, 3)
		sdktest.Equal(t, run.Best, new(95.0))
		sdktest.Equal(t, strings.Join(results, " "), "1keep 2discard 3keep 4discard 5keep 6discard")
		sdktest.Equal(t, s.run(checkout), before)
		commits := "1"
		if eachCommit {
			commits = "3"
		}
		branch := s.run(fmt.Sprintf("git fsck --no-dangling; git rev-list --count main..%s; git show %[1]s:cost", run.Branch))
		sdktest.Equal(t, branch, commits+"\n95\n")
	}
}
