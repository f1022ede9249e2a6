//go:build unix

package loop

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

// withTerms makes the cost a sum of three neighbouring lines. A run on an edit first does whatever is in $SIDE/hook.
func (p *project) withTerms(metric string) {
	p.sh(`printf '10\n20\n30\n' > src/cost; touch $SIDE/hook
cat > verify.sh <<END
SIDE=$SIDE
[ "\$(git rev-parse HEAD)" = "\$(git rev-parse main)" ] || . \$SIDE/hook
awk '{sum += \$1} END {print "METRIC ` + metric + `=" sum}' src/cost
END
git commit -qam terms`)
}

func term(old, new int) string {
	return fmt.Sprintf("sed -i.old 's/^%d$/%d/' src/cost; rm src/cost.old; echo %[1]d to %[2]d", old, new)
}

// together holds each of the first runs until there are that many.
func together(count int) string {
	return fmt.Sprintf(`echo "$CUDA_VISIBLE_DEVICES" >> $SIDE/in; until [ $(wc -l < $SIDE/in) -ge %d ]; do sleep 0.02; done`, count)
}

func (p *project) hook(script string) { p.sh("cat > $SIDE/hook <<'END'\n" + script + "\nEND") }

func TestAWinnerOnAnOldBaseIsMeasuredAgain(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.hook(together(3))
	before := p.checkout()
	run := p.run(api.StartInput{Parallel: 3}, term(10, 9), term(20, 18), term(30, 26))
	sdktest.Equal(t, verdicts(run), "keep:better keep:better keep:better")
	sdktest.Equal(t, *run.Best, 53.0)
	sdktest.Equal(t, p.sh("git show "+run.Branch+":src/cost"), "9\n18\n26")
	sdktest.Equal(t, run.History[0].VerifyRuns, 1)
	sdktest.Equal(t, run.History[2].VerifyRuns > 1, true)
	sdktest.Holds(t, p.sh("git log --format=%s "+run.Branch), "iter 3: lower the cost\nautoresearch iter 2: lower the cost\nautoresearch iter 1")
	sdktest.Equal(t, p.checkout(), before)
	sdktest.Equal(t, p.sh("git worktree list | wc -l"), "1")
}

func TestTwoWinnersThatSpoilEachOtherAreNotBothKept(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.hook(together(2) + "\nif grep -qx 9 src/cost && grep -qx 26 src/cost; then echo 100 >> src/cost; fi")
	run := p.run(api.StartInput{Parallel: 2}, term(10, 9), term(30, 26))
	sdktest.Equal(t, verdicts(run), "keep:better discard:no_gain")
}

func TestAnEditOfTheSameLineGoesBackToTheBacklog(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.hook(together(2))
	run := p.run(api.StartInput{Parallel: 2}, term(10, 9), term(10, 8))
	sdktest.Equal(t, verdicts(run), "keep:better rejected:conflict")
	sdktest.Equal(t, run.Ideas, []string{run.History[1].Summary})
}

func TestEachLaneHasItsOwnGPUAndHearsOfTheOthers(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "4,6")
	p := addProject(sdktest.New(t, `{}`))
	p.withTerms("cost")
	// The third attempt is written while two are measured, and waits for a GPU.
	p.hook(`mkdir $SIDE/gpu$CUDA_VISIBLE_DEVICES || exit 1; ` + together(2) + `; until [ -s $SIDE/brief3 ]; do sleep 0.02; done; rmdir $SIDE/gpu$CUDA_VISIBLE_DEVICES`)
	run := p.run(api.StartInput{Parallel: 3, Verify: "sleep 1; sh verify.sh"}, term(10, 11), term(20, 21), term(30, 31))
	sdktest.Equal(t, verdicts(run), "discard:no_gain discard:no_gain discard:no_gain")
	sdktest.Equal(t, slices.Compact(slices.Sorted(strings.FieldsSeq(p.sh("cat $SIDE/in")))), []string{"4", "6"})
	sdktest.Holds(t, p.sh("cat $SIDE/brief3"), "- 10 to 11")
}

func TestTimingsNeverShareTheMachine(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("unused")
	alone := fmt.Sprintf(`mkdir %s/busy || exit 1; sleep 0.03; echo >> %[1]s/n; echo "METRIC time_ms=$(head -1 src/cost).0$(($(wc -l < %[1]s/n) %% 7))"; rmdir %[1]s/busy`, p.side)
	run := p.run(api.StartInput{Parallel: 3, Verify: alone}, term(10, 11), term(10, 12), term(10, 13))
	sdktest.Equal(t, verdicts(run), "discard:no_gain discard:no_gain discard:no_gain")
	sdktest.Holds(t, run.Judging().English, "measured one at a time")
}

func TestAPassEndsTheOtherLanes(t *testing.T) {
	p := newProject(t, `{}`)
	run := p.run(api.StartInput{Parallel: 2, Verify: "grep -qx 0 src/cost"}, cost(0), cost(1)+"; sleep 600")
	sdktest.Equal(t, verdicts(run), "keep:passes")
	sdktest.Equal(t, run.StopReason, api.Converged)
}
