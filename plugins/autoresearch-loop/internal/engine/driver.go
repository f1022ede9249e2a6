package engine

import (
	"context"
	"errors"
	"log/slog"

	"ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/brief"
	"ganglion/plugins/autoresearch-loop/internal/lessons"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/notify"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// driver takes one run through its attempts, in the one process that has its lease.
type driver struct {
	run      *record.Record
	lease    *record.Lease
	saver    *saver
	agent    agent
	bench    *measure.Bench
	meter    measure.Meter
	owner    notify.Owner
	notebook *lessons.Notebook

	// starter is read, for a short while, by the call that started a run in the background.
	starter chan<- error
}

// driveInForeground has the agent make every attempt while the caller waits.
func (d *driver) driveInForeground(ctx context.Context, caller sdk.Caller) (api.Ended, error) {
	howToPause := lang.T("Ctrl-C pauses it, and `ganglion loop resume %s` goes on.",
		"按 Ctrl-C 可暂停，之后用 `ganglion loop resume %s` 继续。", d.run.ID)
	d.owner.ShowProgress(ctx, lang.Lines(d.run.Plan(), howToPause))
	err := d.drive(ctx, d.attemptUntilDone)
	return api.Ended{Run: d.run.View(caller)}, err
}

// driveInBackground has the agent make every attempt with nobody waiting, and then releases the lease.
func (d *driver) driveInBackground(ctx context.Context) {
	defer d.lease.Release()
	err := d.drive(ctx, d.attemptUntilDone)
	if err != nil && ctx.Err() == nil && d.run.StopReason != api.CannotJudge {
		slog.Warn("a run failed", "run", sdk.Label(d.run.ID), "error", err)
	}
}

// driveForCaller does one call's work on a run that the caller edits, and hands the run back with the next brief.
func (d *driver) driveForCaller(ctx context.Context, caller sdk.Caller, attempt func(context.Context) error) (api.Ended, error) {
	if err := d.saver.checkpointAs(api.Running); err != nil {
		return api.Ended{}, err
	}
	err := d.drive(ctx, attempt)
	view := d.run.View(caller)
	if view.Status == api.Waiting {
		view.Brief = d.nextBrief(ctx)
	}
	return api.Ended{Run: view}, err
}

// noAttempt is the work of a call that only wants the brief.
func noAttempt(context.Context) error { return nil }

// drive prepares the run, makes some or all of its attempts, and ends it if it should end.
func (d *driver) drive(ctx context.Context, attempts func(context.Context) error) error {
	ending := d.lease.DriveFor(ctx, timeLeft(d.run), func(ctx context.Context) error {
		if err := d.prepare(ctx); err != nil {
			return err
		}
		return attempts(ctx)
	})
	err := ending.Err
	switch reason := stopReason(d.run); {
	case err == nil && reason != "":
		return d.finish(ctx, reason, nil)
	case ending.Cause == job.Stopped:
		return d.finish(ctx, api.StoppedByUser, nil)
	case ending.Cause == job.OutOfTime:
		return d.finish(ctx, api.TimeBudget, nil)
	case ending.Cause == job.Done:
		return d.saver.checkpointAs(api.Waiting)
	case ending.Cause == job.Interrupted:
		return errors.Join(err, d.saver.checkpointCostOnly())
	case d.run.Mode == "" && sdk.HasCode(err, sdk.InvalidInput):
		return errors.Join(err, d.finish(ctx, api.CannotJudge, err))
	}
	return errors.Join(err, d.finish(ctx, api.Fault, err))
}

// prepare makes the worktrees and takes the baseline, where an earlier driver has not.
func (d *driver) prepare(ctx context.Context) error {
	r := d.run
	// An agent with file tools only has no use for an environment.
	if err := d.bench.Prepare(ctx, r.EditTree(), d.agent.runsCommands()); err != nil {
		return err
	}
	if err := d.bench.Prepare(ctx, r.VerifyTree(), true); err != nil {
		return err
	}
	r.Worktree = r.EditTree().WorkDir()
	isNew := r.Mode == ""
	if isNew {
		if err := d.meter.Baseline(ctx); err != nil {
			return err
		}
	}
	if err := d.meter.EnsureStanding(ctx); err != nil {
		return err
	}
	r.VerifyRuns += d.bench.VerifyRuns()
	if !isNew {
		return nil
	}
	if err := d.saver.checkpoint(); err != nil {
		return err
	}
	delivered := d.deliverToStarter(nil)
	if !delivered {
		d.owner.SendNews(ctx, r.Judging())
	}
	return nil
}

// deliverToStarter hands the baseline's outcome to the call that started the run, if that is still waiting for it.
func (d *driver) deliverToStarter(outcome error) (delivered bool) {
	select {
	case d.starter <- outcome:
		return true
	default:
		return false
	}
}

// attemptUntilDone has the agent make every attempt.
func (d *driver) attemptUntilDone(ctx context.Context) error {
	if _, err := shelveEdits(ctx, d.run); err != nil {
		return err
	}
	if err := resetEdits(ctx, d.run); err != nil {
		return err
	}
	for stopReason(d.run) == "" {
		if err := d.agent.waitOutOutage(ctx); err != nil {
			return err
		}
		reply, agentErr := d.agent.edit(ctx, d.nextBrief(ctx))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if sdk.HasCode(agentErr, sdk.Canceled) {
			return agentErr
		}
		if _, err := d.judgeEdits(ctx, run.LastLine(reply), agentErr); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) nextBrief(ctx context.Context) string {
	best, _ := d.meter.Standing() // The next verdict fails on it, and says why.
	return brief.Write(d.run, best.Verify, d.notebook.Recall(ctx))
}
