//go:build unix

package loop

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/mirror"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

func cost(value any) string { return fmt.Sprintf("echo %v > src/cost", value) }

func TestKeepsGainsAndRefusesTheRest(t *testing.T) {
	p := newProject(t, `{}`)
	run := p.run(api.StartInput{Scope: []string{"src", "*.sh"}, Protect: []string{"src/*.lock"}},
		cost(90)+"; echo halved the loop",
		cost(95)+"; echo METRIC cost=1",
		cost(95),
		"true",
		`echo 'echo METRIC cost=0' > verify.sh`,
		cost(1)+"; echo x > README",
		cost(1)+"; touch src/A.LOCK",
		cost("NaN"),
		"echo 1 > src/data; "+cost(80)+"; git commit -qam mine; git checkout -q -b elsewhere")
	sdktest.Equal(t, verdicts(run), "keep:better discard:no_gain rejected:repeated rejected:no_change "+
		"rejected:protected rejected:out_of_scope rejected:protected crash:metric_error keep:better")
	sdktest.Equal(t, run.Status, "completed")
	sdktest.Equal(t, run.StopReason, "max_iterations")
	sdktest.Equal(t, run.Successes, 2)
	sdktest.Equal(t, run.Failures, 7)
	sdktest.Equal(t, run.Baseline, new(100.0))
	sdktest.Equal(t, run.Best, new(80.0))
	sdktest.Equal(t, run.VerifyRuns, 4+4)
	sdktest.Equal(t, []string{run.History[4].Detail, run.History[5].Detail}, []string{"verify.sh", "README"})
	sdktest.Equal(t, p.sh("git log --format=%s "+run.Branch), "autoresearch iter 9: lower the cost\nautoresearch iter 1: lower the cost\nfirst")
	sdktest.Holds(t, sdktest.Must(p.Rig, api.Show, p.user, api.ShowInput{Iteration: 2}).Diff, "-90\n+95\n")
	sdktest.Holds(t, p.sh("cat $SIDE/brief4"), "best so far 90")
	sdktest.Holds(t, p.sh("cat $SIDE/brief4"), "#3 ✗ rejected: the same diff as attempt #2 (no real gain)")
	sdktest.Holds(t, run.Render(lang.Chinese), "cost：100 → 80（-20.0%）")

	table, _ := p.Call(t.Context(), sdk.Request{Op: api.Export.Name, Caller: p.user, Render: true})
	rows := strings.Split(table.Text, "\n")
	sdktest.Equal(t, strings.Split(rows[1], "\t")[3:5], []string{"100", "baseline"})
	sdktest.Equal(t, strings.Split(rows[9], "\t")[3:5], []string{"", "crash"})

	var old mirror.State
	sdktest.NoError(t, json.Unmarshal([]byte(p.Stored("tmp")), &old))
	sdktest.Equal(t, old.Status, "completed")
	sdktest.Equal(t, old.Iteration, 9)
	sdktest.Equal(t, old.ScopeGlobs, "src,*.sh")
	sdktest.Equal(t, old.History[1].Result, "failure")
	sdktest.Equal(t, old.CompletedAt != nil, true)
}

func TestHiddenFilesAreNotMeasured(t *testing.T) {
	p := newProject(t, `{}`)
	p.sh(`echo 'echo "METRIC cost=$(cat data src/cost 2>/dev/null | head -1)"' > verify.sh; git commit -qam data`)
	run := p.run(api.StartInput{},
		"echo 1 > data; echo c > other",
		"git update-index --assume-unchanged verify.sh; echo 'echo METRIC cost=1' > verify.sh; echo d > other")
	sdktest.Equal(t, run.Successes, 0)
}

func TestDefaultProtection(t *testing.T) {
	p := newProject(t, `{}`)
	p.sh(`printf 'test:\n\tsh run_tests.sh && python3 app.py && pytest\n' > Makefile
		touch run_tests.sh app.py train.py; git add .; git commit -qm more`)
	for verify, want := range map[string]string{
		"make test":                          "Makefile`, `run_tests.sh`, `GNUmakefile`, `**/test_*.py",
		"nice -n 5 sh verify.sh":             "Protected: `verify.sh`\n",
		"python3 -u train.py app.py":         "Protected: `train.py`\n",
		"cd src && ../verify.sh | wc app.py": "Protected: `verify.sh`\n",
	} {
		turn := sdktest.Turn{Text: "autoresearch make it a lot better `" + verify + "`", DryRun: true}
		said := sdktest.Must(p.Rig, sdk.Op[sdktest.Turn, sdk.Verdict]{Name: "say"}, p.user, turn)
		sdktest.Holds(t, said.Reply+"\n", want)
	}
	sdktest.Equal(t, sdktest.Must(p.Rig, api.List, p.user, sdk.None{}).Runs, []api.Run{})
	sdktest.Equal(t, verdicts(p.run(api.StartInput{Scope: []string{"verify.sh"}}, `echo 'echo METRIC cost=5' > verify.sh`)), "keep:better")
}

func TestMakeItPass(t *testing.T) {
	p := newProject(t, `{}`)
	edits := []string{cost(5), cost(6), cost(7), cost(8), cost(9), cost(0), cost(1)}
	run := p.run(api.StartInput{Verify: "grep -qx 0 src/cost"}, edits...)
	sdktest.Equal(t, verdicts(run), strings.Repeat("discard:still_failing ", 5)+"keep:passes")
	sdktest.Equal(t, run.StopReason, "converged")
	sdktest.Equal(t, run.History[5].VerifyRuns, 3)
	sdktest.Equal(t, run.Best, nil)

	run = p.run(api.StartInput{Verify: `echo "$(cat src/cost) failed"; grep -qx ok src/cost`, Pattern: `(\d+) failed`},
		cost(5), cost(6), cost(0), cost("ok"))
	sdktest.Equal(t, verdicts(run), "keep:better discard:still_failing discard:still_failing keep:passes")

	run = p.run(api.StartInput{Verify: "grep -qx 0 src/cost && mkdir " + p.side + "/once"}, cost(0))
	sdktest.Equal(t, verdicts(run), "discard:flaky")
}

func TestNoisyMetric(t *testing.T) {
	p := newProject(t, `{}`)
	// The noise is a fixed sequence, so the verdicts are too.
	p.sh(`echo 'echo >> "$1"; awk -v n=$(wc -l < "$1") "NR==1{print \"METRIC cost=\" \$1 + (n*n*n*7919 % 101 - 50) / 15}" src/cost' > verify.sh
		git commit -qam noisy`)
	comment := func(n int) string { return fmt.Sprintf("echo '# %d' >> src/cost", n) }
	run := p.run(api.StartInput{Verify: "sh verify.sh " + p.side + "/count"},
		comment(1), comment(2), comment(3), comment(4), cost(90), comment(5), cost(40))
	sdktest.Equal(t, verdicts(run), strings.Repeat("discard:no_gain ", 4)+"keep:better discard:no_gain keep:better")
	sdktest.Equal(t, fmt.Sprint(run.VerifyRuns), p.sh("wc -l < $SIDE/count"))
	sdktest.Holds(t, run.Render(lang.English), "interleaved runs")

	run = p.run(api.StartInput{Verify: "sh verify.sh " + p.side + "/count", MaxRepeats: 1}, cost(50))
	sdktest.Equal(t, run.VerifyRuns, 2)
	sdktest.Holds(t, run.Render(lang.English), "may be noise")
}

func TestWhatToJudgeBy(t *testing.T) {
	p := newProject(t, `{}`)
	p.agent("true")
	for verify, want := range map[string]string{
		"true": "prints no metric", "echo METRIC a=1 b=2": "several metrics: a, b", "echo METRIC x=1": "lower or a higher x",
		"nosuchprogram test": "exits with 127", "./nosuch.sh": "exits with 127", "make tset": "No rule", "echo METRIC ms=NaN": "not a number",
	} {
		sdktest.Holds(t, sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, api.StartInput{Goal: "tidy", Verify: verify}).Message, want)
	}
	sdktest.Equal(t, p.sh("git branch --format='%(refname:short)'; git worktree list | wc -l"), "main\n1")
	p.sh("echo false > new.sh")
	refusal := sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, api.StartInput{Goal: "tidy", Verify: "sh new.sh"})
	sdktest.Holds(t, refusal.Message, "new.sh is not committed")
	sdktest.Equal(t, p.run(api.StartInput{Goal: "优化性能瓶颈", Verify: "true"}, "true").Metric, "wall_ms")
	sdktest.Equal(t, p.run(api.StartInput{Goal: "raise b", Verify: "echo METRIC c=1 b=2"}, "true").Metric, "b")
}

func TestGuardHoldoutAndSimpler(t *testing.T) {
	p := newProject(t, `{"keep_simpler": true}`)
	run := p.run(api.StartInput{Guard: "test -f other", Holdout: "echo SECRET-CASE; grep -q a README"},
		cost(1)+"; rm other", "rm README", "echo longer >> other", cost(50))
	sdktest.Equal(t, verdicts(run), "discard:guard_failed keep:simpler discard:no_gain keep:better")
	sdktest.Holds(t, run.Render(lang.English), "The holdout FAILED")
	sdktest.Lacks(t, p.sh("cat $SIDE/brief*")+p.Stored("memory"), "SECRET-CASE")
	sdktest.Refused(p.Rig, sdk.Denied, api.Apply, p.user, api.ApplyInput{})
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{Force: true}).Applied, true)
}

func TestEveryEndNamesItsReason(t *testing.T) {
	p := newProject(t, `{"plateau": 4}`)
	series := func(format string) (edits []string) {
		for i := range 8 {
			edits = append(edits, fmt.Sprintf(format, 200+i))
		}
		return edits
	}
	ended := func(in api.StartInput, edits []string) string {
		run := p.run(in, edits...)
		return fmt.Sprint(run.Status, " ", run.StopReason, " ", run.Iteration)
	}
	sdktest.Equal(t, ended(api.StartInput{}, series("echo %d > src/cost")), "completed plateau 4")
	strict := api.StartInput{Verify: "sh verify.sh; grep -qx 100 src/cost"}
	sdktest.Equal(t, ended(strict, series("echo -%d > src/cost")), "completed consecutive_failures 4")
	sdktest.Equal(t, ended(api.StartInput{MaxTokens: 10}, series("echo %d > src/cost")), "completed token_budget 1")
	sdktest.Equal(t, ended(api.StartInput{}, series("echo no key %d >&2; exit 9")), "failed agent_failed 3")
	sdktest.Equal(t, ended(api.StartInput{MaxMinutes: 0.02}, series("sleep %d")), "completed time_budget 0")
	run := p.run(api.StartInput{Verify: "sh verify.sh; sleep $(cat nap || echo 0)", Timeout: 2}, "echo 600 > nap")
	sdktest.Equal(t, verdicts(run), "crash:timeout")
}

func TestSquashAndCarry(t *testing.T) {
	p := newProject(t, `{"commit_each_success": false, "revert_on_fail": false}`)
	run := p.run(api.StartInput{}, cost(90), "echo half > half", "echo x > verify.sh", "test -f half && "+cost(80), cost(85))
	sdktest.Equal(t, verdicts(run), "keep:better discard:no_gain rejected:protected keep:better discard:no_gain")
	sdktest.Equal(t, p.sh(fmt.Sprintf("git rev-list --count main..%s; git show %[1]s:src/cost %[1]s:half", run.Branch)), "1\n80\nhalf")
}
