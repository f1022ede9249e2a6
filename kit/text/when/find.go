package when

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
)

// Precision is how much time a mention covers.
type Precision int

// The precisions, from the finest.
const (
	Instant Precision = iota
	Day
	Month
	Year
)

// Cycle is how often the words of a mention come true.
type Cycle int

// The cycles.
const (
	Once    Cycle = iota // 明天, 2026-05-02.
	Weekly               // A weekday with no week: 周三.
	Yearly               // A day or a month with no year: 3 May, 腊月二十八.
	Monthly              // 月底.
	Festive              // A holiday with no year: 元旦.
)

// Mention is a date or a time in a text.
type Mention struct {
	// From is its first moment, and To the first after it. They are equal for an Instant.
	From, To  time.Time
	Precision Precision
	// Cycle tells whether the words fit other weeks or years than the one that was chosen.
	Cycle Cycle
	// Anniversary is its day in other years, for a date or a holiday.
	Anniversary Anniversary
	// Start and End are the byte offsets of its words in the text.
	Start, End int
}

// Find gives the dates and times that a text names, in the text's order and in now's zone. It reads ahead, as for a plan:
// 周三 is the coming one, and so is 3 May unless that was in the last two months. "明天下午三点" gives a Day and an Instant.
// What recurs ("every Monday") is left out, and so is what stands in code, a link or a path.
func Find(text string, now time.Time) []Mention { return reader{now: now}.find(text) }

// FindAhead is Find for what has yet to happen: 3 May is never one that has passed.
func FindAhead(text string, now time.Time) []Mention {
	return reader{now: now, onlyAhead: true}.find(text)
}

// FindPast is Find for a reader that looks back, as a search does: 周三 and "in March" are the latest that have begun.
// It also reads the date in a file's name, and takes holidays and the like for the words that they are.
func FindPast(text string, now time.Time) []Mention {
	return reader{now: now, looksBack: true}.find(text)
}

// reader settles what a text leaves open.
type reader struct {
	now       time.Time
	looksBack bool
	onlyAhead bool
}

// earliest is how far back a date with no year may lie, for a reader that looks ahead.
func (r reader) earliest() time.Time {
	if r.onlyAhead {
		return Midnight(r.now)
	}
	return r.now.AddDate(0, -2, 0)
}

func (r reader) find(text string) []Mention {
	span := words.NewSpan(text)
	forms := forms
	if r.looksBack {
		forms = forms[len(planForms):]
	}
	left := span.Folded // What has been read is blanked out, so that the month of a day is not read again.
	if !mayHoldClock(left) && !slices.ContainsFunc(forms, func(f form) bool { return f.isCued(left) }) {
		return nil
	}
	if !r.looksBack {
		left = words.BlankLiterals(left)
	}
	var dates []Mention
	for _, f := range forms {
		if f.isCued(left) {
			found := r.read(f, left)
			dates = append(dates, found...)
			left = blank(left, found)
		}
	}
	slices.SortFunc(dates, byStart)
	all := slices.Concat(dates, r.times(span.Folded, Clocks(left), dates))
	slices.SortFunc(all, byStart)
	return withTypedOffsets(span, all)
}

func byStart(a, b Mention) int { return a.Start - b.Start }

func (r reader) read(f form, text string) (found []Mention) {
	for _, m := range matches(f.pattern, text, -1) {
		mention, exists := f.resolve(r, m)
		if exists && inRange(mention.From) && !recurs(text[:m.start]) && !straddlesWords(text[:m.end]) {
			mention.Start = m.start
			mention.End = m.end
			found = append(found, mention)
		}
	}
	return found
}

func blank(text string, mentions []Mention) string {
	left := []byte(text)
	for _, m := range mentions {
		copy(left[m.Start:], strings.Repeat("_", m.End-m.Start))
	}
	return string(left)
}

// withTypedOffsets turns offsets in the folded text into those in the typed one. The mentions must be in order.
func withTypedOffsets(rest words.Span, mentions []Mention) []Mention {
	folded, typed := 0, 0
	advance := func(to int) int {
		var passed words.Span
		passed, rest = rest.Cut(to - folded)
		folded = to
		typed += len(passed.Typed)
		return typed
	}
	for i, m := range mentions {
		mentions[i].Start = advance(m.Start)
		mentions[i].End = advance(m.End)
	}
	return mentions
}

var (
	recurring = words.NewPattern(`(?:每个?|逢|\b(?:every|each|a|any) )$`)
	// straddling holds words that end as a date begins: 说明天气, 以后天天, 之前天气.
	straddling = words.NewPattern(`[说证表声聪透发文]明.$|[以之然最]后天$|[以之目提]前天$|如今.$`)
	clockGap   = words.NewPattern(`^(?:\s|,|的|at|on)*$`)
)

func recurs(before string) bool          { return recurring.In(tail(before)) }
func straddlesWords(through string) bool { return straddling.In(tail(through)) }

// tail is enough of a text's end for those patterns, which would otherwise go through all of it for each date.
func tail(text string) string { return text[max(0, len(text)-16):] }

// times puts each time of day on the day named beside it, or else at its nearest occurrence.
func (r reader) times(text string, clocks []Clock, dates []Mention) (found []Mention) {
	for _, clock := range clocks {
		day, isDated := dayBeside(text, clock, dates)
		named := text[day.Start:day.End]
		if clock.Bare && clock.Hour < 12 && (strings.HasSuffix(named, "晚") || strings.HasSuffix(named, "night")) {
			clock.Hour += 12
		}
		isALittle := !isDated && clock.Bare && strings.HasPrefix(text[clock.From:], "一点")
		if clock.Hour > 23 || clock.Minute > 59 || isALittle {
			continue
		}
		on := r.now
		if isDated {
			on = day.From
		}
		at := time.Date(on.Year(), on.Month(), on.Day(), clock.Hour, clock.Minute, 0, 0, on.Location())
		switch {
		case isDated && clock.NextDay, !isDated && !r.looksBack && at.Before(r.now):
			at = at.AddDate(0, 0, 1)
		case !isDated && r.looksBack && at.After(r.now):
			at = at.AddDate(0, 0, -1)
		}
		found = append(found, Mention{From: at, To: at, Precision: Instant, Start: clock.From, End: clock.To})
	}
	return found
}

// dayBeside gives the day just before a time of day, or else the one just after it. The dates must be in order.
func dayBeside(text string, clock Clock, dates []Mention) (Mention, bool) {
	next, _ := slices.BinarySearchFunc(dates, Mention{Start: clock.From}, byStart)
	if next > 0 && dates[next-1].Precision == Day && clockGap.In(text[dates[next-1].End:clock.From]) {
		return dates[next-1], true
	}
	if next < len(dates) && dates[next].Precision == Day && clockGap.In(text[clock.To:dates[next].Start]) {
		return dates[next], true
	}
	return Mention{}, false
}
