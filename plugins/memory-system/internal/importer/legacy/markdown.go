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
		var fence words.Fence
		number := 0
		for raw := range strings.SplitSeq(text, "\n") {
			number++
			l := line{number: number, text: strings.TrimRight(raw, " \t"), fenced: fence != ""}
			opened := words.OpenedBy(raw)
			switch heading := headingLine().FindStringSubmatch(raw); {
			case l.fenced:
				if fence.ClosedBy(raw) {
					fence = ""
				}
			case opened != "":
				fence = opened
				l.fenced = true
			case heading != nil:
				l.level = len(heading[1])
				l.title = strings.TrimSpace(heading[2] + heading[3])
			}
			if !yield(l) {
				return
			}
		}
	}
}
