package search

import (
	"slices"
	"strings"
	"sync"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

// period is a stretch of time, in the minutes that rows hold.
type period struct {
	from, to uint32
	// needsWords is set for a bare weekday, which is as often a word of the memory as the day on which it was said.
	// Such a period lifts only what also matches the query's words.
	needsWords bool
}

const (
	// yearsBack is how many years a date with no year may refer to.
	yearsBack = 10
	// maxDates bounds the work for a long query, since every row is held against every period.
	maxDates = 4
)

// periodsIn gives the days, months and years that a query names.
func periodsIn(query string, now time.Time) (periods []period) {
	dates := slices.DeleteFunc(when.FindPast(query, now), func(m when.Mention) bool { return m.Precision == when.Instant })
	for _, date := range dates[:min(len(dates), maxDates)] {
		if date.Cycle != when.Yearly {
			periods = append(periods, period{from: minuteOf(date.From), to: minuteOf(date.To), needsWords: date.Cycle == when.Weekly})
			continue
		}
		for year := now.Year() - yearsBack; year <= now.Year(); year++ {
			years := year - date.From.Year()
			periods = append(periods, period{from: minuteOf(date.From.AddDate(years, 0, 0)), to: minuteOf(date.To.AddDate(years, 0, 0))})
		}
	}
	return periods
}

// whenCues ask for a time, wherever they stand in a query.
var whenCues = []string{
	"how long", "what year", "which year", "what month", "which month", "what day", "what date", "what time",
	"什么时候", "什么时间", "何时", "哪天", "哪一天", "哪年", "哪一年", "几号", "几点", "多久",
}

func asksWhen(query string) bool {
	return strings.HasPrefix(query, "when ") || slices.ContainsFunc(whenCues, func(cue string) bool { return strings.Contains(query, cue) })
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
