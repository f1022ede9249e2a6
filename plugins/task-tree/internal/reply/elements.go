package reply

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

var opening = words.NewPattern("(?i)<\\s*(python3?|py|shell|bash|sh|error|msg|look|todo|(?:sub)?task)(?:\\s[^<>]*)?>")

// shellNames is what models write after a fence for shell code.
var shellNames = []string{"bash", "sh", "zsh", "console", "terminal", "shell-session", "sh-session", "shellsession", "shellscript"}

// An element is what stands in one of our tags, or in a code fence.
type element struct {
	name     string // A language, "task", "look", "todo", "error" or "msg".
	body     string
	before   string // The prose since the element before it.
	unclosed bool   // It ran to the end of the reply.
}

func kindOf(tag string) string {
	tag = strings.ToLower(tag)
	switch {
	case strings.HasPrefix(tag, "py"):
		return Python
	case slices.Contains(shellNames, tag):
		return Shell
	}
	return strings.TrimPrefix(tag, "sub")
}

// elements cuts text at our tags, and also gives all that is outside them.
func elements(text string) (all []element, _ string) {
	var outside strings.Builder
	proseFrom := 0
	for {
		at := opening().FindStringSubmatchIndex(text)
		if at == nil {
			return all, outside.String() + text
		}
		before := text[:at[0]]
		tag := text[at[2]:at[3]]
		text = text[at[1]:]
		outside.WriteString(before)
		if isOnlyMentioned(before, text) {
			continue
		}
		var e element
		e, text = cutElement(tag, text)
		e.before = outside.String()[proseFrom:]
		all = append(all, e)
		proseFrom = outside.Len()
	}
}

// isOnlyMentioned takes the text on each side of a tag. It is true of "a `<python>` block" and "the <python> tag".
func isOnlyMentioned(before, after string) bool {
	inBackticks := strings.HasSuffix(before, "`") && !strings.HasSuffix(before, "```")
	return inBackticks ||
		strings.HasPrefix(after, " tag") ||
		strings.HasPrefix(after, " block") ||
		strings.HasPrefix(strings.TrimLeft(after, " "), "标签")
}

// cutElement takes the text after an opening tag. An element with no closing tag ends where the next begins.
func cutElement(tag, text string) (e element, rest string) {
	e.name = kindOf(tag)
	closing := "</" + tag + ">"
	end := indexFold(text, closing)
	again := indexFold(text, "<"+tag+">")
	if end >= 0 && (again < 0 || again > end) {
		e.body = text[:end]
		return e, text[end+len(closing):]
	}
	e.body = text
	if next := opening().FindStringIndex(text); next != nil {
		e.body = text[:next[0]]
	} else {
		e.unclosed = true
	}
	// Prose that lacks its closing tag ends at the code.
	if end < 0 && (e.name == "error" || e.name == "msg") {
		e.body, _, _ = strings.Cut(e.body, "\n```")
	}
	return e, text[len(e.body):]
}

// indexFold finds an ASCII tag in any letter case.
func indexFold(text, tag string) int {
	for at := 0; at+len(tag) <= len(text); at++ {
		if text[at] == '<' && strings.EqualFold(text[at:at+len(tag)], tag) {
			return at
		}
	}
	return -1
}
