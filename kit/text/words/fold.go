// Package words compares Chinese and English text as a reader would.
//
// [Fold] and [Canonical] even out letter case, width and traditional characters. A [Cutter] cuts text into the terms that search
// compares: stems for English, characters and their pairs for Chinese. A [Pattern] matches folded text, and a [Span] leads from
// a match back to what was typed.
//
// It has no dictionary, so it finds no word boundaries in Chinese, and it stems English only. A function that asks for folded
// or canonical text does not make it so: call Fold or Canonical first.
package words

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Fold removes the differences that a reader would not count: letter case,
// full-width forms, and traditional against simplified characters. It maps
// character to character, so a position in the result is one in text.
func Fold(text string) string { return strings.Map(FoldRune, text) }

// FoldRune is Fold for one character.
func FoldRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
	case r == '’':
		return '\''
	case isHan(r):
		if simple := simplified()[min(r, 0xFFFF)]; simple != 0 {
			return rune(simple)
		}
		return r
	default:
		if narrow := width.LookupRune(r).Folded(); narrow != 0 {
			r = narrow
		}
	}
	return unicode.ToLower(r)
}

// Canonical is the form in which two texts are the same statement: folded,
// with spacing and final punctuation evened out.
func Canonical(text string) string {
	var out strings.Builder
	var last rune
	for field := range strings.FieldsSeq(Fold(norm.NFKC.String(text))) {
		if first, _ := utf8.DecodeRuneInString(field); isWordRune(last) && isWordRune(first) {
			out.WriteByte(' ')
		}
		out.WriteString(field)
		last, _ = utf8.DecodeLastRuneInString(field)
	}
	return strings.TrimRight(out.String(), ".。!~,;")
}

// Contains reports whether phrase stands literally in text, both canonical. "tea" does not stand in "team".
func Contains(text, phrase string) bool {
	for range places(text, phrase) {
		return true
	}
	return false
}

// Blank puts spaces wherever Contains would find the phrase.
func Blank(text, phrase string) string {
	blanked := []byte(text)
	for at := range places(text, phrase) {
		copy(blanked[at:], strings.Repeat(" ", len(phrase)))
	}
	return string(blanked)
}

// places yields the offsets at which a phrase stands in a text.
func places(text, phrase string) iter.Seq[int] {
	first, _ := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	return func(yield func(int) bool) {
		for from := 0; phrase != ""; {
			at := strings.Index(text[from:], phrase)
			if at < 0 {
				return
			}
			at += from
			before, _ := utf8.DecodeLastRuneInString(text[:at])
			after, _ := utf8.DecodeRuneInString(text[at+len(phrase):])
			cutsAWord := isWordRune(before) && isWordRune(first) || isWordRune(last) && isWordRune(after)
			if !cutsAWord && !yield(at) {
				return
			}
			from = at + 1
		}
	}
}

func isHan(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0x2E80 && unicode.Is(unicode.Han, r)
}

// isUnspaced reports whether r is of a script whose words are not told apart by spaces.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (isHan(r) || r == 'ー' || unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z'
	}
	return !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

var simplified = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for pair := range strings.FieldsSeq(traditionalPairs) {
		forms := []rune(pair)
		table[forms[0]] = uint16(forms[1])
	}
	return &table
})
