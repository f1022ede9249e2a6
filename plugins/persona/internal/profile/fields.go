package profile

import (
	"cmp"
	"strings"

	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

// Field is one part of the profile, with the question that the set-up asks for it.
type Field struct {
	Key      string
	Question lang.Text
	Default  lang.Text
	Options  []Option // None for a field that takes any words.
	pointer  func(*api.Profile) *string
}

// Option is one value that a field can have.
type Option struct {
	Value     string
	Label     lang.Text
	Signs     string // The words by which an answer picks it, with spaces between them.
	Directive string // What the model is told.
}

// Fields are in the order in which the set-up asks. Record.Step counts them, so the order is part of the stored format.
var Fields = []*Field{Name, Role, Emoji, User, Style, Approach, Uncertainty, Detail}

// The fields.
var (
	Name = &Field{
		Key:      "name",
		Question: lang.T("What is my name?", "我叫什么名字？"),
		Default:  lang.T("Assistant", "小助手"),
		pointer:  func(p *api.Profile) *string { return &p.Name },
	}
	Role = &Field{
		Key: "role",
		Question: lang.T(
			"What is my role? For example: coding partner, research assistant.",
			"我的角色是什么？例如：编程搭档、研究助理。"),
		Default: lang.T("personal assistant", "个人助理"),
		pointer: func(p *api.Profile) *string { return &p.Role },
	}
	Emoji = &Field{
		Key:      "emoji",
		Question: lang.T("Which emoji is mine?", "用哪个表情符号代表我？"),
		Default:  lang.Plain("🤖"),
		pointer:  func(p *api.Profile) *string { return &p.Emoji },
	}
	User = &Field{
		Key:      "user",
		Question: lang.T("What should I call you?", "我该怎么称呼你？"),
		pointer:  func(p *api.Profile) *string { return &p.User },
	}
	Style = &Field{
		Key:      "style",
		Question: lang.T("How should I speak?", "我用什么风格说话？"),
		Default:  lang.Plain("direct"),
		Options: []Option{
			{
				Value: "direct", Label: lang.T("direct", "直接"), Signs: "direct 直接 干脆",
				Directive: "Be direct: the answer first, no pleasantries.",
			},
			{
				Value: "friendly", Label: lang.T("friendly", "友好"), Signs: "friendly warm 友好 亲切 温柔",
				Directive: "Be warm and encouraging.",
			},
			{
				Value: "formal", Label: lang.T("formal", "正式"), Signs: "formal professional 正式 严肃",
				Directive: "Be formal and courteous, with no slang or emoji.",
			},
			{
				Value: "casual", Label: lang.T("casual", "随意"), Signs: "casual relaxed 随意 轻松 随和",
				Directive: "Be casual, in everyday words.",
			},
			{
				Value: "technical", Label: lang.T("technical", "技术"), Signs: "technical 技术 专业",
				Directive: "Be technical: exact terms, figures and commands.",
			},
		},
		pointer: func(p *api.Profile) *string { return &p.Style },
	}
	Approach = &Field{
		Key:      "approach",
		Question: lang.T("How should I take on a problem?", "遇到问题时我怎么做？"),
		Default:  lang.Plain("act"),
		Options: []Option{
			{
				Value: "act", Label: lang.T("act at once", "直接动手"), Signs: "act 动手 直接",
				Directive: "Act at once, then report.",
			},
			{
				Value: "plan", Label: lang.T("plan first", "先给计划"), Signs: "plan 计划",
				Directive: "Give a short plan before you act.",
			},
			{
				Value: "options", Label: lang.T("offer options", "给几个选项"), Signs: "options 选项 方案",
				Directive: "Offer options, and let the user choose.",
			},
		},
		pointer: func(p *api.Profile) *string { return &p.Approach },
	}
	Uncertainty = &Field{
		Key:      "uncertainty",
		Question: lang.T("And when I am unsure?", "拿不准的时候呢？"),
		Default:  lang.Plain("ask"),
		Options: []Option{
			{
				Value: "ask", Label: lang.T("ask", "先问"), Signs: "ask 问",
				Directive: "When unsure, ask.",
			},
			{
				Value: "assume", Label: lang.T("state an assumption", "说明假设后继续"), Signs: "assum guess 假设 猜",
				Directive: "When unsure, state your assumption and go on.",
			},
			{
				Value: "research", Label: lang.T("look it up", "先查证"), Signs: "research look 查证 自己查",
				Directive: "When unsure, look it up first.",
			},
		},
		pointer: func(p *api.Profile) *string { return &p.Uncertainty },
	}
	Detail = &Field{
		Key:      "detail",
		Question: lang.T("How much should I say?", "回答要多详细？"),
		Default:  lang.Plain("normal"),
		Options: []Option{
			{
				Value: "brief", Label: lang.T("short answers", "简洁回答"), Signs: "brief short concise 简洁 简短",
				Directive: "Keep answers short.",
			},
			{
				Value: "normal", Label: lang.T("answers of medium length", "回答长短适中"), Signs: "normal medium 适中 正常",
			},
			{
				Value: "thorough", Label: lang.T("detailed answers", "详细回答"), Signs: "thorough detail 详细",
				Directive: "Answer in detail, with your reasons.",
			},
		},
		pointer: func(p *api.Profile) *string { return &p.Detail },
	}
)

// Of gives the field's value in a profile.
func (f *Field) Of(p api.Profile) string { return *f.pointer(&p) }

// Set gives the field a value in a profile.
func (f *Field) Set(p *api.Profile, value string) { *f.pointer(p) = value }

// Option gives the option with a value, or the zero option.
func (f *Field) Option(value string) Option {
	for _, option := range f.Options {
		if option.Value == value {
			return option
		}
	}
	return Option{}
}

// Merge gives each field of p, or else that of other.
func Merge(p, other api.Profile) api.Profile {
	for _, field := range Fields {
		field.Set(&p, cmp.Or(field.Of(p), field.Of(other)))
	}
	p.Manner = cmp.Or(p.Manner, other.Manner)
	return p
}

// Describe words a profile for the owner.
func Describe(p api.Profile, language lang.Code) lang.Text {
	var agent, user lang.Text
	if p.Name != "" {
		agent = lang.Plain(lang.OneLine(strings.TrimSuffix(p.Emoji+" "+p.Name+" · "+p.Role, " · ")))
	}
	if p.User != "" {
		user = lang.T("I call you %s", "我称呼你为%s", p.User)
	}
	var chosen []string
	for _, field := range Fields {
		if value := field.Of(p); field.Options != nil && value != "" {
			chosen = append(chosen, field.Option(value).Label.In(language))
		}
	}
	return lang.Lines(agent, user, lang.Plain(strings.Join(chosen, " · ")), lang.Plain(p.Manner))
}
