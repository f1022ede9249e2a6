package legacy

import (
	"iter"
	"strings"

	"ganglion/internal/words"
)

var (
	headingLine = words.NewPattern(`^ {0,3}(#{1,6})(?:[\s\p{Zs}]+|([^#\x00-\x7f]))(.*?)[\s#]*$`)
	ruleLine    = words.NewPattern(`^\s*(?:-{3,}|\*{3,}|_{3,})\s*$`)
	listItem    = words.NewPattern(`^([\s\p{Zs}]*)(?:[-*+•]|\d+[.)])[\s\p{Zs}]+(.*)$`)
)

// line is a line of Markdown.
type line struct {
	number int
	text   string
	fenced bool // It is in a code block, or one of its fences.
	level  int  // Of a heading; otherwise 0.
	title  string
}

func linesOf(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		fence, number := "", 0
		for raw := range strings.SplitSeq(text, "\n") {
			number++
			l, trimmed := line{number: number, text: strings.TrimRight(raw, " \t"), fenced: fence != ""}, strings.TrimSpace(raw)
			switch heading := headingLine().FindStringSubmatch(raw); {
			case l.fenced:
				if strings.HasPrefix(trimmed, fence) {
					fence = ""
				}
			case strings.HasPrefix(trimmed, "~~~") || strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"):
				fence, l.fenced = trimmed[:3], true
			case heading != nil:
				l.level, l.title = len(heading[1]), strings.TrimSpace(heading[2]+heading[3])
			}
			if !yield(l) {
				return
			}
		}
	}
}
