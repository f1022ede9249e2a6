//go:build unix

package loop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

func TestAChatSteersTheRunThatIsGoingOn(t *testing.T) {
	t.Parallel()
	rig, gateway := sdktest.InGateway(t, t.TempDir(), `{"autoresearch-loop":{"verify_command":"sh verify.sh"}}`)
	p := addProject(rig)
	briefs := make(chan string)
	replies := make(chan string)
	gateway.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		briefs <- turn.Prompt
		return sdk.ModelReply{Text: <-replies}, nil
	}
	sdktest.Must(p.Rig, api.Start, p.user, p.input(api.StartInput{MaxIterations: 2}))
	sdktest.Lacks(t, <-briefs, "cache")

	said := p.Say(sdktest.Owner, "autoresearch: try the cache first")
	sdktest.Equal(t, said.Intent, "loop_steer")
	sdktest.Holds(t, said.Reply, "Guidance: try the cache first")
	for _, guidance := range []string{"freeze it for 9 iterations", "never use fp16", "try `torch.compile`"} {
		sdktest.Holds(t, p.Say(sdktest.Owner, "autoresearch: "+guidance).Reply, guidance, "Limits: 2 attempts")
	}
	sdktest.Equal(t, p.Say(sdktest.Owner, "autoresearch: is it done?").Handled, false)
	p.Say(sdktest.Owner, "自动迭代 想法：换成哈希表")
	sdktest.Holds(t, p.Say(sdktest.Owner, "自动迭代 最多 3 次").Reply, "3 次尝试")
	sdktest.Equal(t, len(sdktest.Must(p.Rig, api.List, p.user, sdk.None{}).Runs), 1)

	replies <- "IDEA: unroll it\n- **Idea:** pool the buffers\nDid nothing\nIDEA: Unroll it"
	sdktest.Holds(t, <-briefs, "Attempt 2 of 3", "- try the cache first", "against it.\n换成哈希表", "- unroll it\n- pool the buffers\n<")
	replies <- "Nothing again"
	third := <-briefs
	sdktest.Holds(t, third, "- try the cache first", "against it.\nunroll it", "“Did nothing”")
	sdktest.Lacks(t, third, "哈希表")
	replies <- ""
	sdktest.Eventually(t, "the end", func() bool { return strings.Contains(strings.Join(gateway.Sent(), ""), "Ideas not yet tried: 1") })
	sdktest.Refused(p.Rig, sdk.Unavailable, api.Steer, p.user, api.SteerInput{Text: "too late"})
}

func TestANewTimeLimitEndsACommandInItsMiddle(t *testing.T) {
	p := newProject(t, `{}`)
	p.agent("echo 1 > $SIDE/editing; sleep 600")
	ended := make(chan api.Run)
	go func() {
		run, _ := api.Start.Call(t.Context(), p.Rig, p.user, p.input(api.StartInput{}))
		ended <- run.Run
	}()
	sdktest.Eventually(t, "the edit", p.exists("editing"))
	other := sdktest.Open(t, p.Root, `{}`)
	sdktest.Refused(other, sdk.InvalidInput, api.Steer, p.user, api.SteerInput{Text: " "})
	sdktest.Must(other, api.Steer, p.user, api.SteerInput{MaxMinutes: 0.0001, Text: "my password is swordfish99"})
	sdktest.Equal(t, (<-ended).StopReason, api.TimeBudget)
	sdktest.Lacks(t, p.Stored("ganglion"), "swordfish99")
}

func TestTheCapOnMoney(t *testing.T) {
	for want, price := range map[string]*float64{"its $1 are used up": new(0.4), "has no price": nil} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			rig, gateway := sdktest.InGateway(t, t.TempDir(), `{}`)
			p := addProject(rig)
			gateway.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
				return sdk.ModelReply{Tokens: 10, CostUSD: price}, os.WriteFile(filepath.Join(turn.Dir, "other"), []byte(turn.Prompt), 0o600)
			}
			sdktest.Must(p.Rig, api.Start, p.user, p.input(api.StartInput{MaxCost: 1}))
			sent := func() string { return strings.Join(gateway.Sent(), "\n") }
			sdktest.Eventually(t, "the end", func() bool { return strings.Contains(sent(), "has ended") })
			sdktest.Holds(t, sent(), want)
			sdktest.Equal(t, strings.Contains(sent(), "Tokens: 30. Cost: $1.20"), price != nil)
		})
	}
}

func TestApplyLeavesOutAKeepAndMeasuresTheRest(t *testing.T) {
	p := newProject(t, `{}`)
	p.withTerms("cost")
	p.run(api.StartInput{Holdout: "! grep -qx 18 src/cost"}, term(10, 9), term(20, 18), term(30, 31), term(30, 26), term(26, 25))
	refused := func(code sdk.Code, skip ...int) string {
		return sdktest.Refused(p.Rig, code, api.Apply, p.user, api.ApplyInput{Skip: skip}).Message
	}
	sdktest.Holds(t, refused(sdk.Denied), "holdout")
	sdktest.Holds(t, refused(sdk.Denied, 1), "holdout")
	sdktest.Holds(t, refused(sdk.InvalidInput, 3), "no keep")
	sdktest.Holds(t, refused(sdk.InvalidInput, 4), "attempt 5 builds on")
	p.hook("echo 100 >> src/cost")
	sdktest.Holds(t, refused(sdk.Denied, 2), "does not beat the baseline")
	sdktest.Equal(t, p.sh("cat src/cost"), "10\n20\n30")

	p.hook("")
	sdktest.Equal(t, p.Say(p.user, "应用迭代，跳过第 2 次").Intent, "loop_apply")
	sdktest.Eventually(t, "the merge", func() bool { return sdktest.Must(p.Rig, api.Status, p.user, api.Which{}).Applied })
	sdktest.Equal(t, p.sh("cat src/cost"), "9\n20\n25")
	sdktest.Holds(t, sdktest.Must(p.Rig, api.Status, p.user, api.Which{}).Render(lang.English), "60 → 54", "Left out: #2", "The holdout passed")
}
