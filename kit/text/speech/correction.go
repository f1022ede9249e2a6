package speech

import (
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const (
	// opening is how many characters into a message a contradiction shows.
	opening = 80
	// longestInstruction is the size, in bytes, past which a message is more than an instruction.
	longestInstruction = 600

	zhContradiction = `不对|错了|不不|[你您]?[搞弄记写看算听说理解]+[错反]|更正|纠正|我(?:说|要|指|问)的是|我不是说` +
		`|不是(?:[,。!\s]|的|[这那][样个]|.{1,24}(?:而是|[,\s](?:应该)?是))`
	enContradiction = `(?:no+|nope)(?:[,.!:]+ ?| [-—] )\w|(?:no+|nope) (?:no|not|i (?:meant|said|asked)|it'?s|it is|that'?s|that is|the other|use)\b` +
		`|(?:wrong|incorrect|not quite|correction:|i (?:said|meant|told you)|that(?:'?s| is) (?:wrong|incorrect|not|the wrong))(?:\b| )` +
		`|you(?:'re| are) wrong\b|you (?:misread|misunderstood|mixed|got (?:it|that) (?:wrong|backwards))\b`

	zhInstruction = `(?:不对|错了|不是这样的?|不是的?|你?搞错了|你?弄错了|不行)[,。!\s]+(?:你|这里|这个项目|我们)?` +
		`((?:应该|应当|要|得|必须|请|改)(?:使?用|先|改|是|在|加).+|(?:不要|别|不能)用.+)` +
		`|((?:不要|别)再?用[^,]+,\s*(?:要|改|请|应该)?用.+)`
	enInstruction = `(?:no|nope|wrong|that's wrong|that's not right|not like that)[,.!:]+\s*` +
		`((?:(?:you|we) (?:should|must|need to|have to)|(?:please |always |never |don't |we )?use) .+)` +
		`|((?:don't|do not|never) use .+[,;] *use .+|use \S+ instead of \S+)`
)

var (
	contradiction = words.NewPattern(`^(?:` + zhContradiction + `|` + enContradiction + `)`)
	// notContradiction opens in the same way and puts nothing right.
	notContradiction = words.NewPattern(`^(?:不对[吗劲称外齐]|错了吗|(?:no+|nope)\W+(?:thanks?|thx|that'?s (?:all|fine|ok|okay)|i'?m (?:good|fine))\b` +
		`|that(?:'?s| is) not (?:bad|necessary|needed|a problem)\b)`)
	instruction = words.NewPattern(`^(?:` + zhInstruction + `|` + enInstruction + `)$`)
)

// IsCorrection reports whether a message opens by saying that the agent is wrong, or tells it what to do instead.
// That is sure enough to act on. A correction that only shows further in is missed.
func IsCorrection(text string) bool {
	start := words.Fold(lang.Clip(strings.TrimSpace(text), opening))
	if contradiction.In(start) && !notContradiction.In(start) {
		return true
	}
	_, instructs := Instruction(text)
	return instructs
}

// Instruction takes what to do instead out of a correction, as it was typed: "应该用 pnpm" from "不对，应该用 pnpm。".
// A correction that only gives a fact has none, and neither has one that asks.
func Instruction(text string) (string, bool) {
	if len(text) > longestInstruction || strings.ContainsAny(text, "?？") {
		return "", false
	}
	said, ok := instruction.Group(words.NewSpan(text))
	return strings.TrimRight(said.Typed, "。.!！"), ok
}

// A message can open as a correction does and put nothing right: it calls something off, lets it go on, or only objects.
const (
	enNo      = `^(?:(?:no+|nope)\W+)+`
	enCallOff = `(?:please )?(?:don'?t|do not|stop|cancel|never ?mind|forget|leave|skip|hold|not (?:now|yet|really)|no need|i don'?t think)\b`
	enGoOn    = `(?:go (?:ahead|on)|carry on|continue|keep (?:going|it)|(?:it|that)'?s (?:fine|ok|okay)|you'?re right|nothing)\b`
	zhNo      = `^(?:(?:不不+|不对|不是的?|错了)[啊呀吧哦]?[,。!\s]*)+`
	zhCallOff = `(?:不要了?|不用了?|算了|取消|停|先?别\p{Han}{0,3}|没事|也?没关系|继续|再试一[次下])吧?[。!\s]*$`
	objection = `怎么[又还]|又错|还是(?:不|错|没|报错)|\b(?:again|anyway)\W*$|\bstill (?:not|doesn'?t|broken|wrong|fail)` +
		`|^(?:(?:that'?s |that is )?(?:wrong|incorrect|not what i \w+)\W*)+$|^i told you so`
)

var (
	putsNothingRight = words.NewPattern(enNo + `(?:` + enCallOff + `|` + enGoOn + `)|` + zhNo + zhCallOff + `|` + objection)
	// saysWhatIsRight outweighs that, and a question too: "No, don't send it to Ann, I meant Bob".
	saysWhatIsRight = words.NewPattern(`我(?:说|要|指|问)的是|不是.+(?:而是|[,\s]是)|应该是[^?]+$|\b(?:i meant|instead|should be|the other)\b`)
)

// PutsRight reports whether a message is a correction that also says what is right, and so is worth keeping.
func PutsRight(text string) bool {
	if !IsCorrection(text) || !words.HasSubstance(text) {
		return false
	}
	folded := words.Fold(strings.TrimSpace(text))
	return saysWhatIsRight.In(folded) || !putsNothingRight.In(folded) && !IsQuestion(text)
}
