package proof

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestOnlyTheOwnerInPrivateStartsACommand(t *testing.T) {
	r, _ := sdktest.InGateway(t, t.TempDir(), "")
	mark := filepath.Join(r.Root, "ran")
	command := "touch '" + filepath.ToSlash(mark) + "'"
	add := func(caller sdk.Caller, op, input string) error {
		_, err := r.Call(t.Context(), sdk.Request{Op: op, Caller: caller, Input: json.RawMessage(input)})
		return err
	}
	sdktest.NoError(t, add(sdktest.Owner, "task.add", fmt.Sprintf(`{"title": "waiting", "check": %q}`, command)))
	for _, caller := range slices.DeleteFunc(slices.Clone(readers), sdk.Caller.OwnerInPrivate) {
		caller.Workspace = r.Root
		caller.Dir = r.Root
		caller.Approved = true
		for _, op := range everyOperation(r) {
			err := add(caller, op.Name, string(inputFor(op, command)))
			if (op.RunsCommands || len(op.Approve) > 0) && !sdk.HasCode(err, sdk.Denied) {
				t.Errorf("%s for %+v: %v", op.Name, caller, err)
			}
		}
		for _, message := range []string{"自动迭代 优化性能 `%s`", "/task tidy up check: `%s`", "拆解任务 整理，检查：`%s`", "/task done t1 %.0s", "批准%.0s"} {
			r.Say(caller, fmt.Sprintf(message, command))
		}
	}
	sdktest.Lacks(t, filesIn(r.Root), "run.json")
	sdktest.Equal(t, slices.Contains(names(r.Root), "ran"), false)
	sdktest.NoError(t, add(sdktest.Owner, "task.done", `{"id": "t1"}`))
	sdktest.Equal(t, slices.Contains(names(r.Root), "ran"), true)
}

func names(folder string) (all []string) {
	entries, _ := os.ReadDir(folder) // The caller checks for what must be there.
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	return all
}
