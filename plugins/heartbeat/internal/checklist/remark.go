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
	// isSentence goes by length alone: four words, or seven characters of a script with no spaces.
	isSentence = words.NewPattern(`(?:\S+\s+){3}\S|(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}].*){7}`)
	// breaks end a statement.
	breaks = words.NewPattern(`[.!?;]\s|[。;!?]|\s[-–]+\s|—|←|<-|\s//|\s#\s`)
	// goesOn is a clause that is more of the instruction. Any other may take it back.
	goesOn = words.NewPattern(`^\s*(?:(?:and|or|then|if|with|plus|including|tell|alert|notify|message|ping|send|report|flag|remind|summari[sz]e|list)\b` +
		`|并|然后|如果|若|超过|低于|汇总|整理|列出|包括|提醒)|\b(?:tell me|let me know)\b|(?:告诉|提醒|通知|发给?)我`)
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
	case tellsState.In(words.Fold(s.Name)) && !s.isEntry && !isOnlyTopic(s.Name):
		return true
	case s.Command != "" && !s.isOnlyLabelled():
		return true
	}
	return isPutOff(text) || hasNote(lines) || s.status != "" && !saysOn.In(words.Fold(s.status))
}

// isOnlyLabelled reports a job with no words but a short name. That is asked of a command, since it keeps no other words for a model to read.
func (s Section) isOnlyLabelled() bool {
	rest := slices.Clone(s.text)
	if s.isEntry && len(rest) > 0 {
		rest[0] = strings.Replace(rest[0], s.Name, " ", 1)
	}
	return (!isSentence.In(s.Name) || isOnlyTopic(s.Name)) && firstUnknown(rest) == ""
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

// hasAside finds words in brackets, a second statement or a clause of another kind, that are no part of the cadence.
func hasAside(line string) bool {
	for _, match := range bracketed().FindAllStringSubmatch(line, -1) {
		if !isOnlyTopic(match[1]) {
			return true
		}
	}
	statements := breaks().Split(bracketed().ReplaceAllString(line, " "), -1)
	statements = slices.DeleteFunc(statements, isOnlyTopic)
	return len(statements) > 1 || slices.ContainsFunc(statements, hasOtherClause)
}

func hasOtherClause(statement string) bool {
	clauses := slices.DeleteFunc(strings.Split(statement, ","), isOnlyTopic)
	return len(clauses) > 1 && slices.ContainsFunc(clauses[1:], func(clause string) bool { return !goesOn.In(clause) })
}
