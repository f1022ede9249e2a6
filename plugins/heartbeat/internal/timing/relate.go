package timing

import (
	"cmp"
	"slices"
	"time"

	"ganglion/kit/text/when"
)

// Preceding reads a clock with no day as one in the hours before an event, if it can be.
func (p Phrase) Preceding(event time.Time) (Phrase, bool) {
	if !p.Has(Clock) || len(p.clocks) > 1 {
		return p, false
	}
	c := p.clocks[0]
	readings := []int{c.minutes % fullDay}
	if p.Has(Part) {
		readings[0] = p.part.place(c) % fullDay
	} else if c.isBare {
		readings = []int{c.minutes % halfDay, c.minutes%halfDay + halfDay}
	}
	for _, minutes := range readings {
		if at := on(event, minutes); !at.After(event) && event.Sub(at) <= 5*time.Hour {
			return Phrase{kinds: Day | Clock, day: dayOf(event), clocks: []clock{{minutes: minutes}}}, true
		}
	}
	return p, false
}

func dayOf(t time.Time) day { return day{Mention: when.Mention{From: when.Midnight(t)}} }

// Moves gives what a reminder's time becomes. What the phrase leaves unsaid stays, and a bare clock takes the nearer half of the day.
// A repeat follows a new time of day, and is left alone by a new date, which is for its next time only.
func (p Phrase) Moves(old Due, now time.Time) (Due, Doubt) {
	at := old.At.In(now.Location())
	minutes := at.Hour()*hour + at.Minute()
	if p.Has(Clock) && !p.Has(Part) && p.clocks[0].isBare {
		p.clocks = slices.Clone(p.clocks)
		p.clocks[0] = clock{minutes: nearest(p.clocks[0], minutes)}
	}
	if !p.Has(Clock|Part|Soon) && p.delay.Short == 0 && p.repeat.Unit != Minutes {
		p = p.Over(Phrase{kinds: Clock, clocks: []clock{{minutes: minutes}}})
	}
	if old.Repeat != nil && old.Repeat.Unit != Minutes && !p.Has(Dated) {
		times, doubt := p.times("")
		if len(times) < len(old.Repeat.Times) { // It does not say which of them.
			return Due{}, Unreadable
		}
		r := *old.Repeat
		r.Times, r.Early.Short = slices.Sorted(slices.Values(times)), 0
		next := r.Next(now)
		if next.IsZero() {
			doubt = cmp.Or(doubt, Passed)
		}
		return Due{At: next, Repeat: &r}, doubt
	}
	if !p.Has(Dated) && at.After(now) {
		p = p.Over(Phrase{kinds: Day, day: dayOf(at)})
	}
	due, doubt := p.Resolve(now, "")
	due.Repeat = cmp.Or(due.Repeat, old.Repeat)
	return due, doubt
}

// nearest gives the reading of a bare clock that is closest to a time, but not one that jumps into the dead of night.
func nearest(c clock, to int) int {
	distance := func(minutes int) int {
		apart := max(minutes-to, to-minutes)
		if inDay := minutes % fullDay; inDay < 5*hour && apart > 3*hour {
			return apart + fullDay
		}
		return apart
	}
	inHalf := c.minutes % halfDay
	return slices.MinFunc([]int{inHalf + halfDay, inHalf, inHalf + fullDay}, func(a, b int) int { return distance(a) - distance(b) })
}

// Describes reports whether a phrase can name a reminder, as in "the 3pm reminder" or 明天的提醒.
func (p Phrase) Describes(due Due, now time.Time) bool {
	at := due.At.In(now.Location())
	minutes := at.Hour()*hour + at.Minute()
	day, _ := p.firstDay(now) // With a doubt it is still the day that was named.
	switch {
	case !p.Has(Dated | Clock | Part), p.IsOneDay() && civil(day) != civil(at), p.Has(Repeating) && !p.repeatsAs(due.Repeat):
		return false
	case p.Has(Clock|Part) && due.Repeat != nil && len(due.Repeat.Times) > 1: // It would stand for the other times too.
		return false
	case p.Has(Clock) && p.clocks[0].isBare:
		return p.clocks[0].minutes%halfDay == minutes%halfDay
	case p.Has(Clock):
		return p.clocks[0].minutes%fullDay == minutes
	}
	return !p.Has(Part) || (time.Duration(minutes-int(p.part))*time.Minute).Abs() <= 3*time.Hour
}

func (p Phrase) repeatsAs(r *Repeat) bool {
	said, doubt := p.days(p.day.From)
	return r != nil && doubt == 0 && said.Unit == r.Unit && said.Count == r.Count &&
		slices.Equal(said.Weekdays, r.Weekdays) && slices.Equal(said.MonthDays, r.MonthDays)
}

// IsOneDay reports whether it names a day, and no repeat.
func (p Phrase) IsOneDay() bool { return p.Has(Day|MonthDays) && !p.Has(Repeating) }

// MayBeNearer reports whether the day of a phrase, such as 周五 or 4号, comes round again before an event. That one may be meant.
func (p Phrase) MayBeNearer(now, event time.Time) bool {
	day, _ := p.firstDay(now) // With a doubt it is still the day that was named.
	switch {
	case !p.IsOneDay():
		return false
	case p.Has(MonthDays):
		return !day.AddDate(0, 1, 0).After(event)
	}
	return p.day.Cycle == when.Weekly && !day.AddDate(0, 0, 7).After(event)
}
