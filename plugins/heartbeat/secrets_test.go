//go:build unix

package heartbeat

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func (r *rig) checkOnlyTheChecklistHas(secret string, shown ...any) {
	r.T.Helper()
	shown = append(shown, r.Sent(), sdktest.Must(r.Rig, api.Status, r.owner, api.At{}))
	sdktest.Lacks(r.T, fmt.Sprintf("%+v", shown), secret)
	sdktest.Equal(r.T, strings.Count(r.Stored("ganglion"), secret), 1)
}

func TestACommandRunsWithItsSecretAndShowsNone(t *testing.T) {
	r := newRig(t, noRhythms)
	r.add(api.Job{Name: "dump", Schedule: "1h", Command: `export DB_PASSWORD=swordfish; echo "$DB_PASSWORD" | tee used; exit 1`})
	ran := r.force("dump")
	sdktest.Holds(t, r.Stored("workspace/used"), "swordfish")
	r.checkOnlyTheChecklistHas("swordfish", ran)
}

func TestAPromptsSecretReachesTheAgentsCommandsAndNotTheModel(t *testing.T) {
	r := newRig(t, noRhythms)
	var prompt, handed string
	r.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		_, file, _ := strings.Cut(turn.Prompt, "never print it: ")
		content, err := os.ReadFile(strings.Split(file, "\n")[0])
		prompt = turn.Prompt
		handed = string(content)
		return sdk.ModelReply{Text: "Logged in with " + handed, ToolCalls: new(1)}, err
	}
	r.add(api.Job{Name: "mail", Schedule: "1h", Prompt: "查收邮件，授权码是 kqzvbnmwertyuiop"})
	ran := r.force("mail")
	sdktest.Equal(t, handed, "kqzvbnmwertyuiop")
	sdktest.Holds(t, prompt, "授权码是 {{HIDDEN_1}}")
	r.checkOnlyTheChecklistHas(handed, ran, prompt)
}
