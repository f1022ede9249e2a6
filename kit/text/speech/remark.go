// Package speech tells what a person is doing with their words: asking, correcting, giving a value or remarking on one,
// speaking or passing on another's text.
package speech

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ganglion/kit/text/words"
)

// A value is a name for something, and a remark has grammar. So these go by the closed classes of words that grammar is made of.
var (
	opensRemark = words.NewPattern(`^(?:in|on|at|under|behind|inside|with|without|for|from|to|of|by|near|next|off|out|up|down|over|about|as|like|due|between|` +
		`an?|the|my|your|his|her|our|their|its|this|that|these|those|some|any|no|one|all|both|each|every|` +
		`not|never|always|still|too|very|so|quite|rather|pretty|really|just|only|also|already|almost|way|more|less|much|probably|usually|often|now|` +
		`what|whatever|where|which|who|how|why|when|if|because|and|or|but|i|you|we|it|he|she|they|there|here|something|nothing|somewhere|` +
		`is|are|was|be|being|been|getting|going|has|have|had|must|should|can|can't|cannot|could|will|won't|needs?|do|does|don't|please|see|ask|use|try)\b(?:[ ',]|$)`)
	// A participle or an adjective is a remark when grammar follows it, as in "hard to find" and "stored in a vault".
	hasComplement = words.NewPattern(`^(?:\w+ly )?(?:\w+(?:ed|ing|en|ble|ult|ent|er)|hard|easy|kept|set|sent|same|close|far|good|bad|safe|long|short|valid|unique|known|reset|strong|weak|similar|due) ` +
		`(?:in|on|at|to|by|for|from|with|as|than|every|each|after|before|again|enough|out|up|off|away|down|under|since|via|and|but|now|today|tomorrow|yesterday|next|last|soon|\w+ly)\b`)
	// state is what can be said of any value, and all that the clause says.
	state = words.NewPattern(`^(?:\w+ly )?(?:wrong|right|correct|incorrect|invalid|valid|weak|strong|secure|insecure|safe|unsafe|fine|ok|okay|good|bad|great|terrible|awful|long|short|simple|complex|easy|hard|tricky|` +
		`new|old|same|different|unique|unusual|common|rare|random|private|public|secret|confidential|unknown|empty|blank|missing|lost|gone|forgotten|stolen|hidden|broken|ready|optional|mandatory|necessary|important|` +
		`temporary|permanent|active|inactive|stale|dead|set|unset|reset|case[- ]?(?:in)?sensitive|read[- ]only|true|false|null|nil|none|undefined|string|yes|sorry|n/a|tbd|todo|\w{2,}(?:[^e]ed|able|ible)|(?:annoy|confus|expir|work|fail|pend|chang|leak|embarrass)ing)` +
		`(?: (?:again|now|today|already|here|there|too|though|and .*|but .*|so .*))?$|\b(?:disabled|enabled|failed|denied|required|expired|not found)$`)

	opensChineseRemark = words.NewPattern(`^(?:什么|啥|多少|几|哪|谁|怎|不|没|在|太|很|挺|比较|非常|有点|真|最|更|我|你|他|她|它|咱|这|那|由|用|从|按|跟|和|同|与|被|把|给|对|错|` +
		`[一两][个种样串致条把回件]|每|都|也|还|就|才|只|要|需要|必须|应该|可以|可能|会|能|请|已经|随机|默认|系统|自动|临时|以前|之前|原来|上次|去年|空|否|为了|因为)`)
	chineseGrammar = words.NewPattern(`[的了吗呢吧啊着]$|什么|多少|[0-9一二三四五六七八九十两]+ ?(?:位|个字)|一样|[好难]记|[好难]找|过期|失效|错误|正确|保密|加密|必填|明文|秘密$|生日|[很太不]\p{Han}+$`)

	measure = words.NewPattern(`^\d+(?:\.\d+)?(?: ?(?:-|~|到|至|to) ?\d+)?[ +-]*(?:(?:char(?:acter)?|digit|letter|word|bit|byte|sec(?:ond)?|min(?:ute)?|hour|day|week|month|year|time|mile|block|stop|token)s?\b|km\b|` +
		`位|个|天|次|年|月|日|号|分钟|小时|公里|米|站|秒|周|万|字)`)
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
