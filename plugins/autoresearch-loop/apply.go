package loop

import (
	"context"
	"errors"
	"path/filepath"

	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// takeEnded leases a run that is over.
func (s *service) takeEnded(ctx context.Context, caller sdk.Caller, which api.Which) (*drive, error) {
	d, err := s.takeNamed(ctx, caller, which)
	if err == nil && !d.Status.Over() {
		d.taken.Release()
		err = sdk.Fail(sdk.Unavailable, lang.T("%s has not ended", "%s 还没有结束", d.ID), lang.T("End it first, with `ganglion loop stop %s`.", "请先用 `ganglion loop stop %s` 结束它。", d.ID))
	}
	return d, err
}

func (s *service) apply(ctx context.Context, caller sdk.Caller, in api.ForceInput) (api.Run, error) {
	d, err := s.takeEnded(ctx, caller, in.Which)
	if err != nil {
		return api.Run{}, err
	}
	defer d.taken.Release()
	if d.Successes == 0 {
		return d.view(caller), nil
	}
	if descends, err := d.Checkout.Contains(ctx, d.Base); err != nil {
		return api.Run{}, err
	} else if !descends {
		return api.Run{}, sdk.Fail(sdk.Failed, lang.T("the branch that you are on does not have the commit that the run began at", "你当前所在的分支不包含这次迭代的起点提交"),
			lang.T("Switch back, or run `git cherry-pick %s..%s`.", "请切换回去，或运行 `git cherry-pick %s..%s`。", d.Base[:12], d.Branch))
	}
	if !in.Force {
		if err := d.requireHoldout(ctx); err != nil {
			return api.Run{}, err
		}
	}
	scratch := worktree.Tree{Repo: d.Checkout, Dir: filepath.Join(d.dir, d.ID+"-merge")}
	if err := d.Checkout.Merge(ctx, scratch, d.Head, "Merge "+d.Branch+": "+lang.Clip(lang.OneLine(d.Goal), 60)); err != nil {
		return api.Run{}, err
	}
	d.Applied, d.AppliedHead, d.AppliedTo = true, d.Head, d.Checkout.Branch(ctx)
	return d.view(caller), d.save()
}

// requireHoldout runs the holdout of a run that was stopped before it.
func (d *drive) requireHoldout(ctx context.Context) error {
	if err := d.taken.ClearStop(); err != nil {
		return err
	}
	if err := errors.Join(d.runHoldout(ctx), d.bench().Remove(), d.save()); err != nil || d.Holdout == nil || d.Holdout.Passed {
		return err
	}
	return sdk.Fail(sdk.Denied, lang.T("the result fails the holdout: %s", "结果未通过留出检验：%s", run.Last(d.Holdout.Receipt.Output, 300)),
		lang.T("Read the branch %s. `ganglion loop apply --force` merges it all the same.", "请查看分支 %s。仍要合并请用 `ganglion loop apply --force`。", d.Branch))
}

func (s *service) clean(ctx context.Context, caller sdk.Caller, in api.ForceInput) (api.Run, error) {
	d, err := s.takeEnded(ctx, caller, in.Which)
	if err != nil {
		return api.Run{}, err
	}
	defer d.taken.Release()
	if shelved, err := d.shelveEdits(ctx); !in.Force && d.Worktree != "" && (err != nil || shelved != "") {
		return api.Run{}, sdk.Fail(sdk.Denied, lang.T("%s holds edits that were never judged", "%s 中还有未经评判的改动", d.Worktree), lang.T("Save them, or pass --force.", "请先保存它们，或加上 --force。"))
	}
	d.Worktree = ""
	if err := errors.Join(d.save(), d.removeTrees(false)); err != nil {
		return api.Run{}, err
	}
	note := lang.T("The worktree is gone. The branch %s stays, since it is not merged.", "工作树已删除。分支 %s 尚未合并，因此保留。", d.Branch)
	if d.Checkout.DeleteMergedBranch(ctx, d.Branch) {
		note = lang.T("The worktree and the branch are gone.", "工作树和分支都已删除。")
	}
	run := d.view(caller)
	run.Note = note.In(caller.Lang)
	return run, nil
}
