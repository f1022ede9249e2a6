// Package checklist reads and edits a HEARTBEAT.md, in which each heading that carries a cadence is a job.
package checklist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ganglion/internal/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/schedule"
)

// Section is a job with the lines that it stands on, from Start up to End, counted from 0.
type Section struct {
	api.Job
	Start, End int
	Problem    error // Why it cannot be scheduled.
}

var (
	heading  = words.NewPattern(`^ {0,3}(#{1,6})\s*([^#\s].*?)[\s#]*$`)
	boldLine = words.NewPattern(`^\*\*([^*]+)\*\*[:：]?\s*$`)
	item     = words.NewPattern(`^\s*(?:(?:[-*+•]|\d+[.)、])\s*\[[ xX]?\]|[-*+•]\s|\d+[.)]\s|\d+、|\[[ xX]?\])\s*(.*)$`)
	field    = words.NewPattern("^\\s*(?:[-*+]\\s+)?(?i:(run|check|if|dir|timeout|运行|检查|前提|目录|超时))\\s*[:：]\\s*`(.+)`\\s*$")
	brackets = words.NewPattern(`^(.*)[(（]([^()（）]*)[)）]\s*$`)
	comment  = words.NewPattern(`(?s)<!--.*?-->`)
	rule     = words.NewPattern(`^\s*[-*_=]{3,}\s*$`)
)

// boldLevel puts a line in bold below every real heading.
const boldLevel = 7

type open struct {
	Section
	level int
	items bool
	lines []string
}

type parser struct {
	sections []Section
	taken    map[string]bool
	current  open
	// outer holds the cadences of the headings above, which a heading without one takes.
	outer []open
}

// Parse takes items that are under no cadence to be for every beat, as OpenClaw did.
func Parse(text string) []Section {
	// A comment keeps its line breaks, so that line numbers hold.
	text = comment().ReplaceAllStringFunc(text, func(c string) string { return strings.Repeat("\n", strings.Count(c, "\n")) })
	p := parser{taken: map[string]bool{}, current: open{level: boldLevel + 1}}
	lines, fenced := strings.Split(text, "\n"), false
	for number, line := range lines {
		line = strings.TrimRight(line, " \t\r\u3000")
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		if level, title := headingOf(line); fenced || level == 0 || !p.begin(number, level, title) {
			p.current.take(line, fenced)
		}
	}
	p.end(len(lines))
	return p.sections
}

func headingOf(line string) (level int, title string) {
	if match := heading().FindStringSubmatch(line); match != nil {
		return len(match[1]), match[2]
	}
	if match := boldLine().FindStringSubmatch(line); match != nil {
		return boldLevel, match[1]
	}
	return 0, ""
}

// split tells a heading's name from its cadence.
func split(title string) (name, cadence string, err error) {
	name, cadence = title, title
	if match := brackets().FindStringSubmatch(title); match != nil {
		if _, err := schedule.Parse(match[2]); !errors.Is(err, schedule.ErrNone) {
			name, cadence = match[1], match[2]
			// "Weekly review (10:00)" has half of it outside.
			if whole, outside := schedule.Parse(title); outside == nil && strings.IndexFunc(cadence, unicode.IsDigit) == 0 && strings.Contains(cadence, ":") && whole.Every == 0 {
				cadence = title
			}
		}
	}
	_, err = schedule.Parse(cadence)
	isDecoration := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("()（）", r)
	}
	return cmp.Or(strings.TrimFunc(name, isDecoration), cadence), cadence, err
}

// begin starts a section, and reports false for a heading that only divides the current one.
func (p *parser) begin(number, level int, title string) bool {
	name, cadence, err := split(title)
	next := open{Section: Section{Job: api.Job{Name: name, Schedule: cadence}, Start: number, Problem: err}, level: level}
	none := errors.Is(err, schedule.ErrNone)
	if none && level > p.current.level && p.current.Schedule != "" {
		return false
	}
	p.end(number)
	p.outer = slices.DeleteFunc(p.outer, func(o open) bool { return o.level >= level })
	if none {
		if next.Schedule, next.Problem = "", nil; len(p.outer) > 0 {
			next.Schedule, next.Problem = p.outer[len(p.outer)-1].Schedule, p.outer[len(p.outer)-1].Problem
		}
	} else {
		p.outer = append(p.outer, next)
	}
	p.current = next
	return true
}

func (o *open) take(line string, fenced bool) {
	if match := field().FindStringSubmatch(line); match != nil && !fenced {
		if o.set(strings.ToLower(match[1]), match[2]) {
			return
		}
	}
	if match := item().FindStringSubmatch(line); match != nil && !fenced {
		if match[1] == "" {
			return
		}
		o.items = true
	}
	if line != "" && !rule.In(line) {
		o.lines = append(o.lines, strings.TrimPrefix(line, "> "))
	}
}

func (o *open) set(name, value string) bool {
	if name == "timeout" || name == "超时" {
		_, err := fmt.Sscan(value, &o.Timeout)
		return err == nil && o.Timeout > 0
	}
	into := map[string]*string{"run": &o.Command, "运行": &o.Command, "check": &o.Check, "检查": &o.Check, "if": &o.If, "前提": &o.If, "dir": &o.Dir, "目录": &o.Dir}[name]
	if *into != "" && into != &o.Dir {
		value = "(" + *into + ") && (" + value + ")"
	}
	*into = value
	return true
}

func (p *parser) end(number int) {
	o := p.current
	hasText := slices.ContainsFunc(o.lines, func(line string) bool { return !heading.In(line) })
	if o.Command == "" && !o.items && (o.Schedule == "" || !hasText || o.level == 1) {
		return
	}
	if o.items && o.Command != "" {
		o.lines, o.Command = append(o.lines, "Run: `"+o.Command+"`"), "" // It is one more thing for the model to do.
	}
	if o.Command == "" {
		o.Prompt = strings.Join(o.lines, "\n")
	}
	o.Name, o.Schedule, o.End = cmp.Or(o.Name, "checklist"), cmp.Or(o.Schedule, "30m"), number
	for base, copies := o.Name, 2; p.taken[words.Canonical(o.Name)]; copies++ {
		o.Name = fmt.Sprintf("%s %d", base, copies)
	}
	p.sections, p.taken[words.Canonical(o.Name)] = append(p.sections, o.Section), true
}

// Find gives the place of a job, or -1.
func Find(sections []Section, name string) int {
	return slices.IndexFunc(sections, func(s Section) bool { return words.Canonical(s.Name) == words.Canonical(name) })
}

// Render writes a job so that Parse gives it back, whatever its prompt holds.
func Render(job api.Job) string {
	cadence := strings.NewReplacer("(", " ", ")", " ", "（", " ", "）", " ").Replace(job.Schedule)
	lines := []string{fmt.Sprintf("## %s (%s)", job.Name, strings.TrimSpace(cadence))}
	for line := range strings.SplitSeq(strings.ReplaceAll(job.Prompt, "<!--", "<! --"), "\n") {
		if level, _ := headingOf(line); level > 0 || field.In(line) || rule.In(line) || strings.HasPrefix(line, "> ") || strings.HasPrefix(strings.TrimSpace(line), "```") {
			line = "> " + line
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	timeout := ""
	if job.Timeout > 0 {
		timeout = fmt.Sprint(job.Timeout)
	}
	for _, part := range [][2]string{{"run", job.Command}, {"if", job.If}, {"check", job.Check}, {"dir", job.Dir}, {"timeout", timeout}} {
		if part[1] != "" {
			lines = append(lines, part[0]+": `"+part[1]+"`")
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// Without removes a job, and leaves every other line as it is.
func Without(text, name string) (rest string, found bool) {
	sections := Parse(text)
	at := Find(sections, name)
	if at < 0 {
		return text, false
	}
	lines, section := strings.Split(text, "\n"), sections[at]
	// Later sections may take their cadence from its heading, or be set apart by it.
	if at+1 < len(sections) && section.End < len(lines) {
		own, _ := headingOf(strings.TrimSpace(lines[section.Start]))
		if next, _ := headingOf(strings.TrimSpace(lines[section.End])); own > 0 && next > own {
			section.Start++
		}
	}
	return strings.Join(slices.Delete(lines, section.Start, section.End), "\n"), true
}

// With adds a job at the end, in place of one with its name.
func With(text string, job api.Job) string {
	text, _ = Without(text, job.Name)
	return strings.TrimLeft(strings.TrimRight(text, "\r\n")+"\n\n"+Render(job), "\n")
}
