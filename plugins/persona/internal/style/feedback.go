package style

import (
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
)

const (
	// longestFeedback is in bytes.
	longestFeedback = 120

	zhLead = `请|麻烦|你|以后|今后|下次|能不能|能|可以|回答|回复|说话|语气|解释|[说讲写]得?|再|更|尽量|稍微`
	enLead = `please |pls |can you |could you |from now on,? |always |just |be |use |a |bit |little |much |way ` +
		`|keep (?:it|things|answers|replies) |give me |i (?:want|need|prefer) `
	zhTail = `一?点儿?|一?些|了|吧|吗|的?回[答复]|的?语气|好吗|行吗`
	enTail = ` please| answers| replies| tone| next time| from now on| in future`

	feedbackLead = `(?:^|[,.!。]\s*)(?:` + zhLead + `|` + enLead + `)*`
	feedbackEnd  = `(?:` + zhTail + `|` + enTail + `)*(?:[\s,.!?。~]|$)*$`
)

// feedback is a remark on how the agent speaks, and never on one piece of work: "简洁一点", and not "把这段代码改简洁一点".
var feedback = []struct {
	teaches api.Profile
	signs   words.Pattern
}{
	{api.Profile{Detail: "brief"}, remark(
		`简洁|简短|精简|短|太长|太啰嗦|太详细|(?:别|不要|不用)(?:那么|这么|太)?(?:啰嗦|详细|长|废话)|少说?点?废话|说重点`,
		`shorter|brief(?:er)?|short|(?:more )?concise|too (?:long|wordy|verbose|much detail)|less (?:detail|verbose|wordy)`)},
	{api.Profile{Detail: "thorough"}, remark(
		`详细|具体|太简[略短单]|太短|(?:别|不要)(?:那么|这么|太)(?:简洁|简短|简略)`,
		`more (?:details?|detailed|thorough)|too (?:short|brief|terse)|longer`)},
	{api.Profile{Style: "casual"}, remark(
		`随意|轻松|太正式|(?:别|不要|不用)(?:那么|这么|太)(?:正式|严肃)`,
		`(?:more )?casual|less formal|too formal`)},
	{api.Profile{Style: "formal"}, remark(`正式|严肃|太随意`, `(?:more )?(?:formal|professional)|too casual`)},
	{api.Profile{Style: "friendly"}, remark(`友好|亲切|温柔`, `(?:more )?friendly|friendlier|warmer`)},
	{api.Profile{Style: "direct"}, remark(`直接|干脆|别绕弯子`, `(?:more )?direct|get to the point`)},
	{api.Profile{Style: "technical"}, remark(`专业|技术`, `(?:more )?technical`)},
}

func remark(chinese, english string) words.Pattern {
	return words.NewPattern(feedbackLead + `(?:` + chinese + `|` + english + `)` + feedbackEnd)
}

// oneWord may be the answer to a question of the model's.
var oneWord = words.NewPattern(`^(?:\p{Han}{1,2}|short|brief|formal|casual|direct|technical|friendly|professional)\PL*$`)

// TaughtBy gives the field of the profile that a remark on the agent's manner sets.
func TaughtBy(message string) (api.Profile, bool) {
	folded := words.Fold(strings.TrimSpace(message))
	if len(folded) > longestFeedback || oneWord.In(folded) {
		return api.Profile{}, false
	}
	for _, f := range feedback {
		if f.signs.In(folded) {
			return f.teaches, true
		}
	}
	return api.Profile{}, false
}
