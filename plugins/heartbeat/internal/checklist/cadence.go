package checklist

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk/lang"
)

const (
	longestName = 40
	offWord     = `(?:disabled|paused|off|inactive|not active|deprecated|on hold|已?(?:停用|禁用|暂停|关闭|废弃|取消))`
)

var (
	brackets  = words.NewPattern(`^(.*)[(（【\[]([^()（）【】\[\]]*)[)）】\]]\s*$`)
	leading   = words.NewPattern(`^[(（【\[]([^()（）【】\[\]]*)[)）】\]]\s*(.+)$`)
	separator = words.NewPattern(`\s+[-–|@]\s+|\s*(?:—+|[：，｜]|[:,]\s)\s*`)
	numbering = words.NewPattern(`^(?:\d{1,2}|[一二三四五六七八九十])(?:[、)）]|[.．]\s|[.．](\pL))`)
	turnedOff = words.NewPattern(`[(【\[,]\s*` + offWord + `\s*[)】\],:]|(?:\s-|[–—])\s*` + offWord + `[^\pL]*$` +
		`|^[^\pL]*` + offWord + `\s*(?::|$)|^[^\pL]*~~.*~~(?:[^\pL]*|\s*\(.*\))$`)
	asideName = words.NewPattern(`^(?:(?:important|general|ground|other) )?` +
		`(?:rules?|notes?|guidelines?|principles?|instructions?|conventions?|tips?` +
		`|warnings?|references?|examples?|about|overview|changelog|(?:run |activity )?(?:log|history)|lessons(?: learned)?|when to .*|quiet hours)$` +
		`|^.{0,4}(?:注意事项|注意|规则|说明|备注|原则|须知|约定|示例)$|^(?:运行|执行|变更|更新|历史)?记录$|^经验(?:教训)?$`)
	// manyDays is plain, where a lone "Wed 18:31" or "2pm" is as often one day's.
	manyDays = words.NewPattern(`days\b|daily|weekly|monthly|工作日|周末|[至到]周`)
	// recurs tells "every Monday" in a sentence from "every server".
	recurs = words.NewPattern(`\b(?:every|each) (?:other |\w+ )?` +
		`(?:min(?:ute)?|hour|day|week|month|year|morning|afternoon|evening|night|weekday|weekend` +
		`|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?\b|\bevery \d` +
		`|\b(?:hourly|daily|nightly|weekly|monthly|weekdays)(?:[^\pL]*$|:| at | on | \d)` +
		`|\b(?:once|twice|times) (?:a|per) (?:day|week|month|hour)|每个?(?:[天日周晚早月年隔]|星期|小时|分钟|工作日)` +
		`|每\s*[\d半一二两三四五六七八九十]+\s*个?\s*[分小天周月]`)
)

func hasCadence(text string) bool {
	_, err := schedule.Parse(text)
	return !errors.Is(err, schedule.ErrNone)
}

// tidy takes the numbering, emphasis and emoji from around a name.
func tidy(name string) string {
	isDecoration := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("()（）【】[]", r)
	}
	return strings.TrimFunc(numbering().ReplaceAllString(strings.TrimFunc(name, isDecoration), "$1"), isDecoration)
}

// apart finds a cadence that brackets or a separator set apart from the name.
func apart(title string) (name, cadence string, found bool) {
	if match := brackets().FindStringSubmatch(title); match != nil && hasCadence(match[2]) {
		// "Weekly review (10:00)" has half of it outside.
		if !schedule.OnlyTimes(match[2]) || !hasCadence(match[1]) {
			return match[1], match[2], true
		}
		name = match[1]
		cadence = title
		found = true
	}
	if match := leading().FindStringSubmatch(title); match != nil && schedule.Exact(match[1]) == nil && !hasCadence(match[2]) {
		return match[2], match[1], true
	}
	for _, at := range separator().FindAllStringIndex(title, -1) {
		before := title[:at[0]]
		after := title[at[1]:]
		if !hasCadence(before) && schedule.Exact(after) == nil {
			return before, after, true
		}
		if !hasCadence(after) && schedule.Exact(before) == nil {
			return after, before, true
		}
	}
	return name, cadence, found
}

// split tells a heading's name from its cadence, which is empty if it has none.
func split(title string) (name, cadence string) {
	title = cmp.Or(tidy(strings.ReplaceAll(title, "**", "")), title)
	if name, cadence, found := apart(title); found {
		return cmp.Or(tidy(name), cadence), cadence
	}
	if hasCadence(title) {
		return title, title
	}
	return title, ""
}

// ownCadence finds that of an item. Within a sentence it is looked for only if there is no other.
func ownCadence(text string, inSentence bool) (name, cadence string, isPlain bool) {
	text = tidy(strings.ReplaceAll(text, "**", ""))
	name, cadence, found := apart(text)
	if found && recurs.In(words.Fold(cadence)) {
		return shortName(name), cadence, true
	}
	if !inSentence {
		return "", "", false
	}
	// "(2h)" may be how long it takes, and "(10:15 才发出)" when it once happened.
	if parsed, err := schedule.Parse(cadence); found && err == nil && parsed.Every == 0 && !isRecord(text) {
		return shortName(name), cadence, manyDays.In(words.Fold(cadence))
	}
	if !recurs.In(words.Fold(text)) {
		return "", "", false
	}
	m, _ := mentionIn(text)
	isAtEdge := m.opens || m.closes
	if m.isDetailed || m.closes || m.opens && !isAdjective.In(words.Fold(text)) {
		return shortName(text), text, isAtEdge
	}
	return "", "", false
}

// shortName makes a name of a job's text.
func shortName(text string) string {
	return tidy(lang.Clip(tidy(text), longestName))
}
