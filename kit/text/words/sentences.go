package words

import (
	"strings"
	"unicode"
)

const (
	// longSentence is the length, in units, past which a sentence is taken for several that run together.
	longSentence = 24
	// A dictated run is cut into stretches of this many units, each sharing half with the next.
	stretchUnits = 16
)

var (
	sentenceEnd = NewPattern(`[。!?;…\n]+|\.+(?:\s|$)`)
	clauseEnd   = NewPattern(`[,:—]|\s-\s`)
	unit        = NewPattern(`[\p{Latin}\p{Cyrillic}\d][\p{Latin}\p{Cyrillic}\d']*|\pL`)
)

// Units cuts folded text into what is counted for its length: words, and in Chinese characters.
func Units(folded string) []string { return unit().FindAllString(folded, -1) }

// Sentences cuts a message into parts of about one thought each, as typed. A long sentence is cut into its clauses,
// and a long run with no marks, as dictation gives, into stretches that overlap.
func Sentences(message string) (parts []string) {
	for _, sentence := range cutAfter(NewSpan(message), sentenceEnd) {
		if len(Units(sentence.Folded)) <= longSentence {
			parts = append(parts, sentence.Typed)
			continue
		}
		for _, clause := range clausesOf(sentence) {
			parts = append(parts, stretches(clause)...)
		}
	}
	return parts
}

// Clauses cuts text at every mark that ends a sentence or a clause, and at a space between Chinese characters.
func Clauses(text Span) (clauses []Span) {
	for _, sentence := range cutAfter(text, sentenceEnd) {
		clauses = append(clauses, clausesOf(sentence)...)
	}
	return clauses
}

var gapInChinese = NewPattern(`\p{Han} +(?:\p{Han}|$)`)

func clausesOf(sentence Span) (clauses []Span) {
	for _, rest := range cutAfter(sentence, clauseEnd) {
		for at := gapInChinese().FindStringIndex(rest.Folded); at != nil; at = gapInChinese().FindStringIndex(rest.Folded) {
			gap := at[0] + strings.IndexByte(rest.Folded[at[0]:], ' ')
			clause, after := rest.Cut(gap)
			clauses = append(clauses, clause)
			rest = trimmed(after)
		}
		clauses = append(clauses, rest)
	}
	return clauses
}

// cutAfter leaves each mark with the piece that it ends, and gives no empty piece.
func cutAfter(rest Span, end Pattern) (pieces []Span) {
	for rest.Folded != "" {
		length := len(rest.Folded)
		if at := end().FindStringIndex(rest.Folded); at != nil {
			length = at[1]
		}
		var piece Span
		piece, rest = rest.Cut(length)
		if piece = trimmed(piece); piece.Folded != "" {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func trimmed(s Span) Span {
	return Span{Typed: strings.TrimFunc(s.Typed, unicode.IsSpace), Folded: strings.TrimFunc(s.Folded, unicode.IsSpace)}
}

func stretches(clause Span) (parts []string) {
	units := unit().FindAllStringIndex(clause.Folded, -1)
	if len(units) <= longSentence {
		return []string{clause.Typed}
	}
	rest := clause
	for first := 0; first+stretchUnits < len(units); first += stretchUnits / 2 {
		_, rest = rest.Cut(units[first][0] - (len(clause.Folded) - len(rest.Folded)))
		parts = append(parts, rest.Slice(0, units[first+stretchUnits-1][1]-units[first][0]).Typed)
	}
	// A request most often stands at the end, so the last stretch is a whole one.
	return append(parts, clause.Slice(units[len(units)-stretchUnits][0], len(clause.Folded)).Typed)
}
