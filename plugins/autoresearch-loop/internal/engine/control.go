package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Step judges the caller's edits, and gives the verdict with the next brief.
func (e *Engine) Step(ctx context.Context, caller sdk.Caller, in api.StepInput) (api.Ended, error) {
	d, err := e.take(ctx, caller, in.Which)
	if err != nil {
		return api.Ended{}, err
	}
	defer d.lease.Release()
	switch {
	case d.run.Status.Over():
		return staysEnded(d.run, caller), nil
	case d.run.Editor != record.ByCaller:
		return api.Ended{}, sdk.Fail(sdk.InvalidInput,
			lang.T("%s is edited by an agent", "%s 由智能体负责修改", d.run.ID),
			lang.T("Use `ganglion loop resume`, or start your own with `ganglion loop begin`.",
				"请用 `ganglion loop resume`，或用 `ganglion loop begin` 自己开始一次。"))
	}
	var verdict lang.Text
	ended, err := d.driveForCaller(ctx, caller, func(ctx context.Context) error {
		if stopReason(d.run) != "" {
			return nil
		}
		if err := d.judgeCallersEdit(ctx, lang.OneLine(in.Summary)); err != nil {
			return err
		}
		verdict = d.run.History[d.run.Iteration-1].Line()
		return nil
	})
	if ended.Status == api.Waiting {
		ended.Note = verdict.In(caller.Lang)
	}
	return ended, err
}

// Resume goes on with a run in the foreground. One that has ended stays so, unless it is to be reopened.
func (e *Engine) Resume(ctx context.Context, caller sdk.Caller, in api.ResumeInput) (api.Ended, error) {
	reach, err := sdk.Reach.Call(ctx, e.Host, caller, sdk.None{})
	if err != nil {
		return api.Ended{}, err
	}
	d, err := e.take(ctx, caller, in.Which)
	if err != nil {
		return api.Ended{}, err
	}
	defer d.lease.Release()
	r := d.run
	if r.Status.Over() && !in.Reopen {
		err := errors.Join(measure.RemoveJobs(ctx, r), removeOtherTrees(r), removeLeftoverEditTree(r))
		return staysEnded(r, caller), err
	}
	r.Settings.MaxIterations = cmp.Or(in.MaxIterations, r.Settings.MaxIterations)
	r.Unset.MaxIterations = r.Unset.MaxIterations && in.MaxIterations == 0
	if reach.AgentCmdGiven || r.Editor != record.ByCaller && r.AgentCmd == "" {
		r.Editor = record.ByAgentCmd
		r.AgentCmd = reach.AgentCmd
	}
	if r.Editor == record.ByAgentCmd && r.AgentCmd == "" {
		return api.Ended{}, noAgent()
	}
	if r.Status.Over() {
		if err := reopen(d.lease); err != nil {
			return api.Ended{}, err
		}
	}
	if r.Editor == record.ByCaller {
		return d.driveForCaller(ctx, caller, noAttempt)
	}
	if err := d.saver.checkpointAs(api.Running); err != nil {
		return api.Ended{}, err
	}
	return d.driveInForeground(ctx, caller)
}

// ResumeGatewayRuns takes up the runs that this Gateway was driving when it, or this process, last ended.
// Only the first call for an agent does anything. It gives what is wrong with the runs that cannot be read.
func (e *Engine) ResumeGatewayRuns(agent string) error {
	unfinished := func(r *record.Record) bool { return r.Editor == record.ByGateway && !r.Status.Over() }
	damage := e.Store.Jobs(agent).Resume(e.Background, unfinished, func(ctx context.Context, lease *record.Lease) {
		slog.Debug("an unfinished run is taken up", "run", sdk.Label(lease.ID))
		e.newDriver(lease).driveInBackground(ctx)
	})
	return errors.Join(damage...)
}

// Stop asks whoever drives the run to end it, or ends it here if nobody does. It gives the run as it ended.
func (e *Engine) Stop(ctx context.Context, r *record.Record) (*record.Record, error) {
	return e.Store.Stop(ctx, r, func(lease *record.Lease) error {
		return e.newDriver(lease).finish(ctx, api.StoppedByUser, nil)
	})
}

func staysEnded(r *record.Record, caller sdk.Caller) api.Ended {
	view := r.View(caller)
	view.Note = lang.T("It stays ended. `ganglion loop resume --reopen` goes on from it.",
		"它会保持结束状态。可用 `ganglion loop resume --reopen` 接着进行。").In(caller.Lang)
	return api.Ended{Run: view}
}

func reopen(lease *record.Lease) error {
	r := lease.Record
	if r.StopReason == api.Converged {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("%s has made its verify pass", "%s 已经让验证通过了", r.ID),
			lang.T("Apply it, and start a new run for another goal.", "请应用它；有别的目标请另开一次迭代。"))
	}
	if r.Iteration >= r.Settings.MaxIterations {
		return invalid.Field("max_iterations",
			lang.T("%s has used its %d attempts", "%s 已用完 %d 次尝试", r.ID, r.Iteration),
			lang.T("Give a higher --max-iterations.", "请给出更大的 --max-iterations。"))
	}
	r.Reopen()
	return errors.Join(removeLeftoverEditTree(r), lease.ClearStop())
}
