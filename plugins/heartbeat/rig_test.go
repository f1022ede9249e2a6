//go:build unix

package heartbeat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	loop "ganglion/plugins/autoresearch-loop"
	notes "ganglion/plugins/experiment-notes"
	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system"
	tasks "ganglion/plugins/task-tree"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestMain(m *testing.M) {
	sdktest.Register(New(), memory.New(), notes.New(), loop.New(), tasks.New())
	_ = os.Setenv("OPENCLAW_BUNDLED_SKILLS_DIR", os.DevNull)
	// Importers look in the home folder. Setting it once, and not in each test, lets those tests run in parallel.
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	_ = os.Setenv("HOME", home)
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

const noRhythms = `"learning": {"enabled": false}, "memory": {"enabled": false}, "improvements": {"enabled": false}, ` +
	`"standup": {"enabled": false}, "weekly": {"enabled": false}`

type rig struct {
	*sdktest.Rig
	*sdktest.Gateway
	owner  sdk.Caller
	config string
}

func open(t *testing.T, root, settings string) *rig {
	r := &rig{config: settings, owner: sdktest.Owner}
	r.Rig, r.Gateway = sdktest.InGateway(t, root, `{"host": {"time_zone": "America/New_York"}, "heartbeat": {`+settings+`}}`)
	r.owner.Via = sdk.ViaCLI
	r.owner.Lang = ""
	r.owner.Workspace = filepath.Join(root, "workspace")
	r.Write("workspace/AGENTS.md", "")
	return r
}

func newRig(t *testing.T, settings string) *rig {
	t.Parallel()
	return open(t, t.TempDir(), settings)
}

func (r *rig) restart() *rig {
	r.Close()
	next := open(r.T.(*testing.T), r.Root, r.config)
	next.Model = r.Model
	return next
}

func (r *rig) add(job api.Job) { sdktest.Must(r.Rig, api.Add, r.owner, job) }

// at ticks, and gives each job that ran with its outcome.
func (r *rig) at(now string) string {
	r.T.Helper()
	var ran []string
	for _, one := range sdktest.Must(r.Rig, api.Tick, r.owner, api.TickInput{At: api.At{Now: now}}).Ran {
		ran = append(ran, one.Job+":"+string(one.Status))
	}
	return strings.Join(ran, " ")
}

func (r *rig) force(job string) api.Ran {
	r.T.Helper()
	return sdktest.Must(r.Rig, api.Tick, r.owner, api.TickInput{Job: job}).Ran[0]
}

func (r *rig) answer(text string, toolCalls int) {
	r.Model = func(sdk.AgentTurn) (sdk.ModelReply, error) {
		return sdk.ModelReply{Text: text, ToolCalls: &toolCalls}, nil
	}
}

func (r *rig) proposals() []api.Proposal {
	return sdktest.Must(r.Rig, api.ListProposals, r.owner, sdk.None{}).Proposals
}

// exec reports a command of the agent's in a turn.
func (r *rig) exec(caller sdk.Caller, turn, command string, exitCode int, took time.Duration) {
	caller.Run = turn
	result := sdk.ToolResult{Command: command, Dir: r.owner.Workspace, ExitCode: exitCode, Output: "boom"}
	use := sdk.ToolUse{Tool: "exec", DurationMS: took.Milliseconds(), ToolResult: result}
	sdktest.Must(r.Rig, sdk.Op[sdk.ToolUse, sdk.None]{Name: "event.tool_use"}, caller, use)
}
