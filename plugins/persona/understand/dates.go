package understand

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

const (
	numeral = `(\d{1,3}|[一二两三四五六七八九十]{1,3})`
	month   = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
	ordinal = `(\d{1,2})(?:st|nd|rd|th)?`
)

var (
	monthNames = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	dayOffsets = map[string]int{
		"大前天": -3, "前天": -2, "昨天": -1, "昨日": -1, "昨晚": -1, "今天": 0, "今日": 0, "今晚": 0, "今早": 0, "明天": 1, "明日": 1, "明早": 1, "明晚": 1, "后天": 2, "大后天": 3,
		"day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2,
	}
	recurs = words.NewPattern(`(?:每个?|逢|\b(?:every|each|a|any) )$`)
	// before holds words that end as a date begins: 说明天气, 以后天天, 之前天气.
	before = words.NewPattern(`[说证表声聪透发文]明.$|[以之然最]后天$|[以之目提]前天$|如今.$`)
	gap    = words.NewPattern(`^(?:\s|,|的|at|on)*$`)
)

// dateForms each give a day, or the zero time for one that does not exist. A form of minutes or hours gives an instant.
var dateForms = []struct {
	pattern words.Pattern
	resolve func(m []string, now time.Time) time.Time
}{
	{words.NewPattern(`\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b|(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]`), func(m []string, now time.Time) time.Time {
		return day(whole(m[1]+m[4]), whole(m[2]+m[5]), whole(m[3]+m[6]), now)
	}},
	{words.NewPattern(`(今年|明年|去年)?` + numeral + ` ?月 ?` + numeral + ` ?[日号]`), func(m []string, now time.Time) time.Time {
		year := map[string]int{"去年": now.Year() - 1, "今年": now.Year(), "明年": now.Year() + 1}[m[1]]
		return day(year, whole(m[2]), whole(m[3]), now)
	}},
	{words.NewPattern(`\b(?:` + month + ` ` + ordinal + `|` + ordinal + ` (?:of )?` + month + `)\b(?:,? (\d{4}))?`), func(m []string, now time.Time) time.Time {
		return day(whole(m[5]), 1+slices.Index(monthNames, m[1]+m[4]), whole(m[2]+m[3]), now)
	}},
	{words.NewPattern(`(下|上|这|本)个?月 ?` + numeral + ` ?[日号]`), func(m []string, now time.Time) time.Time {
		first := time.Date(now.Year(), now.Month()+time.Month(map[string]int{"下": 1, "上": -1}[m[1]]), 1, 0, 0, 0, 0, time.UTC)
		return day(first.Year(), int(first.Month()), whole(m[2]), now)
	}},
	{words.NewPattern(`大[前后]天|[前昨今明后]天|[昨今明][日晚]|[今明]早|\b(?:day (?:before yesterday|after tomorrow)|yesterday|last night|today|tonight|tomorrow)\b`), func(m []string, now time.Time) time.Time {
		return midnight(now).AddDate(0, 0, dayOffsets[m[0]])
	}},
	{words.NewPattern(`(下下|下|上|这|本)?个?(?:周|星期|礼拜)([一二三四五六日天])|\b(?:(next|last|this) )?(mon|tues|wednes|thurs|fri|satur|sun)day\b`), weekday},
	{words.NewPattern(`(\d{1,3}|[一二两三四五六七八九十]{1,3}|半) ?个?(分钟|小时|天|周|星期|月)[以之]?([后前])|\bin (\w+|half an) (minute|min|hour|day|week|month)s?\b|\b(\w+) (minute|min|hour|day|week|month)s? (ago)\b`), offset},
}

func whole(text string) int { return int(words.Number(text)) }

func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
}

// day with no year is the coming one, unless it was in the last two months.
func day(year, month, date int, now time.Time) time.Time {
	if earliest := now.AddDate(0, -2, 0); year == 0 {
		if year = earliest.Year(); time.Date(year, time.Month(month), date, 0, 0, 0, 0, now.Location()).Before(earliest) {
			year++
		}
	}
	if t := time.Date(year, time.Month(month), date, 0, 0, 0, 0, now.Location()); int(t.Month()) == month && t.Day() == date {
		return t
	}
	return time.Time{}
}

// weekday counts weeks from Monday. With no week named, it is the coming one, today included.
func weekday(m []string, now time.Time) time.Time {
	wanted, today := (whole(m[2])+6)%7, (int(now.Weekday())+6)%7
	if m[4] != "" {
		wanted = slices.Index(strings.Fields("mon tues wednes thurs fri satur sun"), m[4])
	}
	days := (wanted - today + 7) % 7
	if weeks, named := map[string]int{"下下": 2, "下": 1, "next": 1, "上": -1, "这": 0, "本": 0}[m[1]+m[3]]; named {
		days = 7*weeks + wanted - today
	} else if m[3] == "last" {
		days -= 7
	}
	return midnight(now).AddDate(0, 0, days)
}

func offset(m []string, now time.Time) time.Time {
	amount, unit := m[1]+m[4]+m[6], m[2]+m[5]+m[7]
	count := words.Number(amount)
	if amount == "a" || amount == "an" {
		count = 1
	}
	if m[3] == "前" || m[8] != "" {
		count = -count
	}
	if size, ok := map[string]time.Duration{"分钟": time.Minute, "minute": time.Minute, "min": time.Minute, "小时": time.Hour, "hour": time.Hour}[unit]; ok && count != 0 {
		return now.Add(time.Duration(count * float64(size))).Truncate(time.Second).Add(time.Nanosecond)
	}
	if int(count) == 0 {
		return time.Time{}
	}
	if unit == "月" || unit == "month" {
		first := time.Date(now.Year(), now.Month()+time.Month(count), 1, 0, 0, 0, 0, now.Location())
		return first.AddDate(0, 0, min(now.Day(), first.AddDate(0, 1, -1).Day())-1)
	}
	return midnight(now).AddDate(0, 0, int(count)*cmp.Or(map[string]int{"天": 1, "day": 1}[unit], 7))
}

type found struct {
	from, to int
	day      time.Time
}

// dates takes the days, and then the times of day, each on the day that stands next to it.
func (f *finder) dates(now time.Time) {
	var days []found
	for _, form := range dateForms {
		for _, at := range form.pattern().FindAllIndex(f.left, -1) {
			t := form.resolve(form.pattern().FindStringSubmatch(string(f.left[at[0]:at[1]])), now)
			switch {
			case t.IsZero() || recurs.In(string(f.left[:at[0]])) || before.In(string(f.left[:at[1]])):
			case t.Nanosecond() != 0: // That marks an instant.
				f.take("time", at[0], at[1], t.Format(time.RFC3339))
			default:
				f.take("date", at[0], at[1], t.Format(time.DateOnly))
				days = append(days, found{at[0], at[1], t})
			}
		}
	}
	f.times(now, days)
}

// times puts each time of day on the day named beside it, or else at its next occurrence.
func (f *finder) times(now time.Time, days []found) {
	for _, clock := range when.Clocks(string(f.left)) {
		on, dated := midnight(now), false
		for _, d := range days {
			if d.to <= clock.From && gap.In(f.span.Folded[d.to:clock.From]) || clock.To <= d.from && gap.In(f.span.Folded[clock.To:d.from]) {
				named := f.span.Folded[d.from:d.to]
				if on, dated = d.day, true; clock.Bare && clock.Hour < 12 && (strings.HasSuffix(named, "晚") || strings.HasSuffix(named, "night")) {
					clock.Hour += 12
				}
			}
		}
		// 一点 is mostly "a little".
		if clock.Hour > 23 || clock.Minute > 59 || !dated && clock.Bare && strings.HasPrefix(f.span.Folded[clock.From:], "一点") {
			continue
		}
		at := time.Date(on.Year(), on.Month(), on.Day(), clock.Hour, clock.Minute, 0, 0, on.Location())
		if dated && clock.NextDay || !dated && at.Before(now) {
			at = at.AddDate(0, 0, 1)
		}
		f.take("time", clock.From, clock.To, at.Format(time.RFC3339))
	}
}
