package activity

import (
	"time"

	"ganglion/plugins/heartbeat/api"
)

// A Period is the time after From, up to and including To.
type Period struct{ From, To time.Time }

// LastDays is the period of some calendar days that ends now.
func LastDays(days int, now time.Time) Period {
	return Period{From: now.AddDate(0, 0, -days), To: now}
}

// Holds reports whether a time is in the period.
func (p Period) Holds(t time.Time) bool { return t.After(p.From) && !t.After(p.To) }

// A Tally is the counts since the one before it.
type Tally struct {
	Time time.Time `json:"time"`
	api.Figures
}

// Tallies are in the order in which they were written.
type Tallies []Tally

func noFigures() api.Figures {
	return api.Figures{Tools: map[string]int{}, Jobs: map[api.Outcome]int{}}
}

// Sum adds up those of a period.
func (tallies Tallies) Sum(period Period) api.Figures {
	sum := noFigures()
	for _, t := range tallies {
		if !period.Holds(t.Time) {
			continue
		}
		sum.Turns += t.Turns
		sum.Commands += t.Commands
		sum.FailedCommands += t.FailedCommands
		sum.Corrections += t.Corrections
		sum.PollsEnded += t.PollsEnded
		sum.ModelCalls += t.ModelCalls
		for tool, calls := range t.Tools {
			sum.Tools[tool] += calls
		}
		for outcome, runs := range t.Jobs {
			sum.Jobs[outcome] += runs
		}
	}
	return sum
}
