package reply

import (
	"strconv"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

var (
	checkTag  = words.NewPattern(`(?is)<check>(.*?)(?:</check>|<after>|$)`)
	afterTag  = words.NewPattern(`(?is)<after>([^<]*)`)
	anyTag    = words.NewPattern(`(?i)</?(?:title|check|after|(?:sub)?tasks?)>`)
	numbering = words.NewPattern(`^(?:\d+[.)、]|[-*])\s*`)
	digits    = words.NewPattern(`\d+`)
)

// addSubtask has a subtask that names no others come after the one before it.
func (r *Reply) addSubtask(e element) {
	var subtask Subtask
	title := e.body
	if at := checkTag().FindStringSubmatchIndex(e.body); at != nil {
		title = e.body[:at[0]]
		subtask.Check = bareCommand(e.body[at[2]:at[3]])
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
	title = lang.OneLine(anyTag().ReplaceAllString(title, " "))
	subtask.Title = numbering().ReplaceAllString(title, "")
	if subtask.Title != "" {
		r.Subtasks = append(r.Subtasks, subtask)
		r.Unclosed = e.unclosed
	}
}

// addStep also takes a whole list in one tag.
func (r *Reply) addStep(e element) {
	for line := range strings.Lines(e.body) {
		if step := numbering().ReplaceAllString(lang.OneLine(line), ""); step != "" {
			r.Steps = append(r.Steps, step)
		}
	}
}

// bareCommand takes a check out of its fence or its backticks.
func bareCommand(check string) string {
	check = strings.TrimSpace(check)
	if match := fence().FindStringSubmatch(check); match != nil {
		return strings.TrimSpace(match[2])
	}
	if strings.HasPrefix(check, "`") && strings.Count(check, "`") == 2 {
		return strings.Trim(check, "`")
	}
	return check
}
