package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

const (
	day        = 24 * time.Hour
	week       = 7 * day
	dayMinutes = 24 * 60
	noon       = 12
)

var (
	afternoon = words.NewPattern(`\bafternoons?\b|下午`)
	endOfDay  = words.NewPattern(`晚|midnight|^24`)
	noSeconds = words.NewPattern(`(\d:\d\d):00\b`)
	// everyOther leaves a day or a week out, though 每隔一小时 leaves no hour out.
	everyOther  = words.NewPattern(`每?隔\s*[一1]\s*个?(天|周|星期)`)
	padded      = words.NewPattern(`^0\d:`)
	timeRange   = words.NewPattern(`@\s*(?:[-–—~〜到至]|to|until|till)\s*@|between\s*@\s*and\s*@`)
	pastTheHour = words.NewPattern(`每个?小时的?第?\s*(\d{1,2})\s*分钟?|\b(?:hourly|every hour) at :(\d\d)\b`)
	// timesByDay would need different times on different days.
	timesByDay = words.NewPattern(`#[^@]*@[^#]*#[^@]*@|@[^#]*#[^@]*@[^#]*#`)
)

// normalize rewrites the rarer ways to give a time as the usual ones.
func normalize(text string) string {
	text = noSeconds().ReplaceAllString(text, "$1")
	text = everyOther().ReplaceAllString(text, "每2$1")
	return dayThenHour().ReplaceAllString(text, "$1 $2")
}

// marked has @ for each time of day.
func marked(text string) string {
	for _, c := range slices.Backward(when.Clocks(text)) {
		text = text[:c.From] + " @ " + text[c.To:]
	}
	return text
}

// readTimes gives minutes since midnight; those of the night after a day are past dayMinutes.
// It is not sure of a time that could be in either half of the day.
func readTimes(text string) (times []int, sure bool) {
	clocks := when.Clocks(text)
	for i, c := range clocks {
		said := text[c.From:c.To]
		hour := hourOf(c, said, when.WithoutClocks(text))
		eitherHalf := c.Bare && hour < noon && !padded.In(said)
		followsHalf := slices.ContainsFunc(clocks[:i], func(c when.Clock) bool { return !c.Bare })
		if eitherHalf && followsHalf {
			// "下午2点和5点" goes on in the same half.
			hour += times[i-1] / 60 / noon * noon
			if 60*hour+c.Minute <= times[i-1] {
				return nil, false
			}
		} else if eitherHalf && i+1 < len(clocks) && strings.HasSuffix(text[:clocks[i+1].To], "m") && hour+noon < clocks[i+1].Hour {
			return nil, false // The "pm" of "8:00 and 10:00 pm" may be for both.
		}
		if c.Hour > 23 || c.Minute > 59 {
			return nil, false
		}
		times = append(times, 60*hour+c.Minute)
	}
	return times, true
}

// hourOf places a time by the words around it, and counts the small hours of a night on from 24.
func hourOf(c when.Clock, said, around string) int {
	const lastSmallHour = 4
	atNight := c.Bare && evening.In(around)
	switch {
	case c.NextDay, c.Hour == 0 && endOfDay.In(said), atNight && c.Hour <= lastSmallHour:
		return c.Hour + 24
	case atNight && c.Hour <= noon, c.Bare && c.Hour < noon && afternoon.In(around):
		return c.Hour + noon
	}
	return c.Hour
}

// mixesDays reports days that one cron field would get wrong.
func mixesDays(text string) bool {
	text = strings.ReplaceAll(marked(text), "一次", "")
	kinds := 0
	for _, kind := range []words.Pattern{workdays, weekend, weekdays} {
		if kind.In(text) {
			text = kind().ReplaceAllString(text, "#")
			kinds++
		}
	}
	return kinds > 1 || kinds > 0 && monthly.In(text) || timesByDay.In(text)
}

// onDays is the zero Schedule where the text asks for something other than fixed times.
func onDays(times []int, days, text string) (schedule Schedule) {
	dayOfMonth := "*"
	if monthly.In(text) {
		dayOfMonth = "1"
		if match := monthDay().FindStringSubmatch(text); match != nil {
			dayOfMonth = cmp.Or(match[1], match[2])
		}
	} else if days == "" && weekly.In(text) {
		days = "1"
	}
	if timeRange.In(marked(text)) || times == nil && (afternoon.In(text) || morning.In(text) && evening.In(text)) {
		return Schedule{}
	}
	if times == nil {
		times = []int{9 * 60}
		if evening.In(text) {
			times[0] = 21 * 60
		}
	}
	for _, at := range times {
		on := days
		if at >= dayMinutes {
			if dayOfMonth != "*" {
				return Schedule{}
			}
			on = strings.Map(dayAfter, days)
		}
		schedule.Crons = append(schedule.Crons, fmt.Sprintf("%d %d %s * %s", at%60, at/60%24, dayOfMonth, cmp.Or(on, "*")))
	}
	return schedule
}

func dayAfter(r rune) rune {
	if r < '0' || r > '6' {
		return r
	}
	return '0' + (r-'0'+1)%7
}

// within is an interval that is kept to some days, or to a range of times.
// "Every 2 hours from 9:00" has no end, and gives the zero Schedule.
func within(every time.Duration, times []int, days, text string) (schedule Schedule) {
	from := 0
	to := dayMinutes - 1
	switch {
	case every%time.Minute != 0 || every >= day || monthly.In(text) || pastTheHour.In(text):
		return Schedule{}
	case len(times) == 2 && timeRange.In(marked(text)) && times[0] < times[1] && (days == "" || times[1] < dayMinutes):
		from = times[0]
		to = times[1]
	case times != nil || day%every != 0:
		return Schedule{}
	}
	var hours [60][]string
	for at := from; at <= to; at += int(every.Minutes()) {
		hours[at%60] = append(hours[at%60], strconv.Itoa(at/60%24))
	}
	for minute, list := range hours {
		if len(list) == 24 {
			list = []string{"*"}
		}
		if list != nil {
			schedule.Crons = append(schedule.Crons, fmt.Sprintf("%d %s * * %s", minute, strings.Join(list, ","), cmp.Or(days, "*")))
		}
	}
	return schedule
}
