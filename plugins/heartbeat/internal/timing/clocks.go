package timing

import (
	"cmp"
	"strings"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

const (
	hour    = 60
	halfDay = 12 * hour
	fullDay = 24 * hour
)

// A clock is a time of day, in minutes. Those of the night after a day are past fullDay.
type clock struct {
	minutes int
	isBare  bool // Nothing says which half of the day.
}

// A part of the day is its usual time, in minutes.
type part int

const (
	dawn         part = 5 * hour
	earlyMorning part = 8 * hour
	morning      part = 9 * hour
	midday       part = 12 * hour
	afternoon    part = 15 * hour
	dusk         part = 18 * hour
	night        part = 20 * hour
)

func partForm(expression string, p part) form {
	return form{words.NewPattern(expression), just(Phrase{kinds: Part, part: p})}
}

var partForms = []form{
	partForm(`凌晨`, dawn),
	partForm(`早上一早|一大?早上?|清[晨早]|早[上晨]|\bfirst thing(?: in the morning)?\b`, earlyMorning),
	partForm(`上午|\b(?:in the )?mornings?\b|^am$`, morning),
	partForm(`中午|晌午|\bmidday\b`, midday),
	partForm(`下午|午后|\b(?:in the )?afternoons?\b|^pm$`, afternoon),
	partForm(`傍晚`, dusk),
	partForm(`晚[上间]|夜[里间]|[半深]夜|\b(?:in the |at )?(?:evening|night)s?\b`, night),
}

var englishPart = words.NewPattern(`^(?:morning|afternoon|evening|night)s?$`)

// place puts a clock in a part of the day.
func (p part) place(c clock) int {
	inHalf := c.minutes % halfDay
	switch {
	case p == night && (c.minutes < 5*hour || c.isBare && inHalf < 5*hour):
		return fullDay + inHalf
	case !c.isBare, p == midday && c.minutes >= 10*hour, p == morning, p == earlyMorning:
		return c.minutes
	case p == dawn:
		return inHalf
	}
	return halfDay + inHalf
}

func clockAt(hours, minutes int, isBare bool) (Phrase, bool) {
	c := clock{minutes: hours*hour + minutes, isBare: isBare && hours >= 1 && hours <= 12}
	return Phrase{kinds: Clock, clocks: []clock{c}}, hours <= 24+smallHours && minutes < hour && c.minutes >= 0
}

// aLittle is 一点 in its other sense, unless the request goes on from it.
var (
	aLittle     = words.NewPattern(`^[早晚]?一点$`)
	requestNext = words.NewPattern(`^(?:提醒|叫|喊|的时候|左右|$)`)
)

// scanClocks takes the times that kit/text/when reads.
func (s *scanner) scanClocks() {
	text := s.left
	for _, c := range when.Clocks(text) {
		said := text[c.From:c.To]
		if c.Hour > 23 || aLittle.In(said) && (said != "一点" || !requestNext.In(text[c.To:])) {
			continue
		}
		if c.NextDay || said == "midnight" {
			c.Hour += 24
		}
		if p, ok := clockAt(c.Hour, c.Minute, c.Bare && !strings.HasPrefix(said, "0")); ok {
			s.take(p, c.From, c.To)
		}
	}
}

const (
	enHour    = `(?P<hour>\d\d?|ten|eleven|twelve|` + enSmall + `)`
	enMinute  = `(?P<minute>[0-5]\d|(?:oh|o) (?:` + enSmall + `)|` + enNumber + `)`
	bareClock = enHour + `(?:[. -]?` + enMinute + `)?`
	enHalf    = ` ?(?P<half>[ap])(?:\.m\b\.?|m\b)`
)

// spokenClockForms are those that kit/text/when would read in part.
var spokenClockForms = []form{
	{words.NewPattern(`\b12(?::00)? ?noon\b`), just(Phrase{kinds: Clock, clocks: []clock{{minutes: halfDay}}})},
	{words.NewPattern(`\b12(?::00)? ?midnight\b`), just(Phrase{kinds: Clock, clocks: []clock{{minutes: fullDay}}})},
	{words.NewPattern(`(?:^|[^十])(?P<it>零点(?P<minute>半)?)`), func(m match) (Phrase, bool) { return clockAt(0, fractionIn(m.part("minute")), false) }},
	{
		words.NewPattern(`(?P<hour>` + zhMonthDay + `)点(?P<back>差)(?P<minute>一刻|` + zhMonthDay + `)分?` +
			`|(?P<back>差)(?P<minute>一刻|` + zhMonthDay + `)分?钟?(?P<hour>` + zhMonthDay + `)点` +
			`|\b(?:a )?(?P<minute>half|quarter|five|ten|twenty(?:[ -]five)?|5|10|20|25)(?: minutes)? (?:past|after|(?P<back>to|till)) ` +
			enHour + `(?:` + enHalf + `|\b)`),
		func(m match) (Phrase, bool) {
			if strings.HasSuffix(m.text[:m.groups[0]], "from ") { // From 10 to 5.
				return Phrase{}, false
			}
			return readClock(m)
		},
	},
	{words.NewPattern(`(?:^|[^:\d])(?P<it>\b` + bareClock + `(?: o'?clock\b)?` + enHalf + `)`), readClock},
	{words.NewPattern(`\b` + enHour + ` o'?clock\b`), readClock},
	{words.NewPattern(`\bat (?P<it>(?P<minute>half) ` + enHour + `)\b`), readClock}, // In Britain, half past.
}

// bareClockForms are numbers that only the word before them makes a time.
var bareClockForms = []form{
	{words.NewPattern(`(?:\b(?:at|at like|at about|around|from|between) |@ ?)(?P<it>` + bareClock + `)(?:ish)?(?:[ ,.!?-]|$)`), readClock},
	{words.NewPattern(`^(?P<it>` + bareClock + `)(?:ish)?(?:$|[,.!?]| to | \||吧)`), readClock},
	{words.NewPattern(`\| (?:and|to|until) (?P<it>` + enHour + `)(?:[ ,.!?]|$)`), readClock},
}

func fractionIn(text string) int {
	return cmp.Or(map[string]int{"half": 30, "半": 30, "quarter": 15, "一刻": 15}[text], int(numberIn(text)))
}

func readClock(m match) (Phrase, bool) {
	hours, minutes := m.number("hour"), fractionIn(m.part("minute"))
	half := m.part("half")
	if hours > 23 || hours > 12 && (half != "" || m.part("minute") == "") { // "At 20" is as likely a thermostat's.
		return Phrase{}, false
	}
	if half != "" {
		hours %= 12
	}
	if half == "p" {
		hours += 12
	}
	if m.part("back") != "" {
		minutes = -minutes
	}
	return clockAt(hours, minutes, half == "" && !strings.HasPrefix(m.part("hour"), "0"))
}

// What a reminder is for can say which half of the day it is in.
var (
	ofMorning = words.NewPattern(`起床|叫醒|[叫喊]我起|吃早[饭餐]|闹钟|\b(?:wake (?:me|us|up)|get up|an alarm)\b`)
	ofEvening = words.NewPattern(`[我该去要](?:睡觉|下班)|[吃做]晚[饭餐]|\b(?:go to (?:bed|sleep)|(?:cook|make|start|have) (?:dinner|supper))\b`)
	// mayBeEarly are the things that people are called for at dawn.
	mayBeEarly = words.NewPattern(`[叫喊]我|赶|飞机|航班|火车|高铁|机场|\b(?:flight|airport|train|plane)\b`)
)

// guessHalf gives the one half of a day in which a bare clock is usual. Six and seven are usual in both.
func guessHalf(c clock, about string) (minutes int, isSure bool) {
	inHalf := c.minutes % halfDay
	switch {
	case ofMorning.In(about) && inHalf >= 4*hour:
		return inHalf, true
	case ofEvening.In(about) && inHalf < hour:
		return fullDay + inHalf, false
	case ofEvening.In(about):
		return halfDay + inHalf, true
	case inHalf < 6*hour:
		return halfDay + inHalf, inHalf < 4*hour || !mayBeEarly.In(about)
	}
	return inHalf, inHalf >= 7*hour+30
}
