package timing

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/schedule"
)

const (
	zhWeek    = `(?:周|星期|礼拜)`
	zhWeekday = zhWeek + `[一二三四五六日天]`
	// zhWeekdays lets the days after the first go without their 周: 周一三五, 周一到五.
	zhWeekdays = zhWeekday + `(?:[到至~-]` + zhWeek + `?[二三四五六日天]|(?:[、,和跟及 ]?每?` + zhWeekday + `|[、和]?[二三四五六日])*)`
	enWeekday  = `(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|` + shortDay + `)\b`
	enWeekdays = enWeekday + `(?:(?: to | through | thru | ?- ?)` + enWeekday + `|(?:(?:,? and | & |, ?|/| )` + enWeekday + `)*)`
	every      = `\b(?:every|each) `
)

func cycleOf(unit Unit, count int) Phrase {
	return Phrase{kinds: Cycle, repeat: Repeat{Unit: unit, Count: count}}
}

func cycleForm(expression string, unit Unit, count int) form {
	return form{words.NewPattern(expression), just(cycleOf(unit, count))}
}

func daysForm(expression string, days ...time.Weekday) form {
	return form{words.NewPattern(expression), just(Phrase{kinds: Weekdays, repeat: Repeat{Weekdays: days}})}
}

var cycleForms = []form{
	{
		words.NewPattern(`每个?月的?月?(?:[底末]|最后一天)|\b(?:the )?(?:end|last day) of (?:every|each) month\b`),
		just(Phrase{kinds: Cycle | MonthDays, repeat: Repeat{Unit: Months, Count: 1, MonthDays: []int{lastOfMonth}}}),
	},
	{
		words.NewPattern(`(?:第(?P<nth>[一二三四1-4])|最后一)个(?P<days>` + zhWeekday + `)` +
			`|\b(?:the )?(?:(?P<nth>first|second|third|fourth|[1-4](?:st|nd|rd|th))|last) (?P<days>` + enWeekday + `) of\b`),
		readNthWeekday,
	},
	// 每隔一天 leaves a day out, and 每隔一小时 leaves no hour out.
	cycleForm(`每隔[一1]?天|隔天|`+every+`(?:other|second) day\b`, Days, 2),
	cycleForm(`每?隔[一1]个?`+zhWeek+`|(?P<it>每?隔)`+zhWeekday+`|每?隔周|每?双周|\b(?:fortnightly|every fortnight)\b`+
		`|`+every+`(?:other|second) week\b|(?P<it>`+every+`(?:other|second)) `+enWeekday, Weeks, 2),
	cycleForm(`每隔[一1]个月|`+every+`other month\b`, Months, 2),
	{words.NewPattern(`(?:每隔?过? ?|` + every + `)` + aLength + `|` + aLength + `一次`), readInterval},
	cycleForm(every+`half[ -]hour\b`, Minutes, 30),
	cycleForm(`每个?(?:小时|钟头)|\bhourly\b|\bonce an hour\b|`+every+`hour\b`, Minutes, hour),
	cycleForm(`每分钟|`+every+`minute\b`, Minutes, 1),
	{words.NewPattern(`每晚上?|\bnightly\b`), just(Phrase{kinds: Cycle | Part, repeat: Repeat{Unit: Days, Count: 1}, part: night})},
	{words.NewPattern(`每早上?`), just(Phrase{kinds: Cycle | Part, repeat: Repeat{Unit: Days, Count: 1}, part: earlyMorning})},
	cycleForm(`每[天日]|天天|\b(?:daily|everyday|once a day)\b|`+every+`(?:single )?day\b`+
		`|(?P<it>`+every+`(?:single )?)(?:morning|afternoon|evening|night)\b`, Days, 1),
	daysForm(`(?:每周的?|每个?|每逢)?(?:工作|上班)日|(?:`+every+`|\b)(?:week|work|working |business )days?\b`,
		time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday),
	daysForm(`每[个逢]?周末|`+every+`weekend\b|\bweekends\b`, time.Saturday, time.Sunday),
	cycleForm(`每个?`+zhWeek+`一次`, Weeks, 1),
	// The last numeral of 每周五六点 is the hour's, which the first form leaves alone.
	{words.NewPattern(`(?P<it>(?P<every>每[个逢]?|逢)?(?P<days>` + zhWeekdays + `))[、,]?[一二两三四五六七八九]点`), readWeekdays},
	{words.NewPattern(`(?P<every>每[个逢]?|逢)?(?P<days>` + zhWeekdays + `)|(?P<every>` + every + `)?\b(?P<days>` + enWeekdays + `)`), readWeekdays},
	cycleForm(`每个?`+zhWeek+`|\b(?:weekly|once a week)\b|`+every+`week\b`, Weeks, 1),
	cycleForm(`每个?月|\b(?:monthly|once a month)\b|`+every+`month\b`, Months, 1),
	cycleForm(`每个?季度|\bquarterly\b|`+every+`quarter\b`, Months, 3),
	cycleForm(`每年|\b(?:yearly|annually|once a year)\b|`+every+`year\b`, Years, 1),
}

func readInterval(m match) (Phrase, bool) {
	l := lengthOf(m.part("length"))
	switch {
	case l.Short > 0:
		return cycleOf(Minutes, int(l.Short.Minutes())), l == Length{Short: l.Short} && l.Short%time.Minute == 0
	case l.Days > 0 && (strings.Contains(m.whole(), "天") || strings.Contains(m.whole(), "day") || l.Days%7 != 0):
		return cycleOf(Days, l.Days), l.Months == 0
	case l.Days > 0:
		return cycleOf(Weeks, l.Days/7), l.Months == 0
	}
	return cycleOf(Months, l.Months), l.Months > 0
}

var sameDays = strings.NewReplacer("through", "to", "thru", "to", "~", "-")

func weekdaysIn(text string) (days []time.Weekday) {
	for number := range strings.SplitSeq(schedule.Weekdays(sameDays.Replace(text)), ",") {
		if day, err := strconv.Atoi(number); err == nil && !slices.Contains(days, time.Weekday(day)) {
			days = append(days, time.Weekday(day))
		}
	}
	return days
}

// readWeekdays leaves alone one or two days that nothing marks as every week's.
func readWeekdays(m match) (Phrase, bool) {
	days := weekdaysIn(m.part("days"))
	isOfOneWeek := oneWeek.In(m.text[:m.groups[0]])
	repeats := m.part("every") != "" || strings.Contains(m.part("days"), "days") || manyParts.In(m.after()) || len(days) >= 3 && !isOfOneWeek
	return Phrase{kinds: Weekdays, repeat: Repeat{Weekdays: days}}, repeats && len(days) > 0
}

var (
	oneWeek   = words.NewPattern(`(?:[下这本]个?|\b(?:next|this) )$`)
	manyParts = words.NewPattern(`^ (?:morning|afternoon|evening|night)s\b`)
)

func readNthWeekday(m match) (Phrase, bool) {
	nth := slices.Index([]string{"", "first", "second", "third", "fourth"}, m.part("nth"))
	switch nth {
	case 0:
		nth = lastOfItsKind
	case -1:
		nth = m.number("nth")
	}
	return Phrase{kinds: Weekdays, repeat: Repeat{Weekdays: weekdaysIn(m.part("days")), Nth: nth}}, true
}
