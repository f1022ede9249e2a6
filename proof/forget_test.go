//go:build unix

package proof

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// talk is the owner with every plugin, and a scripted model.
type talk struct {
	*sdktest.Rig
	owner sdk.Caller
	model *atomic.Value // What it answers.
}

func newTalk(t *testing.T) talk {
	r, gateway := sdktest.InGateway(t, t.TempDir(), "")
	model := &atomic.Value{}
	model.Store("ok")
	gateway.Model = func(sdk.AgentTurn) (sdk.ModelReply, error) {
		return sdk.ModelReply{Text: fmt.Sprint(model.Load())}, nil
	}
	owner := sdktest.Owner
	owner.Run = "run"
	owner.Workspace = t.TempDir()
	return talk{r, owner, model}
}

func (k talk) call(op, input string, args ...any) string {
	k.T.Helper()
	response, err := k.Call(k.T.Context(), sdk.Request{Op: op, Caller: k.owner, Input: fmt.Appendf(nil, input, args...), Render: true})
	if err != nil {
		k.T.Fatalf("%s: %v", op, err)
	}
	return string(response.Data) + "\n" + response.Text
}

func (k talk) exec(command string, exitCode int, output string) {
	k.call("event.tool_result", `{"command": %q, "dir": "/project", "exit_code": %d, "output": %q}`, command, exitCode, output)
	k.call("event.tool_use", `{"tool": "exec", "command": %q, "dir": "/project", "exit_code": %d, "output": %q}`, command, exitCode, output)
}

// printing is a command that prints a text, and does not hold it.
func (k talk) printing(text string) string {
	return fmt.Sprintf("cat '%s'", writeFile(k.T, filepath.Join(k.T.TempDir(), "text"), []byte(text+"\n")))
}

// spreads are the ways in which a fact gets into the plugins' files.
var spreads = map[string]func(k talk, fact string){
	"summary": func(k talk, fact string) {
		withNoModel := talk{Rig: sdktest.Open(k.T, k.Root, ""), owner: k.owner}
		defer withNoModel.Close()
		withNoModel.Say(k.owner, "This week I am rebuilding the payment gateway. "+fact)
		withNoModel.call("event.session_end", `{"reason": "new"}`)
	},
	"pending": func(k talk, fact string) { k.Say(k.owner, "Next month I am moving house, and "+fact) },
	"learned": func(k talk, fact string) {
		k.Converse(k.owner, "I keep bees, and "+fact, "So "+fact+"?")
		k.model.Store(fmt.Sprintf(`{"facts": [{"text": "The user keeps bees.", "quote": "I keep bees, and %s"}]}`, fact))
		k.call("memory.learn", `{}`)
		k.model.Store("ok")
	},
	"answer": func(k talk, fact string) { k.Converse(k.owner, "what was it that I told you?", fact) },
	"lesson": func(k talk, fact string) {
		k.Say(k.owner, "帮我写一封退租的信")
		k.Say(k.owner, "不对，"+fact+"，不是别人")
	},
	"command": func(k talk, fact string) {
		k.exec(fmt.Sprintf("mail -s %q", fact), 1, "error: no recipient")
		k.exec(fmt.Sprintf("mail -s %q me", fact), 0, "")
	},
	"output": func(k talk, fact string) { k.exec("make lint", 2, "error: cannot parse "+fact) },
	"request": func(k talk, fact string) {
		k.Say(k.owner, fact+", so build it")
		k.exec("npm ci", 1, "npm error ENOLOCK")
		k.exec("npm install", 0, "")
	},
	"job": func(k talk, fact string) {
		k.call("heartbeat.add", `{"name": "report", "schedule": "30m", "command": %q}`, k.printing(fact)+"; exit 1")
		k.call("heartbeat.tick", `{"job": "report"}`)
	},
	"reminder": func(k talk, fact string) { k.call("heartbeat.remind", `{"text": %q, "at": "2h"}`, fact) },
	"task": func(k talk, fact string) {
		k.call("task.add", `{"title": "report", "check": %q}`, k.printing(fact))
		k.call("task.done", `{"id": "t1"}`)
	},
	"loop": func(k talk, fact string) {
		repo := run{pack: &pack{t: k.T.(*testing.T)}, repo: k.T.TempDir()}
		repo.shell("git init -q -b main; git -c user.name=u -c user.email=u@example.com commit -q --allow-empty -m first")
		k.call("loop.begin", `{"goal": "lower", "verify": %q, "repo": %q}`, k.printing(fact)+"; echo METRIC cost=1", repo.repo)
	},
	"reply": func(k talk, fact string) {
		sdktest.Must(k.Rig, sdk.Op[sdktest.Turn, sdk.Verdict]{Name: "event.message"}, k.owner, sdktest.Turn{Text: "记住 " + fact, Quoted: "anything"})
	},
	"voice": func(k talk, fact string) { k.Say(k.owner, "[Audio]\nTranscript:\n"+fact) },
}

var facts = []struct{ text, mark string }{{"我的房东叫欧阳锦鲤", "欧阳锦鲤"}, {"my landlord is Mr Quillfeather", "Quillfeather"}}

func (k talk) hide(how, id, fact string) {
	switch how {
	case "by id":
		k.Say(k.owner, "forget "+id)
	case "by words":
		k.Say(k.owner, "忘记 "+fact)
	default:
		k.call("memory.share", `{"id": %q, "privacy": "P0"}`, id)
	}
}

func checkErased(t *testing.T, ways []string, fact, mark, how string) (left []string) {
	k := newTalk(t)
	id := sdktest.Must(k.Rig, memory.Save, k.owner, memory.SaveInput{Text: fact}).ID
	for _, way := range ways {
		spreads[way](k, fact)
	}
	k.hide(how, id, fact)
	k.call("event.session_end", `{"reason": "new"}`)
	k.call("heartbeat.tick", `{}`)
	if strings.Contains(synced(k.Rig)+k.Say(k.owner, "Who is my landlord? 我的房东").Context, mark) {
		left = append(left, "the remote or the next turn")
	}
	k.Close()
	for _, name := range filesIn(k.Root) {
		if strings.Contains(k.Stored(name), mark) {
			left = append(left, name)
		}
	}
	return left
}

func TestEachWayDoesSpreadAFact(t *testing.T) {
	for way, spread := range spreads {
		k := newTalk(t)
		spread(k, facts[1].text)
		k.Close()
		if !strings.Contains(k.Stored(""), facts[1].mark) {
			t.Errorf("%s does not spread it", way)
		}
	}
}

func TestAForgottenOrSealedFactIsInNoPluginsFiles(outer *testing.T) {
	var all []string
	for way := range spreads {
		all = append(all, way)
	}
	slices.Sort(all)
	sdktest.PropertyTimes(outer, sized(8, 200), func(t *rapid.T) {
		ways := rapid.Permutation(all).Draw(t, "ways")
		fact := rapid.SampledFrom(facts).Draw(t, "fact")
		how := rapid.SampledFrom([]string{"by id", "by words", "sealed"}).Draw(t, "how")
		if left := checkErased(outer, ways, fact.text, fact.mark, how); len(left) > 0 {
			t.Fatalf("it is still in %q", left)
		}
	})
}

func TestWhatTheUserWroteIsNamedAndLeft(t *testing.T) {
	k := newTalk(t)
	fact := facts[1].text
	k.Say(k.owner, "Remember that "+fact)
	k.call("task.add", `{"title": %q}`, "call him: "+fact)
	k.call("heartbeat.add", `{"name": "rent", "schedule": "daily 09:00", "prompt": %q}`, "remind me, "+fact)
	k.Write("memory/experiments/experiments.jsonl", `{"id": "exp_hand", "task": "`+fact+`", "outcome": "success"}`+"\n")
	sdktest.Holds(t, k.Say(k.owner, "Forget "+fact).Reply, "Forgotten", "tasks.txt", "HEARTBEAT.md", "exp_hand")
	sdktest.Equal(t, strings.Count(k.Stored(""), facts[1].mark), 3)
}

func TestACorrectedFactLeavesNoLessonBehind(t *testing.T) {
	k := newTalk(t)
	fact := facts[1].text
	id := sdktest.Must(k.Rig, memory.Save, k.owner, memory.SaveInput{Text: fact}).ID
	spreads["lesson"](k, fact)
	sdktest.Holds(t, k.call("notes.lessons", `{}`), facts[1].mark)
	k.call("memory.correct", `{"id": %q, "text": "my landlord is Ms Okafor"}`, id)
	sdktest.Lacks(t, k.call("notes.lessons", `{}`), facts[1].mark)
}

func TestNotesAndRunsThatShareAWordByChanceStay(t *testing.T) {
	k := newTalk(t)
	model := k
	model.owner.Via = sdk.ViaExec
	lessons := []string{
		"Run migrations before restarting postgres", "改完配置要重启和服务器的连接", "build B-2117-4 needs a clean",
		"Pin the image to 20250314",
	}
	for _, lesson := range lessons {
		model.call("notes.distill", `{"tags": "ops", "lesson": %q}`, lesson)
	}
	spreads["loop"](k, "nothing")
	k.exec("cat deploy.yaml", 1, "cat: deploy.yaml: No such file or directory")
	k.exec("touch deploy.yaml", 0, "")
	k.exec("cat deploy.yaml", 0, "")
	for _, message := range []string{
		"记住 the dev db password is postgres", "记住 my bank password is hunter22, set on 20250314",
		"记住 postgres needs restarting weekly", "忘记 restarting postgres", "忘记 deploy", "忘记 和服", "忘记 2117",
		"忘记 the dev db password", "记住 I like the lower floor", "忘记 lower",
	} {
		k.Say(k.owner, message)
	}
	sdktest.Holds(t, k.call("notes.lessons", `{}`), lessons...)
	sdktest.Holds(t, k.Stored("memory"), "touch deploy.yaml")
	sdktest.Holds(t, k.call("loop.status", `{}`), `"goal":"lower"`)
}

func TestACorrectedDateGetsItsNewTag(t *testing.T) {
	k := newTalk(t)
	id := sdktest.Must(k.Rig, memory.Save, k.owner, memory.SaveInput{Text: "体检在 2031年3月5日"}).ID
	corrected := k.call("memory.correct", `{"id": %q, "text": "体检在 2031年4月9日"}`, id)
	sdktest.Holds(t, corrected, "2031-04-09")
	sdktest.Lacks(t, corrected, "2031-03-05")
}

var hashLike = regexp.MustCompile(`\b[0-9a-f]{8,}\b|\b[mh]_[0-9a-z]{6,}`)

// hashesAfter gives all that looks like a hash in a new state folder, outside its keys, once a text was sealed and another forgotten.
func hashesAfter(t *testing.T, pin string) []string {
	k := newTalk(t)
	k.Say(k.owner, "What was the bank code "+pin+" for?")
	k.Write("ganglion/agents/main/memory/longterm/mine.md", "- the drawer code "+pin+"\n- the gate code "+pin+"\n")
	k.Say(k.owner, "记住 银行卡密码是 "+pin)
	var found struct{ Results []memory.Memory }
	sdktest.NoError(t, json.NewDecoder(strings.NewReader(k.call("memory.search", `{"query": "drawer gate"}`))).Decode(&found))
	k.hide("sealed", found.Results[0].ID, "")
	k.hide("by id", found.Results[1].ID, "")
	k.hide("by words", "", "银行卡密码是 "+pin)
	k.Close()
	sdktest.NoError(t, os.RemoveAll(filepath.Join(k.Root, "ganglion/keys")))
	sdktest.Lacks(t, k.Stored(""), pin)
	return hashLike.FindAllString(k.Stored(""), -1)
}

// A hash confirms a guess if another machine gets the same from the right guess, and not from a wrong one.
func TestNoHashConfirmsAGuessWithoutTheKeys(t *testing.T) {
	stolen := hashesAfter(t, "482913")
	right := hashesAfter(t, "482913")
	wrong := hashesAfter(t, "730561")
	sdktest.Equal(t, len(stolen) > 5, true)
	for _, hash := range stolen {
		if slices.Contains(right, hash) && !slices.Contains(wrong, hash) {
			t.Errorf("%s confirms the guess", hash)
		}
	}
}

func TestVersion1HashesGoUnderTheKeyAndStillWork(t *testing.T) {
	k := newTalk(t)
	stone := fmt.Sprintf("%x", sha256.Sum256([]byte("owner\nmy locker is 318")))
	question := "0123456789ab"
	k.Write("ganglion/agents/main/memory/tombstones.jsonl", `{"version":1,"time":"2026-01-01T00:00:00Z","sha256":"`+stone+`"}`+"\n")
	k.Write("ganglion/agents/main/heartbeat/events.jsonl", `{"time":"2026-01-01T00:00:00Z","question":"`+question+`"}`+"\n")
	k.Write("ganglion/agents/main/heartbeat/learned.json", `{"version":1,"open":[],"closed":["p_0badf00d"]}`)
	sdktest.Holds(t, k.call("memory.import", `{"file": %q}`, k.Write("again.jsonl", `{"text": "My locker is 318"}`)), `"imported":0`)
	k.call("heartbeat.tick", `{"job": "learning"}`)
	for _, hash := range []string{stone, question, "p_0badf00d"} {
		sdktest.Lacks(t, k.Stored("ganglion"), hash)
	}
}

func TestARestoreBringsBackNoCopyOfAForgottenOrSealedFact(t *testing.T) {
	for i, how := range []string{"by id", "by words", "sealed"} {
		k := newTalk(t)
		fact := facts[i%len(facts)]
		id := sdktest.Must(k.Rig, memory.Save, k.owner, memory.SaveInput{Text: fact.text}).ID
		for _, spread := range spreads {
			spread(k, fact.text)
		}
		file := filepath.Join(t.TempDir(), "backup.tar.gz")
		k.call("backup", `{"file": %q}`, file)
		k.hide(how, id, fact.text)
		k.call("restore", `{"file": %q, "overwrite": true}`, file)
		k.Close()
		for _, name := range filesIn(k.Root) {
			if strings.Contains(k.Stored(name), fact.mark) {
				t.Errorf("%s: it is back in %s", how, name)
			}
		}
	}
}

func TestARestoreBringsBackNoForgottenWordsThatWereNeverAMemory(t *testing.T) {
	for _, fact := range facts {
		k := newTalk(t)
		for _, spread := range spreads {
			spread(k, fact.text)
		}
		file := filepath.Join(t.TempDir(), "backup.tar.gz")
		k.call("backup", `{"file": %q}`, file)
		sdktest.Must(k.Rig, memory.Forget, k.owner, memory.ForgetInput{Query: fact.text})
		sdktest.Lacks(t, k.Stored("ganglion"), fact.mark)
		k.call("restore", `{"file": %q, "overwrite": true}`, file)
		k.Close()
		sdktest.Lacks(t, k.Stored(""), fact.mark)
	}
}

func TestTheUsersOwnNoteReachesNoModelAndNoRemoteAfterAForget(t *testing.T) {
	for i, how := range []string{"by id", "sealed"} {
		k := newTalk(t)
		fact := facts[i]
		id := sdktest.Must(k.Rig, memory.Save, k.owner, memory.SaveInput{Text: fact.text}).ID
		k.Write("memory/experiments/experiments.jsonl", `{"id": "exp_hand", "task": "write the notice to quit", "lesson": "`+fact.text+`"}`+"\n")
		attached := func() string { return k.Say(k.owner, "write the notice to quit").Context }
		sdktest.Holds(t, attached(), "exp_hand")
		k.hide(how, id, fact.text)
		sdktest.Lacks(t, attached()+synced(k.Rig), fact.mark)
		sdktest.Holds(t, k.call("notes.search", `{"query": "notice"}`), "exp_hand", `"withheld":true`)
		for _, k.owner.Via = range []sdk.Route{sdk.ViaTool, sdk.ViaMCP, sdk.ViaBackground} {
			sdktest.Lacks(t, k.call("notes.search", `{"query": "notice"}`)+k.call("notes.lessons", `{}`)+k.call("notes.stats", `{}`), fact.mark)
		}
		k.owner.Via = sdk.ViaCLI
		k.call("notes.restore", `{"id": "exp_hand"}`)
		sdktest.Holds(t, attached(), "exp_hand")
	}
}
