package routines

import (
	"cmp"
	"context"
	"errors"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/plugins/heartbeat/internal/runner"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// callsPerRun bounds what open tasks take of the day's cap at one time.
const callsPerRun = 10

// Tasks carries on task-tree's open goals.
type Tasks struct {
	Host     sdk.Host
	Budget   *runner.Budget
	Notifier notify.Notifier
}

// Run implements jobs.Routine. It sets model calls aside before it starts, and gives back those that it did not use.
func (t Tasks) Run(ctx context.Context, caller sdk.Caller, now time.Time) api.Ran {
	receipt := sdk.Receipt{Command: "(tasks)"}
	ready, err := tasks.CarryOn.Call(ctx, t.Host, caller, tasks.CarryOnInput{}) // With no calls, it only looks.
	if err != nil {
		return runner.Failed(err, caller.Lang, receipt)
	}
	if ready.Outcome == nil {
		return api.Ran{Status: api.Skipped, Receipt: receipt}.Because(lang.T("no task is ready", "没有可做的任务"), caller.Lang)
	}
	allowed, refusal := t.Budget.Reserve(ctx, caller, now, callsPerRun)
	if allowed == 0 {
		return api.Ran{Status: api.Deferred, Receipt: receipt}.Because(refusal, caller.Lang)
	}
	worked, err := tasks.CarryOn.Call(ctx, t.Host, caller, tasks.CarryOnInput{ModelCalls: allowed})
	if err != nil {
		t.Budget.Count(now, allowed) // How many were made is not known.
		return runner.Failed(err, caller.Lang, receipt)
	}

	outcome := *cmp.Or(worked.Outcome, &tasks.Outcome{Run: tasks.Paused})
	t.Budget.Count(now, outcome.ModelCalls)
	err = t.Budget.Refund(ctx, now, allowed-outcome.ModelCalls)
	if outcome.Run != tasks.Paused {
		tellErr := t.Notifier.Tell(ctx, caller, now, lang.Plain(outcome.Render(caller.Lang)))
		err = errors.Join(err, tellErr)
	}
	receipt.Output = lang.Clip(outcome.Outline().In(caller.Lang), runner.ReceiptCharacters)
	switch {
	case err != nil:
		return runner.Failed(err, caller.Lang, receipt)
	case outcome.Run == tasks.Paused && outcome.ModelCalls < allowed:
		return api.Ran{Status: api.Failed, Reason: outcome.Note, Receipt: receipt}
	case outcome.Verified:
		return api.Ran{Status: api.Done, Receipt: receipt}
	case outcome.Status == tasks.Finished:
		return api.Ran{Status: api.Unverified, Receipt: receipt}
	}
	return api.Ran{Status: api.Partial, Receipt: receipt}
}
