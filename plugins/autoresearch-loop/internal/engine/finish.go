package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// finish ends the run. Each step before the state is saved can be repeated after a crash.
// problem is the error behind CannotJudge or Fault, and otherwise nil.
func (d *driver) finish(ctx context.Context, reason api.StopReason, problem error) error {
	r := d.run
	status := api.Completed
	switch reason {
	case api.StoppedByUser:
		status = api.Stopped
	case api.AgentFailed:
		status = api.Failed
		r.Problem = r.History[r.Iteration-1].Detail
	case api.CannotJudge, api.Fault:
		why := lang.Text{English: sdk.Wording(problem, lang.English).English, Chinese: sdk.Wording(problem, lang.Chinese).Chinese}
		status = api.Failed
		r.Problem = r.Localize(why)
		r.ProblemIn = why.Keep()
	}
	// A person's edits stay where they are. An agent's half-made ones are kept as a patch.
	unjudged, shelveErr := shelveAllEdits(ctx, r)
	for _, flight := range r.Flights {
		r.ReturnIdea(flight.Idea)
	}
	r.Flights = nil
	if r.Mode != "" && (status == api.Completed || reason == api.AgentFailed) {
		if err := d.runHoldout(ctx, r); err != nil && !errors.Is(err, job.ErrStopped) {
			return err
		}
	}
	jobsErr := measure.RemoveJobs(ctx, r)
	branchErr := settleBranch(ctx, r)
	r.Status = status
	r.StopReason = reason
	r.EndedAt = new(time.Now())
	if ctx.Err() != nil {
		return ctx.Err()
	}
	keepEdits := r.Editor == record.ByCaller && (unjudged || shelveErr != nil)
	if !keepEdits {
		r.Worktree = ""
	}
	if err := d.saver.checkpoint(); err != nil {
		return err
	}
	slog.Debug("a run has ended", "run", sdk.Label(r.ID), "reason", reason)
	d.notebook.NoteDeadEnds(ctx)
	var removeErr error
	if keepEdits {
		removeErr = removeOtherTrees(r)
	} else {
		removeErr = removeTrees(r)
	}
	if reason == api.CannotJudge {
		r.Checkout.DeleteMergedBranch(ctx, r.Branch)
	}
	d.announceEnd(ctx, problem)
	return errors.Join(jobsErr, branchErr, removeErr)
}

// announceEnd says nothing to an owner who is getting the same in reply.
func (d *driver) announceEnd(ctx context.Context, problem error) {
	if d.run.Editor != record.ByGateway {
		return
	}
	if problem != nil {
		delivered := d.deliverToStarter(problem)
		if delivered {
			return
		}
	}
	d.owner.AnnounceEnd(ctx)
}

// runHoldout runs the holdout on the last keep, if the run has one that has not run.
func (d *driver) runHoldout(ctx context.Context, r *record.Record) error {
	if r.HoldoutCmd == "" || r.Holdout != nil {
		return nil
	}
	ending := d.lease.Drive(ctx, func(ctx context.Context) error {
		round := r.Seed + 1
		bench := d.newBench(r, round)
		// A trial that was cut short may still be running in the tree.
		if err := cmp.Or(measure.RemoveJobs(ctx, r, round), bench.Prepare(ctx, r.VerifyTree(), true)); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		result, err := bench.Holdout(ctx, r.Head)
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		r.Holdout = &api.Holdout{Passed: result.Passed(), Receipt: result.Receipt}
		return nil
	})
	// A result with keeps left out is only a proposal, and its holdout says nothing of the run's own.
	if r == d.run && r.Holdout != nil {
		d.notebook.ReviseKeeps(ctx)
	}
	return ending.Err
}
