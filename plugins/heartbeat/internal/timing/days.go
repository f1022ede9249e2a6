package timing

import (
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

var (
	endsBefore = words.NewPattern(`(?:一?直到|持续到|截止到?|\b(?:until|till|through) (?:the )?)$`)
	endsAfter  = words.NewPattern(`^(?:为止|截止)`)
)

// scanDays takes the dates that kit/text/when reads.
func (s *scanner) scanDays() {
	text := s.left
	for _, mention := range when.FindAhead(text, s.now) {
		if mention.Precision != when.Day {
			continue
		}
		until := endsBefore().FindString(text[:mention.Start])
		thereon := endsAfter().FindString(text[mention.End:])
		followsDay := len(s.pieces) > 0 && s.pieces[len(s.pieces)-1].To+len("到") == mention.Start
		if (thereon != "" || followsDay) && until == "" && strings.HasSuffix(text[:mention.Start], "到") {
			until = "到"
		}
		if until != "" {
			s.take(Phrase{kinds: End, lastDay: mention.From}, mention.Start-len(until), mention.End+len(thereon))
			continue
		}
		s.take(dayNamed(text[mention.Start:mention.End], mention, s.now), mention.Start, mention.End)
	}
}

// smallHours is how long after midnight people still speak as if it were the day before.
const smallHours = 4

var tomorrow = words.NewPattern(`^(?:明[天日早晚]|tomorrow|tmrw?)$`)

func dayNamed(name string, mention when.Mention, now time.Time) Phrase {
	p := Phrase{kinds: Day, day: day{Mention: mention}}
	switch {
	case strings.HasSuffix(name, "晚"), strings.HasSuffix(name, "night"):
		p.kinds |= Part
		p.part = night
	case strings.HasSuffix(name, "早"):
		p.kinds |= Part
		p.part = earlyMorning
	}
	// On a Monday, next Friday is four days off to some and eleven to others. On a Thursday nobody means tomorrow.
	away := daysBetween(now, mention.From)
	isEitherWeek := strings.HasPrefix(name, "next ") && !strings.Contains(name, "week") && strings.HasSuffix(name, "day") && (away >= 10 || away == 1)
	p.day.isUnsure = isEitherWeek || tomorrow.In(name) && now.Hour() < smallHours
	return p
}

// civil counts a time's day from 1970.
func civil(t time.Time) int {
	return int(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60))
}

func daysBetween(from, to time.Time) int { return civil(to) - civil(from) }

const (
	zhMonthDay = `(?:\d\d?|[一二三四五六七八九十]{1,3})`
	enMonthDay = `(?:\d\d?(?:st|nd|rd|th)|first|fifteenth)\b`
	shortDay   = `mon|tues?|wed|thur?s?|fri|sat|sun`
)

var (
	// numbered are things that have a number as a day has: 3号线.
	numbered    = words.NewPattern(`^[楼线门房床厅馆口窗桌位栋]`)
	eachDayName = words.NewPattern(zhMonthDay)
)

var dayForms = []form{
	{words.NewPattern(`\b(?P<week>next |this )?(?P<name>` + shortDay + `)\b`), readShortDay},
	{words.NewPattern(`\bthe first (?:day )?of next month\b`), func(m match) (Phrase, bool) { return spelledAs("下个月1号", m.now) }},
	{words.NewPattern(`\b(?P<first>\d\d?)/(?P<second>\d\d?)\b`), readSlashes},
	{
		words.NewPattern(`(?:` + zhMonthDay + ` ?[号日]?[、和跟及] ?)*` + zhMonthDay + ` ?[号日]` +
			`|\b(?:the ` + enMonthDay + `|\d\d?(?:st|nd|rd|th)\b)(?:(?:,| and|, and)(?: the)? ` + enMonthDay + `)*(?: day)?(?: of the month)?`),
		readMonthDays,
	},
	{words.NewPattern(`今儿个?|\b(?P<it>this) (?:morning|afternoon|evening)\b`), func(m match) (Phrase, bool) { return spelledAs("today", m.now) }},
	{words.NewPattern(`明儿个?|\b(?:tmw|tomoz|2moro)\b`), func(m match) (Phrase, bool) { return spelledAs("tomorrow", m.now) }},
}

// spelledAs reads a day by its usual words.
func spelledAs(name string, now time.Time) (Phrase, bool) {
	mentions := when.FindAhead(name, now)
	if len(mentions) != 1 || mentions[0].Precision != when.Day {
		return Phrase{}, false
	}
	return dayNamed(name, mentions[0], now), true
}

// besideDay is what tells Sat and Sun from the words.
var besideDay = words.NewPattern(`^ (?:at \d|\d|morning|afternoon|evening|night)`)

func readShortDay(m match) (Phrase, bool) {
	name := m.part("name")
	isAWord := name == "sat" || name == "sun" || name == "wed"
	if isAWord && m.part("week") == "" && !strings.HasSuffix(m.text[:m.groups[0]], "on ") && !besideDay.In(m.after()) {
		return Phrase{}, false
	}
	return spelledAs(m.part("week")+strings.ToLower(weekdaysIn(name)[0].String()), m.now)
}

// readSlashes knows the order of 1/20, and in Chinese that of 2/3 too.
func readSlashes(m match) (Phrase, bool) {
	month, date := m.part("first"), m.part("second")
	if m.number("first") > 12 {
		month, date = date, month
	}
	p, ok := spelledAs(month+"月"+date+"日", m.now)
	p.day.isUnsure = max(m.number("first"), m.number("second")) <= 12 && month != date && lang.Of(m.text) != lang.Chinese
	return p, ok
}

func readMonthDays(m match) (Phrase, bool) {
	p := Phrase{kinds: MonthDays}
	for _, name := range eachDayName().FindAllString(strings.NewReplacer("first", "1", "fifteenth", "15").Replace(m.whole()), -1) {
		date := int(numberIn(name))
		if date < 1 || date > lastOfMonth {
			return Phrase{}, false
		}
		p.repeat.MonthDays = append(p.repeat.MonthDays, date)
	}
	return p, !numbered.In(m.after())
}
