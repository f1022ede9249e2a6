package speech

import (
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
)

// Own keeps only what is surely the sender's. Apart is its opposite, for words that a model has read as well:
// it sets aside only what is surely not.

const (
	asksToTranslate = `(?:^|帮我|帮忙|请|给我|麻烦你?)(?:翻译|润色|改写)|翻译?(?:一下|成)|(?:润色|改写)一下|\b(?:translate|proofread|paraphrase|rephrase)\b`
	asksAboutIt     = asksWhatTheyWant + `|` + asksWhatItMeans + `|\b(?:reply|respond) to (?:this|that)\b|啥子?意思|什么意思|(?:怎么|咋个?)回(?:[^事家国去来]|$)`
	pretends        = `\b(?:role-? ?play|pretend)\b|扮演|假装|演一下`
	// longestName is the most that quotation marks hold when they only set off a name or a word.
	longestName = 11
)

var (
	marked = words.NewPattern("(?s)```.*?(?:```|\\z)|(?m:^[ \\t]*>[^\\n]*)|“[^”]+”|「[^」]+」|『[^』]+』|\"[^\"]+\"" +
		`|(?:^|[\s:(])['‘][^\s'].*?\S'(?:$|[\s.,!?;)])`)
	firstPerson = words.NewPattern(`[我咱俺]|本人|\b(?:i|i'm|im|my|we|our)\b`)
	naming      = words.NewPattern(`(?:叫做?|名字是|题目是|called|named|titled)[\s:]*$`)
	// bringsAText shows that the message holds another text, before it or after it.
	bringsAText = words.NewPattern(asksToTranslate + `|` + asksAboutIt + `|` + mailOpening)
	namesSource = words.NewPattern(sentenceStart + `(?:(?:this|that|it)(?: one)?(?: is|'s| came| was) |(?:sent|copied|fwd) )` + fromSomeone + `|\(` + fromSomeone + `|` + zhCredits)
	// leadsIn shows that what follows is another text, or is made up.
	leadsIn = words.NewPattern(pointsAtText + `|` + asksToLook + `|` + asksToRework + `|` + zhPointsAtText + `|` + pretends +
		`|群[里头]转|概括一下|总结一下|(?:顾客|客户|客人|别人|朋友|同事|对方|他|她)(?:\p{Han}{0,2})发来?的`)
	// needsAText cannot be about a text that was sent apart, as "how do I reply to this?" can.
	needsAText = words.NewPattern(asksToTranslate + `|` + pretends + `|` + asksWhatTheyWant)
	// straightIn is a request to translate that runs on into its text, as dictation has it.
	straightIn = words.NewPattern(`(?:翻译?(?:一下|成\p{Han}{1,2}[文语])*|\btranslate(?: this| (?:in)?to \w+)* )(?:我|i\b|my\b)`)
	pieceEnd   = words.NewPattern(`\n|:(?:\D|$)|[。!?]|\. |\p{Han} `)
	claims     = words.NewPattern(`\bthat(?:'s| is) me\b|\bi wrote (?:it|this|that) myself\b|这是我自己|是我本人`)
)

// Apart parts a message into its sender's words and those that it surely passes on: what stands in quotation marks,
// and what a sentence of theirs presents as another text. A line feed stands where something was taken out.
func Apart(message string) (own, others string) {
	whole := words.NewSpan(message)
	if claims.In(whole.Folded) {
		return message, ""
	}
	own, others = withoutMarked(whole)
	if others != "" {
		return own, others // The marks say where the other text is.
	}
	if at := straightIn().FindStringIndex(whole.Folded); at != nil {
		return whole.Slice(0, at[0]).Typed, whole.Slice(at[0], len(whole.Folded)).Typed
	}
	if namesSource.In(fromNowOn().ReplaceAllString(whole.Folded, "")) {
		return "", message // The source may stand before its text, after it or inside it.
	}
	return aroundPresenter(whole)
}

func withoutMarked(whole words.Span) (own, others string) {
	var kept, passedOn strings.Builder
	from := 0
	rest := whole
	for _, at := range marked().FindAllStringIndex(whole.Folded, -1) {
		inside := whole.Folded[at[0]:at[1]]
		isName := utf8.RuneCountInString(inside) <= longestName || len(words.Units(inside)) <= 3 || naming.In(whole.Folded[max(from, at[0]-20):at[0]])
		if isName && !firstPerson.In(inside) {
			continue
		}
		var before, quoted words.Span
		before, rest = rest.Cut(at[0] - from)
		quoted, rest = rest.Cut(at[1] - at[0])
		kept.WriteString(before.Typed + "\n")
		passedOn.WriteString(quoted.Typed + "\n")
		from = at[1]
	}
	return kept.String() + rest.Typed, passedOn.String()
}

// aroundPresenter goes through a message piece by piece, to the first that presents another text.
func aroundPresenter(whole words.Span) (own, others string) {
	lastPerson := -1
	if all := firstPerson().FindAllStringIndex(whole.Folded, -1); all != nil {
		lastPerson = all[len(all)-1][0]
	}
	for rest := whole; rest.Folded != ""; {
		before := words.Span{Typed: whole.Typed[:len(whole.Typed)-len(rest.Typed)], Folded: whole.Folded[:len(whole.Folded)-len(rest.Folded)]}
		var piece words.Span
		piece, rest = rest.Cut(pieceLength(rest.Folded))
		if strings.TrimSpace(rest.Folded) != "" {
			if opensOther(piece.Folded, rest.Folded[0] == '\n', lastPerson >= len(whole.Folded)-len(rest.Folded)) {
				return before.Typed + piece.Typed, rest.Typed
			}
			continue
		}
		standsAlone := strings.HasSuffix(strings.TrimRight(before.Folded, " "), "\n")
		if closesOther(piece.Folded, standsAlone) && firstPerson.In(before.Folded) {
			return piece.Typed, before.Typed
		}
		break
	}
	return whole.Typed, ""
}

func pieceLength(folded string) int {
	switch at := pieceEnd().FindStringIndex(folded); {
	case at == nil:
		return len(folded)
	case folded[at[0]] == ':':
		return at[0] + 1
	default:
		return at[1]
	}
}

// opensOther reports whether a piece of a message hands over to another text, given whether a line ends there,
// and whether what follows speaks in the first person.
func opensOther(piece string, endsLine, isFirstPerson bool) bool {
	bringsOne := bringsAText.In(piece) || leadsIn.In(piece)
	switch {
	case strings.HasSuffix(piece, ":"):
		return bringsOne || presents.In(piece)
	case endsLine || strings.HasSuffix(piece, "\n"):
		return bringsOne
	case speechEnd.In(piece):
		return needsAText.In(piece) && isFirstPerson
	}
	return bringsOne && isFirstPerson
}

var speechEnd = words.NewPattern(`[。!?.] ?$`)

var pointsBack = words.NewPattern(`[这那上他她]|\b(?:this|that|above|he|she|they)\b`)

// closesOther reports whether the last piece of a message is about the text before it.
func closesOther(piece string, standsAlone bool) bool {
	return credits.In(piece) && standsAlone || bringsAText.In(piece) && (standsAlone || pointsBack.In(piece)) || standsAlone && leadsIn.In(piece)
}
