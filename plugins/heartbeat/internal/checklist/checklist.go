// Package checklist reads and edits a HEARTBEAT.md, in which each heading, item or table row that carries a cadence is a job.
package checklist

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/lang"
)

// DefaultSchedule is for items that are under no cadence. It is OpenClaw's own interval.
const DefaultSchedule = "30m"

// Section is a job with the lines that it stands on, from Start up to End, counted from 0.
type Section struct {
	api.Job
	Start, End int
	Problem    error // Why it cannot be scheduled.
	// Doubt is why it may not be meant as a job, or as one of this cadence. Only Review finds every such cause.
	Doubt lang.Text

	text    []string // All but its fields. A job that has a command has none of it in its prompt.
	status  string   // From a column, or from YAML.
	isEntry bool     // An item, a row or a YAML task.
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

	codeOrHardSpace = words.NewPattern("`[^`\n]*`|[\u00a0\u202f]")
)

const (
	// boldLevel puts a line in bold below every real heading.
	boldLevel = 7
	yamlTasks = "tasks:"
)

// Parse gives the jobs that Read does.
func Parse(text string) []Section {
	sections, _ := Read(text)
	return sections
}

// Read takes items that are under no cadence to be for every beat, as OpenClaw did.
func Read(text string) ([]Section, []LeftOut) {
	p := parse(text)
	return p.sections, p.leftOut
}

func parse(text string) parser {
	lines := linesOf(text)
	p := parser{lines: lines, prose: make([]string, len(lines)), current: draft{level: boldLevel + 1}}
	for number := range p.lines {
		p.read(number)
	}
	p.end(len(p.lines))
	slices.SortStableFunc(p.sections, func(a, b Section) int { return a.Start - b.Start })
	slices.SortStableFunc(p.leftOut, func(a, b LeftOut) int { return a.Start - b.Start })
	p.settleNames()
	return p
}

// linesOf leaves a comment's lines empty, so that line numbers hold.
func linesOf(text string) []string {
	text = comment().ReplaceAllStringFunc(text, func(c string) string { return strings.Repeat("\n", strings.Count(c, "\n")) })
	return strings.Split(asTyped(text), "\n")
}

// asTyped undoes what pasting from a terminal or a web page adds. A command keeps its spaces as they are.
// It leaves no escape behind, so that reading a rendered prompt cannot uncover a field in it.
func asTyped(text string) string {
	text = strings.ReplaceAll(colour().ReplaceAllString(text, ""), "\x1b", "")
	return codeOrHardSpace().ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '`' {
			return found
		}
		return " "
	})
}
