package tree

import (
	"strings"
	"unicode"
)

// FileName is the name of the file that holds a tree.
const FileName = "tasks.txt"

// Header starts a new file.
const Header = `# Ganglion tasks, format 1. Indent a task under its parent; a new line needs no id.
# [ ] is open, [x] done, [!] blocked. Under a task: "check: COMMAND", "after: t1, t2", "dir: FOLDER".
`

// The remarks on a task that is done.
const (
	Verified   = "verified"
	Unverified = "unverified"
)

// String gives the file.
func (t *Tree) String() string {
	var text strings.Builder
	writeTasks(&text, t.Roots, "")
	for _, comment := range t.below {
		writeLine(&text, comment)
	}
	return text.String()
}

func writeTasks(text *strings.Builder, tasks []*Task, indent string) {
	writeField := func(name, value string) {
		if value != "" {
			writeLine(text, indent, "    ", name, ": ", value)
		}
	}
	for _, task := range tasks {
		for _, comment := range task.above {
			writeLine(text, comment)
		}
		remark := ""
		if task.Remark != "" {
			remark = "  # " + task.Remark
		}
		writeLine(text, indent, task.Status.Box(), " (", task.ID, ") ", task.Title, remark)
		writeField("check", strings.ReplaceAll(task.Check, "\n", "\n"+indent+"    check+: "))
		writeField("after", strings.Join(task.After, ", "))
		writeField("dir", task.Dir)
		writeTasks(text, task.Children, indent+"  ")
	}
}

func writeLine(text *strings.Builder, parts ...string) {
	for _, part := range parts {
		text.WriteString(part)
	}
	text.WriteByte('\n')
}

// Tidy gives a check as the file will read it back.
func Tidy(check string) string {
	lines := strings.Split(unquote(check), "\n")
	lines[0] = unquote(lines[0])
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.Join(lines, "\n")
}
