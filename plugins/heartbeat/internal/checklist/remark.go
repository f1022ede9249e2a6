package checklist

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// These are wide, since they only lead to a question.
var (
	denies = words.NewPattern(`[不旧]|别做|以后|将来|待定|想法|备选|草稿|归档|取消` +
		`|n't\b|\b(?:not?|never|old|later|maybe|future|ideas?|wishlist|backlog|drafts)\b`)
	putsOff = words.NewPattern(`[停暂废]|搁置|下线|先[不别放]|不用了|不再|\b(?:off|on hold|someday|until|for now|no longer|any ?more)\b` +
		`|\b(?:paus|disabl|inactiv|suspend|park|shelv|archiv|retir|deprecat|stopp|dropp|cancell?)(?:e|ed)\b`)
	stopSign = words.NewPattern(`[⏸⏹⛔🚫❌✖✗✘🛑💤🚧🗑]`)

	note      = words.NewPattern(`^[\s*+-]*(?:notes?|remarks?|comments?|备注|附注|注|说明)\**\s*:`)
	bracketed = words.NewPattern(`[(【]([^()【】]*)[)】]`)
	// breaks end a statement. A comma does not.
	breaks = words.NewPattern(`[.!?;]\s|[。;!?]|\s[-–]+\s|—|←|<-|\s//|\s#\s`)
)

// hasRemark reports a job that says more of itself than what to do and when. first is the line that it starts on.
func (s Section) hasRemark(first string) bool {
	own := words.Fold(inlineCode().ReplaceAllString(first, " "))
	text := words.Fold(inlineCode().ReplaceAllString(s.Prompt, " "))
	if level, title := headingOf(strings.TrimSpace(own)); level > 0 && (denies.In(title) || hasAside(title)) {
		return true
	}
	if entry, isItem, _ := itemOf(own); isItem && hasAside(entry) {
		return true
	}
	return stopSign.In(own) || putsOff.In(own) || putsOff.In(text) || hasNote(strings.Split(text, "\n"))
}

// hasNote finds a line that is labelled as one, or a sentence beside the field that already says what to do.
func hasNote(lines []string) bool {
	saysWhat := func(line string) bool {
		kind, _ := fieldOf(line)
		return kind == textField
	}
	isLoose := func(line string) bool { return !labelled.In(line) && !item.In(line) }
	return slices.ContainsFunc(lines, note.In) || slices.ContainsFunc(lines, saysWhat) && slices.ContainsFunc(lines, isLoose)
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
