package persona

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	notes "ganglion/plugins/experiment-notes"
	memory "ganglion/plugins/memory-system"
	"ganglion/plugins/persona/api"
	tasks "ganglion/plugins/task-tree"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestMain(m *testing.M) {
	sdktest.Register(memory.New(), notes.New(), tasks.New(), New())
	os.Exit(m.Run())
}

type rig struct {
	*sdktest.Rig
	owner sdk.Caller
}

func newRig(t *testing.T, section string) *rig {
	r := &rig{sdktest.New(t, section), sdktest.Owner}
	r.owner.Run = "run-1"
	r.owner.Workspace = filepath.Join(r.Root, "workspace")
	return r
}

func (r *rig) say(texts ...string) (last sdktest.Said) {
	for _, text := range texts {
		last = r.Say(r.owner, text)
	}
	return last
}

func (r *rig) state() api.Standing { return sdktest.Must(r.Rig, api.State, r.owner, api.StateInput{}) }

func (r *rig) ran(command string, code int) {
	use := sdk.ToolUse{Tool: "exec", ToolResult: sdk.ToolResult{Command: command, ExitCode: code}}
	sdktest.Must(r.Rig, sdk.Op[sdk.ToolUse, sdk.None]{Name: "event.tool_use"}, r.owner, use)
}

func (r *rig) underReply() string {
	return sdktest.Must(r.Rig, sdk.Op[sdk.None, sdk.Attachment]{Name: "event.reply"}, r.owner, sdk.None{}).Context
}

func TestSetUpKeepsAnswersAndSavesMemories(t *testing.T) {
	r := newRig(t, "")
	r.say("set up persona", "Juniper", "research assistant", "🦊", "call me Captain", "formal", "back", "2", "plan first", "start")
	want := api.Profile{
		Name: "Juniper", Role: "research assistant", Emoji: "🦊", User: "Captain",
		Style: "friendly", Approach: "plan", Uncertainty: "ask", Detail: "normal",
	}
	sdktest.Equal(t, r.state().Profile, want)
	sdktest.Holds(t, r.Stored("ganglion/agents/main/memory"), "The agent is Juniper")
	sdktest.Lacks(t, r.Say(sdktest.Stranger, "who are you").Context, "Captain")
	sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Reset: true})
	sdktest.Lacks(t, r.Stored("ganglion"), "The agent is Juniper")
}

func TestSetUpNeverCapturesARequest(t *testing.T) {
	r := newRig(t, "")
	for _, request := range []string{
		"今天天气怎么样", "重启服务器", "帮我写周报", "what time is it", "deploy the app",
		"谢谢", "/status", "来首爵士", "next song", "一盎司几克",
	} {
		r.say("设置人设")
		if r.say(request).Handled || r.say("小竹").Handled {
			t.Errorf("%q, or the name after it, was taken for an answer", request)
		}
	}
	r.say("设置人设")
	sdktest.Equal(t, r.Say(sdktest.Stranger, "小偷").Handled, false)
	sdktest.Holds(t, r.say("记住 我对花生过敏").Reply, "已记住")
	sdktest.Equal(t, r.state().Profile.Name, "")
}

func TestSetUpStaysInItsLanguage(t *testing.T) {
	r := newRig(t, "")
	sdktest.Holds(t, r.say("设置人设", "Nova", "编程搭档", "🎋").Reply, "怎么称呼你")
	sdktest.Holds(t, r.say("叫我老大", "2").Reply, "✓ 友好")
	sdktest.Holds(t, r.say("/emotion").Reply, "我称呼你为老大")
}

func TestSetUpTakesABareName(t *testing.T) {
	r := newRig(t, "")
	for _, name := range []string{"小竹", "贾维斯", "大白", "Nova", "Max", "R2"} {
		sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Reset: true})
		sdktest.Holds(t, r.say("设置人设", name).Reply, "✓ "+name)
	}
}

func TestOfferComesOnceAndOnlyWithNoIdentity(t *testing.T) {
	for file, offered := range map[string]bool{"SOUL.md": true, "BOOTSTRAP.md": false, "IDENTITY.md": false} {
		t.Run(file, func(t *testing.T) {
			r := newRig(t, "")
			r.Write("workspace/AGENTS.md", "Rules")
			r.Write("workspace/"+file, "- **Name:** Nova")
			sdktest.Equal(t, r.say("hello there").Context != "", offered)
			sdktest.Equal(t, r.say("hello again").Context, "")
		})
	}
}

func TestIdentityFilesAreReadAsUsersSaveThem(t *testing.T) {
	r := newRig(t, "")
	r.Write("workspace/IDENTITY.md", "\ufeff- **NAME:** Nova\r\n\r\n- **Emoji:** _(pick one)_\r\n角色：管家\r\n")
	sdktest.Holds(t, r.say("set up persona").Reply, "3/8")
	sdktest.Equal(t, r.state().Profile, api.Profile{Name: "Nova", Role: "管家"})
}

func TestAskingForAnotherMannerIsNoPraise(t *testing.T) {
	r := newRig(t, "")
	for _, remark := range []string{"简洁一点", "详细一点", "别那么正式", "be more concise"} {
		r.say(remark)
	}
	for _, moment := range r.state().History {
		sdktest.Lacks(t, moment.Event, "praise")
	}
	r.say("做得很好，谢谢")
	history := r.state().History
	sdktest.Equal(t, history[len(history)-1].Event, "praise")
}

func TestMoodMovesAndFades(t *testing.T) {
	r := newRig(t, "")
	r.Say(sdktest.Stranger, "太差了")
	r.say("你好呀")
	r.ran("grep -q absent file", 1)
	sdktest.Equal(t, len(r.state().History), 0)
	for range 3 {
		sdktest.Equal(t, r.say("go on").Context, "")
		r.ran("make test", 2)
	}
	sdktest.Holds(t, r.say("go on").Context, "last 3 commands failed")
	later := sdktest.Must(r.Rig, api.State, r.owner, api.StateInput{Now: time.Now().Add(48 * time.Hour).Format(time.RFC3339)})
	sdktest.Equal(t, r.state().Mood, "tense")
	sdktest.Equal(t, later.Mood, "calm")
	sdktest.Equal(t, later.Stress, 10)
	r.ran("make test", 0)
	sdktest.Equal(t, r.say("做得真好").Context, "")
	sdktest.Equal(t, r.state().XP, 10)
}

func TestFeedbackOnMannerIsLearnedAndOnWorkIsNot(t *testing.T) {
	r := newRig(t, "")
	sdktest.Lacks(t, r.say("把这段代码改简洁一点").Context, "Keep answers short")
	sdktest.Holds(t, r.say("简洁一点", "什么是闭包").Context, "Keep answers short")
	sdktest.Holds(t, r.say("more detail please", "what is a closure").Context, "Answer in detail")
}

func TestStepsArePointedToTaskTreeIfItIsOn(t *testing.T) {
	const request = "先下载数据，然后清洗，最后画图"
	sdktest.Holds(t, newRig(t, "").say(request).Context, "ganglion_task")
	sdktest.Lacks(t, newRig(t, `{"task-tree":{"enabled":false}}`).say(request).Context, "ganglion_task")
}

func TestACorrectionBecomesALesson(t *testing.T) {
	r := newRig(t, "")
	r.say("统计一下仓库的库存", "不对，我说的是北京的仓库")
	sdktest.Holds(t, r.Stored("memory/experiments"), `"lesson":"不对，我说的是北京的仓库"`)
}

func TestAMemoryKeepsItsWordsAndGainsItsDay(t *testing.T) {
	r := newRig(t, "")
	sdktest.Holds(t, r.say("记住 2031年5月2日去医院体检").Reply, "2031年5月2日去医院体检 [2031-05-02]")
	sdktest.Holds(t, r.say("去医院体检要带什么").Context, "[2031-05-02]")
	sdktest.Lacks(t, r.say("记住 我的生日是3月5日").Reply, "[")
}

func TestFailureLineIsOfTheLastRealCommandOfThisTurn(t *testing.T) {
	r := newRig(t, `{"persona":{"output":{"failure_line":true}}}`)
	r.say("build it")
	r.ran("make API_KEY=sk-abcdefghijklmnopqrstuvwxyz012345", 2)
	r.ran("cat build.log", 0)
	sdktest.Holds(t, r.underReply(), "exited with 2")
	sdktest.Lacks(t, r.Stored("ganglion/agents/main/persona"), "abcdefghijklmnop")
	r.ran("make", 2)
	r.owner.Run = "run-2"
	r.say("thanks")
	sdktest.Equal(t, r.underReply(), "")
	sdktest.Holds(t, r.say("What did you just do?").Reply, "In the last turn I ran no command")
	sdktest.Equal(t, r.Say(sdktest.OwnerInGroup, "what did you just do").Handled, false)
}

func TestGuardAsksOnlyOnceAccepted(t *testing.T) {
	for section, asks := range map[string]bool{"": false, `{"persona":{"cognition":{"guard":true}}}`: true} {
		r := newRig(t, section)
		question := sdktest.Must(r.Rig, sdk.Op[sdk.Command, sdk.Question]{Name: "event.command"}, r.owner, sdk.Command{Line: "git push -f"})
		sdktest.Equal(t, question.Title != "", asks)
	}
}

func TestEachStyleOpensNoticesAndNoneOpensReplies(t *testing.T) {
	replies, notices := map[string]bool{}, map[string]bool{}
	for _, style := range []string{"direct", "friendly", "formal", "casual", "technical"} {
		r := newRig(t, `{"persona": {"output": {"style": "`+style+`"}}}`)
		opening, _, found := strings.Cut(r.say("记住 会议室在三楼").Reply, "已记住")
		sdktest.Equal(t, found, true)
		sdktest.Must(r.Rig, sdk.Notify, r.owner, sdk.Notice{Text: "the backup failed"})
		notice, _, found := strings.Cut(r.say("What is a mutex?").Context, "the backup failed")
		sdktest.Equal(t, found, true)
		replies[opening] = true
		notices[notice] = true
	}
	sdktest.Equal(t, []int{len(replies), len(notices)}, []int{1, 5})
	off := newRig(t, `{"persona": {"output": {"style": "formal", "enabled": false}}}`)
	sdktest.Must(off.Rig, sdk.Notify, off.owner, sdk.Notice{Text: "the backup failed"})
	sdktest.Lacks(t, off.say("What is a mutex?").Context, "For your information")
}

func TestAnIdentityStaysWhileItIsSetUpAgain(t *testing.T) {
	r := newRig(t, "")
	r.say("set up persona", "Bamboo", "start", "/persona")
	sdktest.Holds(t, r.say("more detail").Context, "You are Bamboo")
	sdktest.Equal(t, r.state().Profile.Detail, "thorough")
}

func TestForgettingTheOwnersNameClearsTheProfile(t *testing.T) {
	r := newRig(t, "")
	sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Profile: api.Profile{Name: "Juniper", User: "Captain"}})
	sdktest.Holds(t, r.say("Please forget Captain").Reply, "Forgotten")
	sdktest.Lacks(t, r.Stored("ganglion"), "Captain")
	sdktest.Equal(t, r.state().Profile.Name, "Juniper")
}
