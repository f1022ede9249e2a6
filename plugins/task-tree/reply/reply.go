// Package reply reads what a model answered, however loosely it kept to the form.
package reply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// The languages.
const (
	Python = "python"
	Shell  = "shell"
)

// Block is code in one language.
type Block struct {
	Language string `json:"language"`
	Code     string `json:"code"`
}

// Subtask is a part of a split.
type Subtask struct {
	Title string `json:"title"`
	Check string `json:"check,omitempty"`
	// After holds the places, from 1, of earlier subtasks.
	After []int `json:"after,omitempty"`
}

// Reply is the parts that were found.
type Reply struct {
	Script   []Block   `json:"script,omitempty"`
	Subtasks []Subtask `json:"subtasks,omitempty"`
	Error    string    `json:"error,omitempty"`
	Message  string    `json:"message,omitempty"`
	// Unclosed means that the last script or subtask ran to the end of the reply.
	Unclosed bool `json:"-"`
	// Prose is what a reply with no script and no subtasks says instead.
	Prose string `json:"-"`
}

var (
	thinking  = words.NewPattern(`(?is)<think(?:ing)?>.*?(?:</think(?:ing)?>|$)|^[^<]*</think>`)
	opening   = words.NewPattern("(?i)<\\s*(python3?|py|shell|bash|sh|error|msg|(?:sub)?task)(?:\\s[^<>]*)?>")
	fence     = words.NewPattern("(?ms)^[ \\t]*```+[ \\t]*([\\w+-]*)[^\\n]*\\n(.*?)(^[ \\t]*```+[ \\t]*$|\\z)")
	lastFence = words.NewPattern("(?m)^[ \\t]*```+[ \\t]*$")
	// secondThoughts between two blocks mean that the later replaces the earlier.
	secondThoughts = words.NewPattern(`(?i)\b(?:wait|actually|oops|sorry|correct\w*|fix\w*|instead|better|revised|updated|final|alternatively)\b|修正|更正|改为|改成|修改后|不对|等等|抱歉|最终`)
	checkTag       = words.NewPattern(`(?is)<check>(.*?)(?:</check>|<after>|$)`)
	afterTag       = words.NewPattern(`(?is)<after>([^<]*)`)
	anyTag         = words.NewPattern(`(?i)</?(?:title|check|after|(?:sub)?tasks?)>`)
	numbering      = words.NewPattern(`^(?:\d+[.)、]|[-*])\s*`)
	digits         = words.NewPattern(`\d+`)
	transcript     = words.NewPattern(`^(?:#.*\n|\n)*\$ `)
	hereDocument   = words.NewPattern(`[^<]<<-?\s*["']?([A-Za-z_]\w*)`)
	looksLikeCode  = words.NewPattern(`(?m)^\s*(?:import \w|from \w+ import|def \w|print\(|with open)`)
)

type element struct {
	name, body, before string
	unclosed           bool
}

func kindOf(tag string) string {
	switch tag = strings.ToLower(tag); {
	case strings.HasPrefix(tag, "py"):
		return Python
	case slices.Contains([]string{"bash", "sh", "zsh", "console", "terminal", "shell-session", "sh-session", "shellsession", "shellscript"}, tag):
		return Shell
	}
	return strings.TrimPrefix(tag, "sub")
}

// elements cuts text at our tags. One with no closing tag ends where the next begins.
func elements(text string) (all []element, _ string) {
	var outside strings.Builder
	beforeFrom := 0
	for {
		at := opening().FindStringSubmatchIndex(text)
		if at == nil {
			return all, outside.String() + text
		}
		tag, rest := text[at[2]:at[3]], text[at[1]:]
		outside.WriteString(text[:at[0]])
		// In "a `<python>` block" and "the <python> tag", it is only mentioned.
		if strings.HasSuffix(text[:at[0]], "`") && !strings.HasSuffix(text[:at[0]], "```") || strings.HasPrefix(rest, " tag") || strings.HasPrefix(rest, " block") || strings.HasPrefix(strings.TrimLeft(rest, " "), "标签") {
			text = rest
			continue
		}
		e, end := element{name: kindOf(tag), before: outside.String()[beforeFrom:]}, indexFold(rest, "</"+tag+">")
		if again := indexFold(rest, "<"+tag+">"); end >= 0 && (again < 0 || again > end) {
			e.body, text = rest[:end], rest[end+len(tag)+len("</>"):]
		} else if next := opening().FindStringIndex(rest); next != nil {
			e.body, text = rest[:next[0]], rest[next[0]:]
		} else {
			e.body, text, e.unclosed = rest, "", true
		}
		// Prose that lacks its closing tag ends at the code.
		if at := strings.Index(e.body, "\n```"); at >= 0 && end < 0 && (e.name == "error" || e.name == "msg") {
			e.body, text = e.body[:at], e.body[at:]+text
		}
		all, beforeFrom = append(all, e), outside.Len()
	}
}

// indexFold finds an ASCII tag in any letter case.
func indexFold(text, tag string) int {
	for at := 0; at+len(tag) <= len(text); at++ {
		if text[at] == '<' && strings.EqualFold(text[at:at+len(tag)], tag) {
			return at
		}
	}
	return -1
}

// Parse never fails. A reply with nothing usable has no script and no subtasks.
func Parse(text string) (r Reply) {
	text = thinking().ReplaceAllString(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\x00", ""), "")
	all, outside := elements(text)
	for _, e := range all {
		switch e.name {
		case "error":
			r.Error = cmp.Or(strings.TrimSpace(e.body), r.Error)
		case "msg":
			r.Message = cmp.Or(strings.TrimSpace(e.body), r.Message)
		case "task":
			r.addSubtask(e)
		default:
			r.addBlock(e)
		}
	}
	if r.Script == nil && r.Subtasks == nil {
		r.addFenced(outside)
	}
	if r.Script == nil && r.Subtasks == nil {
		r.Prose = strings.TrimSpace(strings.TrimSpace(outside) + "\n" + r.Message)
	}
	return r
}

func (r *Reply) addBlock(e element) {
	code := e.body
	if match := fence().FindStringSubmatch(code); match != nil && strings.HasPrefix(strings.TrimSpace(code), "```") {
		code, e.unclosed = "\n"+match[2], e.unclosed && match[3] == ""
	} else if at := lastFence().FindStringIndex(code); at != nil && strings.Count(code, "```") == 1 {
		code, e.unclosed = code[:at[0]], false // The fence was opened before the tag.
	}
	block := Block{e.name, dedent(code)}
	if block.Language == Shell {
		block.Code = typedIn(block.Code)
	}
	if block.Code == "" || block.Code == "..." || slices.Contains(r.Script, block) {
		return
	}
	if r.Unclosed = e.unclosed; secondThoughts.In(e.before) {
		r.Script = slices.DeleteFunc(r.Script, func(earlier Block) bool { return earlier.Language == block.Language })
	}
	// Blocks in one language are one program, as in a notebook.
	if last := len(r.Script) - 1; last >= 0 && r.Script[last].Language == block.Language {
		r.Script[last].Code += "\n" + block.Code
		return
	}
	r.Script = append(r.Script, block)
}

// typedIn takes the commands out of a transcript, whose other lines are output and must not be run.
func typedIn(code string) string {
	if !transcript.In(code) {
		return code
	}
	var typed []string
	continued, until := false, ""
	for line := range strings.SplitSeq(code, "\n") {
		command, prompted := strings.CutPrefix(line, "$ ")
		switch {
		case until != "" || continued:
			if command = strings.TrimPrefix(line, "> "); strings.TrimSpace(command) == until {
				until = ""
			}
		case strings.HasPrefix(line, "> ") && unfinished(typed):
			command = line[2:]
		case !prompted:
			continue
		default:
			if match := hereDocument().FindStringSubmatch(command); match != nil {
				until = match[1]
			}
		}
		typed, continued = append(typed, command), strings.HasSuffix(command, `\`)
	}
	return strings.Join(typed, "\n")
}

// unfinished tells the shell's second prompt from output that starts with ">".
func unfinished(typed []string) bool {
	_, err := shell.Parse(strings.Join(typed, "\n"))
	return err != nil
}

// addFenced takes code with no tags. Shell beside Python is then advice on how to run it.
func (r *Reply) addFenced(text string) {
	for _, wanted := range []string{Python, Shell} {
		from := 0
		for _, at := range fence().FindAllStringSubmatchIndex(text, -1) {
			e := element{kindOf(text[at[2]:at[3]]), "\n" + text[at[4]:at[5]], text[from:at[0]], at[6] == at[7]}
			if from = at[1]; e.name == "" && looksLikeCode.In(e.body) {
				e.name = Python
			}
			if e.name == wanted {
				r.addBlock(e)
			}
		}
		if r.Script != nil {
			return
		}
	}
}

// addSubtask has a subtask that names no others come after the one before it.
func (r *Reply) addSubtask(e element) {
	var subtask Subtask
	title := e.body
	if at := checkTag().FindStringSubmatchIndex(e.body); at != nil {
		title, subtask.Check = e.body[:at[0]], strings.TrimSpace(e.body[at[2]:at[3]])
		if match := fence().FindStringSubmatch(subtask.Check); match != nil {
			subtask.Check = strings.TrimSpace(match[2])
		} else if strings.HasPrefix(subtask.Check, "`") && strings.Count(subtask.Check, "`") == 2 {
			subtask.Check = strings.Trim(subtask.Check, "`")
		}
	}
	if match := afterTag().FindStringSubmatch(e.body); match != nil {
		title = strings.Replace(title, match[0], "", 1)
		for _, number := range digits().FindAllString(match[1], -1) {
			if place, _ := strconv.Atoi(number); place >= 1 && place <= len(r.Subtasks) {
				subtask.After = append(subtask.After, place)
			}
		}
	} else if len(r.Subtasks) > 0 {
		subtask.After = []int{len(r.Subtasks)}
	}
	if subtask.Title = numbering().ReplaceAllString(lang.OneLine(anyTag().ReplaceAllString(title, " ")), ""); subtask.Title != "" {
		r.Subtasks, r.Unclosed = append(r.Subtasks, subtask), e.unclosed
	}
}

func dedent(code string) string {
	lines := strings.Split(strings.TrimRight(code, " \t\n"), "\n")
	if lines[0] = strings.TrimSpace(lines[0]); lines[0] != "" {
		return strings.Join(lines, "\n")
	}
	margin := len(code)
	for _, line := range lines {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n")
}
