package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"ganglion/kit/text/words"
)

const monthNames = `january|february|march|april|may|june|july|august|september|october|november|december`

// datePatterns go from most to least specific. A month needs company or a preposition, because of "may" and "march".
var datePatterns = sync.OnceValue(func() []*regexp.Regexp {
	const day, month, year = `(?P<day>\d{1,2})(?:st|nd|rd|th)?`, `(?P<month>` + monthNames + `)`, `(?P<year>(?:19|20)\d\d)`
	var patterns []*regexp.Regexp
	for _, pattern := range []string{
		`\b` + year + `[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})\b`,
		`(?:` + year + ` ?年 ?)?(?P<month>\d{1,2}|十[一二]?|[一二三四五六七八九]) ?月(?: ?(?P<day>\d{1,2}) ?[日号])?`,
		`\b` + day + ` (?:of )?` + month + `\b(?:,? ?` + year + `)?`,
		`\b` + month + ` ` + day + `\b(?:,? ?` + year + `)?`,
		`\b` + month + `,? (?:of )?` + year,
		`\b(?:in|of|during|since|last|this|early|late|mid) ` + month + `\b`,
		`\b(?:in|of|during) ` + year + `\b`,
		year + ` ?年`,
	} {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	return patterns
})

var daysAgo = map[string]int{"today": 0, "yesterday": 1, "今天": 0, "昨天": 1, "前天": 2}

// period is a stretch of time, in the minutes that rows hold.
type period struct{ from, to uint32 }

// yearsBack is how many years a date with no year may refer to.
const yearsBack = 10

// periodsIn finds the date that a folded query names.
func periodsIn(query string, now time.Time) []period {
	span := func(from time.Time, years, months, days int) period {
		return period{minuteOf(from), minuteOf(from.AddDate(years, months, days))}
	}
	var periods []period
	for word, days := range daysAgo {
		if strings.Contains(query, word) {
			periods = append(periods, span(time.Date(now.Year(), now.Month(), now.Day()-days, 0, 0, 0, 0, now.Location()), 0, 0, 1))
		}
	}
	if !strings.ContainsAny(query, "0123456789月") && !slices.ContainsFunc(strings.Split(monthNames, "|"), func(name string) bool { return strings.Contains(query, name) }) {
		return periods
	}
	for _, pattern := range datePatterns() {
		match := pattern.FindStringSubmatch(query)
		if match == nil {
			continue
		}
		part := func(name string) int {
			if at := pattern.SubexpIndex(name); at >= 0 {
				return dateNumber(match[at])
			}
			return 0
		}
		first, last, month, day := part("year"), part("year"), part("month"), part("day")
		if first == 0 {
			first, last = now.Year()-yearsBack, now.Year()
		}
		for year := first; year <= last; year++ {
			from := time.Date(year, time.Month(max(month, 1)), max(day, 1), 0, 0, 0, 0, now.Location())
			switch {
			case day > 0:
				periods = append(periods, span(from, 0, 0, 1))
			case month > 0:
				periods = append(periods, span(from, 0, 1, 0))
			default:
				periods = append(periods, span(from, 1, 0, 0))
			}
		}
		break
	}
	return periods
}

func dateNumber(text string) int {
	return cmp.Or(1+slices.Index(strings.Split(monthNames, "|"), text), int(words.Number(text)))
}

func asksWhen(query string) bool {
	return strings.HasPrefix(query, "when ") || slices.ContainsFunc(
		[]string{"how long", "what year", "which year", "what month", "which month", "what day", "what date", "what time", "什么时候", "什么时间", "何时", "哪天", "哪一天", "哪年", "哪一年", "几号", "几点", "多久"},
		func(cue string) bool { return strings.Contains(query, cue) })
}

var timeTerms = sync.OnceValue(func() map[words.Term]bool {
	terms := map[words.Term]bool{}
	const cues = `yesterday today tonight tomorrow ago last next since recently week weekend month year morning night
	monday tuesday wednesday thursday friday saturday sunday january february april june july august september october november december`
	for _, token := range new(words.Cutter).Cut(nil, cues) {
		terms[token.Term] = true
	}
	for cue := range strings.FieldsSeq("年 月 周 星期 今天 明天 昨天 上午 下午 晚上 早上 世纪") {
		terms[words.TermOf(cue)] = true
	}
	return terms
})

func tellsTime(tokens []words.Token) bool {
	terms := timeTerms()
	return slices.ContainsFunc(tokens, func(token words.Token) bool { return terms[token.Term] })
}
