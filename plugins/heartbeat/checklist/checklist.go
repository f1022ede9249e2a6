// Package checklist reads and edits a HEARTBEAT.md, in which each heading, item or table row that carries a cadence is a job.
package checklist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/schedule"
	"ganglion/sdk/lang"
)

// Section is a job with the lines that it stands on, from Start up to End, counted from 0.
type Section struct {
	api.Job
	Start, End int
	Problem    error // Why it cannot be scheduled.
}

// LeftOut is a part of the text that makes no job.
type LeftOut struct {
	Start int
	Name  string
	Why   lang.Text
}

var (
	boldLine = words.NewPattern(`^\*\*([^*]+)\*\*[:：]?\s*$`)
	comment  = words.NewPattern(`(?s)<!--.*?-->`)
	colour   = words.NewPattern(`\x1b\[[\d;]*m`) // From text pasted out of a terminal.
	rule     = words.NewPattern(`^\s*[-*_=]{3,}\s*$`)
)

const (
	// boldLevel puts a line in bold below every real heading.
	boldLevel = 7
	yamlTasks = "tasks:"
)

type open struct {
	Section
	level        int
	indent       int  // Of an entry.
	own          bool // Its cadence is not that of a heading above.
	timed        bool // It has a schedule field.
	off          bool
	aside        bool // Its heading is one such as "Rules".
	entries      bool // Some of its entries are read apart from it.
	items, boxes bool
	lines        []string
}

type parser struct {
	lines    []string
	sections []Section
	leftOut  []LeftOut
	current  open
	// entry is an item, a row or a YAML task of current that is read apart from it.
	entry *open
	// outer holds the cadences of the headings above, which a heading without one takes.
	outer   []open
	columns []string
	fence   words.Fence
	yaml    bool
}

// Parse gives the jobs that Read does.
func Parse(text string) []Section {
	sections, _ := Read(text)
	return sections
}

// Read takes items that are under no cadence to be for every beat, as OpenClaw did.
func Read(text string) ([]Section, []LeftOut) {
	// A comment keeps its line breaks, so that line numbers hold.
	text = comment().ReplaceAllStringFunc(text, func(c string) string { return strings.Repeat("\n", strings.Count(c, "\n")) })
	p := parser{lines: strings.Split(uncoloured(text), "\n"), current: open{level: boldLevel + 1}}
	for number := range p.lines {
		p.read(number)
	}
	p.end(len(p.lines))
	slices.SortStableFunc(p.sections, func(a, b Section) int { return a.Start - b.Start })
	slices.SortStableFunc(p.leftOut, func(a, b LeftOut) int { return a.Start - b.Start })
	taken, copies := map[string]bool{}, map[string]int{}
	for i := range p.sections {
		s := &p.sections[i]
		for base := s.Name; taken[words.Canonical(s.Name)]; copies[base]++ {
			s.Name = fmt.Sprintf("%s %d", base, copies[base]+2)
		}
		taken[words.Canonical(s.Name)] = true
	}
	return p.sections, p.leftOut
}

// uncoloured leaves no escape behind, so that reading a rendered prompt cannot uncover a field in it.
func uncoloured(text string) string {
	return strings.ReplaceAll(colour().ReplaceAllString(text, ""), "\x1b", "")
}

func (p *parser) line(number int) string {
	if number >= len(p.lines) {
		return ""
	}
	return strings.TrimRight(p.lines[number], " \t\r\u3000")
}

func (p *parser) read(number int) {
	line := p.line(number)
	bare := strings.TrimSpace(line)
	indent, opened := len(line)-len(strings.TrimLeft(line, " \t")), words.OpenedBy(line)
	if bare == "" {
		return
	}
	if p.entry != nil && indent <= p.entry.indent && p.fence == "" {
		p.endEntry(number)
	}
	into := cmp.Or(p.entry, &p.current)
	switch level, title := headingOf(line); {
	case p.fence != "":
		if into.lines = append(into.lines, line); p.fence.ClosedBy(line) {
			p.fence = ""
		}
	case opened != "" && (p.yaml && p.entry == nil || strings.TrimSpace(p.line(number+1)) == yamlTasks):
		p.yaml = false // The fence around a block of tasks is no part of a job.
	case opened != "":
		p.fence, into.lines = opened, append(into.lines, line)
	case p.entry != nil && p.yaml:
		p.entry.takeYAML(line)
	case p.entry != nil:
		p.entry.take(bare)
	case bare == yamlTasks && labelled.In(p.nextText(number)):
		p.yaml = true
	case level > 0 && p.begin(number, level, title):
	case !p.readTable(number) && !p.readItem(number, indent):
		p.current.take(line)
	}
}

func (p *parser) nextText(number int) string {
	for number++; number < len(p.lines) && p.line(number) == ""; {
		number++
	}
	return p.line(number)
}

func (p *parser) beginEntry(number, indent int) *open {
	p.entry, p.current.entries = &open{Section: Section{Start: number}, indent: indent, off: p.current.off}, true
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
func (p *parser) readItem(number, indent int) bool {
	line := p.line(number)
	text, isItem, done := itemOf(line)
	if p.yaml = p.yaml && isItem && labelled.In(line); p.yaml {
		p.beginEntry(number, indent).takeYAML(line)
		return true
	}
	if kind, _ := fieldOf(line); !isItem || kind != "" || text == "" || p.current.aside && !strings.Contains(line, "[ ]") {
		return false
	}
	name, cadence := ownCadence(text, p.current.Schedule == "")
	if cadence == "" && !done && !p.cadenceFollows(number, indent) {
		return false
	}
	entry := p.beginEntry(number, indent)
	entry.Name, entry.Schedule, entry.own = cmp.Or(name, tidy(lang.Clip(tidy(text), longestName))), cadence, cadence != ""
	entry.off, entry.lines = entry.off || done, []string{struck().ReplaceAllString(text, "")}
	return true
}

// cadenceFollows looks for a schedule field before the next heading, and among the lines that are indented further.
func (p *parser) cadenceFollows(number, indent int) bool {
	for number++; number < len(p.lines); number++ {
		line := p.line(number)
		if level, _ := headingOf(line); level > 0 || line != "" && len(line)-len(strings.TrimLeft(line, " \t")) <= indent {
			break
		}
		if kind, _ := fieldOf(line); kind == "schedule" {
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

// begin starts a section, and reports false for a heading that only divides the current one.
func (p *parser) begin(number, level int, title string) bool {
	name, cadence := split(title)
	next := open{Section: Section{Job: api.Job{Name: name, Schedule: cadence}, Start: number}, level: level, own: cadence != "", off: turnedOff.In(words.Fold(title))}
	next.aside = !next.own && asideName.In(words.Fold(name))
	if !next.own && !next.off && level > p.current.level && (p.current.Schedule != "" || p.current.aside) && !p.cadenceFollows(number, -1) {
		return false
	}
	p.end(number)
	p.outer = slices.DeleteFunc(p.outer, func(o open) bool { return o.level >= level })
	if len(p.outer) > 0 {
		above := p.outer[len(p.outer)-1]
		next.Schedule, next.off = cmp.Or(next.Schedule, above.Schedule), next.off || above.off
	}
	if next.own || next.off {
		p.outer = append(p.outer, next)
	}
	p.current, p.yaml, p.columns = next, false, nil
	return true
}

func (p *parser) endEntry(number int) {
	if o := p.entry; o != nil {
		p.entry, o.Schedule = nil, cmp.Or(under(p.current.Schedule, o.Schedule), "30m")
		p.finish(*o, number)
	}
}

// under gives a time of day the days of the heading above it.
func under(above, cadence string) string {
	if above != "" && schedule.OnlyTimes(cadence) && !schedule.OnlyTimes(above) {
		return above + " " + cadence
	}
	return cmp.Or(cadence, above)
}

func (p *parser) end(number int) {
	p.endEntry(number)
	o := p.current
	if len(p.outer) > 0 && p.outer[len(p.outer)-1].Start != o.Start {
		o.Schedule = under(p.outer[len(p.outer)-1].Schedule, o.Schedule)
	}
	hasText := slices.ContainsFunc(o.lines, func(line string) bool { return !words.Heading.In(line) })
	isTitle := o.level == 1 && !o.timed || o.level > boldLevel
	switch {
	case o.aside && !o.own && !o.boxes && o.Command == "":
		if hasText {
			p.leave(o, lang.T("it reads as notes, not as a job", "它看起来是说明，而不是任务"))
		}
	case o.Command != "" || o.items || o.Schedule != "" && hasText && !isTitle:
		p.finish(o, number)
	case o.timed && !o.entries:
		o.lines = append(o.lines, o.Name) // The heading is all that says what to do.
		p.finish(o, number)
	case hasText && (!isTitle || recurs.In(words.Fold(strings.Join(o.lines, "\n")))):
		p.leave(o, lang.T("it is text with no cadence in its heading and no list", "它只是一段文字，标题里没有时间安排，也没有列表"))
	case o.own && !o.entries && !isTitle && !p.headsOthers(o, number):
		p.leave(o, lang.T("nothing under it says what to do", "它下面没有写要做什么"))
	}
}

func (p *parser) headsOthers(o open, end int) bool {
	level, _ := headingOf(p.line(end))
	return level > o.level
}

func (p *parser) leave(o open, why lang.Text) {
	p.leftOut = append(p.leftOut, LeftOut{o.Start, cmp.Or(o.Name, "checklist"), why})
}

func (p *parser) finish(o open, end int) {
	if o.off {
		p.leave(o, lang.T("it is ticked, struck out or disabled", "它已被勾选、划掉或停用"))
		return
	}
	if o.items && o.Command != "" {
		o.lines, o.Command = append(o.lines, "Run: `"+o.Command+"`"), "" // It is one more thing for the model to do.
	}
	if o.Command == "" {
		o.Prompt = strings.Join(o.lines, "\n")
	}
	o.Name, o.Schedule, o.End = cmp.Or(o.Name, "checklist"), cmp.Or(o.Schedule, "30m"), end
	if o.Problem == nil {
		_, o.Problem = schedule.Parse(o.Schedule)
	}
	p.sections = append(p.sections, o.Section)
}
