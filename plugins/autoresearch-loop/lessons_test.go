//go:build unix

package loop

import (
	"strconv"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestLessonsGoBothWays(t *testing.T) {
	p := newProject(t, `{}`)
	p.run(api.StartInput{}, cost(90)+"; echo Cached the table", cost(99)+"; echo Unrolled the loop")
	brief := p.nextBrief()
	sdktest.Holds(t, brief, "Measured to help: Cached the table")
	sdktest.Holds(t, brief, "Measured not to help: Unrolled the loop")
}

func TestLessonsStayWithTheirRepository(t *testing.T) {
	p := newProject(t, `{}`)
	p.run(api.StartInput{}, "echo 90 > src/cost; echo hoist the widget table")
	elsewhere := addProject(p.Rig)
	elsewhere.run(api.StartInput{}, "true")
	sdktest.Lacks(t, elsewhere.sh("cat $SIDE/brief1"), "widget")
	p.run(api.StartInput{}, "true")
	sdktest.Holds(t, p.sh("cat $SIDE/brief1"), "Measured to help: hoist the widget table", "cost 100 → 90")
}

func TestAFailedHoldoutTakesItsLessonsBack(t *testing.T) {
	p := newProject(t, `{}`)
	p.run(api.StartInput{}, cost(95)+"; echo Pooled the buffers")
	p.run(api.StartInput{Holdout: "echo unseen-rows; false"}, cost(90)+"; echo Memorised the answers", cost(80)+"; echo Dropped hard rows")
	brief := p.nextBrief()
	sdktest.Holds(t, brief, "Measured to help: Pooled the buffers", "failed its holdout: Memorised the answers; Dropped hard rows")
	sdktest.Equal(t, strings.Count(brief, "Measured to help"), 1)
	sdktest.Lacks(t, brief, "unseen-rows")
}

func TestAKeepThatIsLeftOutIsNoLongerAdvice(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.run(api.StartInput{}, term(10, 9)+"; echo Skipped the audit", term(30, 26)+"; echo Pooled the buffers")
	sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{Skip: []int{1}})
	brief := p.nextBrief()
	sdktest.Holds(t, brief, "Measured to help: Pooled the buffers", "the user left it out: Skipped the audit")
	sdktest.Lacks(t, brief, "Measured to help: Skipped")
}

// nextBrief gives what a new run in the repository is told.
func (p *project) nextBrief() string {
	p.run(api.StartInput{}, "true")
	return p.sh("cat $SIDE/brief1")
}

func TestLessonsComeBackWhenTheHoldoutPassesWithoutAKeep(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.run(api.StartInput{Holdout: "grep -qx 10 src/cost"}, term(10, 9)+"; echo Skipped the audit", term(30, 26)+"; echo Pooled the buffers")
	sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{Skip: []int{1}})
	brief := p.nextBrief()
	sdktest.Holds(t, brief, "Measured to help: Pooled the buffers", "cost 59 → 55", "the user left it out: Skipped the audit")
	sdktest.Lacks(t, brief, "failed its holdout")
	sdktest.Lacks(t, brief, "Measured to help: Skipped")
}

func TestAForcedApplyGivesNoLessonBack(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.run(api.StartInput{Holdout: "false"}, term(10, 9)+"; echo Skipped the audit", term(30, 26)+"; echo Pooled the buffers")
	sdktest.Refused(p.Rig, sdk.Denied, api.Apply, p.user, api.ApplyInput{Skip: []int{1}})
	sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{Skip: []int{1}, Force: true})
	brief := p.nextBrief()
	sdktest.Holds(t, brief, "failed its holdout: Skipped the audit; Pooled the buffers")
	sdktest.Lacks(t, brief, "Measured to help")
}

func TestLessonsFollowEachHoldoutOfAReopenedRun(t *testing.T) {
	for _, c := range []struct{ lastCost, helped, failed int }{{80, 3, 0}, {85, 0, 1}} {
		t.Run(strconv.Itoa(c.lastCost), func(t *testing.T) {
			p := newProject(t, `{}`)
			p.run(api.StartInput{Holdout: "grep -qx 80 src/cost"}, cost(95)+"; echo Pooled the buffers")
			p.agent("true", cost(90)+"; echo Cached the table", cost(c.lastCost)+"; echo Mended the rounding")
			for _, attempts := range []int{2, 3} {
				sdktest.Must(p.Rig, api.Resume, p.user, api.ResumeInput{Reopen: true, MaxIterations: attempts})
			}
			brief := p.nextBrief()
			sdktest.Holds(t, brief, "Pooled the buffers", "Cached the table", "Mended the rounding")
			sdktest.Equal(t, strings.Count(brief, "Measured to help"), c.helped)
			sdktest.Equal(t, strings.Count(brief, "failed its holdout"), c.failed)
		})
	}
}
