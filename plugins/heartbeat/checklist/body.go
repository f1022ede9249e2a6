package checklist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	item     = words.NewPattern(`^\s*(?:(?:[-*+•]|\d+[.)、])\s*(\[[ xX]?\])|[-*+•]\s|\d+[.)]\s|\d+、|(\[[ xX]?\]))\s*(.*)$`)
	labelled = words.NewPattern(`^\s*(?:[-*+]\s+)?\**(\pL+)\**\s*[:：](?:\*\*)?\s*(.*)$`)
	quoted   = words.NewPattern("^`(.+)`$")
	struck   = words.NewPattern(`~~[^~]+~~\s*`)
	// program and shellTest tell a command from a sentence, which "Check:" often starts.
	program   = words.NewPattern("^[a-z./~$`]")
	shellTest = words.NewPattern("^(?:test |\\[ |[.~]?/|`[^`]+`\\s*[#(（]|\\S+ --?[a-z])")
	tableRule = words.NewPattern(`^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?$`)
)

// meaning gives the part of a job that a label, or a table's column, stands for.
func meaning(label string) string {
	switch label = words.Fold(label); label {
	case "run", "运行", "command", "命令":
		return "run"
	case "check", "检查":
		return "check"
	case "if", "前提":
		return "if"
	case "dir", "目录":
		return "dir"
	case "timeout", "超时":
		return "timeout"
	case "schedule", "frequency", "interval", "cadence", "cron", "频率", "周期", "间隔", "执行频率", "检查频率":
		return "schedule"
	case "when", "time", "时间", "执行时间", "触发时间":
		return "when"
	case "prompt", "task", "job", "name", "action", "description", "内容", "任务", "名称", "任务名称", "描述", "操作":
		return "text"
	case "enabled", "status", "启用", "状态":
		return "enabled"
	}
	return ""
}

// fieldOf reads a line such as "run: `x`" or "**频率**：每天". Its kind is empty for any other line.
func fieldOf(line string) (kind, value string) {
	match := labelled().FindStringSubmatch(line)
	if match == nil || match[2] == "" {
		return "", ""
	}
	kind, value = meaning(match[1]), match[2]
	isField := true
	switch kind {
	case "when":
		kind, isField = "schedule", hasCadence(value)
	case "enabled":
		isField = saysOff(value)
	case "run":
		isField = program.In(value)
	case "check", "if":
		isField = quoted.In(value) || shellTest.In(value)
	}
	if !isField {
		return "", ""
	}
	return kind, value
}

func saysOff(value string) bool {
	value = tidy(words.Fold(value))
	return turnedOff.In("("+value+")") || slices.Contains([]string{"false", "no", "否"}, value)
}

// itemOf reads an entry of a list. One that is ticked or struck out is done.
func itemOf(line string) (text string, isItem, done bool) {
	match := item().FindStringSubmatch(line)
	if match == nil {
		return "", false, false
	}
	return match[3], true, strings.EqualFold(match[1]+match[2], "[x]") || turnedOff.In(words.Fold(match[3]))
}

func (o *open) take(line string) {
	if quote, ok := strings.CutPrefix(line, "> "); ok {
		o.lines = append(o.lines, quote)
		return
	}
	kind, value := fieldOf(line)
	if kind != "" && o.set(kind, value) {
		return
	}
	if match := item().FindStringSubmatch(line); match != nil && kind != "text" {
		if match[3] == "" {
			return
		}
		o.items, o.boxes = true, o.boxes || match[1]+match[2] != ""
	}
	if line = struck().ReplaceAllString(line, ""); line != "" && !rule.In(line) {
		o.lines = append(o.lines, line)
	}
}

// set reports false for a field that stays in the job's text.
func (o *open) set(kind, value string) bool {
	isQuoted := quoted.In(value)
	if isQuoted {
		value = value[1 : len(value)-1]
	}
	switch kind {
	case "", "text":
		return false
	case "enabled":
		o.off = true
	case "schedule":
		// "频率：每天" and "时间：9点" are halves of one.
		if o.own && (schedule.OnlyTimes(value) || schedule.OnlyTimes(o.Schedule)) {
			value = o.Schedule + " " + value
		}
		o.Schedule, o.own, o.timed = value, true, true
	case "timeout":
		_, err := fmt.Sscan(value, &o.Timeout)
		return err == nil && o.Timeout > 0
	case "dir":
		o.Dir = value
	default:
		if !isQuoted {
			o.Problem = sdk.Fail(sdk.InvalidInput, lang.T("the command in %q is not in backticks", "%q 中的命令没有放在反引号里", lang.Clip(kind+": "+value, 60)), lang.T("Write it like %s: `COMMAND`, with nothing after it.", "请写成 %s: `命令` 的形式，后面不要再加其他内容。", kind))
		}
		into := map[string]*string{"run": &o.Command, "check": &o.Check, "if": &o.If}[kind]
		if *into != "" {
			value = "(" + *into + ") && (" + value + ")"
		}
		*into = value
	}
	return true
}

// takeYAML reads a line of an entry under "tasks:".
func (o *open) takeYAML(line string) {
	match := labelled().FindStringSubmatch(line)
	if match == nil || meaning(match[1]) == "" {
		o.take(strings.TrimSpace(line))
		return
	}
	value := match[2]
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], "\"'`") {
		value = value[1:last]
	}
	if strings.Trim(value, "|>-+") == "" && meaning(match[1]) == "text" {
		return // The text follows.
	}
	o.setColumn(match[1], value)
}

// setColumn takes a value from a table or from YAML, where a command needs no backticks.
func (o *open) setColumn(label, value string) {
	switch kind := meaning(label); {
	case value == "":
	case kind == "enabled":
		o.off = o.off || saysOff(value)
	case kind == "when":
		o.set("schedule", value)
	case kind == "text" && o.Name == "":
		o.Name, o.off = tidy(lang.Clip(tidy(value), longestName)), o.off || turnedOff.In(words.Fold(value))
		o.lines = append(o.lines, value)
	case kind == "run" && program.In(value):
		o.set(kind, "`"+strings.Trim(value, "`")+"`")
	case kind == "text":
		o.lines = append(o.lines, value)
	case kind == "schedule", kind == "dir", kind == "timeout":
		o.set(kind, value)
	default:
		o.take(label + ": " + value)
	}
}

// columnsOf gives the header of a table of jobs, and nil for any other line.
func columnsOf(line, next string) []string {
	if !tableRule.In(strings.TrimSpace(next)) {
		return nil
	}
	columns := words.Cells(strings.ReplaceAll(line, "*", ""))
	if !slices.ContainsFunc(columns, func(label string) bool { return meaning(label) == "schedule" || meaning(label) == "when" }) {
		return nil
	}
	return columns
}

func (o *open) takeRow(columns []string, line string) {
	row := words.Cells(line)
	for i, cell := range row[:min(len(row), len(columns))] {
		if strings.Trim(cell, "-—") != "" {
			o.setColumn(columns[i], cell)
		}
	}
	o.Name = cmp.Or(o.Name, tidy(lang.Clip(row[0], longestName)))
}

// isMarkup reports a line of a prompt that Parse would take for more than text.
func isMarkup(line string) bool {
	level, _ := headingOf(line)
	kind, _ := fieldOf(line)
	text, _, done := itemOf(line)
	_, cadence := ownCadence(text, false)
	line = strings.TrimSpace(line)
	return level > 0 || kind != "" && kind != "text" || done || cadence != "" || struck.In(line) || rule.In(line) || tableRule.In(line) ||
		line == yamlTasks || strings.HasPrefix(line, "> ") || words.OpenedBy(line) != ""
}
