package timing

import (
	"cmp"
	"time"

	"ganglion/kit/text/when"
)

// Due is a phrase's one reading.
type Due struct {
	At     time.Time
	Repeat *Repeat
	// IsAssumed says that no clock was given, and the usual one was taken.
	IsAssumed bool
}

// A Doubt is why a phrase has no one reading. The zero value is none.
type Doubt int

// The doubts. A question can settle each but Unreadable.
const (
	NoTime  Doubt = iota + 1
	NoEvent       // It is to come ahead of something whose time is not given.
	WhichDay
	WhichHalf
	Passed
	Unreadable // Its pieces do not go together, or are of a day that is over.
)

// farthestYears is beyond any real plan.
const farthestYears = 30

// Resolve gives the time that a phrase means. about is the folded words around it, which can tell a morning from an evening.
func (p Phrase) Resolve(now time.Time, about string) (due Due, doubt Doubt) {
	switch {
	case p.Has(Vague), p.Has(Day) && p.day.isUnsure:
		return Due{}, WhichDay
	case p.Has(Soon) && !p.Has(Clock|Delay|Part|Lead), p.Only(SameDay | Soon):
		return Due{}, NoTime
	case p.Has(Day) && !p.Has(Repeating) && daysBetween(now, p.day.From) < 0: // Talk of the past.
		return Due{}, Unreadable
	case p.Has(End) && !p.Has(Repeating) && p.Has(Clock|Part): // 连续七天，下午一点.
		due, doubt = p.Over(cycleOf(Days, 1)).repeating(now, about)
	case p.Has(Repeating):
		due, doubt = p.repeating(now, about)
	default:
		due, doubt = p.once(now, about)
	}
	if doubt == 0 && due.At.Year() > now.Year()+farthestYears {
		return Due{}, Unreadable
	}
	return due, doubt
}

func (p Phrase) once(now time.Time, about string) (Due, Doubt) {
	switch {
	case p.Has(End), len(p.clocks) > 1 && p.Has(Clock), p.Has(Delay) && p.fromDay != p.Has(Day) && !p.isToday(now):
		return Due{}, Unreadable
	case p.Has(Delay) && p.delay.Short > 0:
		if p.Has(Clock | Part | MonthDays) {
			return Due{}, Unreadable
		}
		return p.ahead(Due{At: p.delay.After(now).Truncate(time.Second)}, now)
	case p.Has(Lead) && (p.lead.Short > 0 && !p.Has(Clock) || p.lead.Short == 0 && !p.Has(Dated)):
		return Due{}, NoEvent
	case !p.Has(Dated):
		return p.undated(now, about)
	}
	day, doubt := p.firstDay(now)
	times, timesDoubt := p.times(about)
	isToday := civil(day) == civil(now)
	if isToday && p.Has(Clock) && p.clocks[0].isBare && !p.Has(Part) && p.day.Cycle != when.Weekly {
		return p.today(now, about)
	}
	if doubt = cmp.Or(doubt, timesDoubt); doubt != 0 {
		return Due{}, doubt
	}
	at := on(day, times[0])
	switch {
	case isToday && times[0] >= fullDay && on(day, times[0]-fullDay).After(now):
		at = on(day, times[0]-fullDay) // 今晚一点, said at half past midnight.
	case isToday && !at.After(now) && p.Has(Day) && p.day.Cycle == when.Weekly:
		at = on(day.AddDate(0, 0, 7), times[0])
	}
	return p.ahead(Due{At: at, IsAssumed: !p.Has(Clock)}, now)
}

func (p Phrase) isToday(now time.Time) bool { return p.Has(Day) && civil(p.day.From) == civil(now) }

// ahead takes off the lead, and doubts a time that has passed.
func (p Phrase) ahead(due Due, now time.Time) (Due, Doubt) {
	if p.Has(Lead) {
		due.At = p.lead.before(due.At)
	}
	switch {
	case due.At.After(now):
		return due, 0
	case due.IsAssumed && civil(due.At) == civil(now):
		return Due{}, NoTime
	}
	return Due{}, Passed
}

// firstDay gives the day that is named, or else today.
func (p Phrase) firstDay(now time.Time) (time.Time, Doubt) {
	day := now
	if p.Has(Day) {
		day = p.day.From
	}
	if p.Has(Delay) {
		day = p.delay.After(day)
	}
	if !p.Has(MonthDays) || p.Has(Cycle) {
		return day, 0
	}
	dated := now
	for dated.Day() != p.repeat.MonthDays[0] {
		dated = dated.AddDate(0, 0, 1)
	}
	isItsWeekday := p.day.Cycle == when.Weekly && day.Weekday() == dated.Weekday()
	if len(p.repeat.MonthDays) > 1 || p.Has(Day|Delay) && !isItsWeekday && civil(day) != civil(dated) {
		return day, Unreadable
	}
	return dated, 0
}

// times gives the minutes of a day that is named.
func (p Phrase) times(about string) (times []int, doubt Doubt) {
	switch {
	case !p.Has(Clock) && p.Has(Part):
		return []int{int(p.part)}, 0
	case !p.Has(Clock):
		return []int{int(morning)}, 0
	}
	for i, c := range p.clocks {
		minutes, isSure := c.minutes, true
		switch {
		case i > 0 && c.isBare: // 下午2点和5点 goes on through the day.
			minutes = times[i-1] + 1 + (c.minutes-times[i-1]-1+2*fullDay)%halfDay
		case p.Has(Part):
			minutes = p.part.place(c)
		case c.isBare:
			minutes, isSure = guessHalf(c, about)
			// The "pm" of "8 and 10 pm" may be for both.
			isSure = isSure && (p.isSpan || len(p.clocks) == 1 || p.clocks[1].isBare)
		}
		if !isSure {
			return nil, WhichHalf
		}
		times = append(times, minutes)
	}
	return times, 0
}

// undated takes the next time that the clock shows.
func (p Phrase) undated(now time.Time, about string) (Due, Doubt) {
	if p.Has(Clock) && p.clocks[0].isBare && !p.Has(Part) {
		return p.nextBare(now, about)
	}
	times, _ := p.times(about) // Only a bare clock is doubted.
	at := on(now, times[0]%fullDay)
	// A part of the day that has begun may be today's or tomorrow's.
	hasBegun := !p.Has(Clock) && p.part != earlyMorning && p.part != morning && now.Sub(at) < 4*time.Hour
	if !at.After(now) && !hasBegun {
		at = on(now.AddDate(0, 0, 1), times[0]%fullDay)
	}
	return p.ahead(Due{At: at, IsAssumed: !p.Has(Clock)}, now)
}

// nextBare takes the next of a bare clock's two times, unless that is in the dead of night or the wrong half for its purpose.
func (p Phrase) nextBare(now time.Time, about string) (Due, Doubt) {
	minutes := p.clocks[0].minutes % halfDay
	for !on(now, minutes).After(now) {
		minutes += halfDay
	}
	usual, _ := guessHalf(p.clocks[0], about)
	isUsual := minutes%fullDay == usual%fullDay
	isDeadOfNight := minutes%fullDay >= hour && minutes%fullDay < 6*hour && on(now, minutes).Sub(now) > 3*time.Hour
	switch {
	case !isUsual && ofMorning.In(about) && usual < halfDay && on(now, minutes).Sub(now) > 2*time.Hour:
		minutes += halfDay
	case !isUsual && (isDeadOfNight || ofEvening.In(about) && on(now, minutes).Sub(now) > 3*time.Hour):
		return Due{}, WhichHalf
	}
	return p.ahead(Due{At: on(now, minutes)}, now)
}

// today takes the one of a bare clock's times that is still to come, or else the usual one.
func (p Phrase) today(now time.Time, about string) (Due, Doubt) {
	minutes, isSure := guessHalf(p.clocks[0], about)
	if inHalf := p.clocks[0].minutes % halfDay; !on(now, inHalf).After(now) {
		minutes, isSure = halfDay+inHalf, true
	}
	if !isSure {
		return Due{}, WhichHalf
	}
	return p.ahead(Due{At: on(now, minutes)}, now)
}
