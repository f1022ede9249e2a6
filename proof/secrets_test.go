package proof

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestASecretIsInNoFileAndIsNotEmbedded(t *testing.T) {
	endpoint := vectortest.New(t)
	r := sdktest.New(t, "{"+endpoint.Host()+"}")
	owner := sdktest.Owner
	owner.Run = "run"
	owner.Workspace = t.TempDir()
	call := func(op, input string) {
		_, err := r.Call(t.Context(), sdk.Request{Op: op, Caller: owner, Input: json.RawMessage(strings.ReplaceAll(input, "SECRET", secret))})
		if err != nil {
			t.Errorf("%s: %v", op, err)
		}
	}
	for _, message := range []string{
		"记住 我的令牌是 %s", "Important: my token is %s", "Why is %s refused?", "Why is %s refused?",
		"不对，我说的是 %s", "以后都用 %s 登录", "/remember token %s",
	} {
		r.Say(owner, fmt.Sprintf(message, secret))
	}
	for _, event := range []string{"event.tool_result", "event.tool_use"} {
		tool := map[string]string{"event.tool_use": `"tool": "exec", `}[event]
		call(event, `{`+tool+`"command": "curl -H 'Authorization: Bearer SECRET' example.test", "exit_code": 22, "output": "error: 401 for SECRET"}`)
		call(event, `{`+tool+`"command": "curl -u me:SECRET example.test"}`)
	}
	call("notes.log", `{"task": "log in with SECRET", "outcome": "failure", "cmd": "login SECRET", `+
		`"error": "bad SECRET", "fix": "use SECRET", "lesson": "keep SECRET"}`)
	call("notes.distill", `{"tags": "auth", "lesson": "SECRET works"}`)
	r.Write("job.sh", "echo token="+secret[:8]+`""`+secret[8:])
	call("heartbeat.add", fmt.Sprintf(`{"name": "leaky", "schedule": "30m", "command": "sh '%s/job.sh'; exit 1"}`, r.Root))
	call("heartbeat.tick", `{"job": "leaky"}`)
	call("task.add", fmt.Sprintf(`{"title": "leaky", "check": "sh '%s/job.sh'"}`, r.Root))
	call("task.done", `{"id": "t1"}`)
	call("event.session_end", `{"reason": "new"}`)
	call("heartbeat.tick", `{}`)
	call("embed", `{}`)
	r.Close()
	sent := endpoint.Sent()
	sdktest.Holds(t, sent, "log in with")
	sdktest.Lacks(t, sent, secret)
	sdktest.Holds(t, r.Stored(""), "example.test")
	for _, name := range filesIn(r.Root) {
		if content, _ := os.ReadFile(filepath.Join(r.Root, name)); strings.Contains(string(content), secret) {
			t.Errorf("it is in %s", name)
		}
	}
}
