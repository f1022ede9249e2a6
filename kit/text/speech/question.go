package speech

import (
	"strings"

	"ganglion/kit/text/words"
)

const (
	// questionMark is not the one inside a link or a name.
	questionMark = `\?(?:\W|$)`
	zhAsking     = `[吗呢么嘛][\s。!.~]*$|什么|怎么|如何|啥|哪|谁|是不是|有没有|好不好|能不能|多少|多[大久高]|几[点号月岁天个楼]|几[季集次]$|来着`
	enAsking     = `^(?:what|why|how|when|where|who|which|do|does|did|can|could|is|are|should|would)\b`
)

var (
	asking = words.NewPattern(questionMark + `|` + zhAsking + `|` + enAsking)
	// notAsking holds the uses of question words that ask nothing: 什么都吃, 哪怕, "do not", "when I say".
	notAsking = words.NewPattern(`(?:不管|无论|不论)[^,。!?]*|(?:什么|啥|谁|哪[里儿]?|怎么)[都也]|哪怕|没(?:什么|啥)|不怎么|[好十]几|差不多` +
		`|^do not\b|^(?:what an?|(?:what|when|where) (?:i|we|you))\b`)
)

// IsQuestion reports whether a text is, or holds, a question, with or without its mark.
func IsQuestion(text string) bool {
	folded := words.Fold(strings.TrimSpace(text))
	return asking.In(folded) && asking.In(notAsking().ReplaceAllString(folded, "-"))
}

// EndsAsQuestion is the strict half of IsQuestion: the text ends in a question mark, 吗 or 呢.
// It is for words that were dictated, such as those after "记住：", where a question word is most likely part of the fact.
func EndsAsQuestion(text string) bool {
	folded := words.Fold(strings.TrimSpace(text))
	return strings.HasSuffix(folded, "?") || strings.HasSuffix(folded, "吗") || strings.HasSuffix(folded, "呢")
}

// AwaitsAnswer reports whether a turn of a conversation has a question mark at its end, or before a short last remark.
// It compiles no pattern, since an index asks it of every text.
func AwaitsAnswer(text string) bool {
	const remarkBytes = 120
	return strings.ContainsAny(text[max(0, len(text)-remarkBytes):], "?？")
}

var askingHow = words.NewPattern(`^(?:怎么|如何|为什么)`)

// OpensAsQuestion is the other strict half of IsQuestion, for Chinese: folded text starts by asking how or why.
func OpensAsQuestion(folded string) bool { return askingHow.In(folded) }
