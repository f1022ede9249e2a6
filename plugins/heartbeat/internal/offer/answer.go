package offer

import (
	"context"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	brief    = `(?:每[日天晚]的?)?(?:简报|汇报|日报)|(?:the )?(?:daily |evening )?(?:brief|stand-?up)`
	research = `(?:每[日天]的?)?调研|(?:the )?(?:daily )?research`
	courtesy = `(?:[\s,.!。~啊呀吧的了哦]|please|thanks|thank you|谢谢)*$`

	// Gate holds for the phrases that switch either at any time.
	Gate = `^(?:开启|打开|关闭|关掉|turn on |turn off |stop )(?:` + brief + `|` + research + `)` + courtesy
)

var (
	switches   = words.NewPattern(Gate)
	turnsOn    = words.NewPattern(`^(?:开启|打开|turn on)`)
	ofResearch = words.NewPattern(research)

	yes = words.NewPattern(`^(?:(?:好|要|行|可以|是|嗯+|都?开启?|都要|打开|没问题|同意|需要|yes|yeah|yep|y|sure|ok|okay|both|sounds good|go ahead|do it|👍)` +
		`[\s,啊呀吧的]*)+` + courtesy)
	no        = words.NewPattern(`^(?:不用|不要|不需要|不|算了|先不用?|暂时不用|no|nope|nah|n|not now)` + courtesy)
	onlyBrief = words.NewPattern(`^(?:只[要开]?(?:` + brief + `)|(?:only|just) (?:` + brief + `)|(?:` + brief + `)(?: only|就行|就好))` + courtesy)
)

const intent = "heartbeat_switch"

// Hear takes the owner's answer to the offer, or a phrase that switches something. awaits says that the next message may still answer.
func (d Desk) Hear(ctx context.Context, caller sdk.Caller, now time.Time, message sdk.Message) (_ sdk.Verdict, awaits bool, _ error) {
	if !caller.OwnerInPrivate() || caller.FromModel() || message.Late {
		return sdk.Verdict{}, false, nil
	}
	said := words.Fold(strings.TrimSpace(message.Text))
	r, _ := d.doc().Read() // The update names a file that cannot be read.
	isOpen := r.Chances > 0 && now.Sub(r.Offered) < answerWithin
	change := d.changeFor(said, isOpen)
	if message.DryRun || change == nil && r.Chances == 0 {
		reply := lang.T("heartbeat would answer this.", "这条消息会由 heartbeat 回答。")
		return verdictOf(change != nil, reply, caller), false, nil
	}
	r, err := d.doc().Update(ctx, func(r *record) error {
		r.Chances = max(0, r.Chances-1)
		if change != nil {
			change(r)
			r.Chances = 0
		}
		if r.Offered.IsZero() {
			r.Offered = now
		}
		return nil
	})
	if err != nil {
		return verdictOf(change != nil, sdk.Wording(err, caller.Lang), caller), false, nil
	}
	return verdictOf(change != nil, d.standing(), caller), r.Chances > 0, nil
}

func verdictOf(isOurs bool, reply lang.Text, caller sdk.Caller) sdk.Verdict {
	if !isOurs {
		return sdk.Verdict{}
	}
	return sdk.Verdict{Handled: true, Intent: intent, Reply: reply.In(caller.Lang)}
}

// changeFor is nil for a message about something else.
func (d Desk) changeFor(said string, isOpen bool) func(*record) {
	switch {
	case switches.In(said) && ofResearch.In(said):
		return func(r *record) { r.Research = turnsOn.In(said) }
	case switches.In(said):
		return func(r *record) { r.Brief = turnsOn.In(said) }
	case isOpen && (yes.In(said) || onlyBrief.In(said) || no.In(said)):
		return func(r *record) {
			r.Brief = !no.In(said)
			r.Research = yes.In(said) && d.Research == nil
		}
	}
	return nil
}

func (d Desk) standing() lang.Text {
	return lang.Lines(
		describe(lang.T("brief", "简报"), lang.T("the brief", "简报"), d.WantsBrief(), d.Brief, "deliver_reports"),
		describe(lang.T("research", "调研"), lang.T("research", "调研"), d.WantsResearch(), d.Research, "research.enabled"),
	)
}

func describe(name, inPhrase lang.Text, isOn bool, configured *bool, key string) lang.Text {
	state, other := lang.T(" is off. ", "已关闭。"), lang.T("turn on ", "开启")
	if isOn {
		state, other = lang.T(" is on. ", "已开启。"), lang.T("turn off ", "关闭")
	}
	text := lang.T("The daily ", "每日").Then(name).Then(state)
	if configured != nil {
		return text.Then(lang.T("That is set by heartbeat.%s in the config.", "这由配置中的 heartbeat.%s 决定。", key))
	}
	return text.Then(lang.T("Say “", "说“")).Then(other).Then(inPhrase).Then(lang.T("” to change that.", "”可以更改。"))
}
