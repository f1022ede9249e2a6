package persona

import (
	"testing"

	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// restarted is a second host on the same state, in which no plugin has started yet.
func (r *rig) restarted(section string) *rig {
	r.Settle()
	return &rig{sdktest.Open(r.T, r.Root, section), r.owner}
}

func (r *rig) isRunning() bool {
	for _, plugin := range r.All() {
		if plugin.ID() == "persona" {
			return plugin.Process.PID() != 0
		}
	}
	return false
}

// isAwaited reports whether the host would put the owner's next ordinary message to persona. A dry run tells no observer.
func (r *rig) isAwaited() bool {
	cold := r.restarted("")
	cold.Hear(r.owner, sdktest.Turn{Text: "What is a mutex?", DryRun: true})
	return cold.isRunning()
}

func TestMessagesAreAwaitedOnlyWhileAQuestionIsOpen(t *testing.T) {
	sessionEnd := sdk.Op[sdk.SessionEnd, sdk.None]{Name: "event.session_end"}
	r := newRig(t, "")
	sdktest.Equal(t, r.isAwaited(), false)
	for name, closeQuestion := range map[string]func(){
		"finished":        func() { r.say("start") },
		"left":            func() { r.say("later") },
		"another subject": func() { r.say("what time is it") },
		"given by flags":  func() { sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Defaults: true}) },
		"reset":           func() { sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Reset: true}) },
		"a new session":   func() { sdktest.Must(r.Rig, sessionEnd, sdk.Caller{}, sdk.SessionEnd{Reason: "new"}) },
	} {
		r.say("set up persona")
		if !r.isAwaited() {
			t.Errorf("%s: the answer is not awaited", name)
		}
		closeQuestion()
		if r.isAwaited() {
			t.Errorf("%s: an answer is still awaited", name)
		}
	}
}

func TestASetUpBegunElsewhereIsAnsweredInChat(t *testing.T) {
	for _, via := range []sdk.Route{sdk.ViaCLI, sdk.ViaMCP, sdk.ViaExec} {
		r := newRig(t, "")
		elsewhere := sdk.Caller{Owner: true, Audience: sdk.Direct, Via: via}
		sdktest.Holds(t, sdktest.Must(r.Rig, api.Init, elsewhere, api.InitInput{}).Message, "1/8")
		sdktest.Holds(t, r.restarted("").say("Juniper").Reply, "✓ Juniper")
	}
}

func TestAPhraseGoesToTheModelWhenItsSystemIsOffOrItComesLate(t *testing.T) {
	on := newRig(t, "")
	off := newRig(t, `{"persona": {"bootstrap": {"enabled": false}, "emotion": {"enabled": false}, "output": {"enabled": false}}}`)
	for phrase, intent := range map[string]string{"设置人设": "persona_init", "情感状态": "persona_state", "你刚才做了什么？": "persona_receipts"} {
		sdktest.Equal(t, off.say(phrase).Handled, false)
		sdktest.Equal(t, on.Hear(on.owner, sdktest.Turn{Text: phrase, Late: true}).Handled, false)
		sdktest.Equal(t, on.say(phrase).Intent, intent)
	}
}

func TestAnotherPluginsReplyStartsPersonaOnlyForAStyle(t *testing.T) {
	r := newRig(t, "")
	r.say("做得真好")
	r.ran("make", 0)
	cold := r.restarted("")
	sdktest.Holds(t, cold.say("记住 会议室在三楼").Reply, "已记住")
	sdktest.Equal(t, cold.isRunning(), false)
}

func TestFeedbackChangesTheMemoriesOfTheSetUp(t *testing.T) {
	r := newRig(t, "")
	sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Defaults: true})
	r.say("be more formal")
	sdktest.Holds(t, r.Stored("ganglion/agents/main/memory"), "Agent's manner: formal")
}
