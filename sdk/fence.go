package sdk

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"
)

// Fence wraps stored text as data for a model, in a <ganglion-kind> element
// that nothing inside can close. The note tells the model what the text is.
// The body keeps its length in characters.
func Fence(kind, note, body string) string {
	return "<ganglion-" + kind + ">\n" + note + "\n" + disarm(body) + "\n</ganglion-" + kind + ">"
}

// markup matches our tags, any closing tag, and the openings of chat templates'
// and OpenClaw's own markers. It spares the "<" of code and shell commands.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<[\s/]*ganglion|<\s*/\s*[\pL\pN_-]+\s*>|<\||<<<[A-Z_]{4}`)
})

// hiddenBracket is the "<" of Unicode's tag characters, which a model reads and a person cannot see.
const hiddenBracket = '\U000E003C'

// disarm widens each "<" that opens markup in the text as a reader sees it.
func disarm(body string) string {
	if !strings.ContainsAny(body, "<"+string(hiddenBracket)) {
		return body
	}
	characters := []rune(body)
	var seen strings.Builder
	brackets := map[int]int{} // From a place in seen to one in characters.
	for i, r := range characters {
		switch r {
		case hiddenBracket:
			characters[i] = '＜'
		case '<':
			brackets[seen.Len()] = i
		}
		seen.WriteString(asSeen(r))
	}
	for _, match := range markup().FindAllStringIndex(seen.String(), -1) {
		for at := match[0]; at < match[1]; at++ {
			if i, ok := brackets[at]; ok {
				characters[i] = '＜'
			}
		}
	}
	return string(characters)
}

// asSeen drops what takes no room of its own, and evens out spaces and wide forms.
func asSeen(r rune) string {
	switch {
	case unicode.IsSpace(r):
		return " "
	case unicode.In(r, unicode.Cf, unicode.Cc, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point), r == '\u2800':
		return ""
	case r == '＜':
		return string(r)
	}
	return width.Fold.String(string(r))
}
