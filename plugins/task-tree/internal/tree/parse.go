package tree

import (
	"strings"
	"unicode"

	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
)

var (
	bullet = words.NewPattern(`^(?:[-*+•]\s+|-(\[)|\d+(?:\.\d+)*[.)]\s+|\d+、)`)
	colour = words.NewPattern(`\x1b\[[0-9;]*m`)
)

// Parse reads tasks.txt. A line with no id, or with one that is taken, gets the next after lastID and after every id in the file.
func Parse(content string, lastID int) (t *Tree, newLastID int) {
	t = &Tree{byID: make(map[string]*Task, strings.Count(content, "["))}
	p := parser{tree: t, hasBoxes: strings.ContainsAny(content, "[【")}
	for line := range strings.Lines(content) {
		p.readLine(line)
	}
	lastID = max(lastID, p.highestID)
	for _, task := range p.unnamed {
		lastID++
		task.ID = ID(lastID)
		t.byID[task.ID] = task
	}
	return t, lastID
}

type parser struct {
	tree     *Tree
	hasBoxes bool

	last      *Task
	open      []level // The last task and its ancestors, the root first.
	unnamed   []*Task
	highestID int
}

type level struct {
	task   *Task
	indent int
}

// readLine keeps a comment in the tree's below until a task follows it.
func (p *parser) readLine(line string) {
	typed := strings.TrimSpace(line)
	line = Unpaste(line)
	text := strings.TrimSpace(line)
	if text == "" || text[0] == '#' {
		p.tree.below = append(p.tree.below, strings.TrimRight(line, "\r\n"))
		return
	}
	// A command or a folder that has plain spaces too means its no-break ones.
	isField := strings.Contains(typed, " ") && p.last.setField(typed)
	if !isField {
		isField = p.last.setField(text)
	}
	if isField {
		return
	}
	task, marked := parseTask(text)
	// Plain words above a list of boxes are its title.
	if task.Title == "" || !marked && p.last == nil && p.hasBoxes {
		p.tree.below = append(p.tree.below, "# "+text)
		return
	}
	p.add(task, indentOf(line))
}

// add puts a task under the nearest one above it that is indented less.
func (p *parser) add(task *Task, indent int) {
	for len(p.open) > 0 && p.open[len(p.open)-1].indent >= indent {
		p.open = p.open[:len(p.open)-1]
	}
	if len(p.open) > 0 {
		task.Parent = p.open[len(p.open)-1].task
	}
	if p.tree.Find(task.ID) != nil {
		task.ID = ""
	}
	if task.ID == "" {
		p.unnamed = append(p.unnamed, task)
	}
	task.above = p.tree.below
	p.tree.below = nil
	p.tree.Add(task)
	p.last = task
	p.open = append(p.open, level{task: task, indent: indent})
	p.highestID = max(p.highestID, Number(task.ID))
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
		text = bullet().ReplaceAllString(text, "$1")
		marked = true
	}
	status, text, boxed := cutBox(text)
	if id, rest, ok := strings.Cut(text, ")"); ok && strings.HasPrefix(id, "(") && Number(strings.ToLower(id[1:])) > 0 {
		task.ID = strings.ToLower(id[1:])
		text = rest
	}
	if at := strings.LastIndex(text, " # "); at >= 0 && (text[at+3:] == Verified || text[at+3:] == Unverified) {
		task.Remark = text[at+3:]
		text = text[:at]
	}
	task.Status = status
	task.Title = strings.TrimSpace(text)
	return task, marked || boxed || task.ID != ""
}

// unquote drops the backticks that people put around a whole command, which a shell would take for a substitution.
func unquote(value string) string {
	value = strings.TrimSpace(value)
	inner := strings.Trim(value, "`")
	ticks := value[:len(value)-len(strings.TrimLeft(value, "`"))]
	if ticks == "" || value != ticks+inner+ticks || strings.Contains(inner, ticks) {
		return value
	}
	return unquote(inner)
}

// setField takes a line such as "check: make test", and reports whether it was one.
func (task *Task) setField(text string) bool {
	if task == nil || text[0] == '[' {
		return false
	}
	end := strings.IndexFunc(text, func(r rune) bool { return r == ':' || r == '：' })
	if end < 0 || end > len("check+ ") {
		return false
	}
	value := strings.TrimPrefix(strings.TrimPrefix(text[end:], ":"), "：")
	switch strings.ToLower(strings.TrimSpace(text[:end])) {
	case "check", "检查":
		value = unquote(value)
		if task.Check != "" {
			value = "(" + task.Check + ") && (" + value + ")"
		}
		task.Check = value
	case "check+":
		task.Check += "\n" + strings.TrimPrefix(value, " ")
	case "after", "依赖":
		isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		task.After = append(task.After, strings.FieldsFunc(strings.ToLower(value), isSeparator)...)
	case "dir", "目录":
		task.Dir = unquote(value)
	default:
		return false
	}
	return true
}
