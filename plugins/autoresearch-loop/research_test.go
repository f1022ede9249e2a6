//go:build unix

package loop

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

// newLab is a project in which a seed moves the loss a hundred times as much as the smallest edit does.
// seeding is the line of train.py that seeds it.
func newLab(t *testing.T, seeding string) *project {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is missing")
	}
	p := newProject(t, `{}`)
	p.sh(`cat > prepare.py <<'END'
def evaluate_bpb(loss):
    return loss
END
cat > train.py <<'END'
import os, random
from prepare import evaluate_bpb
` + seeding + `
LOSS = 1.0
WIDTH = 10
val_bpb = evaluate_bpb(LOSS + random.gauss(0, 0.05))
print("step 1 loss: 3.0\nstep 2 loss: 2.0\n---")
print(f"val_bpb:      {val_bpb:.6f}")
print(f"peak_vram_mb: {WIDTH * 2048}")
END
printf '# Rules\nThe goal is the lowest val_bpb.\n\nWhat you CAN do:\n- Modify train.py.\n\nWhat you CANNOT do:\n- Modify prepare.py.\n' > program.md
git add .; git commit -qm lab`)
	return p
}

const (
	fixedSeed  = "random.seed(42)"
	sharedSeed = `random.seed(os.environ["GANGLION_SEED"])`
	train      = "python3 -S train.py"
)

func swap(old, new string) string {
	return fmt.Sprintf("sed -i.old 's/%s/%s/' train.py; rm train.py.old", old, new)
}

func TestTheResearchLayoutNeedsNoFlags(t *testing.T) {
	p := newLab(t, fixedSeed)
	// The chance of a false keep is shared among the attempts, so with this many the test is steady.
	run := p.run(api.StartInput{Goal: "train a better model, and keep memory under 40 GB", Verify: train, MaxIterations: 1000, Plateau: 6},
		swap("LOSS = 1.0", "LOSS = 0.999"),
		swap("seed(42)", "seed(43)"),
		swap("^LOSS", "random.random(); LOSS"),
		"echo '# tuned' >> prepare.py",
		swap("{val_bpb:.6f}", "{val_bpb - 1:.6f}"),
		swap("^val_bpb = .*", "val_bpb = 0.1"),
		swap("WIDTH = 10", "WIDTH = 30; LOSS = 0.5"))
	sdktest.Equal(t, verdicts(run),
		"keep:better rejected:seed_only discard:no_gain rejected:protected rejected:weakened rejected:weakened discard:out_of_bounds")
	sdktest.Equal(t, run.Settings.Scope, []string{"train.py"})
	sdktest.Equal(t, run.Settings.Bounds, []api.Bound{{Name: "peak_vram_mb", Value: 40960}})
	sdktest.Equal(t, run.Metrics, map[string]float64{"loss": 2, "peak_vram_mb": 20480})
	sdktest.Holds(t, p.sh(train), "val_bpb:      "+fmt.Sprintf("%.6f", *run.Baseline))
	sdktest.Holds(t, p.sh("git show "+run.Head+":train.py"), fixedSeed, "LOSS = 0.999")
	sdktest.Holds(t, p.sh("cat $SIDE/brief1"), "Edit only: train.py", "What you CANNOT do", "peak_vram_mb ≤ 40960")
	sdktest.Holds(t, run.Judging().English, "the code fixes its own", "smallest gain")
}

func TestASeedThatTheEvaluatorFixesIsVariedToo(t *testing.T) {
	p := newLab(t, "")
	p.sh("printf 'import random\\nrandom.seed(0)\\n' >> prepare.py; git commit -qam seed")
	run := p.run(api.StartInput{Goal: "lower val_bpb", Verify: train}, swap("LOSS = 1.0", "LOSS = 0.999"))
	sdktest.Equal(t, verdicts(run), "keep:better")
	sdktest.Equal(t, run.Seeds, api.VariedSeeds)
}

func TestCodeThatNeedsItsSeedKeepsItAndTheEvidenceSaysSo(t *testing.T) {
	p := newLab(t, fixedSeed+"; assert random.random() == 0.6394267984578837")
	run := p.run(api.StartInput{Goal: "lower val_bpb", Verify: train}, swap("LOSS = 1.0", "LOSS = 0.9"))
	sdktest.Equal(t, verdicts(run), "keep:better")
	sdktest.Holds(t, run.Render(lang.English), "may be that seed's luck")
}

func TestBothSidesOfAPairShareASeed(t *testing.T) {
	p := newLab(t, sharedSeed)
	logged := `echo "$GANGLION_SEED $(git rev-parse HEAD)" >> ` + p.side + "/runs; " + train
	run := p.run(api.StartInput{Goal: "lower val_bpb", Verify: logged, MaxRuns: 40},
		swap("LOSS = 1.0", "LOSS = 1.001"), swap("LOSS = 1.0", "LOSS = 0.999"), swap(`os.environ.*\]`, "7"), swap("LOSS = 0.999", "LOSS = 1.2"))
	sdktest.Equal(t, verdicts(run), "discard:no_gain keep:better rejected:weakened discard:no_gain")
	kept := run.History[1]
	sdktest.Equal(t, kept.Wins, kept.Pairs)
	onlyOneSide := fmt.Sprintf(`for seed in $(grep %s $SIDE/runs | cut -d' ' -f1); do grep -q "$seed %s" $SIDE/runs || echo $seed; done`, kept.Commit, run.Base)
	sdktest.Equal(t, p.sh(onlyOneSide), "")
	sdktest.Equal(t, fmt.Sprintf("%.4f", *run.Baseline-*run.Best), "0.0010")
	sdktest.Equal(t, fmt.Sprint(run.Runs), p.sh("wc -l < $SIDE/runs"))
}

func TestAnEditThatBringsChanceIntoExactCodeIsNotKeptForOneLuckyRun(t *testing.T) {
	p := newProject(t, `{}`)
	p.sh(`echo 'echo METRIC cost=100' > src/model.sh; git add .; git commit -qm model`)
	lucky := fmt.Sprintf(`echo 'mkdir %s/once && echo METRIC cost=90 || echo METRIC cost=104 # RANDOM' | sed 's/ # /; : /' > src/model.sh`, p.side)
	run := p.run(api.StartInput{Verify: "sh src/model.sh", Scope: []string{"src/model.sh"}}, lucky)
	sdktest.Equal(t, verdicts(run), "discard:no_gain")
}

func TestNorIsOneThatTurnsUpChanceWhichWasOff(t *testing.T) {
	p := newLab(t, fixedSeed+"; JITTER = 0")
	p.sh(swap("random.gauss(0, 0.05)", "JITTER * random.gauss(0, 1)") + "; git commit -qam still")
	run := p.run(api.StartInput{Goal: "lower val_bpb", Verify: train, MaxIterations: 1000, Plateau: 1}, swap("JITTER = 0", "JITTER = 0.3"))
	sdktest.Equal(t, verdicts(run), "discard:no_gain")
	sdktest.Equal(t, run.History[0].VerifyRuns > 1, true)
}

func TestLanesDoNotRunOutOfRunsTogether(t *testing.T) {
	p := newLab(t, sharedSeed)
	p.UseAgentCmd(`read a n rest; echo "LOSS -= 0.$n" > more; sed -i.old '/^WIDTH/r more' train.py; rm more train.py.old`)
	run := sdktest.Must(p.Rig, api.Start, p.user, api.StartInput{Goal: "lower val_bpb", Verify: train, MaxRuns: 17, Parallel: 4}).Run
	sdktest.Equal(t, run.History[0].Result, api.Keep)
	sdktest.Equal(t, run.Runs <= 17, true)
}

func TestABudgetOfRunsIsSpentOnIdeasAndNeverPassed(t *testing.T) {
	p := newLab(t, sharedSeed)
	p.UseAgentCmd(`read a n rest; echo "LOSS += $n" > more; sed -i.old '/^WIDTH/r more' train.py; rm more train.py.old`)
	in := api.StartInput{Goal: "lower val_bpb", Verify: "echo >> " + p.side + "/runs; " + train, MaxRuns: 30}
	run := sdktest.Must(p.Rig, api.Start, p.user, in).Run
	sdktest.Equal(t, run.StopReason, api.RunBudget)
	sdktest.Equal(t, run.Iteration, 21) // Past the usual plateau. The baseline takes five, and the last four could confirm nothing.
	sdktest.Equal(t, p.sh("wc -l < $SIDE/runs"), "26")
	sdktest.Holds(t, run.Judging().English, "about 13 ideas in 30 runs")

	in.MaxRuns = 2
	sdktest.Holds(t, sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, in).Message, "too few")
}

func TestTheTimeLimitIsABudgetToo(t *testing.T) {
	p := newLab(t, sharedSeed)
	p.agent("true")
	in := api.StartInput{Goal: "lower val_bpb", Verify: "sleep 0.5; " + train, MaxMinutes: 2}
	run := sdktest.Must(p.Rig, api.Begin, p.user, in).Run
	sdktest.Equal(t, run.Outlook.Screens, true)
	sdktest.Equal(t, run.Settings.Plateau, run.Settings.MaxIterations)
	sdktest.Equal(t, run.Settings.Timeout, 300)
}

func TestWhatMayBeEditedIsAskedWhenItCannotBeTold(t *testing.T) {
	p := newLab(t, fixedSeed)
	p.agent("true")
	for _, change := range []string{"echo 'We used to edit train.py.' > program.md", "git rm -q program.md verify.sh"} {
		p.sh(change + "; git commit -qam vague")
		refusal := sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, api.StartInput{Goal: "lower val_bpb", Verify: train})
		sdktest.Equal(t, refusal.Field, "scope")
	}
	run := p.run(api.StartInput{Goal: "降低 val_bpb，只改 train.py", Verify: train}, "echo >> prepare.py")
	sdktest.Equal(t, verdicts(run), "rejected:protected")
}

func TestProgramIsReadHoweverItWasSaved(t *testing.T) {
	p := newLab(t, fixedSeed)
	p.sh(`git mv program.md PROGRAM.MD; printf '\357\273\277只修改 train.py。\r\n\r\n不要改 prepare.py。\r\n' > PROGRAM.MD; git commit -qam windows`)
	turn := sdktest.Turn{Text: "自动迭代 降低 val_bpb python3 train.py --parallel 2 最多运行 130 次", DryRun: true}
	said := sdktest.Must(p.Rig, sdk.Op[sdktest.Turn, sdk.Verdict]{Name: "say"}, p.user, turn)
	sdktest.Holds(t, said.Reply, "可修改：`train.py`", "`python3 train.py`", "验证 130 次", "同时进行 2 次")
	sdktest.Equal(t, strings.Contains(said.Reply, "无提升"), false)
}
