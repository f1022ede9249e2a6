package timing

import (
	"cmp"
	"slices"
	"time"

	"ganglion/kit/text/when"
)

func (p Phrase) repeating(now time.Time, about string) (Due, Doubt) {
	start, doubt := p.firstDay(now)
	r, daysDoubt := p.days(start)
	times, timesDoubt := p.times(about)
	if doubt = cmp.Or(doubt, daysDoubt, timesDoubt); doubt != 0 {
		return Due{}, doubt
	}
	r.Since = when.Midnight(start)
	r.Times = slices.Compact(slices.Sorted(slices.Values(times)))
	if p.Has(Lead) {
		r.Early = p.lead
	}
	switch {
	case r.Unit == Minutes:
		r, doubt = p.throughTheDay(r, times, now)
	case p.Has(Clock) && p.isSpan, p.Has(Delay) && p.delay.Short > 0:
		doubt = Unreadable
	case !p.Has(Clock|Part) && r.Unit == Days && r.Count == 1 && r.Weekdays == nil, !p.Has(Clock) && r.Early.Short > 0:
		doubt = NoTime
	case !p.Has(Clock|Part|Day) && r.Unit == Days && r.Count > 1:
		r.Since = r.Since.AddDate(0, 0, r.Count) // Said when it has just been done.
	}
	if doubt != 0 {
		return Due{}, doubt
	}
	return p.begin(r, now)
}

// days gives the days that a cycle falls on. A weekly one with no weekday takes that of its first day, and so on.
func (p Phrase) days(start time.Time) (Repeat, Doubt) {
	r := p.repeat
	if !p.Has(Cycle) || r.Unit == Days && r.Count == 1 && p.Has(Weekdays) {
		r.Unit, r.Count = Weeks, 1
	}
	switch {
	case r.Nth != 0 && r.Unit != Months, p.Has(MonthDays) && (r.Unit != Months || p.Has(Weekdays)),
		p.Has(Weekdays) && r.Nth == 0 && r.Unit != Weeks && r.Unit != Minutes:
		return r, Unreadable
	case r.Unit == Minutes, r.Unit == Days, p.Has(Weekdays | MonthDays):
	case !p.Has(Day | Delay):
		return r, WhichDay
	case r.Unit == Weeks:
		r.Weekdays = []time.Weekday{start.Weekday()}
	case p.day.Cycle == when.Weekly:
		return r, Unreadable
	case r.Unit == Months && p.day.Cycle == when.Monthly:
		r.MonthDays = []int{lastOfMonth}
	case r.Unit == Months:
		r.MonthDays = []int{start.Day()}
	default:
		r.Yearly = cmp.Or(p.day.Anniversary, when.Anniversary{Month: int(start.Month()), Day: start.Day()})
	}
	return r, 0
}

// throughTheDay lays out an interval: between two times of each day, or else round the clock from its start.
func (p Phrase) throughTheDay(r Repeat, times []int, now time.Time) (Repeat, Doubt) {
	step := r.Count
	r.Times = nil
	switch {
	case p.Has(Clock) && p.isSpan && times[0] < times[1]:
		for minutes := times[0]; minutes <= times[1]; minutes += step {
			r.Times = append(r.Times, minutes)
		}
		r.Unit, r.Count = Days, 1
		if p.Has(Day) && !p.Has(End|Weekdays) { // 今天9点到18点每小时.
			r.Until = on(r.Since, times[1]+1)
		}
	case p.Has(Weekdays | Lead), p.Has(Clock) && len(times) > 1, p.Has(Day|Part) && !p.Has(Clock):
		return r, Unreadable
	case p.Has(Clock):
		r.Since = on(r.Since, times[0])
	default:
		r.Since = now.Add(time.Duration(step) * time.Minute).Truncate(time.Second)
	}
	return r, 0
}

// begin finds the first time, from which every second week and the like then count.
func (p Phrase) begin(r Repeat, now time.Time) (Due, Doubt) {
	each := r
	if r.Unit != Minutes {
		each.Count = 1
	}
	first := each.next(now)
	if r.Unit != Minutes && r.Count > 1 {
		r.Since = when.Midnight(r.Early.After(first).Add(-time.Duration(r.Times[0]) * time.Minute).Add(12 * time.Hour))
	}
	switch {
	case !p.Has(End):
	case p.lastDay.IsZero() && r.Unit == Minutes:
		r.Until = p.lasts.After(now).Add(time.Second)
	case p.lastDay.IsZero():
		r.Until = when.Midnight(p.lasts.After(first))
	default:
		r.Until = p.lastDay.AddDate(0, 0, 1)
	}
	if first.IsZero() || r.Next(now).IsZero() {
		return Due{}, Passed
	}
	return Due{At: first, Repeat: &r, IsAssumed: !p.Has(Clock) && r.Unit != Minutes}, 0
}
