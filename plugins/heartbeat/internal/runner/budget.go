package runner

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A Budget is the day's cap on the model calls of all of an agent's jobs.
type Budget struct {
	Host     sdk.Host
	Store    jobs.Store
	Notifier notify.Notifier
	Activity *activity.Recorder
	PerDay   int

	made atomic.Int64
}

// Reserve takes calls from the cap before they are made, so that a crash cannot hide them. If there are none, it says why.
func (b *Budget) Reserve(ctx context.Context, caller sdk.Caller, now time.Time, wanted int) (allowed int, refusal lang.Text) {
	reach, err := sdk.Reach.Call(ctx, b.Host, caller, sdk.None{})
	if err != nil || !reach.Agent() {
		slog.Debug("a job gets no model call, since there is no agent here")
		return 0, lang.T("there is no agent here; it waits for the Gateway, or for --agent-cmd",
			"这里没有可用的智能体；等待 Gateway 或 --agent-cmd")
	}
	usedUp := lang.T("today's %d model calls are used up (heartbeat.daily_model_calls)",
		"今天的 %d 次模型调用已用完（heartbeat.daily_model_calls）", b.PerDay)
	var isFirstRefusal bool
	err = b.Store.Update(ctx, now, func(s *jobs.State) error {
		allowed = max(0, min(wanted, b.PerDay-s.ModelCalls))
		s.ModelCalls += allowed
		if allowed == 0 {
			isFirstRefusal = !s.CapTold && b.PerDay > 0
			s.CapTold = true
		}
		return nil
	})
	if isFirstRefusal {
		notice := lang.T("Jobs that need the model wait until tomorrow: ", "需要模型的定时作业将推迟到明天：").Then(usedUp)
		err = b.Notifier.Tell(ctx, caller, now, notice)
	}
	switch {
	case err != nil:
		return 0, lang.Plain(sdk.Explain(err, caller.Lang).Message)
	case allowed == 0:
		slog.Debug("a job gets no model call, since the day's cap is reached", "cap", b.PerDay)
		return 0, usedUp
	}
	return allowed, lang.Text{}
}

// Spend reserves and counts one call that is about to be made.
func (b *Budget) Spend(ctx context.Context, caller sdk.Caller, now time.Time) (refusal lang.Text, ok bool) {
	allowed, refusal := b.Reserve(ctx, caller, now, 1)
	if allowed == 0 {
		return refusal, false
	}
	b.Count(now, 1)
	return lang.Text{}, true
}

// AllowsAny is false where jobs never get a model: there is no agent, or the cap is 0.
func (b *Budget) AllowsAny(ctx context.Context, caller sdk.Caller) bool {
	reach, err := sdk.Reach.Call(ctx, b.Host, caller, sdk.None{})
	return b.PerDay > 0 && (err != nil || reach.Agent())
}

// Refund gives back calls that were reserved and not made.
func (b *Budget) Refund(ctx context.Context, now time.Time, unused int) error {
	return b.Store.Update(ctx, now, func(s *jobs.State) error {
		s.ModelCalls = max(0, s.ModelCalls-unused)
		return nil
	})
}

// Count notes calls as made, for the reports and for Made.
func (b *Budget) Count(now time.Time, calls int) {
	b.made.Add(int64(calls))
	b.Activity.Count(now, func(f *api.Figures) { f.ModelCalls += calls })
}

// Made is how many calls this process has counted.
func (b *Budget) Made() int { return int(b.made.Load()) }
