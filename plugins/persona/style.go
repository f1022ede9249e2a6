package persona

import (
	"cmp"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The openings of our own messages, by style. The direct style has none where none is needed.
var (
	setUpOpening = map[string]lang.Text{
		"": lang.T("Set up.", "设置完成。"), "direct": lang.T("Set up.", "设置完成。"), "friendly": lang.T("All set, and glad to meet you! 😊", "都设置好啦，很高兴认识你！😊"),
		"formal": lang.T("Your settings have been saved, as follows.", "您的设置已保存，内容如下。"), "casual": lang.T("Cool, we're good to go.", "搞定，开整。"), "technical": lang.T("profile: saved", "profile：已保存"),
	}
	stateOpening = map[string]lang.Text{
		"friendly": lang.T("Thanks for asking! 😊", "谢谢你关心！😊"), "formal": lang.T("The present state is as follows.", "当前状态如下，请您过目。"),
		"casual": lang.T("Here's how it's going:", "现在是这么个状态："), "technical": lang.T("state (0–100, decays with time):", "状态（0–100，随时间衰减）："),
	}
	receiptsOpening = map[string]lang.Text{
		"friendly": lang.T("Of course, here it is! 😊", "当然，都在这里啦 😊"), "formal": lang.T("The record is as follows.", "执行记录如下，请您过目。"),
		"casual": lang.T("Here's the rundown:", "就干了这些："), "technical": lang.T("tool log, from OpenClaw's results:", "工具日志，取自 OpenClaw 的执行结果："),
	}
	// These two stand above other plugins' messages, which may be bad news, so they promise nothing.
	replyOpening = map[string]lang.Text{
		"friendly": lang.T("Here you go 😊", "来啦 😊"), "formal": lang.T("In reply to your message:", "您好，现答复如下："), "casual": lang.T("Okay, so:", "是这么着："),
	}
	noticeOpening = map[string]lang.Text{
		"friendly": lang.T("Hi! I have some news for you.", "嗨，有个消息要告诉你～"), "formal": lang.T("For your information:", "谨向您汇报："),
		"casual": lang.T("Heads up:", "跟你说一声："), "technical": lang.Plain("[notice]"),
	}
)

func (c *call) style(s *stored) string {
	if !c.config.Output.Enabled {
		return ""
	}
	return cmp.Or(s.Profile.Style, c.config.Output.Style)
}

func (c *call) opening(s *stored, openings map[string]lang.Text) lang.Text {
	return openings[c.style(s)]
}

func (c *call) onSpeak(speech sdk.Speech) (sdk.Attachment, error) {
	s, err := c.load()
	var opening lang.Text
	switch {
	case strings.HasPrefix(speech.Intent, "persona_"): // Ours have openings of their own.
	case speech.Intent == "":
		opening = c.opening(s, noticeOpening)
	case c.style(s) == "technical":
		opening = lang.Plain("[" + speech.Intent + "]")
	default:
		opening = c.opening(s, replyOpening)
	}
	return sdk.Attachment{Context: c.say(opening)}, err
}

// directive restates the profile, each part under its own switch. Others get only who the agent is and how it speaks.
func (c *call) directive(s *stored) string {
	p, parts := s.Profile, []string{}
	identity := c.config.Bootstrap.Enabled && (s.Status == completed || s.Redoing)
	if identity && p.Name != "" {
		parts = append(parts, lang.OneLine("You are "+p.Name+" "+p.Emoji)+strings.TrimSuffix(", "+p.Role, ", ")+".")
	}
	parts = append(parts, optionOf("style", c.style(s)).directive)
	if identity && c.withOwner() {
		if p.User != "" {
			parts = append(parts, "Call the user "+p.User+".")
		}
		parts = append(parts, optionOf("approach", p.Approach).directive, optionOf("uncertainty", p.Uncertainty).directive)
	}
	if c.withOwner() && c.config.Cognition.Enabled {
		parts = append(parts, optionOf("detail", p.Detail).directive)
	}
	return lang.OneLine(strings.Join(parts, " "))
}

const (
	feedbackLead = `(?:^|[,.!。]\s*)(?:请|麻烦|你|以后|今后|下次|能不能|能|可以|回答|回复|说话|语气|解释|[说讲写]得?|再|更|尽量|稍微|please |pls |can you |could you |from now on,? |always |just |be |use |a |bit |little |much |way |keep (?:it|things|answers|replies) |give me |i (?:want|need|prefer) )*`
	feedbackEnd  = `(?:一?点儿?|一?些|了|吧|吗|的?回[答复]|的?语气|好吗|行吗| please| answers| replies| tone| next time| from now on| in future)*(?:[\s,.!?。~]|$)*$`
)

// feedback is a remark on how the agent speaks, and never on one piece of work: "简洁一点", and not "把这段代码改简洁一点".
var feedback = []struct {
	signs   words.Pattern
	teaches api.Profile
}{
	{remark(`简洁|简短|精简|短|太长|太啰嗦|太详细|(?:别|不要|不用)(?:那么|这么|太)?(?:啰嗦|详细|长|废话)|少说?点?废话|说重点|shorter|brief(?:er)?|short|(?:more )?concise|too (?:long|wordy|verbose|much detail)|less (?:detail|verbose|wordy)`), api.Profile{Detail: "brief"}},
	{remark(`详细|具体|太简[略短单]|太短|(?:别|不要)(?:那么|这么|太)(?:简洁|简短|简略)|more (?:details?|detailed|thorough)|too (?:short|brief|terse)|longer`), api.Profile{Detail: "thorough"}},
	{remark(`随意|轻松|太正式|(?:别|不要|不用)(?:那么|这么|太)(?:正式|严肃)|(?:more )?casual|less formal|too formal`), api.Profile{Style: "casual"}},
	{remark(`正式|严肃|太随意|(?:more )?(?:formal|professional)|too casual`), api.Profile{Style: "formal"}},
	{remark(`友好|亲切|温柔|(?:more )?friendly|friendlier|warmer`), api.Profile{Style: "friendly"}},
	{remark(`直接|干脆|别绕弯子|(?:more )?direct|get to the point`), api.Profile{Style: "direct"}},
	{remark(`专业|技术|(?:more )?technical`), api.Profile{Style: "technical"}},
}

func remark(signs string) words.Pattern {
	return words.NewPattern(feedbackLead + `(?:` + signs + `)` + feedbackEnd)
}

// oneWord may be the answer to a question of the model's.
var oneWord = words.NewPattern(`^(?:\p{Han}{1,2}|short|brief|formal|casual|direct|technical|friendly|professional)\PL*$`)

func taughtBy(message string) (api.Profile, bool) {
	const longest = 120
	if folded := words.Fold(strings.TrimSpace(message)); len(folded) <= longest && !oneWord.In(folded) {
		for _, f := range feedback {
			if f.signs.In(folded) {
				return f.teaches, true
			}
		}
	}
	return api.Profile{}, false
}

func (c *call) learnStyle(message string) error {
	taught, ok := taughtBy(message)
	if !ok || !c.config.Cognition.Enabled {
		return nil
	}
	s, err := c.update(func(s *stored) { s.Profile = merged(taught, s.Profile) })
	if err != nil || len(s.Memories) == 0 {
		return err
	}
	return c.remember(s) // Or the memories of the set-up would say the opposite.
}
