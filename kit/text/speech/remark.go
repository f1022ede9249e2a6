// Package speech tells what a person is doing with their words: asking, correcting, giving a value or remarking on one,
// speaking or passing on another's text.
//
// It goes by patterns for Chinese and English, with no model, and sees one message at a time. Other languages match nothing.
package speech

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ganglion/kit/text/words"
)

// The words that open a remark in English.
const (
	preposition = `in|on|at|under|behind|inside|with|without|for|from|to|of|by|near|next|off|out|up|down|over|about|as|like|due|between`
	determiner  = `an?|the|my|your|his|her|our|their|its|this|that|these|those|some|any|no|one|all|both|each|every`
	adverb      = `not|never|always|still|too|very|so|quite|rather|pretty|really|just|only|also|already|almost|way|more|less|much` +
		`|probably|usually|often|now`
	questionWord = `what|whatever|where|which|who|how|why|when`
	conjunction  = `if|because|and|or|but`
	pronoun      = `i|you|we|it|he|she|they|there|here|something|nothing|somewhere`
	auxiliary    = `is|are|was|be|being|been|getting|going|has|have|had|must|should|can|can't|cannot|could|will|won't|needs?|do` +
		`|does|don't|please|see|ask|use|try`
)

// What is said of a value in English.
const (
	participleOrAdjective = `\w+(?:ed|ing|en|ble|ult|ent|er)|hard|easy|kept|set|sent|same|close|far|good|bad|safe|long|short|valid|unique` +
		`|known|reset|strong|weak|similar|due`
	complement = `in|on|at|to|by|for|from|with|as|than|every|each|after|before|again|enough|out|up|off|away|down|under|since|via` +
		`|and|but|now|today|tomorrow|yesterday|next|last|soon|\w+ly`
	quality = `wrong|right|correct|incorrect|invalid|valid|weak|strong|secure|insecure|safe|unsafe|fine|ok|okay|good|bad|great` +
		`|terrible|awful|long|short|simple|complex|easy|hard|tricky`
	standing = `new|old|same|different|unique|unusual|common|rare|random|private|public|secret|confidential|unknown|empty|blank` +
		`|missing|lost|gone|forgotten|stolen|hidden|broken|ready|optional|mandatory|necessary|important`
	condition  = `temporary|permanent|active|inactive|stale|dead|set|unset|reset|case[- ]?(?:in)?sensitive|read[- ]only`
	nonValue   = `true|false|null|nil|none|undefined|string|yes|sorry|n/a|tbd|todo`
	participle = `\w{2,}(?:[^e]ed|able|ible)|(?:annoy|confus|expir|work|fail|pend|chang|leak|embarrass)ing`
	afterState = `(?: (?:again|now|today|already|here|there|too|though|and .*|but .*|so .*))?`
	outcome    = `disabled|enabled|failed|denied|required|expired|not found`
)

// The words of a remark in Chinese, and the units of a measure.
const (
	zhQuestionWord = `什么|啥|多少|几|哪|谁|怎`
	zhAdverb       = `不|没|在|太|很|挺|比较|非常|有点|真|最|更`
	zhPronoun      = `我|你|他|她|它|咱|这|那`
	zhPreposition  = `由|用|从|按|跟|和|同|与|被|把|给|对|错`
	zhQuantity     = `[一两][个种样串致条把回件]|每`
	zhAuxiliary    = `都|也|还|就|才|只|要|需要|必须|应该|可以|可能|会|能|请|已经`
	zhCircumstance = `随机|默认|系统|自动|临时|以前|之前|原来|上次|去年|空|否|为了|因为`
	zhState        = `一样|[好难]记|[好难]找|过期|失效|错误|正确|保密|加密|必填|明文|秘密$|生日`
	enUnit         = `char(?:acter)?|digit|letter|word|bit|byte|sec(?:ond)?|min(?:ute)?|hour|day|week|month|year|time|mile|block|stop|token`
	zhUnit         = `位|个|天|次|年|月|日|号|分钟|小时|公里|米|站|秒|周|万|字`
)

// A value is a name for something, and a remark has grammar. So these go by the closed classes of words that grammar is made of.
var (
	opensRemark = words.NewPattern(`^(?:` + preposition + `|` + determiner + `|` + adverb + `|` + questionWord +
		`|` + conjunction + `|` + pronoun + `|` + auxiliary + `)\b(?:[ ',]|$)`)
	// A participle or an adjective is a remark when grammar follows it, as in "hard to find" and "stored in a vault".
	hasComplement = words.NewPattern(`^(?:\w+ly )?(?:` + participleOrAdjective + `) (?:` + complement + `)\b`)
	// state is what can be said of any value, and all that the clause says.
	state = words.NewPattern(`^(?:\w+ly )?(?:` + quality + `|` + standing + `|` + condition + `|` + nonValue + `|` + participle + `)` +
		afterState + `$|\b(?:` + outcome + `)$`)

	opensChineseRemark = words.NewPattern(`^(?:` + zhQuestionWord + `|` + zhAdverb + `|` + zhPronoun + `|` + zhPreposition +
		`|` + zhQuantity + `|` + zhAuxiliary + `|` + zhCircumstance + `)`)
	chineseGrammar = words.NewPattern(`[的了吗呢吧啊着]$|什么|多少|[0-9一二三四五六七八九十两]+ ?(?:位|个字)|` + zhState + `|[很太不]\p{Han}+$`)

	measure = words.NewPattern(`^\d+(?:\.\d+)?(?: ?(?:-|~|到|至|to) ?\d+)?[ +-]*(?:(?:` + enUnit + `)s?\b|km\b|` + zhUnit + `)`)
)

// IsRemark reports whether what follows "X is" says something about X, and does not give its value. The clause must be folded.
func IsRemark(clause string) bool {
	clause = strings.TrimSpace(clause)
	if first, _ := utf8.DecodeRuneInString(clause); unicode.Is(unicode.Han, first) {
		return opensChineseRemark.In(clause) || chineseGrammar.In(clause)
	}
	return opensRemark.In(clause) || hasComplement.In(clause) || state.In(clause)
}

// IsMeasure reports whether a folded clause starts with an amount and its unit, such as "12 characters" or "8位".
func IsMeasure(clause string) bool { return measure.In(clause) }
