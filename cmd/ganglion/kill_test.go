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

// killAtRandom runs a script, and kills it somewhere within its usual time. With none, it finds that time.
func (s shell) killAtRandom(script string, random *rand.Rand, usual *time.Duration) {
	began := time.Now()
	cmd := s.command(script)
	sdktest.NoError(s.t, cmd.Start())
	if *usual == 0 {
		_ = cmd.Wait()
		*usual = time.Since(began)
		return
	}
	time.Sleep(time.Duration(random.Float64() * float64(*usual)))
	victims := random.IntN(3)
	kill(cmd, victims != 0, victims != 1)
}

func TestKilledLoopWithCandidatesInFlightResumes(t *testing.T) {
	const start = `exec ganglion loop start --goal lower --verify 'echo METRIC cost=$(cat f* | wc -l)' --max-iterations 4 --parallel 2 \
		--agent-cmd 'sed -i.old 1d f$(sed -n "1s/Attempt \([0-9]*\).*/\1/p"); rm *.old'`
	random := rand.New(rand.NewPCG(1, 2))
	var usual time.Duration
	for range 1 + *kills/3 {
		s := shell{t, filepath.Join(t.TempDir(), "repo")}
		_ = os.Mkdir(s.dir, 0o700)
		s.run(`git init -q -b main; for n in 1 2 3 4 5 6; do seq 9 > f$n; done; git add .; git -c user.name=u -c user.email=u@example.com commit -qm first`)
		s.killAtRandom(start, random, &usual)
		if strings.Contains(s.run("ganglion loop status --json || true"), "not_found") {
			continue
		}
		var run loop.Run
		_ = json.Unmarshal([]byte(s.run("ganglion loop resume --json")), &run)
		sdktest.Equal(t, []any{run.Status, run.Iteration, len(run.History), run.InFlight}, []any{loop.Completed, 4, 4, []loop.Candidate(nil)})
		// Each keep took one line away, and is on the branch once.
		onBranch := s.run("git status --porcelain; git grep -h . " + run.Branch + " | wc -l")
		sdktest.Equal(t, []any{strings.TrimSpace(onBranch), *run.Best}, []any{strconv.Itoa(54 - run.Successes), float64(54 - run.Successes)})
	}
}

func TestKilledLearningLosesNoTurnAndLearnsNoneTwice(t *testing.T) {
	const (
		talk  = `for pet in badger ferret parrot; do ganglion say "Last month my neighbour gave me a $pet"; done`
		learn = `exec ganglion memory learn --agent-cmd 'sh model'`
		model = `facts=$(grep -o "my neighbour gave me a [a-z]*" | sort -u | sed 's/.* \(.*\)/{"text": "A neighbour gave the user a \1.", "quote": "&", "cues": ["pet"]}/')
			echo "{\"facts\": [$(echo "$facts" | paste -sd, -)]}"`
	)
	random := rand.New(rand.NewPCG(1, 3))
	var usual time.Duration
	for range 1 + *kills/2 {
		s := shell{t, t.TempDir() + "/home"}
		_ = os.Mkdir(s.dir, 0o700)
		sdktest.NoError(t, os.WriteFile(filepath.Join(s.dir, "model"), []byte(model), 0o600))
		s.run(talk)
		s.killAtRandom(learn, random, &usual)
		s.run(learn)
		kept := s.run("ganglion memory export")
		for _, pet := range []string{"badger", "ferret", "parrot"} {
			sdktest.Equal(t, strings.Count(kept, "gave the user a "+pet), 1)
		}
		sdktest.Equal(t, strings.Count(kept, `"cues":["pet"]`), 3)
		sdktest.Lacks(t, s.run("ganglion memory learned --json"), `"waiting"`)
	}
}
