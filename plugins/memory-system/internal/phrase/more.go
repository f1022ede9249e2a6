package phrase

import (
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/gist"
	"ganglion/sdk/lang"
)

var (
	// laterRequest starts a clause that asks for something of its own.
	laterRequest = words.NewPattern(`[,;。!\n]\s*` +
		`(?:(?:然后|顺便|另外|接着|现在|并且?|还有|再|那)*,?\s*` +
		`(?:帮我|请(?:帮|问|你|告诉|给我|推荐)|麻烦你|告诉我|查一下|能不能|你能|给我(?:推荐|写|找|讲|列|查)|推荐(?:一|几|个|点))` +
		`|(?:顺便|现在)(?:给我|替我|查|写|看看|推荐|问|算|翻译|说说|讲|列|订|把))` +
		`|(?:[,;!\n]|\. )\s*(?:(?:and|then|also|now|so),? )*` +
		`(?:can you|could you|would you|please (?:help|tell|find|write|book|suggest)|help me|tell me|give me|show me|find me|suggest` +
		`|recommend)\b` +
		`|,? and (?:then |also )?(?:please )?(?:(?:help|tell|give|show|find|remind|write|book) me|suggest|recommend)\b` +
		`|(?:[;!\n] ?|\. )(?:and|then|now|also),? (?:please )?(?:find|book|write|draft|list|explain|summari[sz]e|translate|look up|search|plan)\b` +
		`|(?:[,;。!\n]|\. )[^,;。!\n]*(?:\?|吗|呢)$`)
	// turnsToAgent is where dictation goes on from a fact to a request, with no mark.
	turnsToAgent = words.NewPattern(`(?:然后|顺便|另外|对了|再|那|所以|你|请|麻烦)*(?:帮我|帮忙)|顺便` +
		`| (?:(?:and|so|now|also) )*(?:can you|could you|please|help me)\b`)
	// labelled is a list or a procedure under its name, whose steps are no orders to the agent.
	labelled = words.NewPattern(`^[^,。:\d]{1,12}:[^\d/]|^(?:1[.、)]|[-*•] )`)
	setsOff  = words.NewPattern(`(?::|\p{Han} )\s*$`)
	// goesOn is a question that has ended, with more after it.
	goesOn = words.NewPattern(`[吗嘛?][\s,。!?]*[^\s,。!?]`)
)

// longestJudged is the most clauses at which a cut is tried.
const longestJudged = 8

// more is what a phrase's text has beside its subject.
type more int

const (
	nothing more = iota
	// aRequest was cut off.
	aRequest
	// perhapsARequest is still in the text.
	perhapsARequest
)

// withoutRequest parts the text of a phrase from a request that follows it.
// isSetOff means that the person put a colon or a gap before the text, and so has marks to put before a request too.
func (f form) withoutRequest(text words.Span, isSetOff bool) (words.Span, more) {
	switch f.intent {
	case Recall, Source:
		// Its subject is a question itself. Package recall leaves to the model one that goes on past its answer.
		if goesOn.In(text.Folded) {
			return text, perhapsARequest
		}
		return text, nothing
	case Remember, Prefer, Forget:
	default:
		return text, nothing
	}
	if at := laterRequest().FindStringIndex(text.Folded); at != nil {
		return text.Slice(0, at[0]), aRequest
	}
	if !f.mayAskMore(text, isSetOff) {
		return text, nothing
	}
	for _, at := range cuts(text) {
		head := text.Slice(0, at)
		isFact := len(words.Units(head.Folded)) > 2 && !gist.Asks(head.Folded)
		if isFact && gist.SurelyAsks(text.Folded[at:]) && gist.SurelyAsks(text.Folded) {
			return head, aRequest
		}
	}
	return text, perhapsARequest
}

func (f form) mayAskMore(text words.Span, isSetOff bool) bool {
	// These are too short to hold a subject and a request as well.
	const fewestWords, fewestCharacters = 5, 9
	fewest := fewestWords
	if lang.Of(text.Typed) == lang.Chinese {
		fewest = fewestCharacters
	}
	switch {
	case labelled.In(text.Folded):
		return false
	case len(words.Units(text.Folded)) < fewest:
		return endsInRequest(text)
	case f.intent == Forget && !f.tentative, isSetOff && len(words.Clauses(text)) == 1:
		return gist.SurelyAsks(text.Folded)
	}
	return gist.MayAsk(text.Folded) || endsInRequest(text)
}

// endsInRequest judges a last clause by itself, since a long fact before it can outweigh a short order.
func endsInRequest(text words.Span) bool {
	clauses := words.Clauses(text)
	if len(clauses) < 2 {
		return false
	}
	last := clauses[len(clauses)-1].Folded
	isOwnSentence := strings.HasSuffix(clauses[len(clauses)-2].Folded, ".") || strings.HasSuffix(clauses[len(clauses)-2].Folded, "。")
	return gist.SurelyAsks(last) || isOwnSentence && gist.MayAsk(last)
}

// cuts gives the offsets at which a request may start, the last first, so that as much as possible stays with the fact.
func cuts(text words.Span) (offsets []int) {
	clauses := words.Clauses(text)
	end := len(text.Folded)
	for i := len(clauses) - 1; i > 0 && i >= len(clauses)-longestJudged; i-- {
		end = strings.LastIndex(text.Folded[:end], clauses[i].Folded)
		offsets = append(offsets, end)
	}
	if at := turnsToAgent().FindStringIndex(text.Folded); at != nil {
		offsets = append(offsets, at[0])
	}
	return offsets
}
