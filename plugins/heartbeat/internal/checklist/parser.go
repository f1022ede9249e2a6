package checklist

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk/lang"
)

// parser reads a checklist line by line.
type parser struct {
	lines    []string
	prose    []string // The same, with those of fenced code left empty.
	sections []Section
	leftOut  []LeftOut
	current  draft
	// entry is an item, a row or a YAML task of current that is read apart from it.
	entry *draft
	// outer holds the cadences of the headings above, which a heading without one takes.
	outer   []draft
	columns []string
	fence   words.Fence
	yaml    bool
}

func (p *parser) line(number int) string {
	if number >= len(p.lines) {
		return ""
	}
	return strings.TrimRight(p.lines[number], " \t\r\u3000")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (p *parser) read(number int) {
	line := p.line(number)
	bare := strings.TrimSpace(line)
	indent := indentOf(line)
	opened := words.OpenedBy(line)
	if bare == "" {
		return
	}
	if p.entry != nil && indent <= p.entry.indent && p.fence == "" {
		p.endEntry(number)
	}
	if p.fence == "" && opened == "" {
		p.prose[number] = line
	}
	into := cmp.Or(p.entry, &p.current)
	switch {
	case p.fence != "":
		into.lines = append(into.lines, line)
		if p.fence.ClosedBy(line) {
			p.fence = ""
		}
	case opened != "" && (p.yaml && p.entry == nil || strings.TrimSpace(p.line(number+1)) == yamlTasks):
		p.yaml = false // The fence around a block of tasks is no part of a job.
	case opened != "":
		p.fence = opened
		into.lines = append(into.lines, line)
	case p.entry != nil && p.yaml:
		p.entry.takeYAML(line)
	case p.entry != nil:
		p.entry.take(bare)
	case bare == yamlTasks && labelled.In(p.nextText(number)):
		p.yaml = true
	default:
		p.readMarkdown(number)
	}
}

// readMarkdown takes a line as a heading, a row or an entry, and failing those as more of the current section.
func (p *parser) readMarkdown(number int) {
	for _, read := range []func(int) bool{p.readHeading, p.readTable, p.readItem} {
		if taken := read(number); taken {
			return
		}
	}
	p.takeProseCadence(p.line(number))
	p.current.take(p.line(number))
}

// takeProseCadence lets a sentence between a heading and its first list set the cadence of all that is under the heading.
func (p *parser) takeProseCadence(line string) {
	d := &p.current
	_, isItem, _ := itemOf(line)
	kind, _ := fieldOf(line)
	isOpen := !d.hasItems && !d.hasEntries && !d.hasScheduleField && !d.isAside && d.Command == "" && len(d.lines) < 3
	if !isOpen || isItem || kind != "" || strings.HasPrefix(line, ">") || d.isRendered || d.level > boldLevel {
		return
	}
	above := ""
	if d.ownCadence {
		above = d.Schedule
	}
	cadence := proseCadence(line, above)
	// Under a title it may only say how often the file is read.
	if m, _ := mentionIn(line); cadence == "" || d.level == 1 && !m.opens {
		return
	}
	d.Schedule, d.ownCadence, d.isFromProse, d.Doubt = cadence, true, above == "", lang.Text{}
	p.outer = append(slices.DeleteFunc(p.outer, func(o draft) bool { return o.Start == d.Start }), *d)
}

// nextText gives the next line that is not blank.
func (p *parser) nextText(number int) string {
	for number++; number < len(p.lines) && p.line(number) == ""; {
		number++
	}
	return p.line(number)
}

func (p *parser) beginEntry(number, indent int) *draft {
	p.entry = &draft{Section: Section{Start: number, isEntry: true}, indent: indent, off: p.current.off}
	p.current.hasEntries = true
	return p.entry
}

func (p *parser) readTable(number int) bool {
	line := p.line(number)
	if columns := columnsOf(line, p.line(number+1)); columns != nil {
		p.columns = columns
		return true
	}
	if p.columns == nil || !strings.Contains(line, "|") {
		p.columns = nil
		return false
	}
	if !tableRule.In(line) {
		p.beginEntry(number, 0).takeRow(p.columns, line)
		p.endEntry(number + 1)
	}
	return true
}

// readItem reports whether the line starts an entry: a YAML task, or an item that is done or has a cadence of its own.
func (p *parser) readItem(number int) bool {
	line := p.line(number)
	indent := indentOf(line)
	text, isItem, done := itemOf(line)
	p.yaml = p.yaml && isItem && labelled.In(line)
	if p.yaml {
		p.beginEntry(number, indent).takeYAML(line)
		return true
	}
	if kind, _ := fieldOf(line); !isItem || kind != "" || text == "" || p.current.isAside && !strings.Contains(line, "[ ]") {
		return false
	}
	if !done {
		text = struck().ReplaceAllString(text, "") // A time that is struck out is no longer meant.
	}
	name, cadence, isPlain := ownCadence(text, p.current.Schedule == "")
	if cadence == "" && p.current.Schedule != "" && !p.current.isRendered && indent == 0 {
		cadence = itemCadence(text, p.current.Schedule)
		isPlain = true
	}
	if cadence == "" && !done && !p.cadenceFollows(number, indent) {
		return false
	}
	entry := p.beginEntry(number, indent)
	entry.Name = cmp.Or(name, shortName(text))
	entry.Schedule = cadence
	entry.ownCadence = cadence != ""
	m, _ := mentionIn(text)
	mayBeDetail := indent > 0 && cadence == tidy(text) // Of the item above.
	if cadence != "" && (!isPlain || mayBeDetail || m.times > 1) {
		entry.Doubt = cadenceInWords
	}
	entry.off = entry.off || done
	entry.lines = []string{text}
	return true
}

// cadenceFollows looks for a schedule field before the next heading, and among the lines that are indented further.
func (p *parser) cadenceFollows(number, indent int) bool {
	for number++; number < len(p.lines); number++ {
		line := p.line(number)
		if level, _ := headingOf(line); level > 0 || line != "" && indentOf(line) <= indent {
			break
		}
		if kind, _ := fieldOf(line); kind == scheduleField {
			return true
		}
	}
	return false
}

func headingOf(line string) (level int, title string) {
	if match := words.Heading().FindStringSubmatch(line); match != nil {
		return len(match[1]), match[2]
	}
	if match := boldLine().FindStringSubmatch(line); match != nil {
		return boldLevel, match[1]
	}
	return 0, ""
}

// readHeading starts a section. It reports false for any other line, and for a heading that only divides the current section.
func (p *parser) readHeading(number int) bool {
	level, title := headingOf(p.line(number))
	if level == 0 {
		return false
	}
	name, cadence := split(title)
	next := draft{
		Section:    Section{Job: api.Job{Name: name, Schedule: cadence}, Start: number},
		level:      level,
		ownCadence: cadence != "",
		isRendered: cadence != "" && strings.HasSuffix(title, ")"),
		off:        turnedOff.In(words.Fold(title)),
		isAside:    cadence == "" && asideName.In(words.Fold(name)),
	}
	if cadence == name && cadence != "" && !isPlainTitle(cadence) {
		next.Doubt = cadenceInWords
	}
	isInside := level > p.current.level && (p.current.Schedule != "" || p.current.isAside)
	if isInside && !next.ownCadence && !next.off && !p.cadenceFollows(number, -1) {
		return false
	}
	p.end(number)
	p.outer = slices.DeleteFunc(p.outer, func(d draft) bool { return d.level >= level })
	if len(p.outer) > 0 {
		above := p.outer[len(p.outer)-1]
		next.Schedule = cmp.Or(next.Schedule, above.Schedule)
		next.off = next.off || above.off
	}
	if next.ownCadence || next.off {
		p.outer = append(p.outer, next)
	}
	p.current = next
	p.yaml = false
	p.columns = nil
	return true
}

func (p *parser) endEntry(number int) {
	if d := p.entry; d != nil {
		p.entry = nil
		d.Schedule = under(p.current.Schedule, d.Schedule)
		if dropsDays(p.current.Schedule, d.Schedule) {
			d.Doubt = daysAbove
		}
		p.finish(*d, number)
	}
}

// under gives a time of day the days of the heading above it.
func under(above, cadence string) string {
	if above != "" && schedule.OnlyTimes(cadence) && !schedule.OnlyTimes(above) {
		return above + " " + cadence
	}
	return cmp.Or(cadence, above)
}

// end closes the current section as a job, or as text that is left out.
func (p *parser) end(number int) {
	p.endEntry(number)
	d := p.current
	if len(p.outer) > 0 && p.outer[len(p.outer)-1].Start != d.Start {
		above := p.outer[len(p.outer)-1].Schedule
		d.Schedule = under(above, d.Schedule)
		if dropsDays(above, d.Schedule) {
			d.Doubt = daysAbove
		}
	}
	hasText := slices.ContainsFunc(d.lines, func(line string) bool { return !words.Heading.In(line) })
	isTitle := d.level == 1 && !d.hasScheduleField || d.level > boldLevel
	switch {
	case d.isAside && !d.ownCadence && !d.hasBoxes && d.Command == "":
		if hasText {
			p.leave(d, lang.T("it reads as notes, not as a job", "它看起来是说明，而不是定时作业"))
		}
	case d.Command != "" || d.hasItems || d.Schedule != "" && hasText && !isTitle && (!d.isFromProse || len(d.lines) > 1):
		p.finish(d, number)
	case d.hasScheduleField && !d.hasEntries:
		d.lines = append(d.lines, d.Name) // The heading is all that says what to do.
		p.finish(d, number)
	case hasText && (!isTitle || recurs.In(words.Fold(strings.Join(d.lines, "\n")))):
		p.leave(d, lang.T("it is text with no cadence in its heading and no list", "它只是一段文字，标题里没有时间安排，也没有列表"))
	case d.ownCadence && !d.hasEntries && !isTitle && !p.headsOthers(d, number):
		p.leave(d, lang.T("nothing under it says what to do", "它下面没有写要做什么"))
	}
}

func (p *parser) headsOthers(d draft, end int) bool {
	level, _ := headingOf(p.line(end))
	return level > d.level
}

func (p *parser) leave(d draft, why lang.Text) {
	name := cmp.Or(p.nameBeforeSecret(d.Section, d.lines), "checklist")
	p.leftOut = append(p.leftOut, LeftOut{Start: d.Start, Name: name, Why: why})
}

func (p *parser) finish(d draft, end int) {
	if d.off {
		p.leave(d, lang.T("it is ticked, struck out or disabled", "它已被勾选、划掉或停用"))
		return
	}
	if d.hasItems && d.Command != "" {
		d.lines = append(d.lines, "Run: `"+d.Command+"`") // It is one more thing for the model to do.
		d.Command = ""
	}
	if d.Command == "" {
		d.Prompt = strings.Join(d.lines, "\n")
	}
	if d.isFromProse && (!d.hasItems || countCadences(d.lines) > 1) {
		d.Doubt = cadenceInWords
	}
	if d.hasScheduleField && schedule.Exact(d.Schedule) != nil {
		d.Doubt = partlyRead
	}
	d.Name = cmp.Or(d.Name, "checklist")
	if d.Schedule == "" {
		d.Schedule, d.Doubt = DefaultSchedule, noCadence
	}
	d.End = end
	d.text = d.lines
	if d.Problem == nil {
		_, d.Problem = schedule.Parse(d.Schedule)
	}
	p.sections = append(p.sections, d.Section)
}
