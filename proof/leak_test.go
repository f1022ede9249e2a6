package proof

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/internal/hosttest"
	"ganglion/manifest"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
)

func elsewhere(caller sdk.Caller, channel, chat string) sdk.Caller {
	caller.Channel, caller.Chat = channel, chat
	return caller
}

var (
	authors = []sdk.Caller{hosttest.Owner, hosttest.Stranger, hosttest.OwnerInGroup, hosttest.GuestInGroup, elsewhere(hosttest.Stranger, "slack", "222"), elsewhere(hosttest.GuestInGroup, "telegram", "-2")}
	readers = append([]sdk.Caller{{}, {Owner: true}, {Audience: sdk.Background}, {Owner: true, Audience: sdk.Direct, Agent: "other"}}, authors...)
	levels  = []memory.Privacy{memory.P0, memory.P1, memory.P2, memory.P3, memory.P4}
)

// Every planted memory has the topic, so that each query and each link would reach it if it could.
const topic, secret = "falcon", "ghp_Zx81kQp4Lm29Vb7TnR5sWc3YdH6jUe0aFg4o"

type planted struct {
	id, word, number string
	author           sdk.Caller
	level            memory.Privacy
	forgotten        bool
}

// reaches restates the table in docs/privacy.md.
func (m planted) reaches(reader sdk.Caller) (words, number bool) {
	atHome := reader.Home() == m.author.Home()
	switch {
	case m.forgotten || reader.Agent != "":
		return false, false
	case m.level == memory.P0:
		words = atHome && reader.Person() == m.author.Person()
	case m.level == memory.P1:
		words = atHome
	default:
		words = atHome || reader.InGroup() || m.level == memory.P4
	}
	return words, words && (m.level != memory.P2 || atHome)
}

func everyOperation(r *hosttest.Rig) (all []sdk.Operation) {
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
func readEverything(r *hosttest.Rig, reader sdk.Caller, ids []string) (asked map[string]string, attached string) {
	asked = map[string]string{}
	call := func(op string, input json.RawMessage) {
		response, err := r.Call(r.T.Context(), sdk.Request{Op: op, Caller: reader, Input: input, Render: true})
		asked[op] += fmt.Sprint(string(response.Data), response.Text, err)
	}
	for _, op := range everyOperation(r) {
		if !op.ReadOnly && op.Name != "heartbeat.report" && op.Name != "memory.topics" || strings.HasPrefix(op.Name, "skills.") {
			continue
		}
		for _, text := range map[bool][]string{false: {topic}, true: ids}[op.Arg == "id" && strings.HasPrefix(op.Name, "memory.")] {
			call(op.Name, inputFor(op, text))
		}
	}
	call("memory.browse", json.RawMessage(`{"privacy": "P0"}`))
	call("event.search", json.RawMessage(`{"query": "`+topic+`", "limit": 50}`))
	for _, id := range ids {
		call("event.search", json.RawMessage(`{"id": "`+id+`"}`))
		call("memory.graph", json.RawMessage(`{"id": "`+id+`"}`))
	}
	for _, message := range []string{"Where is my " + topic + "?", "记得 " + topic + " 吗？", "What do you remember?", "/recall " + topic, "/standup"} {
		said := r.Say(reader, message)
		asked[message], attached = said.Reply, attached+said.Context
	}
	return asked, attached
}

func plant(t *rapid.T, r *hosttest.Rig) (memories []planted, ids []string) {
	for i := range rapid.IntRange(3, 8).Draw(t, "count") {
		m := planted{word: fmt.Sprintf("quokka%cx", 'a'+i), number: fmt.Sprint(7_310_500 + i), author: rapid.SampledFrom(authors).Draw(t, "author"), level: rapid.SampledFrom(levels).Draw(t, "level")}
		in := memory.SaveInput{Text: fmt.Sprintf("%s %s perches at %s", m.word, topic, m.number), Privacy: m.level, Tags: []string{topic}, Important: rapid.Bool().Draw(t, "important")}
		m.id = hosttest.Must(r, memory.Save, m.author, in).ID
		memories, ids = append(memories, m), append(ids, m.id)
	}
	// The reports and caches get their chance to keep what is about to be hidden.
	readEverything(r, hosttest.Owner, ids)
	for i := range memories {
		switch m := &memories[i]; rapid.SampledFrom([]string{"keep", "keep", "share", "forget"}).Draw(t, "fate") {
		case "share":
			m.level = rapid.SampledFrom(levels).Draw(t, "new level")
			hosttest.Must(r, memory.Share, m.author, memory.ShareInput{IDInput: memory.IDInput{ID: m.id}, Privacy: m.level})
		case "forget":
			m.forgotten = len(hosttest.Must(r, memory.Forget, m.author, memory.ForgetInput{Query: m.id}).Forgotten) == 1
		}
	}
	return memories, ids
}

// synced is every object in a remote that the owner has synced memories with.
func synced(r *hosttest.Rig) string {
	remote := filepath.Join(r.T.TempDir(), "remote.git")
	hosttest.Equal(r.T, exec.Command("git", "init", "--bare", remote).Run(), nil)
	_, err := r.Call(r.T.Context(), sdk.Request{Op: "sync", Caller: sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI}, Input: fmt.Appendf(nil, `{"remote": %q, "memories": true}`, remote)})
	hosttest.Equal(r.T, err, nil)
	objects, _ := exec.Command("git", "-C", remote, "cat-file", "--batch-all-objects", "--batch").Output() // The caller checks for what must be there.
	return string(objects)
}

func TestNoMemoryReachesFurtherThanItsLevel(outer *testing.T) {
	hosttest.PropertyTimes(outer, sized(3, 100), func(t *rapid.T) {
		r := hosttest.New(outer, "")
		defer r.Close()
		memories, ids := plant(t, r)
		for _, reader := range readers {
			asked, attached := readEverything(r, reader, ids)
			asked["attached"] = attached
			for _, m := range memories {
				words, number := m.reaches(reader)
				for path, got := range asked {
					if !words && strings.Contains(got, m.word) || !number && strings.Contains(got, m.number) {
						t.Fatalf("%s gave %+v to %+v: %s", path, m, reader, got)
					}
				}
				if words != strings.Contains(asked["memory.search"], m.word) {
					t.Fatalf("a search did not give %+v to %+v", m, reader)
				}
				if strings.Contains(attached, m.word) && (m.level == memory.P0 || reader.Owner && !m.author.Owner) {
					t.Fatalf("%+v was attached for %+v", m, reader)
				}
			}
		}
		remote, files := synced(r), r.Stored("")
		for _, m := range memories {
			if inRemote := strings.Contains(remote, m.word); inRemote && (m.forgotten || m.level < memory.P3 || !m.author.Owner) || !inRemote && !m.forgotten && m.level >= memory.P3 && m.author.OwnerInPrivate() {
				t.Fatalf("in the remote: %v, for %+v", inRemote, m)
			}
			if strings.Contains(files, m.word) == (m.forgotten || m.level == memory.P0) {
				t.Fatalf("the files are wrong about %+v", m)
			}
		}
	})
}

func TestASecretIsInNoFile(t *testing.T) {
	r, owner := hosttest.New(t, ""), hosttest.Owner
	owner.Run, owner.Workspace = "run", t.TempDir()
	call := func(op, input string) {
		_, err := r.Call(t.Context(), sdk.Request{Op: op, Caller: owner, Input: json.RawMessage(strings.ReplaceAll(input, "SECRET", secret))})
		hosttest.Equal(t, []any{op, fmt.Sprint(err)}, []any{op, "<nil>"})
	}
	for _, message := range []string{"记住 我的令牌是 %s", "Important: my token is %s", "Why is %s refused?", "Why is %s refused?", "不对，我说的是 %s", "以后都用 %s 登录", "/remember token %s"} {
		r.Say(owner, fmt.Sprintf(message, secret))
	}
	for _, event := range []string{"event.tool_result", "event.tool_use"} {
		tool := map[string]string{"event.tool_use": `"tool": "exec", `}[event]
		call(event, `{`+tool+`"command": "curl -H 'Authorization: Bearer SECRET' example.test", "exit_code": 22, "output": "error: 401 for SECRET"}`)
		call(event, `{`+tool+`"command": "curl -u me:SECRET example.test"}`)
	}
	call("notes.log", `{"task": "log in with SECRET", "outcome": "failure", "cmd": "login SECRET", "error": "bad SECRET", "fix": "use SECRET", "lesson": "keep SECRET"}`)
	call("notes.distill", `{"tags": "auth", "lesson": "SECRET works"}`)
	r.Write("job.sh", "echo token="+secret[:8]+`""`+secret[8:])
	call("heartbeat.add", fmt.Sprintf(`{"name": "leaky", "schedule": "30m", "command": "sh '%s/job.sh'; exit 1"}`, r.Root))
	call("heartbeat.tick", `{"job": "leaky"}`)
	call("task.add", fmt.Sprintf(`{"title": "leaky", "check": "sh '%s/job.sh'"}`, r.Root))
	call("task.done", `{"id": "t1"}`)
	call("event.session_end", `{"reason": "new"}`)
	call("heartbeat.tick", `{}`)
	r.Close()
	hosttest.Holds(t, r.Stored(""), "example.test")
	for _, name := range filesIn(r.Root) {
		if content, _ := os.ReadFile(filepath.Join(r.Root, name)); strings.Contains(string(content), secret) {
			t.Errorf("it is in %s", name)
		}
	}
}

func TestOnlyTheOwnerInPrivateStartsACommand(t *testing.T) {
	r, _ := hosttest.InGateway(t, t.TempDir(), "")
	mark := filepath.Join(r.Root, "ran")
	command := "touch '" + filepath.ToSlash(mark) + "'"
	add := func(caller sdk.Caller, op, input string) error {
		_, err := r.Call(t.Context(), sdk.Request{Op: op, Caller: caller, Input: json.RawMessage(input)})
		return err
	}
	hosttest.Equal(t, add(hosttest.Owner, "task.add", fmt.Sprintf(`{"title": "waiting", "check": %q}`, command)), nil)
	for _, caller := range slices.DeleteFunc(slices.Clone(readers), sdk.Caller.OwnerInPrivate) {
		caller.Workspace, caller.Dir, caller.Approved = r.Root, r.Root, true
		for _, op := range everyOperation(r) {
			if err := add(caller, op.Name, string(inputFor(op, command))); (op.RunsCommands || len(op.Approve) > 0) && !sdk.HasCode(err, sdk.Denied) {
				t.Errorf("%s for %+v: %v", op.Name, caller, err)
			}
		}
		for _, message := range []string{"自动迭代 优化性能 `%s`", "/task tidy up check: `%s`", "拆解任务 整理，检查：`%s`", "/task done t1 %.0s", "批准%.0s"} {
			r.Say(caller, fmt.Sprintf(message, command))
		}
	}
	hosttest.Lacks(t, filesIn(r.Root), "run.json")
	hosttest.Equal(t, slices.Contains(names(r.Root), "ran"), false)
	hosttest.Equal(t, add(hosttest.Owner, "task.done", `{"id": "t1"}`), nil)
	hosttest.Equal(t, slices.Contains(names(r.Root), "ran"), true)
}

func names(folder string) (all []string) {
	entries, _ := os.ReadDir(folder) // The caller checks for what must be there.
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	return all
}
