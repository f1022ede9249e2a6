package extract

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk/sdktest"
)

var (
	noon     = time.Date(2026, 5, 2, 12, 0, 0, 0, time.UTC)
	defaults = Settings{Enabled: true, DailyCalls: 30, PauseMinutes: 5}
)

func turnsAgo(count int, ago time.Duration) (turns []waiting.Turn) {
	for i := range count {
		turns = append(turns, waiting.Turn{ID: strconv.Itoa(i), Time: noon.Add(-ago), Text: "a turn"})
	}
	return turns
}

func TestWhenACallIsDue(t *testing.T) {
	const today = "2026-05-02"
	for name, c := range map[string]struct {
		ledger ledger
		turns  []waiting.Turn
		want   bool
	}{
		"while the chat goes on":    {ledger{}, turnsAgo(11, time.Minute), false},
		"with a full batch":         {ledger{}, turnsAgo(12, 0), true},
		"after a pause":             {ledger{}, turnsAgo(1, 5*time.Minute), true},
		"at a session's end":        {ledger{DueUpTo: noon}, turnsAgo(1, 0), true},
		"with half the calls used":  {ledger{Day: today, Calls: 15}, turnsAgo(1, 30*time.Minute), false},
		"at the cap":                {ledger{Day: today, Calls: 30}, turnsAgo(50, 2*time.Hour), false},
		"the day after the cap":     {ledger{Day: "2026-05-01", Calls: 30}, turnsAgo(1, time.Hour), true},
		"soon after a failure":      {ledger{Failures: 3, FailedAt: noon.Add(-3 * time.Minute)}, turnsAgo(12, 0), false},
		"an hour after many":        {ledger{Failures: 99, FailedAt: noon.Add(-time.Hour)}, turnsAgo(12, 0), true},
		"for cues alone":            {ledger{Day: today, Calls: 9}, nil, true},
		"for cues, past their part": {ledger{Day: today, Calls: 10}, nil, false},
	} {
		if _, isDue := defaults.plan(c.ledger, c.turns, noon); isDue != c.want {
			t.Errorf("%s: due is %v", name, isDue)
		}
	}
}

func TestATurnThatTheModelCannotTakeHoldsUpNoOther(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		turns := turnsAgo(rapid.IntRange(2, 60).Draw(t, "turns"), time.Hour)
		refused := turns[rapid.IntRange(0, len(turns)-1).Draw(t, "refused")].ID
		for calls := 0; len(turns) > 1; calls++ {
			if calls == 30 {
				t.Fatalf("%d turns still wait", len(turns))
			}
			next := batch{turns: leastFailed(turns)}
			if !next.hasTurn(refused) {
				turns = slices.DeleteFunc(turns, func(turn waiting.Turn) bool { return next.hasTurn(turn.ID) })
			}
			for i := range turns {
				if next.hasTurn(turns[i].ID) {
					turns[i].Failures++
				}
			}
		}
	})
}
