package when

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
)

// form is one way to name a date in talk.
type form struct {
	// isCued is a cheap test that every match passes. It spares ordinary text the compiling of the pattern.
	isCued  func(folded string) bool
	pattern words.Pattern
	resolve func(reader, match) (Mention, bool)
}

const (
	numeral    = `\d{1,3}|[一二两三四五六七八九十]{1,3}`
	recentYear = `(?P<year>(?:19|20)\d\d)`

	zhYear  = `(?:(?P<year>\d{4}) ?年 ?|(?P<years>今年|明年|去年))`
	zhMonth = `(?P<month>` + numeral + `) ?月`
	zhDay   = ` ?(?P<day>` + numeral + `) ?[日号]`

	enMonth     = `(?P<month>` + monthWord + `)`
	enFullMonth = `(?P<month>` + monthName + `)`
	enAmount    = `(?P<amount>half an|\w+) (?P<unit>minute|min|hour|day|week|month)s?`
)

// forms go from the most to the least specific.
var forms = slices.Concat(planForms, dateForms)

const (
	zhWeek    = `(?:周|星期|礼拜)`
	enDayName = `(?P<name>mon|tues|wednes|thurs|fri|satur|sun)day`
)

// planForms name a day that is to come.
var planForms = []form{
	{has("历", "正月", "冬月", "腊月", "初"), lunarPattern, reader.lunarDate},
	{has(holidayNames()...), holidayPattern, reader.holiday},
	{
		has("月底", "月末", "最后一天", "end of", "last day of"),
		words.NewPattern(`(?:(?P<months>下下|下|这|本)个?|(?P<month>` + numeral + `))?月(?:月?[底末]|的?最后一天)` +
			`|\b(?:the )?(?:end|last day) of (?:(?:the|(?P<months>this|next)) month|` + enFullMonth + `)\b`),
		reader.monthEnd,
	},
	{
		has("month"),
		words.NewPattern(`\bthe ` + writtenDay + ` of (?P<months>this|next) month\b|\b(?P<months>next) month on the ` + writtenDay),
		reader.dayOfNearMonth,
	},
	{
		has("after next", "week"),
		words.NewPattern(`\b(?:the )?` + enDayName + ` (?P<weeks>after next)\b|\b` + enDayName + `,? (?:of )?(?P<weeks>next|this) week\b` +
			`|\b(?P<weeks>next|this) week,? (?:on )?` + enDayName),
		reader.weekday,
	},
	{has("周", "星期", "礼拜"), words.NewPattern(`(?P<weeks>下下|下|这|本)个?` + zhWeek + `的?` + zhWeek + `(?P<numeral>[一二三四五六日天])`), reader.weekday},
}

// dateForms need company for a month in English, because of "may" and "march".
var dateForms = []form{
	{hasYear, words.NewPattern(`\b(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)\b`), reader.calendarDate},
	{has("月"), words.NewPattern(zhYear + `?` + zhMonth + zhDay), reader.calendarDate},
	{
		hasMonthName,
		words.NewPattern(`\b(?:` + enMonth + `\.? ` + writtenDay + `|` + writtenDay + ` (?:of )?` + enMonth + `)\b(?:,? ?(?P<year>\d{4})\b)?`),
		reader.calendarDate,
	},
	{has("月"), words.NewPattern(`(?P<months>下下|下|上|这|本)个?月的?` + zhDay), reader.dayOfNearMonth},
	{
		has("前天", "后天", "昨", "今", "明", "yesterday", "today", "night", "tomorrow", "tmr"),
		words.NewPattern(`大[前后]天|[前昨今明后]天|[昨今明][日晚]|[今明]早` +
			`|\b(?:day (?:before yesterday|after tomorrow)|yesterday|last night|today|tonight|tomorrow|tmrw?)\b`),
		reader.nearDay,
	},
	{
		has("周", "星期", "礼拜", "nday", "sday", "riday", "urday"),
		words.NewPattern(`(?P<weeks>下下|上上|下|上|这|本)?个?(?:周|星期|礼拜)(?P<numeral>[一二三四五六日天])` +
			`|\b(?:(?P<weeks>next|last|this) )?` + enDayName + `\b`),
		reader.weekday,
	},
	{has("月"), words.NewPattern(zhYear + zhMonth), reader.calendarDate},
	{
		hasOffset,
		// Months are counted with 个: 3月前 is "before March".
		words.NewPattern(`(?P<amount>` + numeral + `|半) ?(?:个?(?P<unit>分钟|小时|天|周|星期)|个(?P<unit>月))[以之]?(?:后|(?P<back>前))` +
			`|\bin ` + enAmount + `\b|\b` + enAmount + ` (?P<back>ago)\b`),
		reader.offset,
	},
	{has("月"), words.NewPattern(zhMonth), reader.calendarDate},
	{hasMonthName, words.NewPattern(`\b` + enFullMonth + `,? (?:of )?` + recentYear), reader.calendarDate},
	{
		hasMonthName,
		words.NewPattern(`\b(?:in|of|during|since|last|this|early|late|mid) ` + enFullMonth + `\b|^` + enFullMonth + `$`),
		reader.calendarDate,
	},
	{hasYear, words.NewPattern(`\b(?:in|of|during) ` + recentYear + `\b|` + recentYear + ` ?年`), reader.calendarDate},
}

func has(cues ...string) func(string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(text, cue) })
	}
}

func hasYear(text string) bool {
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(digits) == len("2006") {
			return true
		}
	}
	return false
}

func hasMonthName(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if namedMonth(word) != 0 {
			return true
		}
	}
	return false
}

func hasOffset(text string) bool {
	return has("前", "后", "in ", " ago")(text) && has("分钟", "小时", "天", "周", "星期", "月", " min", " hour", " day", " week", " month")(text)
}

var (
	// steps are the words that count days, weeks, months or years from the present one.
	steps = map[string]int{
		"大前天": -3, "前天": -2, "昨天": -1, "昨日": -1, "昨晚": -1, "今天": 0, "今日": 0, "今晚": 0, "今早": 0,
		"明天": 1, "明日": 1, "明早": 1, "明晚": 1, "后天": 2, "大后天": 3,
		"day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2,
		"tmr": 1, "tmrw": 1,
		"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "next": 1, "下下": 2,
		"去年": -1, "今年": 0, "明年": 1,
	}
	weekdayNames = []string{"mon", "tues", "wednes", "thurs", "fri", "satur", "sun"}
)

// stretch is the day, month or year that starts on a date. A date beyond its month's end runs on into the next.
func (r reader) stretch(precision Precision, year, month, day int) (_ Mention, exists bool) {
	mention := Mention{Precision: precision}
	mention.From, exists = dayOf(year, month, day, r.now.Location())
	switch precision {
	case Year:
		year++
	case Month:
		month++
	default:
		day++
	}
	mention.To, _ = dayOf(year, month, day, r.now.Location())
	return mention, exists
}

func (r reader) daysFromNow(days int) Mention {
	mention, _ := r.stretch(Day, r.now.Year(), int(r.now.Month()), r.now.Day()+days) // It may well be in another month.
	return mention
}

// calendarDate reads a year, a month and a day, as far as they are given.
func (r reader) calendarDate(m match) (Mention, bool) {
	precision := Year
	month := 1
	day := 1
	if m.part("month") != "" {
		precision = Month
		month = monthNumber(m.part("month"))
	}
	if m.part("day") != "" {
		precision = Day
		day = m.number("day")
	}
	var mention Mention
	var exists bool
	switch {
	case m.part("year") != "":
		mention, exists = r.stretch(precision, m.number("year"), month, day)
	case m.part("years") != "":
		mention, exists = r.stretch(precision, r.now.Year()+steps[m.part("years")], month, day)
	default:
		mention, exists = r.inNearestYear(precision, month, day)
		mention.Cycle = Yearly
	}
	if precision == Day {
		mention.Anniversary = Anniversary{Month: month, Day: day}
	}
	return mention, exists
}

func (r reader) inNearestYear(precision Precision, month, day int) (Mention, bool) {
	if r.looksBack {
		for year := r.now.Year(); year >= r.now.Year()-leapGap; year-- {
			if mention, exists := r.stretch(precision, year, month, day); exists && !mention.From.After(r.now) {
				return mention, true
			}
		}
		return Mention{}, false
	}
	earliest := r.earliest()
	if mention, exists := r.stretch(precision, earliest.Year(), month, day); !mention.From.Before(earliest) {
		return mention, exists
	}
	return r.stretch(precision, earliest.Year()+1, month, day)
}

// monthsFromNow gives the first day of that month.
func (r reader) monthsFromNow(months int) time.Time {
	return time.Date(r.now.Year(), r.now.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC)
}

func (r reader) dayOfNearMonth(m match) (Mention, bool) {
	first := r.monthsFromNow(steps[m.part("months")])
	return r.stretch(Day, first.Year(), int(first.Month()), m.number("day"))
}

func (r reader) monthEnd(m match) (Mention, bool) {
	first := r.monthsFromNow(steps[m.part("months")])
	month := monthNumber(m.part("month"))
	if month > 0 {
		first = r.monthsFromNow((month - int(r.now.Month()) + 12) % 12)
	}
	mention, _ := r.stretch(Day, first.Year(), int(first.Month())+1, 0) // Day 0 is the last of the month before.
	if month == 0 && m.part("months") == "" {
		mention.Cycle = Monthly
	}
	return mention, month <= 12
}

func (r reader) nearDay(m match) (Mention, bool) {
	return r.daysFromNow(steps[m.text[m.start:m.end]]), true
}

// weekday counts weeks from Monday. With no week named, it is the nearest in the reader's direction, today included.
func (r reader) weekday(m match) (Mention, bool) {
	wanted := (m.number("numeral") + 6) % 7
	today := (int(r.now.Weekday()) + 6) % 7
	if name := m.part("name"); name != "" {
		wanted = slices.Index(weekdayNames, name)
	}
	weeks, isNamed := steps[m.part("weeks")]
	switch {
	case m.part("weeks") == "after next": // The one that follows the coming one.
		return r.daysFromNow(8 + (wanted-today+6)%7), true
	case isNamed:
		return r.daysFromNow(7*weeks + wanted - today), true
	}
	days := (wanted - today + 7) % 7
	if m.part("weeks") == "last" || r.looksBack && days > 0 {
		days -= 7
	}
	mention := r.daysFromNow(days)
	if m.part("weeks") == "" {
		mention.Cycle = Weekly
	}
	return mention, true
}

// offset reads 三天后 and "two hours ago". Minutes and hours give an instant, and longer units a day.
func (r reader) offset(m match) (Mention, bool) {
	const most = 100_000 // Far more hours would overflow a Duration.
	count := words.Number(m.part("amount"))
	if m.part("amount") == "a" || m.part("amount") == "an" {
		count = 1
	}
	if isCount := count > 0 && count <= most; !isCount {
		return Mention{}, false
	}
	if m.part("back") != "" {
		count = -count
	}
	units := int(count)
	switch m.part("unit") {
	case "分钟", "minute", "min":
		return r.after(time.Duration(count * float64(time.Minute))), true
	case "小时", "hour":
		return r.after(time.Duration(count * float64(time.Hour))), true
	case "天", "day":
		return r.daysFromNow(units), units != 0
	case "周", "星期", "week":
		return r.daysFromNow(7 * units), units != 0
	}
	first := r.monthsFromNow(units)
	mention, _ := r.stretch(Day, first.Year(), int(first.Month()), min(r.now.Day(), first.AddDate(0, 1, -1).Day()))
	return mention, units != 0
}

func (r reader) after(wait time.Duration) Mention {
	at := r.now.Add(wait).Truncate(time.Second)
	return Mention{From: at, To: at, Precision: Instant}
}
