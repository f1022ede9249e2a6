package checklist

import (
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/plugins/heartbeat/internal/timing"
)

// anyDay stands in for the present, since only where a sentence's times stand is wanted here.
var anyDay = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// longestSentence is in bytes. What is longer is no statement of a cadence.
const longestSentence = 600

// A mention is how a sentence speaks of something that recurs.
type mention struct {
	// words are those of its first time, and of the later ones that complete it.
	words string
	// times counts the places where it names a clock, a day of the week or month, or a cycle.
	times int
	// isDetailed is more than the 每日 of 每日流水: it has a clock, a weekday or a count.
	isDetailed bool
	// isOnCalendar has a clock, a weekday or a day of the month.
	isOnCalendar  bool
	opens, closes bool
}

var (
	counted = words.NewPattern(`[\d半两二三四五六七八九十]|\b(?:two|three|four|six|twelve|other|hour|minute)|小时|分钟`)
	beat    = words.NewPattern(`\b(?:every|each) (?:heart ?beat|poll)\b|每一?[次轮个]心跳`)
)

// mentionIn takes a sentence with a cadence, or with a day or time that a heading's cadence may lack.
func mentionIn(sentence string) (m mention, found bool) {
	if len(sentence) > longestSentence {
		return m, false
	}
	said := words.NewSpan(tidy(strings.ReplaceAll(sentence, "**", "")))
	if phrase := beat().FindString(said.Folded); phrase != "" {
		return mention{words: phrase, times: 1, isDetailed: true, opens: true}, true
	}
	var parts []string
	var whole timing.Phrase
	for _, p := range timing.Find(said.Folded, anyDay) {
		phrase := said.Slice(p.From, p.To)
		// The 昨天 of "9:00 汇总昨天的销量" is no part of a cadence.
		if !p.Has(timing.Clock|timing.MonthDays|timing.Repeating) && schedule.Weekdays(phrase.Folded) == "" {
			continue
		}
		m.times++
		if joined, completes := whole.With(p); completes {
			whole = joined
			parts = append(parts, phrase.Typed)
		}
		m.isOnCalendar = m.isOnCalendar || p.Has(timing.Clock|timing.Weekdays|timing.MonthDays)
		m.isDetailed = m.isDetailed || m.isOnCalendar || counted.In(phrase.Folded)
		m.opens = m.opens || p.From == 0
		m.closes = p.To == len(said.Folded)
		found = found || p.Has(timing.Repeating)
	}
	m.words = strings.Join(parts, " ")
	return m, found
}

// proseCadence gives the cadence that a sentence under a heading sets. The heading may have half of it, as 每周 has of 周五下午五点.
func proseCadence(sentence, headings string) string {
	m, recurs := mentionIn(sentence)
	switch {
	case !m.isDetailed && (!m.opens || isAdjective.In(words.Fold(tidy(sentence)))):
		return ""
	case headings == "" && recurs:
		return m.words
	case headings != "" && isBarePeriod(headings) && schedule.Exact(headings+" "+m.words) == nil:
		return headings + " " + m.words
	}
	return ""
}

// itemCadence gives the cadence that an item opens with, under a heading that has one: whole, or as 8:00 completes 每天.
func itemCadence(item, headings string) string {
	m, recurs := mentionIn(item)
	switch {
	case !m.opens || !m.isDetailed || isRecord(item):
		return ""
	case recurs && schedule.Exact(m.words) == nil:
		return m.words
	case m.isOnCalendar:
		return proseCadence(item, headings)
	}
	return ""
}

// isAdjective is a word of cadence that more often starts a name: 每日流水, "weekly report".
var isAdjective = words.NewPattern(`^(?:每日|(?:the )?(?:daily|weekly|monthly|nightly|hourly) \w)`)

func isBarePeriod(cadence string) bool {
	m, recurs := mentionIn(cadence)
	return recurs && !m.isDetailed && m.opens && m.closes
}

var shortDate = words.NewPattern(`^\d\d?[-/]\d\d?\b|^(?:last|上次|上回|最后一次)`)

// isRecord reports a line that tells of one past day, as a log's do.
func isRecord(text string) bool {
	folded := words.Fold(tidy(text))
	dates := when.FindPast(folded[:min(len(folded), longestSentence)], anyDay)
	opensWithDate := len(dates) > 0 && dates[0].Start == 0 && dates[0].Precision == when.Day && dates[0].Cycle != when.Weekly
	return opensWithDate || shortDate.In(folded)
}

// countCadences counts the lines that name one.
func countCadences(lines []string) (count int) {
	for _, line := range lines {
		if m, recurs := mentionIn(line); recurs && m.isDetailed {
			count++
		}
	}
	return count
}

var namesWork = words.NewPattern(`任务|检查|巡检|例行|复盘|汇报|总结|提醒|推送|[早晚简周]报|心跳|\b(?:check|task|job|review|routine|report|digest|brief|summar|backup|remind|heartbeat)`)

// isPlainTitle tells a heading that is a cadence, such as "Daily checks", from one that has such a word, such as 每日流水.
func isPlainTitle(title string) bool {
	m, _ := mentionIn(title)
	return schedule.Exact(title) == nil || m.opens && (m.isDetailed || namesWork.In(words.Fold(title))) || m.closes && m.isDetailed
}
