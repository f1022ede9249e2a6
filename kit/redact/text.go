package redact

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"ganglion/kit/text/words"
)

// span is a range of bytes.
type span struct{ start, end int }

// text is what is searched, in the forms that the rules need. Offsets are the same in all but typed.
type text struct {
	typed string
	even  string // With full-width and traditional characters evened out, and letter case kept.
	lower string
	ascii string // With a space for each byte outside ASCII, since Chinese puts none around a token.
}

func newText(typed string) text {
	even := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return r
		}
		return words.FoldRune(r)
	}, typed)
	lower := []byte(even)
	ascii := []byte(even)
	for i, b := range lower {
		if isUpper(b) {
			lower[i] = b + 'a' - 'A'
		} else if b >= utf8.RuneSelf {
			ascii[i] = ' '
		}
	}
	return text{typed: typed, even: even, lower: string(lower), ascii: string(ascii)}
}

// inTyped moves ordered spans to the text as it was typed, which has the same number of characters.
func (t text) inTyped(spans []span) []span {
	if t.even == t.typed {
		return spans
	}
	inEven, inTyped := 0, 0
	advance := func(to int) int {
		for inEven < to {
			_, evenSize := utf8.DecodeRuneInString(t.even[inEven:])
			_, typedSize := utf8.DecodeRuneInString(t.typed[inTyped:])
			inEven += evenSize
			inTyped += typedSize
		}
		return inTyped
	}
	for i, s := range spans {
		spans[i] = span{advance(s.start), advance(s.end)}
	}
	return spans
}

// trim takes marks off the end of a span.
func (t text) trim(s span, marks string) span {
	return span{s.start, s.start + len(strings.TrimRight(t.even[s.start:s.end], marks))}
}

// before gives the lower-case text that leads up to an offset on its line, up to limit bytes.
func (t text) before(at, limit int) string {
	lead := t.lower[max(0, at-limit):at]
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

// after gives the lower-case text from an offset on, up to limit bytes.
func (t text) after(at, limit int) string { return t.lower[at:min(len(t.lower), at+limit)] }

// runs yields the longest stretches of bytes that belong.
func runs(s string, belongs func(byte) bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := 0; start < len(s); start++ {
			size := runLength(s[start:], belongs)
			if size > 0 && !yield(span{start, start + size}) {
				return
			}
			start += size
		}
	}
}

func runLength(s string, belongs func(byte) bool) (size int) {
	for size < len(s) && belongs(s[size]) {
		size++
	}
	return size
}

func isUpper(b byte) bool     { return b >= 'A' && b <= 'Z' }
func isLower(b byte) bool     { return b >= 'a' && b <= 'z' }
func isDigit(b byte) bool     { return b >= '0' && b <= '9' }
func isLetter(b byte) bool    { return isUpper(b) || isLower(b) }
func isAlnum(b byte) bool     { return isLetter(b) || isDigit(b) }
func isTokenByte(b byte) bool { return isAlnum(b) || b == '_' || b == '-' || b == '.' }

func count(s string, belongs func(byte) bool) (n int) {
	for i := range len(s) {
		if belongs(s[i]) {
			n++
		}
	}
	return n
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// lazy compiles on first use, since every process of our one binary would pay for it at start otherwise.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// firstGroup gives the first group that matched, counting from one of them, or else the whole match.
func firstGroup(match []int, from int) span {
	for group := from; 2*group < len(match); group++ {
		if match[2*group] >= 0 {
			return span{match[2*group], match[2*group+1]}
		}
	}
	return span{match[0], match[1]}
}

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }
