package engine

import (
	"context"
	"errors"

	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Apply merges an ended run's keeps into the branch that the user is on.
func (e *Engine) Apply(ctx context.Context, caller sdk.Caller, in api.ApplyInput) (api.Run, error) {
	d, err := e.takeEnded(ctx, caller, in.Which)
	if err != nil {
		return api.Run{}, err
	}
	defer d.lease.Release()
	r := d.run
	if r.Successes == 0 && len(in.Skip) == 0 {
		return r.View(caller), nil
	}
	hasBase, err := r.Checkout.Contains(ctx, r.Base)
	if err != nil {
		return api.Run{}, err
	}
	if !hasBase {
		return api.Run{}, sdk.Fail(sdk.Failed,
			lang.T("the branch that you are on does not have the commit that the run began at", "你当前所在的分支不包含这次迭代的起点提交"),
			lang.T("Switch back, or run `git cherry-pick %s..%s`.", "请切换回去，或运行 `git cherry-pick %s..%s`。", r.Base[:12], r.Branch))
	}
	result, err := d.checkedResult(ctx, in)
	if err != nil {
		return api.Run{}, err
	}
	message := "Merge " + r.Branch + ": " + lang.Clip(lang.OneLine(r.Goal), 60)
	if err := r.Checkout.Merge(ctx, r.MergeTree(), result.Head, message); err != nil {
		return api.Run{}, err
	}
	if len(in.Skip) > 0 {
		*r = *result
		d.notebook.ReviseKeeps(ctx)
		err = r.Checkout.SetBranch(ctx, r.Branch, r.Head)
	}
	r.Applied = true
	r.AppliedHead = r.Head
	r.AppliedTo = r.Checkout.Branch(ctx)
	return r.View(caller), errors.Join(err, d.saver.save())
}

// checkedResult gives the run as it is to be applied. Unless forced, it refuses one that fails its holdout,
// which it runs first if the run was stopped before that.
func (d *driver) checkedResult(ctx context.Context, in api.ApplyInput) (r *record.Record, err error) {
	r = d.run
	if err := d.lease.ClearStop(); err != nil {
		return nil, err
	}
	if len(in.Skip) > 0 {
		r, err = d.withoutKeeps(ctx, in.Skip, in.Force)
	}
	if err == nil && !in.Force {
		err = d.runHoldout(ctx, r)
	}
	jobsErr := measure.RemoveJobs(context.WithoutCancel(ctx), d.run)
	removeErr := d.run.VerifyTree().Remove()
	saveErr := d.saver.save()
	if err := errors.Join(err, jobsErr, removeErr, saveErr); err != nil {
		return nil, err
	}
	if in.Force || r.Holdout == nil || r.Holdout.Passed {
		return r, nil
	}
	return nil, sdk.Fail(sdk.Denied,
		lang.T("the result fails the holdout: %s", "结果未通过留出检验：%s", run.Last(r.Holdout.Receipt.Output, 300)),
		lang.T("Read the branch %s. `ganglion loop apply --force` merges it all the same.",
			"请查看分支 %s。仍要合并请用 `ganglion loop apply --force`。", r.Branch))
}

// Clean removes an ended run's worktrees, and its branch if that is merged.
func (e *Engine) Clean(ctx context.Context, caller sdk.Caller, in api.ForceInput) (api.Run, error) {
	d, err := e.takeEnded(ctx, caller, in.Which)
	if err != nil {
		return api.Run{}, err
	}
	defer d.lease.Release()
	r := d.run
	unjudged, shelveErr := shelveAllEdits(ctx, r)
	if !in.Force && r.Worktree != "" && (unjudged || shelveErr != nil) {
		return api.Run{}, sdk.Fail(sdk.Denied,
			lang.T("%s holds edits that were never judged", "%s 中还有未经评判的改动", r.Worktree),
			lang.T("Save them, or pass --force.", "请先保存它们，或加上 --force。"))
	}
	r.Worktree = ""
	saveErr := d.saver.save()
	removeErr := removeTrees(r)
	if err := errors.Join(saveErr, removeErr); err != nil {
		return api.Run{}, err
	}
	branchGone := r.Checkout.DeleteMergedBranch(ctx, r.Branch)
	note := lang.T("The worktree is gone. The branch %s stays, since it is not merged.",
		"工作树已删除。分支 %s 尚未合并，因此保留。", r.Branch)
	if branchGone {
		note = lang.T("The worktree and the branch are gone.", "工作树和分支都已删除。")
	}
	view := r.View(caller)
	view.Note = note.In(caller.Lang)
	return view, nil
}
