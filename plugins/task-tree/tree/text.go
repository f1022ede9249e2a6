package tree

import (
	"strconv"
	"strings"
	"unicode"

	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
)

// Header starts a new file.
const Header = `# Ganglion tasks, format 1. Indent a task under its parent; a new line needs no id.
# [ ] is open, [x] done, [!] blocked. Under a task: "check: COMMAND", "after: t1, t2", "dir: FOLDER".
`

// The remarks on a task that is done.
const (
	Verified   = "verified"
	Unverified = "unverified"
)

var (
	bullet = words.NewPattern(`^(?:[-*+•]\s+|-(\[)|\d+(?:\.\d+)*[.)]\s+|\d+、)`)
	colour = words.NewPattern(`\x1b\[[0-9;]*m`)
	fields = map[string]string{"check": "check", "检查": "check", "check+": "check+", "after": "after", "依赖": "after", "dir": "dir", "目录": "dir"}
)

// ID is the id with a number.
func ID(number int) string { return "t" + strconv.Itoa(number) }

// Number is an id's number, or 0 if it is no id.
func Number(id string) int {
	if number, err := strconv.Atoi(strings.TrimPrefix(id, "t")); err == nil && number > 0 && number < 1e9 && id[0] == 't' && id[1] >= '1' {
		return number
	}
	return 0
}

// Unpaste removes what a copy from a web page or a terminal brings along: no-break spaces and colour codes.
func Unpaste(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colour().ReplaceAllString(text, "")
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}

func indentOf(line string) (width int) {
	for _, r := range line {
		switch r {
		case ' ':
			width++
		case '\u3000':
			width += 2
		case '\t':
			width += 4
		default:
			return width
		}
	}
	return width
}

func cutBox(text string) (status api.Status, rest string, ok bool) {
	inner, ok := strings.CutPrefix(text, "[")
	if !ok {
		inner, ok = strings.CutPrefix(text, "【")
	}
	end := strings.IndexFunc(inner, func(r rune) bool { return r == ']' || r == '】' })
	if !ok || end < 0 {
		return api.Open, text, false
	}
	switch strings.TrimSpace(inner[:end]) {
	case "":
		status = api.Open
	case "x", "X", "√", "✓", "✔", "×", "ｘ":
		status = api.Finished
	case "!", "！":
		status = api.Blocked
	default:
		return api.Open, text, false
	}
	return status, strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(inner[end:], "]"), "】")), true
}

// parseTask reports whether the line had a box, a bullet or an id.
func parseTask(text string) (task *Task, marked bool) {
	task = &Task{}
	if text[0] != '[' && bullet.In(text) {
		text, marked = bullet().ReplaceAllString(text, "$1"), true
	}
	status, text, boxed := cutBox(text)
	if id, rest, ok := strings.Cut(text, ")"); ok && strings.HasPrefix(id, "(") && Number(strings.ToLower(id[1:])) > 0 {
		task.ID, text = strings.ToLower(id[1:]), rest
	}
	if at := strings.LastIndex(text, " # "); at >= 0 && (text[at+3:] == Verified || text[at+3:] == Unverified) {
		text, task.Remark = text[:at], text[at+3:]
	}
	task.Status, task.Title = status, strings.TrimSpace(text)
	return task, marked || boxed || task.ID != ""
}

// Unquote drops the backticks that people put around a whole command, which a shell would take for a substitution.
func Unquote(value string) string {
	value = strings.TrimSpace(value)
	inner := strings.Trim(value, "`")
	ticks := value[:len(value)-len(strings.TrimLeft(value, "`"))]
	if ticks == "" || value != ticks+inner+ticks || strings.Contains(inner, ticks) {
		return value
	}
	return Unquote(inner)
}

// set takes a line such as "check: make test".
func (task *Task) set(text string) bool {
	if task == nil || text[0] == '[' {
		return false
	}
	end := strings.IndexFunc(text, func(r rune) bool { return r == ':' || r == '：' })
	if end < 0 || end > len("check+ ") {
		return false
	}
	value := strings.TrimPrefix(strings.TrimPrefix(text[end:], ":"), "：")
	switch fields[strings.ToLower(strings.TrimSpace(text[:end]))] {
	case "check":
		if value = Unquote(value); task.Check != "" {
			value = "(" + task.Check + ") && (" + value + ")"
		}
		task.Check = value
	case "check+":
		task.Check += "\n" + strings.TrimPrefix(value, " ")
	case "after":
		task.After = append(task.After, strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })...)
	case "dir":
		task.Dir = Unquote(value)
	default:
		return false
	}
	return true
}

// Parse reads tasks.txt. A line with no id, or with one that is taken, gets the next after lastID and after every id in the file.
func Parse(content string, lastID int) (t *Tree, newLastID int) {
	t = &Tree{byID: make(map[string]*Task, strings.Count(content, "["))}
	type level struct {
		task   *Task
		indent int
	}
	var open []level
	var last *Task
	var unnamed []*Task
	anyMarked := strings.ContainsAny(content, "[【")
	for line := range strings.Lines(content) {
		typed := strings.TrimSpace(line)
		line = Unpaste(line)
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' {
			t.below = append(t.below, strings.TrimRight(line, "\r\n"))
			continue
		}
		// A command or a folder that has plain spaces too means its no-break ones.
		if strings.Contains(typed, " ") && last.set(typed) || last.set(text) {
			continue
		}
		task, marked := parseTask(text)
		// Plain words above a list of boxes are its title.
		if task.Title == "" || !marked && last == nil && anyMarked {
			t.below = append(t.below, "# "+text)
			continue
		}
		indent := indentOf(line)
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			task.Parent = open[len(open)-1].task
		}
		if t.byID[task.ID] != nil {
			task.ID = ""
		}
		if task.above, t.below, last, open = t.below, nil, task, append(open, level{task, indent}); task.ID == "" {
			unnamed = append(unnamed, task)
		}
		t.Add(task)
		delete(t.byID, "")
		lastID = max(lastID, Number(task.ID))
	}
	for _, task := range unnamed {
		lastID++
		task.ID, t.byID[ID(lastID)] = ID(lastID), task
	}
	return t, lastID
}

// String gives the file.
func (t *Tree) String() string {
	var text strings.Builder
	line := func(parts ...string) {
		for _, part := range parts {
			text.WriteString(part)
		}
		text.WriteByte('\n')
	}
	var write func(tasks []*Task, indent string)
	write = func(tasks []*Task, indent string) {
		for _, task := range tasks {
			for _, comment := range task.above {
				line(comment)
			}
			remark := ""
			if task.Remark != "" {
				remark = "  # " + task.Remark
			}
			line(indent, task.Status.Box(), " (", task.ID, ") ", task.Title, remark)
			for _, field := range [][2]string{{"check", strings.ReplaceAll(task.Check, "\n", "\n"+indent+"    check+: ")}, {"after", strings.Join(task.After, ", ")}, {"dir", task.Dir}} {
				if field[1] != "" {
					line(indent, "    ", field[0], ": ", field[1])
				}
			}
			write(task.Children, indent+"  ")
		}
	}
	write(t.Roots, "")
	for _, comment := range t.below {
		line(comment)
	}
	return text.String()
}

// Tidy gives a check as the file will read it back.
func Tidy(check string) string {
	lines := strings.Split(Unquote(check), "\n")
	lines[0] = Unquote(lines[0])
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.Join(lines, "\n")
}
