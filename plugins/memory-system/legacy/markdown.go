package legacy

import (
	"iter"
	"strings"

	"ganglion/kit/text/words"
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
		fence, number := words.Fence(""), 0
		for raw := range strings.SplitSeq(text, "\n") {
			number++
			l, opened := line{number: number, text: strings.TrimRight(raw, " \t"), fenced: fence != ""}, words.OpenedBy(raw)
			switch heading := headingLine().FindStringSubmatch(raw); {
			case l.fenced:
				if fence.ClosedBy(raw) {
					fence = ""
				}
			case opened != "":
				fence, l.fenced = opened, true
			case heading != nil:
				l.level, l.title = len(heading[1]), strings.TrimSpace(heading[2]+heading[3])
			}
			if !yield(l) {
				return
			}
		}
	}
}
