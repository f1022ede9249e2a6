package checklist

import (
	"slices"

	"ganglion/kit/text/words"
)

// A field is a part of a job that a label can give. The zero value is none.
type field string

const (
	runField      field = "run"
	checkField    field = "check"
	ifField       field = "if"
	dirField      field = "dir"
	timeoutField  field = "timeout"
	scheduleField field = "schedule"
	whenField     field = "when" // A schedule, if its value reads as one.
	textField     field = "text"
	enabledField  field = "enabled"
)

func (f field) isCommand() bool { return f == runField || f == checkField || f == ifField }

var (
	labelled = words.NewPattern(`^\s*(?:[-*+]\s+)?\**(\pL+)\**\s*[:：](?:\*\*)?\s*(.*)$`)
	quoted   = words.NewPattern("^`(.+)`$")
	// program and shellTest tell a command from a sentence, which "Check:" often starts.
	program   = words.NewPattern("^[a-z./~$`]")
	shellTest = words.NewPattern("^(?:test |\\[ |[.~]?/|`[^`]+`\\s*[#(（]|\\S+ --?[a-z])")
)

// fieldNamed gives the part of a job that a label, or a table's column, stands for.
func fieldNamed(label string) field {
	switch words.Fold(label) {
	case "run", "运行", "command", "命令":
		return runField
	case "check", "检查":
		return checkField
	case "if", "前提":
		return ifField
	case "dir", "目录":
		return dirField
	case "timeout", "超时":
		return timeoutField
	case "schedule", "frequency", "interval", "cadence", "cron", "频率", "周期", "间隔", "执行频率", "检查频率":
		return scheduleField
	case "when", "time", "时间", "执行时间", "触发时间":
		return whenField
	case "prompt", "task", "job", "name", "action", "description", "内容", "任务", "名称", "任务名称", "描述", "操作":
		return textField
	case "enabled", "status", "启用", "状态":
		return enabledField
	}
	return ""
}

// fieldOf reads a line such as "run: `x`" or "**频率**：每天". Its kind is empty for any other line.
func fieldOf(line string) (kind field, value string) {
	match := labelled().FindStringSubmatch(line)
	if match == nil || match[2] == "" {
		return "", ""
	}
	kind = fieldNamed(match[1])
	value = match[2]
	isField := true
	switch kind {
	case whenField:
		kind = scheduleField
		isField = hasCadence(value)
	case enabledField:
		isField = saysOff(value)
	case runField:
		isField = program.In(value)
	case checkField, ifField:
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
