package timing

import (
	"slices"
	"time"

	"ganglion/kit/text/when"
	"ganglion/plugins/heartbeat/internal/schedule"
)

// Unit is what a Repeat counts.
type Unit string

// The units.
const (
	Minutes Unit = "minute"
	Days    Unit = "day"
	Weeks   Unit = "week"
	Months  Unit = "month"
	Years   Unit = "year"
)

const (
	// lastOfMonth is the last day of every month, since a day that a month lacks falls on its last.
	lastOfMonth = 31
	// lastOfItsKind is the Nth of "the last Friday".
	lastOfItsKind = -1
	// farthestDays reaches the next 29 February.
	farthestDays = 9 * 366
)

// A Repeat is when a reminder comes again.
type Repeat struct {
	Unit  Unit `json:"unit"`
	Count int  `json:"count"`
	// Since is the time that Count counts from, and Until the first that is too late.
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`

	// Times are minutes of the day, in order.
	Times     []int            `json:"times,omitempty"`
	Weekdays  []time.Weekday   `json:"weekdays,omitempty"`
	Nth       int              `json:"nth,omitempty"` // Which such weekday of the month.
	MonthDays []int            `json:"month_days,omitempty"`
	Yearly    when.Anniversary `json:"yearly,omitzero"`
	// Early is how long before those times it comes.
	Early Length `json:"early,omitzero"`
}

// Next gives its first time after another, in that one's zone. It is the zero time when there is no more.
func (r Repeat) Next(after time.Time) time.Time {
	next := r.next(after)
	if !r.Until.IsZero() && !next.Before(r.Until) {
		return time.Time{}
	}
	return next
}

func (r Repeat) next(after time.Time) time.Time {
	if r.Count < 1 { // Edited by hand.
		return time.Time{}
	}
	since := r.Since.In(after.Location())
	if r.Unit == Minutes {
		if after.Before(since) {
			return since
		}
		step := time.Duration(r.Count) * time.Minute
		return since.Add(after.Sub(since).Truncate(step) + step)
	}
	yesterday := max(daysBetween(after, since), -1) // Its night may not be over.
	for ahead := yesterday; ahead <= yesterday+farthestDays; ahead++ {
		day := time.Date(after.Year(), after.Month(), after.Day()+ahead, 12, 0, 0, 0, after.Location())
		if !r.fallsOn(day) || !r.isInStep(since, day) {
			continue
		}
		for _, minutes := range r.Times {
			if at := r.Early.before(on(day, minutes)); at.After(after) {
				return at
			}
		}
	}
	return time.Time{}
}

// on is a time on the wall clock.
func on(day time.Time, minutes int) time.Time {
	return schedule.Instant(time.Date(day.Year(), day.Month(), day.Day(), 0, minutes, 0, 0, time.UTC), day.Location())
}

func (r Repeat) fallsOn(day time.Time) bool {
	last := time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	switch {
	case r.Unit == Years:
		next, _ := r.Yearly.From(day) // One that never comes is no day's.
		return civil(next) == civil(day)
	case r.MonthDays != nil:
		return slices.ContainsFunc(r.MonthDays, func(date int) bool { return min(date, last) == day.Day() })
	case r.Weekdays != nil && !slices.Contains(r.Weekdays, day.Weekday()):
		return false
	case r.Nth == lastOfItsKind:
		return day.Day()+7 > last
	}
	return r.Nth == 0 || r.Nth == (day.Day()+6)/7
}

// isInStep reports whether a day is in one of the days, weeks or months that Count leaves in.
func (r Repeat) isInStep(since, day time.Time) bool {
	const mondayBefore1970 = 3
	apart := daysBetween(since, day)
	switch r.Unit {
	case Weeks:
		apart = (civil(day)+mondayBefore1970)/7 - (civil(since)+mondayBefore1970)/7
	case Months:
		apart = 12*(day.Year()-since.Year()) + int(day.Month()-since.Month())
	}
	return apart%r.Count == 0
}

// Gap is the shortest time between two of a day's reminders, or a day where there is but one.
func (r Repeat) Gap() time.Duration {
	gap := fullDay
	if r.Unit == Minutes {
		gap = r.Count
	}
	for i := 1; i < len(r.Times); i++ {
		gap = min(gap, r.Times[i]-r.Times[i-1])
	}
	return time.Duration(gap) * time.Minute
}
