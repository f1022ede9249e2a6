package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
)

// shelveEdits saves edits that were never judged as a patch, and gives its path if there were any.
func (d *drive) shelveEdits(ctx context.Context) (string, error) {
	if !d.edits().Ready() {
		return "", nil
	}
	d.edits().Unlock()
	tree, err := d.edits().Snapshot(ctx)
	if err != nil || tree == d.startingTree() || d.Iteration > 0 && tree == d.History[d.Iteration-1].Tree {
		return "", err
	}
	patch := d.patchFile("unjudged-" + tree[:12])
	_, err = d.Checkout.Diff(ctx, d.HeadTree, tree, patch)
	return patch, err
}

// finish ends the run. Each step before the state is saved can be repeated after a crash.
func (d *drive) finish(ctx context.Context, reason api.StopReason, problem error) error {
	status := api.Completed
	switch reason {
	case api.StoppedByUser:
		status = api.Stopped
	case api.AgentFailed:
		status, d.Problem = api.Failed, d.History[d.Iteration-1].Detail
	case api.CannotJudge, api.Fault:
		failure := d.explain(problem)
		status, d.Problem = api.Failed, failure.Message+"\n"+failure.Hint
	}
	if d.Mode != "" && (status == api.Completed || reason == api.AgentFailed) {
		if err := d.runHoldout(ctx); err != nil && !errors.Is(err, job.ErrStopped) {
			return err
		}
	}
	gitErr := d.settleBranch(ctx)
	d.Status, d.StopReason, d.EndedAt = status, reason, new(time.Now())
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// A person's edits stay where they are. An agent's half-made ones are kept as a patch.
	shelved, shelveErr := d.shelveEdits(ctx)
	keepEdits := d.Editor == byCaller && (shelved != "" || shelveErr != nil)
	if !keepEdits {
		d.Worktree = ""
	}
	if err := d.checkpoint(); err != nil {
		return err
	}
	d.noteDeadEnds(ctx)
	gitErr = errors.Join(gitErr, d.removeTrees(keepEdits))
	if reason == api.CannotJudge {
		d.Checkout.DeleteMergedBranch(ctx, d.Branch)
	}
	d.announceEnd(ctx, problem)
	return gitErr
}

func (d *drive) removeTrees(keepEdits bool) error {
	if keepEdits {
		return d.bench().Remove()
	}
	return errors.Join(d.edits().Remove(), d.bench().Remove())
}

// announceEnd says nothing to an owner who is getting the same in reply.
func (d *drive) announceEnd(ctx context.Context, problem error) {
	if d.Editor != gateway || problem != nil && d.heard(problem) {
		return
	}
	d.remind(ctx, d.Origin, d.forModel())
	d.tell(ctx, d.Outcome(false), d.StopReason != api.StoppedByUser)
}

// settleBranch puts the branch at the last keep, squashed if that was asked for.
func (d *drive) settleBranch(ctx context.Context) error {
	if !d.Settings.CommitEachSuccess && d.Successes > 0 {
		var lines []string
		for _, attempt := range d.History {
			if attempt.Result == api.Keep {
				lines = append(lines, fmt.Sprintf("- #%d %s", attempt.Iteration, describeEdit(attempt)))
			}
		}
		squashed, err := d.Checkout.Commit(ctx, d.HeadTree, cmp.Or(d.AppliedHead, d.Base), "autoresearch: "+d.title()+"\n\n"+strings.Join(lines, "\n"))
		if err != nil {
			return err
		}
		d.Head = squashed
	}
	d.edits().Unlock()
	return d.Checkout.SetBranch(ctx, d.Branch, d.Head)
}

func (d *drive) runHoldout(ctx context.Context) error {
	if d.HoldoutCmd == "" || d.Holdout != nil {
		return nil
	}
	ending := d.taken.Drive(ctx, func(ctx context.Context) error {
		if err := d.furnish(ctx, d.bench(), true); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		receipt, err := d.check(ctx, d.HoldoutCmd, d.Head)
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		d.Holdout = &api.Holdout{Passed: receipt.Passed(), Receipt: receipt}
		return nil
	})
	return ending.Err
}
