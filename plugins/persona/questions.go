package persona

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/understand"
	"ganglion/sdk/lang"
)

type option struct {
	value string
	label lang.Text
	signs string // Words by which an answer picks it.
	// directive is for the model.
	directive string
}

type question struct {
	key     string
	field   func(*api.Profile) *string
	ask     lang.Text
	usual   lang.Text
	options []option
}

var questions = []question{
	{key: "name", field: func(p *api.Profile) *string { return &p.Name }, ask: lang.T("What is my name?", "我叫什么名字？"), usual: lang.T("Assistant", "小助手")},
	{key: "role", field: func(p *api.Profile) *string { return &p.Role }, ask: lang.T("What is my role? For example: coding partner, research assistant.", "我的角色是什么？例如：编程搭档、研究助理。"), usual: lang.T("personal assistant", "个人助理")},
	{key: "emoji", field: func(p *api.Profile) *string { return &p.Emoji }, ask: lang.T("Which emoji is mine?", "用哪个表情符号代表我？"), usual: lang.Plain("🤖")},
	{key: "user", field: func(p *api.Profile) *string { return &p.User }, ask: lang.T("What should I call you?", "我该怎么称呼你？")},
	{key: "style", field: func(p *api.Profile) *string { return &p.Style }, ask: lang.T("How should I speak?", "我用什么风格说话？"), usual: lang.Plain("direct"), options: []option{
		{"direct", lang.T("direct", "直接"), "direct 直接 干脆", "Be direct: the answer first, no pleasantries."},
		{"friendly", lang.T("friendly", "友好"), "friendly warm 友好 亲切 温柔", "Be warm and encouraging."},
		{"formal", lang.T("formal", "正式"), "formal professional 正式 严肃", "Be formal and courteous, with no slang or emoji."},
		{"casual", lang.T("casual", "随意"), "casual relaxed 随意 轻松 随和", "Be casual, in everyday words."},
		{"technical", lang.T("technical", "技术"), "technical 技术 专业", "Be technical: exact terms, figures and commands."},
	}},
	{key: "approach", field: func(p *api.Profile) *string { return &p.Approach }, ask: lang.T("How should I take on a problem?", "遇到问题时我怎么做？"), usual: lang.Plain("act"), options: []option{
		{"act", lang.T("act at once", "直接动手"), "act 动手 直接", "Act at once, then report."},
		{"plan", lang.T("plan first", "先给计划"), "plan 计划", "Give a short plan before you act."},
		{"options", lang.T("offer options", "给几个选项"), "options 选项 方案", "Offer options, and let the user choose."},
	}},
	{key: "uncertainty", field: func(p *api.Profile) *string { return &p.Uncertainty }, ask: lang.T("And when I am unsure?", "拿不准的时候呢？"), usual: lang.Plain("ask"), options: []option{
		{"ask", lang.T("ask", "先问"), "ask 问", "When unsure, ask."},
		{"assume", lang.T("state an assumption", "说明假设后继续"), "assum guess 假设 猜", "When unsure, state your assumption and go on."},
		{"research", lang.T("look it up", "先查证"), "research look 查证 自己查", "When unsure, look it up first."},
	}},
	{key: "detail", field: func(p *api.Profile) *string { return &p.Detail }, ask: lang.T("How much should I say?", "回答要多详细？"), usual: lang.Plain("normal"), options: []option{
		{"brief", lang.T("short answers", "简洁回答"), "brief short concise 简洁 简短", "Keep answers short."},
		{"normal", lang.T("answers of medium length", "回答长短适中"), "normal medium 适中 正常", ""},
		{"thorough", lang.T("detailed answers", "详细回答"), "thorough detail 详细", "Answer in detail, with your reasons."},
	}},
}

// optionOf is the zero option for a value that is not set.
func optionOf(key, value string) option {
	for _, q := range questions {
		if at := slices.IndexFunc(q.options, func(o option) bool { return o.value == value }); q.key == key && at >= 0 {
			return q.options[at]
		}
	}
	return option{}
}

func (q question) text(number int) lang.Text {
	text := lang.Plain(fmt.Sprintf("%d/%d ", number, len(questions))).Then(q.ask)
	for i, o := range q.options {
		text = lang.Lines(text, lang.Plain(fmt.Sprintf("%d. ", i+1)).Then(o.label))
	}
	return text
}

var (
	saidOutright = words.NewPattern(`^(?:你?(?:就|可以)?(?:称呼我|叫我|喊我)|你?就?叫你?|我叫|我是|你是|你的名字是|(?:you can )?call (?:me|you|yourself) |(?:your|my) name is |i'?m |you(?: are|'re) |be my )\s*`)
	answerEnd    = words.NewPattern(`(?:吧|就行了?|就好|好了|,? please)?[\s.!。~]*$`)
	isEmoji      = words.NewPattern(`^[\p{So}\p{Sk}\x{200d}\x{fe0f}]{1,8}$`)
	plainName    = words.NewPattern(`^[\pL\d][\pL\d .'&-]*$`)
	// anErrand is a request that is too short to look like one.
	anErrand = words.NewPattern(`天气|新闻|股价|汇率|日程|邮件|状态|帮助|我(?:想|要|今|明|昨|的|有|在)|^(?:外卖|翻译|日报|周报)$|\b(?:weather|news|status|help|calendar|inbox|e-?mail|my|i|is|it)\b`)
)

// read takes a message as the answer only if it could hardly be anything else.
func (q question) read(message string, at time.Time) (value string, ok bool) {
	span := answerEnd.Strip(words.NewSpan(strings.TrimSpace(message)))
	analysis := understand.Read(message, at)
	asks := analysis.Intent == api.Question && !understand.AsksNothing(message)
	short := utf8.RuneCountInString(span.Folded) <= 10 || lang.Of(message) == lang.English && len(strings.Fields(message)) <= 5 && len(message) <= 40
	if q.options != nil {
		for i, o := range q.options {
			picks := func(sign string) bool { return strings.Contains(span.Folded, sign) }
			onlyThat := utf8.RuneCountInString(span.Folded) <= 6 || span.Folded == words.Fold(o.label.English) || span.Folded == o.label.Chinese || len(strings.Fields(span.Folded)) <= 2 && lang.Of(message) == lang.English
			if span.Folded == fmt.Sprint(i+1) || span.Folded == string(rune('a'+i)) || onlyThat && !asks && slices.ContainsFunc(strings.Fields(o.signs), picks) {
				return o.value, true
			}
		}
		return "", false
	}
	if q.key == "emoji" {
		return span.Typed, isEmoji.In(span.Typed)
	}
	outright := saidOutright.In(span.Folded)
	span = saidOutright.Strip(span)
	isRemark := understand.AsksNothing(message) && len(analysis.Entities) == 0 && words.HasSubstance(message) || q.key == "role" && aRole.In(span.Folded)
	return span.Typed, short && plainName.In(span.Typed) && !anErrand.In(span.Folded) && (isRemark || outright && !asks)
}

var aRole = words.NewPattern(`(?:助[手理]|搭档|顾问|师|员|家|伙伴|秘书|教练|assistant|partner|coach|tutor|analyst|engineer|editor|reviewer|buddy)$`)
