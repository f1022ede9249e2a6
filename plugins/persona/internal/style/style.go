// Package style is how the agent speaks: what the model is told, how Ganglion's own messages open, and the remarks that change it.
package style

import (
	"cmp"
	"strings"

	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Style is a value of the profile's style field, or "" for none.
type Style string

// Config is what the user's config says of styles.
type Config struct {
	Enabled bool
	Default string // Holds until the profile has a style.
}

// Of gives the style that is in force.
func (c Config) Of(p api.Profile) Style {
	if !c.Enabled {
		return ""
	}
	return Style(cmp.Or(p.Style, c.Default))
}

// Parts says what a directive holds beside the style.
type Parts struct {
	Identity bool // Who the agent is.
	Habits   bool // What it calls the owner, and how it takes on their work.
	Manner   bool // The owner's own words on it.
	Detail   bool // How much it says.
}

// Directive restates a profile for the model, in one line.
func (s Style) Directive(p api.Profile, with Parts) string {
	var sentences []string
	if with.Identity && p.Name != "" {
		sentences = append(sentences, lang.OneLine("You are "+p.Name+" "+p.Emoji)+strings.TrimSuffix(", "+p.Role, ", ")+".")
	}
	sentences = append(sentences, profile.Style.Option(string(s)).Directive)
	if with.Habits {
		if p.User != "" {
			sentences = append(sentences, "Call the user "+p.User+".")
		}
		sentences = append(sentences, profile.Approach.Option(p.Approach).Directive, profile.Uncertainty.Option(p.Uncertainty).Directive)
	}
	if with.Manner && p.Manner != "" {
		sentences = append(sentences, "Above all, they asked of your manner: “"+p.Manner+"”.")
	}
	if with.Detail {
		sentences = append(sentences, profile.Detail.Option(p.Detail).Directive)
	}
	return lang.OneLine(strings.Join(sentences, " "))
}

// openings are the first lines of our own messages in one style.
type openings struct {
	setUp, state, receipts lang.Text
	// notice stands above other plugins' messages, which may be bad news, so it promises nothing.
	notice lang.Text
}

// The direct style has no opening where none is needed.
var openingsOf = map[Style]openings{
	"":       {setUp: lang.T("Set up.", "设置完成。")},
	"direct": {setUp: lang.T("Set up.", "设置完成。")},
	"friendly": {
		setUp:    lang.T("All set, and glad to meet you! 😊", "都设置好啦，很高兴认识你！😊"),
		state:    lang.T("Thanks for asking! 😊", "谢谢你关心！😊"),
		receipts: lang.T("Of course, here it is! 😊", "当然，都在这里啦 😊"),
		notice:   lang.T("Hi! I have some news for you.", "嗨，有个消息要告诉你～"),
	},
	"formal": {
		setUp:    lang.T("Your settings have been saved, as follows.", "您的设置已保存，内容如下。"),
		state:    lang.T("The present state is as follows.", "当前状态如下，请您过目。"),
		receipts: lang.T("The record is as follows.", "执行记录如下，请您过目。"),
		notice:   lang.T("For your information:", "谨向您汇报："),
	},
	"casual": {
		setUp:    lang.T("Cool, we're good to go.", "搞定，开整。"),
		receipts: lang.T("Here's the rundown:", "就干了这些："),
		notice:   lang.T("Heads up:", "跟你说一声："),
	},
	"technical": {
		setUp:    lang.T("profile: saved", "profile：已保存"),
		state:    lang.T("state (0–100, decays with time):", "状态（0–100，随时间衰减）："),
		receipts: lang.T("tool log, from OpenClaw's results:", "工具日志，取自 OpenClaw 的执行结果："),
		notice:   lang.Plain("[notice]"),
	},
}

// SetUpOpening opens the message that ends the set-up.
func (s Style) SetUpOpening() lang.Text { return openingsOf[s].setUp }

// StateOpening opens the report on the mood.
func (s Style) StateOpening() lang.Text { return openingsOf[s].state }

// ReceiptsOpening opens the list of receipts.
func (s Style) ReceiptsOpening() lang.Text { return openingsOf[s].receipts }

// Opening opens another plugin's notice, which comes unasked. A reply needs none: the same words over each would read as a robot's.
func (s Style) Opening(speech sdk.Speech) lang.Text {
	if speech.Intent != "" {
		return lang.Text{}
	}
	return openingsOf[s].notice
}
