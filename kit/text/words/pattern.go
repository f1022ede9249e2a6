package words

import (
	"regexp"
	"sync"
	"unicode/utf8"
)

// Pattern is a regular expression over folded text. It is compiled on first
// use, since every process of our one binary would pay for it at start otherwise.
type Pattern func() *regexp.Regexp

// NewPattern takes an expression in lower case, simplified characters and half-width punctuation.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// In reports whether the pattern matches somewhere in folded text.
func (p Pattern) In(folded string) bool { return p().MatchString(folded) }

// Span is a piece of text as typed, beside its folded form.
type Span struct{ Typed, Folded string }

// NewSpan folds text.
func NewSpan(text string) Span { return Span{text, Fold(text)} }

// Slice cuts the span at byte offsets of its folded form.
func (s Span) Slice(from, to int) Span {
	start := typedOffset(s.Typed, s.Folded[:from])
	return Span{s.Typed[start:][:typedOffset(s.Typed[start:], s.Folded[from:to])], s.Folded[from:to]}
}

// Cut parts the span at a byte offset of its folded form. Unlike Slice, it goes through the first part only.
func (s Span) Cut(at int) (before, after Span) {
	typed := typedOffset(s.Typed, s.Folded[:at])
	return Span{s.Typed[:typed], s.Folded[:at]}, Span{s.Typed[typed:], s.Folded[at:]}
}

func typedOffset(typed, foldedPrefix string) (offset int) {
	for range foldedPrefix {
		_, size := utf8.DecodeRuneInString(typed[offset:])
		offset += size
	}
	return offset
}

// Group gives what the pattern's first group matched, or the empty span if it has none.
func (p Pattern) Group(s Span) (Span, bool) {
	match := p().FindStringSubmatchIndex(s.Folded)
	for group := 2; group < len(match); group += 2 {
		if match[group] >= 0 {
			return s.Slice(match[group], match[group+1]), true
		}
	}
	return Span{}, match != nil
}

// Strip removes the pattern's match from the start or the end of the span, to which it must be anchored.
func (p Pattern) Strip(s Span) Span {
	match := p().FindStringIndex(s.Folded)
	switch {
	case match == nil:
		return s
	case match[0] == 0:
		return s.Slice(match[1], len(s.Folded))
	}
	return s.Slice(0, match[0])
}

// Take cuts a pattern's first match out of text, and hands its group over as it was typed.
func Take(text string, pattern Pattern, use func(group string)) string {
	span := NewSpan(text)
	at := pattern().FindStringIndex(span.Folded)
	if at == nil {
		return text
	}
	group, _ := pattern.Group(span)
	use(group.Typed)
	return span.Slice(0, at[0]).Typed + " " + span.Slice(at[1], len(span.Folded)).Typed
}
