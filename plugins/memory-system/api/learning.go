package api

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The operations on what is learned from talk, and on what every turn is given.
var (
	Learn = sdk.Op[sdk.None, Learned]{
		Name: "memory.learn", Summary: "Have the model read the turns that wait, and fill in missing cues",
		Surfaces: terminal, RunsCommands: true, Timeout: sdk.NoTimeout,
		Examples: []string{"memory learn", `memory learn --agent-cmd "llm -m small"`},
	}
	Lately = sdk.Op[LatelyInput, Receipts]{
		Name: "memory.learned", Summary: "List what was saved unasked",
		Surfaces: sdk.Everywhere, ReadOnly: true, Advertise: []string{},
		Examples: []string{"memory learned"},
	}
	Explain = sdk.Op[IDInput, Receipts]{
		Name: "memory.why", Summary: "Say how it is known",
		Surfaces: sdk.Everywhere, Arg: "id", ReadOnly: true,
		Examples: []string{"memory why m_4k2p9x7q"},
	}
	EditProfile = sdk.Op[ProfileInput, Profile]{
		Name: "memory.profile", Summary: "What every turn is given",
		Surfaces: sdk.Everywhere, Effect: sdk.Changes,
		Examples: []string{"memory profile", "memory profile --add m_4k2p9x7q --remove m_7nwbqdas"},
	}
)

// LatelyInput is the input of Lately.
type LatelyInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=20" jsonschema_description:"The most results to give."`
}

// ProfileInput is the input of EditProfile.
type ProfileInput struct {
	Add    string `json:"add,omitempty" jsonschema_description:"The id of a memory to put in."`
	Remove string `json:"remove,omitempty" jsonschema_description:"The id of one to take out. It stays a memory."`
}

// Learned is the result of Learn.
type Learned struct {
	Learned    int `json:"learned"`
	Replaced   int `json:"replaced"`
	Refused    int `json:"refused"`
	ModelCalls int `json:"model_calls"`
	// Cued counts the older memories that were given cues.
	Cued int `json:"cued"`
	// Waiting counts the turns that are left.
	Waiting int `json:"waiting"`
	// Characters is the size of the prompts and their replies.
	Characters int       `json:"characters"`
	Facts      []Memory  `json:"facts"`
	Refusals   []Refusal `json:"refusals"`
	// Failure says why the work stopped before its end.
	Failure string `json:"failure,omitempty"`
	Off     bool   `json:"off,omitempty"` // Learning is turned off in the config.
}

// Refusal is a proposed fact that was not kept. It has no text, since that may be a secret or forgotten.
type Refusal struct {
	Reason Reason `json:"reason"`
}

// Reason is why code refused a fact.
type Reason string

// The reasons.
const (
	NoQuote      Reason = "no_quote"
	NotTheirs    Reason = "not_their_words"
	NoNumber     Reason = "number_not_given"
	Unsupported  Reason = "unsupported"
	HoldsSecret  Reason = "secret"
	WasForgotten Reason = "forgotten"
	Outdated     Reason = "outdated"
)

var reasons = map[Reason]lang.Text{
	NoQuote:      lang.T("its quote is in none of your messages", "引文不在你的任何消息里"),
	NotTheirs:    lang.T("it rests on quoted or pasted text", "它依据的是引用或粘贴的内容"),
	NoNumber:     lang.T("it has a number that you did not give", "其中有你没说过的数字"),
	Unsupported:  lang.T("its quote does not state it", "引文并没有这么说"),
	HoldsSecret:  lang.T("it holds a secret", "其中含有密码等私密内容"),
	WasForgotten: lang.T("you had it forgotten, or took it back", "你已让我忘记或撤销过它"),
	Outdated:     lang.T("a later memory says otherwise", "更晚的记忆已有不同说法"),
}

// Succeeded implements sdk.Outcome.
func (l Learned) Succeeded() bool { return l.Failure == "" }

// Render implements sdk.Renderer.
func (l Learned) Render(language lang.Code) string {
	if l.Off {
		return lang.T("Learning is turned off, by learning.enabled or auto_save.enabled.",
			"学习功能已被 learning.enabled 或 auto_save.enabled 关闭。").In(language)
	}
	text := lang.T("Learned %d, replaced %d, refused %d. Older memories given cues: %d. Model calls: %d.%s",
		"学到 %d 条，取代 %d 条，拒绝 %d 条。为 %d 条旧记忆补了线索词。调用模型 %d 次。%s",
		l.Learned, l.Replaced, l.Refused, l.Cued, l.ModelCalls, list(l.Facts, language))
	for _, refusal := range l.Refusals {
		text = lang.Lines(text, lang.T("Refused: %s", "已拒绝：%s", reasons[refusal.Reason].In(language)))
	}
	if l.Waiting > 0 {
		text = lang.Lines(text, lang.T("Turns that still wait: %d.", "还有 %d 轮对话在等待。", l.Waiting))
	}
	return lang.Lines(text, lang.Plain(l.Failure)).In(language)
}

// Receipt is a memory with how it is known.
type Receipt struct {
	Memory
	Replaced []Memory `json:"replaced,omitempty"`
}

// Receipts is the result of Lately and of Explain.
type Receipts struct {
	Results []Receipt `json:"results"`
	More    int       `json:"more,omitempty"`
	// Waiting counts the turns that the model has yet to read.
	Waiting int `json:"waiting,omitempty"`
}

// HowKnown says where the memory came from, and when.
func (m Memory) HowKnown() lang.Text {
	at := m.Time.Format("2006-01-02 15:04")
	switch {
	case m.By != "":
		return lang.T("Someone else saved it on %s.", "这是别人在 %s 保存的。", at)
	case m.Source == FromAnswer:
		return lang.T("On %s you asked me to keep it from an answer of mine.", "%s 你让我把我的一个回答记下来。", at)
	case m.Source == FromQuoted:
		return lang.T("On %s you asked me to keep it from a message that you quoted.", "%s 你让我把你引用的消息记下来。", at)
	case m.Quote != "":
		return lang.T("On %s you said: “%s”", "%s 你说过：“%s”", at, lang.OneLine(m.Quote))
	case m.Unconfirmed:
		return lang.T("A model saved it on %s, and it is not in your words.", "这是模型在 %s 保存的，并非你的原话。", at)
	}
	if how, isKnown := origins[m.Origin]; isKnown {
		return lang.T(how.English, how.Chinese, at)
	}
	return lang.T("You asked me to keep it on %s, through %s.", "%s 你通过 %s 让我记住的。", at, m.Origin)
}

var origins = map[string]lang.Text{
	"chat":      {English: "You told me to remember it on %s.", Chinese: "%s 你让我记住的。"},
	"auto":      {English: "You said it on %s, in these words.", Chinese: "这是你在 %s 说的原话。"},
	"learned":   {English: "I learned it from what you said on %s. Those words have been erased.", Chinese: "这是从你 %s 说的话里学到的，原话已被删除。"},
	"tool":      {English: "I saved it on %s, from what you had just said.", Chinese: "%s 我根据你刚说的话保存的。"},
	"import":    {English: "It was imported, and is dated %s.", Chinese: "这是导入的，日期是 %s。"},
	"sync":      {English: "It came from another machine of yours, and is dated %s.", Chinese: "这是从你的另一台机器同步来的，日期是 %s。"},
	"hand":      {English: "You typed it into a memory file, dated %s.", Chinese: "这是你手写在记忆文件里的，日期是 %s。"},
	"workspace": {English: "It is in OpenClaw's own memory files, dated %s.", Chinese: "这来自 OpenClaw 自己的记忆文件，日期是 %s。"},
}

// Render implements sdk.Renderer.
func (r Receipts) Render(language lang.Code) string {
	var lines []lang.Text
	for i, receipt := range r.Results {
		lines = append(lines, lang.Plain(fmt.Sprintf("%d. %s\n   %s", i+1, receipt.brief(language), receipt.HowKnown().In(language))))
		for _, old := range receipt.Replaced {
			lines = append(lines, lang.T("   It replaced: %s (%s)", "   它取代了：%s（%s）", lang.OneLine(old.Text), old.Time.Format(time.DateOnly)))
		}
	}
	if len(r.Results) == 0 {
		lines = append(lines, lang.T("Nothing has been learned from our talk yet.", "还没有从聊天中学到什么。"))
	}
	if r.More > 0 {
		lines = append(lines, lang.T("…and %d more.", "……还有 %d 条。", r.More))
	}
	if r.Waiting > 0 {
		lines = append(lines, lang.T("Your last %d messages are yet to be read.", "最近的 %d 条消息还没有整理。", r.Waiting))
	}
	return lang.Lines(lines...).In(language)
}

// Profile is what every turn of a person's direct chat is given.
type Profile struct {
	Results []Memory `json:"results"`
	// LeftOut belong in it, and do not fit. They are attached when they are relevant.
	LeftOut []Memory `json:"left_out"`
	// More counts those that are left out and not listed.
	More       int `json:"more,omitempty"`
	Characters int `json:"characters"`
	Room       int `json:"room"`
}

// Render implements sdk.Renderer.
func (p Profile) Render(language lang.Code) string {
	if len(p.Results)+len(p.LeftOut) == 0 {
		return lang.T("The profile is empty. Allergies, standing rules and what you mark as important go here.",
			"档案还是空的。过敏信息、长期要求和你标为重要的事会放在这里。").In(language)
	}
	lines := []string{lang.T("On every turn I am given (%d of %d characters):", "每轮对话我都会看到这些（%d/%d 个字符）：", p.Characters, p.Room).In(language)}
	for i, memory := range p.All() {
		if i == len(p.Results) {
			lines = append(lines, lang.T("These do not fit, and come up only when relevant:", "以下内容放不下，只在相关时才会想起：").In(language))
		}
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, memory.brief(language)))
	}
	if p.More > 0 {
		lines = append(lines, lang.T("…and %d more.", "……还有 %d 条。", p.More).In(language))
	}
	return strings.Join(lines, "\n")
}

// All gives what fits, and then what does not.
func (p Profile) All() []Memory { return slices.Concat(p.Results, p.LeftOut) }
