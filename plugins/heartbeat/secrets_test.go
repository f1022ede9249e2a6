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

func TestASecretInANameOrInASentenceThatIsTheCadenceStaysInTheChecklist(t *testing.T) {
	t.Parallel()
	for _, list := range []string{
		"- Ping every 2 hours the db postgres://admin:z3cretpassw0rd12@db/x",
		"- 每天9点 登录后台检查订单，密码是 z3cretpassw0rd12",
		"## Vacuum postgres://admin:z3cretpassw0rd12@db.example/shop now (every 2 hours)\nrun: `true`",
	} {
		r := open(t, t.TempDir(), noRhythms)
		r.answer("NO_REPLY", 1)
		r.Write("ganglion/agents/main/heartbeat/HEARTBEAT.md", list)
		r.at("")
		sdktest.Holds(t, r.at("2099-01-01T09:00:00Z"), ":")
		r.checkOnlyTheChecklistHas("z3cret")
	}
}

func TestAJobAnswersToTheNameThatItWasGivenThoughThatWasCut(t *testing.T) {
	r := newRig(t, noRhythms)
	const name = "rotate ghp_Z3cretPassw0rd12Z3cretPassw0rd12abcd"
	r.add(api.Job{Name: name, Schedule: "1h", Command: "false"})
	r.add(api.Job{Name: name, Schedule: "1h", Command: "true"})
	ran := r.force(name)
	sdktest.Equal(t, ran.Status, api.Done)
	sdktest.Lacks(t, ran.Job+r.Stored("ganglion"), "3cret")
	sdktest.Must(r.Rig, api.Remove, r.owner, api.Named{Name: name})
	sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "")
}
