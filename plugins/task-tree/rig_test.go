//go:build unix

package tasks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	notes "ganglion/plugins/experiment-notes"
	"ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestMain(m *testing.M) {
	sdktest.Register(New(), notes.New())
	_ = os.Setenv("OPENAI_API_KEY", "a-key-of-the-users")
	os.Exit(m.Run())
}

const tasksPath = "ganglion/agents/main/tasks/tasks.txt"

type rig struct {
	*sdktest.Rig
	user sdk.Caller
}

func newRig(t *testing.T, config string) *rig {
	t.Parallel()
	r := &rig{Rig: sdktest.New(t, `{"task-tree": {`+config+`}}`)}
	r.user = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI, Dir: filepath.Dir(r.Write("工作 folder/sales.csv", "month,amount\n1,5\n1,7\n2,9\n"))}
	return r
}

// replies makes the agent command give these in turn, and keep each prompt.
func (r *rig) replies(all ...string) {
	dir := filepath.Join(r.Root, "model")
	_ = os.RemoveAll(dir)
	for i, text := range all {
		r.Write(fmt.Sprint("model/reply", i+1), text)
	}
	r.UseAgentCmd(fmt.Sprintf("cd %q; n=$(($(ls | grep -c prompt) + 1)); cat > prompt$n; cat reply$n", dir))
}

func (r *rig) prompt(number int) string { return r.Stored(fmt.Sprint("model/prompt", number)) }

func (r *rig) run(goal, check string, replies ...string) api.Outcome {
	r.T.Helper()
	r.replies(replies...)
	return sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: goal, Check: check, Driving: api.Driving{Yes: true}})
}

func (r *rig) add(title, parent, check string, after ...string) {
	r.T.Helper()
	sdktest.Must(r.Rig, api.Add, r.user, api.AddInput{Title: title, Parent: parent, Check: check, After: after})
}

func (r *rig) goal() api.Task {
	return sdktest.Must(r.Rig, api.Show, r.user, api.Named{ID: "t1"})
}

func (r *rig) done(id string) api.Outcome {
	return sdktest.Must(r.Rig, api.Done, r.user, api.Named{ID: id})
}

func (r *rig) next() api.Offer { return sdktest.Must(r.Rig, api.Next, r.user, api.Within{}) }

// states gives each task's status, with ✓ if it is verified.
func states(task api.Task) string {
	all := []string{task.ID + ":" + string(task.Status) + map[bool]string{true: "✓"}[task.Verified]}
	for _, child := range task.Children {
		all = append(all, states(child))
	}
	return strings.Join(all, " ")
}

func python(code string) string { return "<python>\n" + code + "\n</python><msg>ran it</msg>" }
