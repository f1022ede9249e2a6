package checklist

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// A leadIn is what is said of all the jobs below it: by headings, by a paragraph, or by the items that they are nested in.
// There is no end to the ways of saying "not now", so it must consist of words that are known to say no such thing.
type leadIn struct {
	unknown           string // The first line that does not.
	hasDays, hasHours bool
}

func (l leadIn) with(text string) leadIn {
	if l.unknown == "" && !isOnlyTopic(text) {
		l.unknown = cmp.Or(tidy(text), text)
	}
	l.hasDays = l.hasDays || !isOnAllDays(text)
	l.hasHours = l.hasHours || someHours.In(words.Fold(text))
	return l
}

// Depths go on from the levels of headings.
const (
	paragraphDepth = boldLevel + 1
	itemDepth      = paragraphDepth + 1
)

// A scope is a lead-in, with those above it, that holds until something as shallow begins.
type scope struct {
	leadIn
	depth int
}

// outline follows the scopes of a file line by line.
type outline struct {
	open []scope
	// hasBegun is false in the title and its introduction, which speak of the file that the owner asked for.
	hasBegun    bool
	inParagraph bool
	afterRule   bool
}

// leadInsOf gives, for each line, what a job that starts there stands under.
func leadInsOf(lines []string) []leadIn {
	var o outline
	var fence words.Fence
	above := make([]leadIn, len(lines))
	titleAt, title := titleOf(lines)
	for number, line := range lines {
		switch {
		case fence != "":
			above[number] = o.inForce()
			if fence.ClosedBy(line) {
				fence = ""
			}
		case words.OpenedBy(line) != "":
			fence = words.OpenedBy(line)
		case number == titleAt && isOnlyName(title), strings.TrimSpace(line) == "":
		default:
			isUnderlined := number+1 < len(lines) && rule.In(lines[number+1])
			above[number] = o.read(strings.TrimRight(line, " \t\r\u3000"), isUnderlined)
		}
	}
	return above
}

// titleOf finds the heading of the whole file, or gives -1.
func titleOf(lines []string) (at int, title string) {
	at = slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if at < 0 {
		return -1, ""
	}
	level, title := headingOf(strings.TrimSpace(lines[at]))
	if level == 0 && at+1 < len(lines) && strings.HasPrefix(lines[at+1], "===") {
		return at, lines[at]
	}
	hasPeer := slices.ContainsFunc(lines[at+1:], func(line string) bool { return strings.HasPrefix(line, "# ") })
	if level != 1 || hasPeer && !namesList.In(words.Fold(title)) {
		return -1, ""
	}
	return at, title
}

// read gives what a line stands under, and opens the scope that it begins.
func (o *outline) read(line string, isUnderlined bool) leadIn {
	bare := strings.TrimSpace(line)
	level, title := headingOf(line)
	text, isItem, _ := itemOf(line)
	kind, _ := fieldOf(line)
	isNested := indentOf(line) > 0 && len(o.open) > 0 && o.open[len(o.open)-1].depth >= itemDepth
	switch {
	case rule.In(line):
		o.afterRule = o.hasBegun && !o.inParagraph
		return o.inForce()
	case level > 0:
		return o.begin(level, title)
	case isItem:
		return o.begin(itemDepth+indentOf(line), text)
	case strings.Contains(line, "|"):
		return o.begin(itemDepth, "")
	case kind != "" || isNested || bare == yamlTasks:
		return o.inForce()
	case !o.hasBegun && !isUnderlined && !endsInColon.In(bare):
		return o.inForce()
	}
	return o.readParagraph(bare)
}

var endsInColon = words.NewPattern(`[:：][*_]*$`)

func (o *outline) readParagraph(line string) leadIn {
	above := o.inForce()
	switch {
	case o.inParagraph:
		o.open[len(o.open)-1].leadIn = above.with(line)
	case o.afterRule:
		o.begin(1, line) // What divides the file speaks of the sections that follow too.
	case o.hasBegun && len(o.open) > 0 && o.open[len(o.open)-1].depth <= boldLevel:
		o.open[len(o.open)-1].leadIn = above.with(line) // Right under a heading, it speaks of its subsections too.
	default:
		o.begin(paragraphDepth, line)
	}
	o.inParagraph = true
	return above
}

// begin closes the scopes that a line ends, gives what is left, and opens the line's own.
func (o *outline) begin(depth int, text string) leadIn {
	for len(o.open) > 0 && o.open[len(o.open)-1].depth >= depth {
		o.open = o.open[:len(o.open)-1]
	}
	above := o.inForce()
	*o = outline{open: append(o.open, scope{above.with(text), depth}), hasBegun: true}
	return above
}

func (o *outline) inForce() leadIn {
	if len(o.open) == 0 {
		return leadIn{}
	}
	return o.open[len(o.open)-1].leadIn
}
