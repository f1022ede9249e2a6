package engine

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/brief"
	"ganglion/plugins/autoresearch-loop/internal/budget"
	"ganglion/plugins/autoresearch-loop/internal/gpus"
	"ganglion/plugins/autoresearch-loop/internal/lessons"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/notify"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// slowBaseline is how long the owner hears nothing of a baseline.
const slowBaseline = 10 * time.Minute

// driver takes one run through its attempts, in the one process that has its lease.
type driver struct {
	run      *record.Record
	lease    *record.Lease
	saver    *saver
	agent    agent
	machine  measure.Machine
	clock    *budget.Clock
	owner    notify.Owner
	notebook *lessons.Notebook

	// These are set while it drives.
	purse   *budget.Purse
	devices []string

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
		view.Brief = d.briefFor(ctx, d.run)
	}
	return api.Ended{Run: view}, err
}

// noAttempt is the work of a call that only wants the brief.
func noAttempt(context.Context) error { return nil }

// drive prepares the run, makes some or all of its attempts, and ends it if it should end.
func (d *driver) drive(ctx context.Context, attempts func(context.Context) error) error {
	d.purse = budget.NewPurse(d.run.VerifyRuns)
	if err := d.takeInSteering(); err != nil {
		return err
	}
	outOfTime := false
	ending := d.lease.Drive(ctx, func(ctx context.Context) error {
		ctx, cancel := d.clock.Watch(ctx)
		defer cancel()
		err := d.prepare(ctx)
		if err == nil {
			err = attempts(ctx)
		}
		outOfTime = errors.Is(context.Cause(ctx), budget.ErrOutOfTime)
		return err
	})
	err := ending.Err
	switch reason := stopReason(d.run); {
	case err == nil && reason != "":
		return d.finish(ctx, reason, nil)
	case ending.Cause == job.Stopped:
		return d.finish(ctx, api.StoppedByUser, nil)
	case outOfTime:
		return d.finish(ctx, api.TimeBudget, nil)
	case ending.Cause == job.Done:
		if d.run.Flight(0) == nil {
			d.run.Launch(0) // For the caller to edit.
		}
		return d.saver.checkpointAs(api.Waiting)
	case ending.Cause == job.Interrupted:
		return errors.Join(err, d.saver.checkpointCostOnly())
	case d.run.Mode == "" && sdk.HasCode(err, sdk.InvalidInput):
		return errors.Join(err, d.finish(ctx, api.CannotJudge, err))
	}
	return errors.Join(err, d.finish(ctx, api.Fault, err))
}

// newBench is for work on the best so far, before any attempt or after all.
func (d *driver) newBench(r *record.Record, seed int) *measure.Bench {
	round := measure.Round{Seed: seed, Devices: d.devices, Clock: d.clock}
	if r.Mode == "" {
		round.Purse = d.purse
	}
	if len(d.devices) > 0 {
		round.Device = d.devices[0]
	}
	return measure.NewBench(d.machine, r, round)
}

// prepare makes the worktrees and takes the baseline, where an earlier driver has not.
func (d *driver) prepare(ctx context.Context) error {
	r := d.run
	if r.Lanes() > 1 && !r.OnSlurm() {
		d.devices = gpus.Find(ctx)
	}
	for _, lane := range r.AllLanes() {
		bench := d.newBench(lane, r.Seed)
		// An agent with file tools only has no use for an environment.
		if err := bench.Prepare(ctx, lane.EditTree(), d.agent.runsCommands(r)); err != nil {
			return err
		}
		if err := bench.Prepare(ctx, lane.VerifyTree(), true); err != nil {
			return err
		}
	}
	r.Worktree = r.EditTree().WorkDir()
	if r.Mode == "" {
		return d.takeBaseline(ctx)
	}
	bench := d.newBench(r, r.Seed)
	err := measure.NewMeter(bench).EnsureStanding(ctx)
	r.VerifyRuns += bench.VerifyRuns()
	d.purse = budget.NewPurse(r.VerifyRuns)
	d.setLimits()
	return err
}

func (d *driver) takeBaseline(ctx context.Context) error {
	r := d.run
	slow := lang.T("Loop %s is still taking its baseline, which runs the verify several times. If that command never ends by itself, stop the loop.",
		"迭代 %s 仍在测量基线，这需要多次运行验证命令。如果该命令不会自行结束，请停止迭代。", r.ID)
	reminder := time.AfterFunc(slowBaseline, func() { d.owner.SendNews(ctx, slow) })
	defer reminder.Stop()
	bench := d.newBench(r, r.Seed)
	err := measure.NewMeter(bench).Baseline(ctx)
	r.VerifyRuns += bench.VerifyRuns()
	if err != nil {
		return err
	}
	if err := d.saver.checkpoint(); err != nil {
		return err
	}
	delivered := d.deliverToStarter(nil)
	if !delivered {
		d.owner.SendNews(ctx, lang.Lines(r.Judging(), r.Settings.Limits()))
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

// attemptUntilDone has the agent make every attempt. An edit that was waiting for Slurm is picked up; any other is made again.
func (d *driver) attemptUntilDone(ctx context.Context) error {
	r := d.run
	for number, lane := range r.AllLanes() {
		flight := lane.OwnFlight()
		if flight != nil && flight.Tree != "" && r.OnSlurm() {
			continue
		}
		if _, err := shelveEdits(ctx, lane); err != nil {
			return err
		}
		if flight != nil {
			r.ReturnIdea(flight.Idea)
			r.Vacate(number)
		}
	}
	return newCrew(d, true).work(ctx)
}

// judgeCallersEdit gives the verdict on what is in the edit tree, and readies the tree for the next attempt.
func (d *driver) judgeCallersEdit(ctx context.Context, summary string) error {
	r := d.run
	if r.Flight(0) == nil {
		r.Launch(0)
	}
	if err := d.takeEdit(ctx, 0, summary, nil); err != nil {
		return err
	}
	return newCrew(d, false).work(ctx)
}

func (d *driver) briefFor(ctx context.Context, lane *record.Record) string {
	best, _ := measure.NewMeter(d.newBench(lane, 0)).Standing() // The next verdict fails on it, and says why.
	return brief.Write(lane, best.Verify, d.notebook.Recall(ctx))
}
