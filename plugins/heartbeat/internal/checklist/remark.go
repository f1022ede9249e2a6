package checklist

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// These are wide, since they only lead to a question.
var (
	denies = words.NewPattern(`[不旧停]|下线|别做|以后|将来|待定|想法|备选|草稿|归档|取消` +
		`|n't\b|\b(?:not?|never|off|old|later|maybe|future|ideas?|wishlist|backlog|drafts)\b`)
	putsOff = words.NewPattern(`[暂废]|先停|已停|停[用了掉]|搁置|已下线|先[不别放]|不用了|不再|(?m:\boff\W*$)|\b(?:on hold|someday|until|for now|no longer|any ?more)\b` +
		`|\b(?:paus|disabl|inactiv|suspend|park|shelv|archiv|retir|deprecat|stopp|dropp|cancell?)(?:e|ed)\b`)
	stopSign = words.NewPattern(`[⏸⏹⛔🚫❌✖✗✘🛑💤🚧🗑]`)

	saysOn    = words.NewPattern(`^[^\pL]*(?:(?:true|yes|on|enabled|active|live|running|是|已?(?:启用|开启)|运行中|正常)[^\pL]*$|[✅✔✓])`)
	note      = words.NewPattern(`^[\s*+-]*(?:notes?|remarks?|comments?|备注|附注|注|说明)\**\s*:`)
	bracketed = words.NewPattern(`[(【]([^()【】]*)[)】]`)
	// breaks end a statement. A comma does not.
	breaks = words.NewPattern(`[.!?;]\s|[。;!?]|\s[-–]+\s|—|←|<-|\s//|\s#\s`)
)

// hasRemark reports a job that says more of itself than what to do and when. first is the line that it starts on.
func (s Section) hasRemark(first string) bool {
	text := words.Fold(inlineCode().ReplaceAllString(strings.Join(s.text, "\n"), " "))
	lines := strings.Split(text, "\n")
	_, title := headingOf(words.Fold(strings.TrimSpace(first)))
	switch {
	case denies.In(title), isPutOff(title), hasAside(title):
		return true
	case s.isEntry && hasAside(lines[0]):
		return true
	}
	return isPutOff(text) || hasNote(lines) || s.status != "" && !saysOn.In(words.Fold(s.status))
}

func isPutOff(folded string) bool { return putsOff.In(folded) || stopSign.In(folded) }

// hasNote finds a line that is labelled as one, or a sentence beside the field that already says what to do.
func hasNote(lines []string) bool {
	saysWhat := func(line string) bool {
		kind, _ := fieldOf(line)
		return kind == textField
	}
	isLoose := func(line string) bool { return !labelled.In(line) && !item.In(line) && line != "" }
	isNote := func(line string) bool {
		match := labelled().FindStringSubmatch(line)
		return note.In(line) || match != nil && fieldNamed(match[1]) == enabledField && !saysOn.In(match[2])
	}
	return slices.ContainsFunc(lines, isNote) || slices.ContainsFunc(lines, saysWhat) && slices.ContainsFunc(lines, isLoose)
}

// hasAside finds words in brackets, or a second statement, that are no part of the cadence.
func hasAside(line string) bool {
	for _, match := range bracketed().FindAllStringSubmatch(line, -1) {
		if !isOnlyTopic(match[1]) {
			return true
		}
	}
	statements := breaks().Split(bracketed().ReplaceAllString(line, " "), -1)
	return len(slices.DeleteFunc(statements, isOnlyTopic)) > 1
}
