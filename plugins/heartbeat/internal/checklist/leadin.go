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
	top  fileTop
	// hasBegun is false in the title and its introduction, which speak of the file that the owner asked for.
	hasBegun    bool
	inParagraph bool
	inTable     bool
	afterRule   bool
	// announces is true after a line in bold, or one that ends in a colon, until something stands under it.
	announces bool
}

var endsInColon = words.NewPattern(`[:：][*_]*$`)

// leadInsOf gives, for each line, what a job that starts there stands under. The file's top is apart from that.
func leadInsOf(prose []string) (above []leadIn, top fileTop) {
	var o outline
	lines := o.top.takeFrontMatter(prose)
	above = make([]leadIn, len(lines))
	titleAt, title := titleOf(lines)
	for number, line := range lines {
		next := ""
		if number+1 < len(lines) {
			next = lines[number+1]
		}
		switch {
		case number == titleAt && isOnlyName(title):
			o.top.takeTitle(title)
		case line != "":
			above[number] = o.read(line, next)
		}
	}
	return above, o.top
}

// titleOf finds the heading of the whole file, or gives -1.
func titleOf(lines []string) (at int, title string) {
	at = slices.IndexFunc(lines, func(line string) bool { return line != "" })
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
func (o *outline) read(line, next string) leadIn {
	bare := strings.TrimSpace(line)
	level, title := headingOf(line)
	text, isItem, _ := itemOf(line)
	kind, _ := fieldOf(line)
	o.inTable = strings.Contains(line, "|") && (o.inTable || tableRule.In(next))
	isNested := indentOf(line) > 0 && o.depth() >= itemDepth
	isParagraph := (kind == "" || kind == textField || kind == enabledField) && !isNested && bare != yamlTasks
	switch {
	case rule.In(line):
		o.afterRule = o.hasBegun && !o.inParagraph
	case level > 0:
		return o.readHeading(level, title)
	case isItem:
		return o.begin(itemDepth+indentOf(line), text)
	case o.inTable:
		return o.begin(itemDepth, "")
	case isParagraph && o.isIntroduction(bare, next):
		o.top.take(bare)
	case isParagraph:
		return o.readParagraph(bare)
	}
	return o.inForce()
}

func (o *outline) isIntroduction(line, next string) bool {
	announces := rule.In(next) || endsInColon.In(line)
	return !o.hasBegun && !announces
}

func (o *outline) readHeading(level int, title string) leadIn {
	// What has announced nothing so far announces this heading and its peers.
	if o.announces && o.depth() >= boldLevel && level < boldLevel {
		announced := o.inForce()
		o.begin(level, "")
		o.open[len(o.open)-1] = scope{leadIn: announced, depth: level - 1}
	}
	above := o.begin(level, title)
	o.announces = level == boldLevel
	return above
}

func (o *outline) readParagraph(line string) leadIn {
	above := o.inForce()
	switch {
	case o.afterRule:
		o.begin(1, line) // What divides the file speaks of the sections that follow too.
	case o.inParagraph, o.hasBegun && o.depth() <= boldLevel:
		o.open[len(o.open)-1].leadIn = above.with(line) // Right under a heading, it speaks of its subsections too.
	default:
		o.begin(paragraphDepth, line)
	}
	o.inParagraph = true
	kind, _ := fieldOf(line) // A status is that of the job above it.
	o.announces = endsInColon.In(line) || isPutOff(words.Fold(line)) && o.depth() == paragraphDepth && kind != enabledField
	return above
}

// begin closes the scopes that a line ends, gives what is left, and opens the line's own.
func (o *outline) begin(depth int, text string) leadIn {
	for o.depth() >= depth {
		o.open = o.open[:len(o.open)-1]
	}
	above := o.inForce()
	*o = outline{open: append(o.open, scope{above.with(text), depth}), top: o.top, hasBegun: true, inTable: o.inTable}
	return above
}

func (o *outline) depth() int {
	if len(o.open) == 0 {
		return -1
	}
	return o.open[len(o.open)-1].depth
}

func (o *outline) inForce() leadIn {
	if len(o.open) == 0 {
		return leadIn{}
	}
	return o.open[len(o.open)-1].leadIn
}
