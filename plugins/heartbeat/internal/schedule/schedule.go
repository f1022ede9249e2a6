// Package schedule reads a cadence as people write it, and says when it next comes round.
package schedule

import (
	"time"

	"github.com/adhocore/gronx"

	"ganglion/kit/text/words"
)

// Schedule is an interval, or times on the wall clock.
type Schedule struct {
	Every time.Duration
	Crons []string
}

// After is the next time that a job is due, given that it was due at due and ran at now.
// However much was missed, that run has made up for it.
func (s Schedule) After(due, now time.Time, zone *time.Location) time.Time {
	if s.Every == 0 {
		return s.onTheClock(now, zone)
	}
	if next := due.Add(s.Every); next.After(now) && !due.After(now) {
		return next
	}
	// Whole minutes, so that the jitter of a system cron cannot make it miss by a second.
	return now.Truncate(time.Minute).Add(s.Every)
}

// First is when a job that is new at now is due: at once for an interval.
func (s Schedule) First(now time.Time, grace time.Duration, zone *time.Location) time.Time {
	if s.Every > 0 {
		return now.Truncate(time.Minute)
	}
	return s.onTheClock(now.Add(-grace), zone)
}

// onTheClock works on wall time, where no hour is skipped or repeated. It is the zero time if there is no next.
func (s Schedule) onTheClock(after time.Time, zone *time.Location) (soonest time.Time) {
	for _, cron := range s.Crons {
		at, ok := nextTick(cron, after, zone)
		if ok && (soonest.IsZero() || at.Before(soonest)) {
			soonest = at
		}
	}
	return soonest
}

// nextTick passes over a wall time that the clock has shown already, as it does when it is put back.
func nextTick(cron string, after time.Time, zone *time.Location) (at time.Time, ok bool) {
	wall := wallTime(after, zone)
	for {
		next, err := gronx.NextTickAfter(cron, wall, false)
		if err != nil || !next.After(wall) {
			return time.Time{}, false
		}
		if at := Instant(next, zone); at.After(after) {
			return at, true
		}
		wall = next
	}
}

func wallTime(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second).Truncate(time.Minute)
}

// Instant is when the clock first shows a time, or jumps over it. The wall time is given as if in UTC.
func Instant(wall time.Time, zone *time.Location) time.Time {
	var candidate time.Time
	for _, near := range []time.Time{wall.Add(-24 * time.Hour), wall.Add(24 * time.Hour)} {
		_, offset := near.In(zone).Zone()
		candidate = wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if wallTime(candidate, zone).Equal(wall) {
			return candidate
		}
	}
	_, jump := candidate.ZoneBounds()
	return jump
}

// PerDay is how often it comes round in a day, on average.
func (s Schedule) PerDay() (runs float64) {
	if s.Every > 0 {
		return float64(24*time.Hour) / float64(s.Every)
	}
	for _, cron := range s.Crons {
		runs += ticksPerDay(cron)
	}
	return runs
}

var sameEachWeek = words.NewPattern(`^\S+ \S+ \* \* [\d*,-]+$`)

// ticksPerDay counts the ticks of one day only, since a cron line has the same on each of its days.
func ticksPerDay(cron string) float64 {
	days := 365
	if sameEachWeek.In(cron) {
		days = 7
	}
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	ticks, activeDays := 0, 0
	for day := start; ; day = day.AddDate(0, 0, 1) {
		at, ok := nextTick(cron, day.Add(-time.Minute), time.UTC)
		if !ok || !at.Before(start.AddDate(0, 0, days)) {
			return float64(ticks*activeDays) / float64(days)
		}
		day = at.Truncate(24 * time.Hour)
		activeDays++
		for ; activeDays == 1 && ok && at.Before(day.AddDate(0, 0, 1)); at, ok = nextTick(cron, at, time.UTC) {
			ticks++
		}
	}
}
