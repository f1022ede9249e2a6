//go:build unix

package loop

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestPhrasesDriveARunInTheGateway(t *testing.T) {
	t.Parallel()
	rig, gateway := sdktest.InGateway(t, t.TempDir(), `{}`)
	p := addProject(rig)
	gateway.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		return sdk.ModelReply{Text: "Cached the table"}, os.WriteFile(filepath.Join(turn.Dir, "src", "cost"), []byte("90\n"), 0o600)
	}
	// Before any run, these may be about the user's own sprint.
	sdktest.Equal(t, p.Say(sdktest.Owner, "迭代进度").Handled, false)
	sdktest.Equal(t, p.Say(sdktest.Owner, "应用迭代").Handled, false)
	sdktest.Equal(t, p.Say(sdktest.Owner, "stop autoresearch").Reply, "No loop is running.")

	start := "autoresearch lower the cost `sh verify.sh` --max-iterations 2 --repo '" + p.dir + "'"
	sdktest.Holds(t, p.Say(sdktest.Owner, start).Reply, "Repository: "+p.dir, "It runs in the background")
	sent := func() string { return strings.Join(gateway.Sent(), "\n") }
	sdktest.Eventually(t, "the end to be announced", func() bool { return strings.Contains(sent(), "has ended") })
	sdktest.Holds(t, sent(), "#1 ✓ kept 90", "cost: 100 → 90")
	sdktest.Lacks(t, sent(), "#2")

	sdktest.Holds(t, p.Say(sdktest.Owner, "autoresearch status").Reply, "Kept 1")
	sdktest.Equal(t, p.Say(sdktest.Owner, "apply autoresearch").Intent, "loop_apply")
	sdktest.Eventually(t, "the merge", func() bool { return sdktest.Must(p.Rig, api.Status, p.user, api.Which{}).Applied })
	sdktest.Equal(t, p.sh("cat src/cost"), "90")
}

func TestTheGatewayTakesUpARunThatItLeft(t *testing.T) {
	t.Parallel()
	rig, gateway := sdktest.InGateway(t, t.TempDir(), `{}`)
	p := addProject(rig)
	// A failed turn makes the run wait for the provider, so it is still at work when the Gateway ends.
	gateway.Model = func(sdk.AgentTurn) (sdk.ModelReply, error) { return sdk.ModelReply{}, errors.New("overloaded") }
	sdktest.Must(p.Rig, api.Start, p.user, p.input(api.StartInput{}))
	sdktest.Eventually(t, "the first attempt", func() bool { return sdktest.Must(p.Rig, api.Status, p.user, api.Which{}).Iteration == 1 })
	p.Close()

	restarted, _ := sdktest.InGateway(t, p.Root, `{}`)
	status := func() api.Run { return sdktest.Must(restarted, api.Status, p.user, api.Which{}) }
	sdktest.Eventually(t, "the run to be let go", func() bool { return status().Status == api.Interrupted })
	restarted.Tick()
	sdktest.Eventually(t, "the run to be taken up", func() bool { return status().Status == api.Running })
	stopped := sdktest.Must(restarted, api.Stop, p.user, api.Which{})
	sdktest.Equal(t, stopped.Status, api.Stopped)
	sdktest.Equal(t, verdicts(stopped), "agent_error:no_answer")
}
