package proof

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/internal/adapter/dashboard"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func everyOperation(r *sdktest.Rig) (all []sdk.Operation) {
	for _, group := range r.Groups(sdk.Everywhere) {
		all = append(all, group.Operations...)
	}
	return all
}

// inputFor fills an operation's Arg and its required fields.
func inputFor(op sdk.Operation, text string) json.RawMessage {
	fields := map[string]any{}
	for name, field := range manifest.Fields(op.Input) {
		switch {
		case name != op.Arg && !slices.Contains(op.Input.Required, name) || op.Arg == name && len(field.Enum) > 0:
		case len(field.Enum) > 0:
			fields[name] = field.Enum[0]
		case field.Type == "string":
			fields[name] = text
		default:
			fields[name] = 1
		}
	}
	input, _ := json.Marshal(fields)
	return input
}

// readEverything finds the operations by their definitions, so that a new one is covered. Attached is what came unasked.
func readEverything(r *sdktest.Rig, reader sdk.Caller, query string, ids []string) (asked map[string]string, attached string) {
	asked = map[string]string{}
	call := func(op string, input json.RawMessage) {
		response, err := r.Call(r.T.Context(), sdk.Request{Op: op, Caller: reader, Input: input, Render: true})
		asked[op] += fmt.Sprint(string(response.Data), response.Text, err)
	}
	for _, op := range everyOperation(r) {
		if !op.ReadOnly && op.Name != "heartbeat.report" && op.Name != "memory.topics" || strings.HasPrefix(op.Name, "skills.") {
			continue
		}
		texts := []string{query}
		if op.Arg == "id" && strings.HasPrefix(op.Name, "memory.") {
			texts = ids
		}
		for _, text := range texts {
			call(op.Name, inputFor(op, text))
		}
	}
	call("memory.browse", json.RawMessage(`{"privacy": "P0"}`))
	call("event.search", json.RawMessage(`{"query": "`+query+`", "limit": 50}`))
	for _, id := range ids {
		call("event.search", json.RawMessage(`{"id": "`+id+`"}`))
		call("memory.graph", json.RawMessage(`{"id": "`+id+`"}`))
	}
	for _, message := range []string{"Where is my " + query + "?", "记得 " + query + " 吗？", "What do you remember?", "/recall " + query, "/standup"} {
		said := r.Say(reader, message)
		asked[message] = said.Reply
		attached += said.Context
	}
	return asked, attached
}

// readDashboard asks the page's server for every read-only operation. It refuses those that the page does not use.
func readDashboard(r *sdktest.Rig, reveal bool, query string, ids []string) map[string]string {
	const token = "token"
	owner := sdk.Caller{Agent: "main", Owner: true, Audience: sdk.Direct, Via: sdk.ViaDashboard}
	server := dashboard.New(dashboard.Options{Host: r, Root: r.Root, Caller: owner, Workspace: func(string) (string, error) { return "", nil }}, token)
	inputs := []string{`{}`, `{"privacy": "P0"}`, fmt.Sprintf(`{"query": %q}`, query), fmt.Sprintf(`{"query": %q, "privacy": "P0"}`, query)}
	for _, id := range ids {
		inputs = append(inputs, fmt.Sprintf(`{"id": %q}`, id))
	}
	shown := map[string]string{}
	for _, op := range everyOperation(r) {
		for _, input := range inputs {
			if !op.ReadOnly {
				continue
			}
			answer := httptest.NewRecorder()
			call := fmt.Sprintf(`{"op": %q, "input": %s, "reveal": %v}`, op.Name, input, reveal)
			server.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/"+token+"/api", strings.NewReader(call)))
			shown[op.Name] += answer.Body.String()
		}
	}
	return shown
}

// synced is every object in a remote that the owner has synced memories with.
func synced(r *sdktest.Rig) string {
	remote := filepath.Join(r.T.TempDir(), "remote.git")
	sdktest.NoError(r.T, exec.Command("git", "init", "--bare", remote).Run())
	owner := sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI}
	input := fmt.Appendf(nil, `{"remote": %q, "memories": true}`, remote)
	_, err := r.Call(r.T.Context(), sdk.Request{Op: "sync", Caller: owner, Input: input})
	sdktest.NoError(r.T, err)
	// The caller checks for what must be there.
	objects, _ := exec.Command("git", "-C", remote, "cat-file", "--batch-all-objects", "--batch").Output()
	return string(objects)
}
