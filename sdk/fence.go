package sdk

import (
	"regexp"
	"strings"
	"sync"
)

// Fence wraps stored text as data for a model, in a <ganglion-kind> element
// that nothing inside can close. The note tells the model what the text is.
// The body keeps its length in characters.
func Fence(kind, note, body string) string {
	body = markup().ReplaceAllStringFunc(body, func(tag string) string { return strings.ReplaceAll(tag, "<", "＜") })
	return "<ganglion-" + kind + ">\n" + note + "\n" + body + "\n</ganglion-" + kind + ">"
}

// markup matches our tags, any closing tag, and the openings of chat templates'
// and OpenClaw's own markers. It spares the "<" of code and shell commands.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<[\s/]*ganglion|<\s*/\s*[\w-]+\s*>|<\||<<<[A-Z_]{4}`)
})
