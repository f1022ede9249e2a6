package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	shortNumbers = `\d\d?(?:(?:[\pP\pS ]+|[到至和或])\d\d?){1,2}`
	smallAmount  = `\W*\d{1,3}(?:[:.]\d\d?)?\W*`
	recentYear   = `(?:19|20)\d\d年?`
	smallCount   = `第?[\d一二两三四五六七八九十]{1,3} ?(?:\p{Han}|am|pm|st|nd|rd|th)`
)

// commonplace is one character, two letters, a short number, a year, a time or a small amount. Each stands in many texts.
var commonplace = NewPattern(`^(?:.|[a-z]{2}|` + shortNumbers + `|` + smallAmount + `|` + recentYear + `|` + smallCount + `)$`)

// IsTelling reports whether a canonical phrase is particular enough that a text which holds it is about it.
func IsTelling(phrase string) bool {
	isSubject := func(token Token) bool { return !token.Common && token.Kind != LoosePair }
	return !commonplace.In(phrase) && slices.ContainsFunc(new(Cutter).Cut(nil, phrase), isSubject)
}

// IsOneWord reports whether a canonical phrase is a single word in Latin letters, which may as well be a term of the trade as a name.
func IsOneWord(phrase string) bool { return strings.Trim(phrase, "abcdefghijklmnopqrstuvwxyz") == "" }

// StandsAlone reports whether a phrase stands in a text as words of its own, both canonical. Chinese marks no ends of words,
// so a short phrase needs a particle, a sign or the text's end beside it: 和服 is in 和服务器 by chance. So is 2117 in B-2117-4.
func StandsAlone(text, phrase string) bool {
	first, _ := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	needed := 2
	if isUnspaced(first) || isUnspaced(last) {
		needed = 4 - min(utf8.RuneCountInString(phrase), 4)
	}
	for at := range places(text, phrase) {
		clean := 0
		if endsWord(first, backward(text[:at])) {
			clean++
		}
		if endsWord(last, forward(text[at+len(phrase):])) {
			clean++
		}
		if clean >= needed {
			return true
		}
	}
	return false
}

// endsWord reports whether a word ends at the character edge, given the two that come next, going outward.
func endsWord(edge rune, next [2]rune) bool {
	if isUnspaced(edge) {
		return !isUnspaced(next[0]) || characterTraits()[min(next[0], 0xFFFF)]&(isParticle|isCommon) != 0
	}
	joinsNumber := strings.ContainsRune("-./:", next[0]) && unicode.IsDigit(edge) && unicode.IsDigit(next[1])
	joinsName := strings.ContainsRune("-_", next[0]) && unicode.IsLetter(next[1]) && !isUnspaced(next[1])
	return !joinsNumber && !joinsName
}

func forward(text string) [2]rune {
	near, size := utf8.DecodeRuneInString(text)
	far, _ := utf8.DecodeRuneInString(text[size:])
	return [2]rune{near, far}
}

func backward(text string) [2]rune {
	near, size := utf8.DecodeLastRuneInString(text)
	far, _ := utf8.DecodeLastRuneInString(text[:len(text)-size])
	return [2]rune{near, far}
}
