package schedule

import (
	"errors"
	"strings"
	"unicode"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

var (
	// capitalM is matched as typed: "1M" is a month to some and a minute to others.
	capitalM = words.NewPattern(`\d ?M\b`)
	filler   = words.NewPattern(`\b(?:every|each|at|on|in|the|of|and|a|per|once|about|around|roughly` +
		`|from|to|between|o'clock|sharp|local time|runs?)\b` +
		`|一次|左右|准时|执行|运行|大约|之间|[每的和与及在于从到至约整钟各个]`)
	// aboutTime is what would change a schedule's meaning, had it been read.
	aboutTime = words.NewPattern(`\b(?:today|tonight|tomorrow|next|this|until|till|before|after|not|but` +
		`|excluding|unless|skip|twice|half|quarter|holidays?|lunch|dawn|[ap]m` +
		`|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?` +
		`|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b` +
		`|\d(?:st|nd|rd|th)\b|\d[-/.:]\d|\b(?:at|and|or|on|from)\s+:?\d|\d\s*(?:and\b|or\b|times\b|[-~,、和到至]\s*@)` +
		`|[\d一二两三四五六七八九十]\s*(?:[号日月年次刻]|` + unit + `)` +
		`|[今明后][天日早晚]|[今明后]\s*@|[下本这]个?\s*#|凌晨|中午|[半午深]夜|夜[里间]|早\s*@` +
		`|@\s*(?:[之以]?[前后]|差)|节假日|休市|交易日|不含|不包括|跳过|除\s*#|[非不]\s*#|#\s*不`)
)

// unread is a text without the words that Parse understands. A time of day leaves @, and any other part #.
func unread(folded string) string {
	if cronLine.In(folded) {
		return ""
	}
	text := normalize(folded)
	clocks := len(when.Clocks(text))
	isMonthly := monthly.In(text)
	text = pastTheHour().ReplaceAllString(marked(text), " # ")
	cut := func(part words.Pattern) {
		if at := part().FindStringIndex(text); at != nil {
			text = text[:at[0]] + " # " + text[at[1]:]
		}
	}
	if clocks != 1 {
		cut(timesADay)
	}
	if isMonthly {
		cut(monthDay)
	}
	cut(compound)
	cut(interval)
	text = strings.ReplaceAll(text, "每一次", "每次")
	text = strings.ReplaceAll(text, "一次", " ")
	parts := []words.Pattern{hourly, everyMin, eachBeat, workdays, weekend, weekdays, monthly, weekly, daily}
	// An interval cannot be kept to the mornings.
	if every := readInterval(normalize(folded)); every == 0 || clocks > 0 {
		parts = append(parts, morning, evening, afternoon)
	}
	for _, part := range parts {
		text = part().ReplaceAllString(text, " # ")
	}
	return text
}

func hasWords(text string) bool {
	return strings.ContainsFunc(filler().ReplaceAllString(text, " "), unicode.IsLetter)
}

// leavesTimeUnread lets a heading's other words pass, but none that say when.
func leavesTimeUnread(folded string) bool {
	rest := unread(folded)
	namesPartOfDay := morning.In(rest) || evening.In(rest) || afternoon.In(rest)
	onlyNumbers := !hasWords(rest) && strings.ContainsFunc(rest, unicode.IsDigit)
	return aboutTime.In(rest) || namesPartOfDay || onlyNumbers
}

// Exact checks text that should be a schedule and nothing else.
func Exact(text string) error {
	_, err := Parse(text)
	if isTooLong(text) || (err == nil || errors.Is(err, ErrNone)) && hasWords(unread(strings.TrimSpace(words.Fold(text)))) {
		return notUnderstood(text)
	}
	return err
}

// OnlyTimes reports whether text gives times of day, and leaves open which days.
func OnlyTimes(text string) bool {
	folded := words.Fold(text)
	return when.Clocks(folded) != nil && !hasWords(when.WithoutClocks(folded))
}
