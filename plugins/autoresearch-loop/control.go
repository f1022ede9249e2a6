package loop

import (
	"cmp"
	"context"
	"errors"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// onTick takes up the runs that this Gateway was driving when it, or this process, last ended.
func (s *service) onTick(_ context.Context, caller sdk.Caller, none sdk.None) (sdk.None, error) {
	unfinished := func(r *record) bool { return r.Editor == gateway && !r.Status.Over() }
	damage := s.runStore(caller.Agent).Resume(s.Group, unfinished, func(ctx context.Context, taken *job.Run[record]) {
		s.newDrive(taken).driveAlone(ctx)
	})
	return none, errors.Join(damage...)
}

// forCaller judges the caller's edits, if there is a summary of them, and hands the run back with the next brief.
func (d *drive) forCaller(ctx context.Context, caller sdk.Caller, summary *string) (api.Ended, error) {
	var verdict lang.Text
	d.Status = api.Running
	if err := d.checkpoint(); err != nil {
		return api.Ended{}, err
	}
	err := d.work(ctx, func(ctx context.Context) error {
		if summary == nil || d.stopReason() != "" {
			return nil
		}
		attempt, err := d.judgeEdits(ctx, *summary, nil)
		verdict = attempt.Line()
		return err
	})
	run := d.view(caller)
	if run.Status == api.Waiting {
		run.Note, run.Brief = verdict.In(caller.Lang), d.brief(ctx)
	}
	return api.Ended{Run: run}, err
}

func (s *service) takeNamed(ctx context.Context, caller sdk.Caller, which api.Which) (*drive, error) {
	r, err := s.find(ctx, caller, which)
	if err != nil {
		return nil, err
	}
	if r.Imported != nil {
		return nil, refuseImported(r)
	}
	return s.take(ctx, r, job.Patience)
}

func (s *service) step(ctx context.Context, caller sdk.Caller, in api.StepInput) (api.Ended, error) {
	d, err := s.takeNamed(ctx, caller, in.Which)
	if err != nil {
		return api.Ended{}, err
	}
	defer d.taken.Release()
	switch {
	case d.Status.Over():
		return d.staysEnded(caller), nil
	case d.Editor != byCaller:
		return api.Ended{}, sdk.Fail(sdk.InvalidInput, lang.T("%s is edited by an agent", "%s 由智能体负责修改", d.ID), lang.T("Use `ganglion loop resume`, or start your own with `ganglion loop begin`.", "请用 `ganglion loop resume`，或用 `ganglion loop begin` 自己开始一次。"))
	}
	return d.forCaller(ctx, caller, &in.Summary)
}

func (d *drive) staysEnded(caller sdk.Caller) api.Ended {
	run := d.view(caller)
	run.Note = lang.T("It stays ended. `ganglion loop resume --reopen` goes on from it.", "它会保持结束状态。可用 `ganglion loop resume --reopen` 接着进行。").In(caller.Lang)
	return api.Ended{Run: run}
}

func (s *service) resume(ctx context.Context, caller sdk.Caller, in api.ResumeInput) (api.Ended, error) {
	reach, err := sdk.Reach.Call(ctx, s.host, caller, sdk.None{})
	if err != nil {
		return api.Ended{}, err
	}
	d, err := s.takeNamed(ctx, caller, in.Which)
	if err != nil {
		return api.Ended{}, err
	}
	defer d.taken.Release()
	if d.Status.Over() && !in.Reopen {
		return d.staysEnded(caller), errors.Join(d.bench().Remove(), d.removeShelvedTree())
	}
	d.Settings.MaxIterations = cmp.Or(in.MaxIterations, d.Settings.MaxIterations)
	if reach.AgentCmdGiven || d.Editor != byCaller && d.AgentCmd == "" {
		d.Editor, d.AgentCmd = agentCmd, reach.AgentCmd
	}
	if d.Editor == agentCmd && d.AgentCmd == "" {
		return api.Ended{}, noAgent()
	}
	if d.Status.Over() {
		if err := d.reopen(); err != nil {
			return api.Ended{}, err
		}
	}
	if d.Editor == byCaller {
		return d.forCaller(ctx, caller, nil)
	}
	d.Status = api.Running
	if err := d.checkpoint(); err != nil {
		return api.Ended{}, err
	}
	return d.inForeground(ctx, caller)
}

// removeShelvedTree finishes an end that a crash cut short.
func (d *drive) removeShelvedTree() error {
	if d.Worktree != "" {
		return nil
	}
	return d.edits().Remove()
}

func (d *drive) reopen() error {
	if d.StopReason == api.Converged {
		return sdk.Fail(sdk.InvalidInput, lang.T("%s has made its verify pass", "%s 已经让验证通过了", d.ID), lang.T("Apply it, and start a new run for another goal.", "请应用它；有别的目标请另开一次迭代。"))
	}
	if d.Iteration >= d.Settings.MaxIterations {
		return missing("max_iterations", lang.T("%s has used its %d attempts", "%s 已用完 %d 次尝试", d.ID, d.Iteration), lang.T("Give a higher --max-iterations.", "请给出更大的 --max-iterations。"))
	}
	d.Spent.Attempts, d.Spent.Tokens, d.Spent.Seconds = d.Iteration, d.Tokens, d.Seconds
	d.StopReason, d.Problem, d.EndedAt, d.Holdout, d.Applied = "", "", nil, nil, false
	return errors.Join(d.removeShelvedTree(), d.taken.ClearStop())
}

func (s *service) stop(ctx context.Context, caller sdk.Caller, which api.Which) (api.Run, error) {
	r, err := s.find(ctx, caller, which)
	if err == nil {
		r, err = s.halt(ctx, r)
	}
	if err != nil {
		return api.Run{}, err
	}
	return r.view(caller), nil
}

// halt asks whoever drives the run to end it, or ends it here if nobody does.
func (s *service) halt(ctx context.Context, r *record) (*record, error) {
	return r.store().Stop(ctx, r.key(), func(taken *job.Run[record]) error {
		return s.newDrive(taken).finish(ctx, api.StoppedByUser, nil)
	})
}
