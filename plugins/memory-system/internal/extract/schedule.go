package extract

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// fullBatch is how many turns are read without waiting for a pause.
	fullBatch = 12
	// longPause takes the usual pause's place once half of the day's calls are used.
	longPause = time.Hour
	// stuckAfter is how many failures leave a turn one try a day. A provider may refuse it for good.
	stuckAfter  = 12
	longestRest = time.Hour
)

// ledger is what the schedule remembers.
type ledger struct {
	Version int    `json:"version"`
	Day     string `json:"day,omitempty"`
	Calls   int    `json:"calls,omitempty"` // On that day.
	// DueUpTo makes the turns up to then due with no pause, as at a session's end.
	DueUpTo  time.Time `json:"due_up_to,omitzero"`
	Failures int       `json:"failures,omitempty"` // In a row.
	FailedAt time.Time `json:"failed_at,omitzero"`
	// Cause is a provider's error, or our own words. It holds nothing of a reply.
	Cause string `json:"cause,omitempty"`
}

func (e *Extractor) ledger() durable.Doc[ledger] {
	return durable.Doc[ledger]{Path: filepath.Join(e.Queue.Dir(), "calls.json"), Version: 1, Default: func() ledger { return ledger{Version: 1} }}
}

func (l ledger) callsOn(now time.Time) int {
	if l.Day != now.Format(time.DateOnly) {
		return 0
	}
	return l.Calls
}

// isResting holds for a while after a failure: a minute, and twice as long after each next one.
func (l ledger) isResting(now time.Time) bool {
	return l.Failures > 0 && now.Sub(l.FailedAt).Abs() < min(time.Minute<<min(l.Failures-1, 10), longestRest)
}

// plan says whether a call is due, and with which turns. With none, it is for cues alone.
func (s Settings) plan(l ledger, turns []waiting.Turn, now time.Time) (next []waiting.Turn, isDue bool) {
	calls := l.callsOn(now)
	if calls >= s.DailyCalls || l.isResting(now) {
		return nil, false
	}
	if calls > 0 {
		turns = slices.DeleteFunc(slices.Clone(turns), func(turn waiting.Turn) bool { return turn.Failures >= stuckAfter })
	}
	if len(turns) == 0 {
		// Older memories must not use up the calls that the day's talk needs.
		return nil, 3*calls < s.DailyCalls
	}
	pause := time.Duration(s.PauseMinutes) * time.Minute
	if 2*calls >= s.DailyCalls {
		pause = max(pause, longPause)
	}
	hasPaused := now.Sub(turns[len(turns)-1].Time).Abs() >= pause
	return leastFailed(turns), len(turns) >= fullBatch || hasPaused || !turns[0].Time.After(l.DueUpTo)
}

// leastFailed gives turns that have failed least often, and the fewer the more often they have.
// So a turn that the model cannot take ends up alone, and holds up no other.
func leastFailed(turns []waiting.Turn) []waiting.Turn {
	least := slices.MinFunc(turns, func(a, b waiting.Turn) int { return a.Failures - b.Failures }).Failures
	turns = slices.DeleteFunc(slices.Clone(turns), func(turn waiting.Turn) bool { return turn.Failures > least })
	return firstTurns(turns, max(1, mostTurns>>min(least/2, 10)))
}

// MakeDue has the turns that wait read at the next chance, if one of them is of a session. With no session, any will do.
func (e *Extractor) MakeDue(ctx context.Context, session string) (isDue bool, _ error) {
	turns, err := e.Queue.Read()
	if err != nil || !slices.ContainsFunc(turns, func(turn waiting.Turn) bool { return session == "" || turn.Session == session }) {
		return false, err
	}
	_, err = e.ledger().Update(ctx, func(l *ledger) error {
		l.DueUpTo = turns[len(turns)-1].Time
		return nil
	})
	return true, err
}

// CatchUp makes the calls that are due. It does nothing while another process, or another goroutine, is at it.
func (e *Extractor) CatchUp(ctx context.Context) error {
	if err := e.tidy(ctx); err != nil || !e.Settings.Enabled {
		return err
	}
	if _, isDue, err := e.due(ctx); err != nil || !isDue {
		return err
	}
	release, err := job.Lease(e.Queue.Dir()).Take(ctx, job.Poll)
	if errors.Is(err, job.ErrHeld) {
		return nil
	}
	if err != nil {
		return err
	}
	defer release()
	for {
		turns, isDue, err := e.due(ctx)
		if err != nil || !isDue {
			return err
		}
		if err := e.call(ctx, turns); err != nil {
			return err
		}
	}
}

// tidy leaves no talk on disk that nothing will read.
func (e *Extractor) tidy(ctx context.Context) error {
	last := e.Conversations.Read(e.Owner).Last
	if last != nil && (!e.Settings.Enabled || last.HasLapsed(time.Now())) {
		if err := e.Conversations.Update(ctx, e.Owner, func(state *conversation.State) { state.Last = nil }); err != nil {
			return err
		}
	}
	if e.Settings.Enabled {
		return nil
	}
	return e.Queue.Revise(ctx, func(*waiting.Turn) bool { return false })
}

func (e *Extractor) due(ctx context.Context) ([]waiting.Turn, bool, error) {
	calls, ledgerErr := e.ledger().Read()
	turns, queueErr := e.Queue.Read()
	if err := errors.Join(ledgerErr, queueErr); err != nil {
		return nil, false, err
	}
	now := e.Scrubber.Store.Now()
	next, isDue := e.Settings.plan(calls, turns, now)
	if !isDue || len(next) > 0 {
		return next, isDue, nil
	}
	// A memory that was just saved waits for a pause too, so that those saved with it share its call.
	settled := now.Add(-time.Duration(e.Settings.PauseMinutes) * time.Minute)
	isDue, err := access.Read(ctx, e.Scrubber.Store, e.Owner, func(view *access.View) (bool, error) {
		for ref := range view.Tx.UnreviewedRefs() {
			if !ref.Time.After(settled) {
				return true, nil
			}
		}
		return false, nil
	})
	return nil, isDue, err
}

// call counts a call before it is made, so that one which a crash cuts short counts too.
func (e *Extractor) call(ctx context.Context, turns []waiting.Turn) error {
	now := e.Scrubber.Store.Now()
	_, err := e.ledger().Update(ctx, func(l *ledger) error {
		l.Calls = l.callsOn(now) + 1
		l.Day = now.Format(time.DateOnly)
		return nil
	})
	if err != nil {
		return err
	}
	failure := e.read(ctx, e.Owner, turns, &api.Learned{})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return e.record(ctx, batch{turns: turns}, failure)
}

func (e *Extractor) record(ctx context.Context, b batch, failure error) error {
	const causeCharacters = 200
	_, err := e.ledger().Update(ctx, func(l *ledger) error {
		if failure == nil {
			*l = ledger{Version: l.Version, Day: l.Day, Calls: l.Calls, DueUpTo: l.DueUpTo}
			return nil
		}
		l.Failures++
		l.FailedAt = e.Scrubber.Store.Now()
		l.Cause = lang.Clip(redact.Secrets(sdk.Explain(failure, lang.English).Message), causeCharacters)
		return nil
	})
	if err != nil || failure == nil {
		return err
	}
	slog.Warn("learning failed, and its turns wait", "error", failure)
	return e.Queue.Revise(ctx, func(turn *waiting.Turn) bool {
		if b.hasTurn(turn.ID) {
			turn.Failures++
		}
		return true
	})
}

// Checkup says what learning has cost today, and why it fails if it does.
func (e *Extractor) Checkup(language lang.Code) (found sdk.Findings) {
	const check = "learning"
	if !e.Settings.Enabled {
		return found
	}
	calls, ledgerErr := e.ledger().Read()
	turns, queueErr := e.Queue.Read()
	found.AddFailure(language, check, sdk.Warning, errors.Join(ledgerErr, queueErr))
	if calls.Failures > 0 && len(turns) > 0 {
		found.Add(language, check, sdk.Warning,
			lang.T("Learning from talk fails (turns waiting: %d): %s", "从聊天中学习失败，有 %d 轮对话在等待：%s", len(turns), calls.Cause),
			lang.T("It is tried again by itself. If you have just set learning.model, run `ganglion setup`.",
				"稍后会自动重试。如果刚设置了 learning.model，请运行 `ganglion setup`。"))
		return found
	}
	found.Add(language, check, sdk.Fine,
		lang.T("Learning from talk: %d of %d model calls today; turns waiting: %d", "从聊天中学习：今天已调用模型 %d/%d 次，%d 轮对话在等待",
			calls.callsOn(e.Scrubber.Store.Now()), e.Settings.DailyCalls, len(turns)), lang.Text{})
	return found
}
