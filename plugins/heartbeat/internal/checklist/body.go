package checklist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	item      = words.NewPattern(`^\s*(?:(?:[-*+•]|\d+[.)、])\s*(\[[ xX]?\])|[-*+•]\s|\d+[.)]\s|\d+、|(\[[ xX]?\]))\s*(.*)$`)
	struck    = words.NewPattern(`~~[^~]+~~\s*`)
	tableRule = words.NewPattern(`^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?$`)
)

// A draft is a section, or an entry of one, that is still being read.
type draft struct {
	Section
	lines []string // Its text, without the fields.

	level  int // Of its heading.
	indent int // Of an entry.

	off              bool
	isAside          bool // Its heading is one such as "Rules".
	ownCadence       bool // Its cadence is not that of a heading above.
	isFromProse      bool // Its cadence is that of a sentence under its heading.
	isRendered       bool // Its heading ends in its cadence, as Render writes it, so what follows is only text.
	hasScheduleField bool
	hasEntries       bool // Some of its entries are read apart from it.
	hasItems         bool
	hasBoxes         bool
}

// itemOf reads an entry of a list. One that is ticked or struck out is done.
func itemOf(line string) (text string, isItem, done bool) {
	match := item().FindStringSubmatch(line)
	if match == nil {
		return "", false, false
	}
	text = match[3]
	return text, true, strings.EqualFold(match[1]+match[2], "[x]") || turnedOff.In(words.Fold(text)) || losesItsTime(text)
}

// losesItsTime finds an item that is struck out with its time, and has only a remark after it.
func losesItsTime(text string) bool {
	at := struck().FindStringIndex(text)
	if at == nil || tidy(text[:at[0]]) != "" {
		return false
	}
	gone, _ := mentionIn(text[at[0]:at[1]])
	left, _ := mentionIn(text[at[1]:])
	isOnlyATime := gone.opens && gone.closes
	return gone.isDetailed && !isOnlyATime && left.times == 0
}

// take reads a line of the body.
func (d *draft) take(line string) {
	if quote, ok := strings.CutPrefix(line, "> "); ok {
		d.lines = append(d.lines, quote)
		return
	}
	kind, value := fieldOf(line)
	taken := d.set(kind, value)
	if taken {
		return
	}
	if match := item().FindStringSubmatch(line); match != nil && kind != textField {
		if match[3] == "" {
			return
		}
		d.hasItems = true
		d.hasBoxes = d.hasBoxes || match[1]+match[2] != ""
	}
	line = struck().ReplaceAllString(line, "")
	if line != "" && !rule.In(line) {
		d.lines = append(d.lines, line)
	}
}

// set reports false for a field that stays in the job's text.
func (d *draft) set(kind field, value string) bool {
	isQuoted := quoted.In(value)
	if isQuoted {
		value = value[1 : len(value)-1]
	}
	switch kind {
	case "", textField:
		return false
	case enabledField:
		d.off = true
	case scheduleField:
		// "频率：每天" and "时间：9点" are halves of one.
		if d.ownCadence && (schedule.OnlyTimes(value) || schedule.OnlyTimes(d.Schedule)) {
			value = d.Schedule + " " + value
		}
		d.Schedule = value
		d.ownCadence = true
		d.hasScheduleField = true
		d.Doubt = lang.Text{}
	case timeoutField:
		_, err := fmt.Sscan(value, &d.Timeout)
		return err == nil && d.Timeout > 0
	case dirField:
		d.Dir = value
	case runField:
		d.Command = bothCommands(d.Command, value)
	case checkField:
		d.Check = bothCommands(d.Check, value)
	case ifField:
		d.If = bothCommands(d.If, value)
	}
	if kind.isCommand() && !isQuoted {
		d.Problem = sdk.Fail(sdk.InvalidInput,
			lang.T("the command in %q is not in backticks", "%q 中的命令没有放在反引号里", lang.Clip(string(kind)+": "+value, 60)),
			lang.T("Write it like %s: `COMMAND`, with nothing after it.", "请写成 %s: `命令` 的形式，后面不要再加其他内容。", kind))
	}
	return true
}

// bothCommands joins the commands of a field that is given twice.
func bothCommands(first, second string) string {
	if first == "" {
		return second
	}
	return "(" + first + ") && (" + second + ")"
}

// takeYAML reads a line of an entry under "tasks:".
func (d *draft) takeYAML(line string) {
	match := labelled().FindStringSubmatch(line)
	if match == nil || fieldNamed(match[1]) == "" {
		d.take(strings.TrimSpace(line))
		return
	}
	value := match[2]
	if fieldNamed(match[1]) == enabledField {
		value, _, _ = strings.Cut(value, " #")
	}
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], "\"'`") {
		value = value[1:last]
	}
	if strings.Trim(value, "|>-+") == "" && fieldNamed(match[1]) == textField {
		return // The text follows.
	}
	d.setColumn(match[1], value)
}

// setColumn takes a value from a table or from YAML, where a command needs no backticks.
func (d *draft) setColumn(label, value string) {
	switch kind := fieldNamed(label); {
	case value == "":
	case kind == enabledField:
		d.off = d.off || saysOff(value)
		d.status = value
	case kind == whenField:
		d.set(scheduleField, value)
	case kind == textField && d.Name == "":
		d.Name = shortName(value)
		d.off = d.off || turnedOff.In(words.Fold(value))
		d.lines = append(d.lines, value)
	case kind == runField && program.In(value):
		d.set(kind, "`"+strings.Trim(value, "`")+"`")
	case kind == textField:
		d.lines = append(d.lines, value)
	case kind == scheduleField, kind == dirField, kind == timeoutField:
		d.set(kind, value)
	default:
		d.take(label + ": " + value)
	}
}

// columnsOf gives the header of a table of jobs, and nil for any other line.
func columnsOf(line, next string) []string {
	if !tableRule.In(strings.TrimSpace(next)) {
		return nil
	}
	columns := words.Cells(strings.ReplaceAll(line, "*", ""))
	saysWhen := func(label string) bool { return fieldNamed(label) == scheduleField || fieldNamed(label) == whenField }
	if !slices.ContainsFunc(columns, saysWhen) {
		return nil
	}
	return columns
}

func (d *draft) takeRow(columns []string, line string) {
	row := words.Cells(line)
	for i, cell := range row[:min(len(row), len(columns))] {
		if strings.Trim(cell, "-—") != "" {
			d.setColumn(columns[i], cell)
		}
	}
	d.Name = cmp.Or(d.Name, tidy(lang.Clip(row[0], longestName)))
}

// isMarkup reports a line of a prompt that Parse would take for more than text.
func isMarkup(line string) bool {
	level, _ := headingOf(line)
	kind, _ := fieldOf(line)
	text, _, done := itemOf(line)
	_, cadence, _ := ownCadence(text, false)
	line = strings.TrimSpace(line)
	isJobPart := level > 0 || kind != "" && kind != textField || done || cadence != "" || line == yamlTasks
	isMarkdown := struck.In(line) || rule.In(line) || tableRule.In(line) || strings.HasPrefix(line, "> ") || words.OpenedBy(line) != ""
	return isJobPart || isMarkdown
}
