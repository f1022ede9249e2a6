package engine

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// withoutKeeps gives a copy of the run whose result lacks some keeps. That was never measured, so it is tried against the baseline.
func (d *driver) withoutKeeps(ctx context.Context, skip []int, force bool) (*record.Record, error) {
	r := d.run
	if err := checkSkip(r, skip); err != nil {
		return nil, err
	}
	commit, tree, err := rebuild(ctx, r, skip)
	if err != nil {
		return nil, err
	}
	outcome, err := d.tryAgainstBaseline(ctx, measure.Candidate{Commit: commit, Tree: tree, WithoutTests: commit, EqualWins: r.Settings.KeepSimpler})
	if err != nil {
		return nil, err
	}
	if outcome.Result != api.Keep && !force {
		return nil, sdk.Fail(sdk.Denied,
			lang.T("what is left does not beat the baseline, so nothing was changed: ", "剩下的改动没有优于基线，因此未做任何改动：").Then(outcome.Why()),
			lang.T("`ganglion loop apply --force` with the same --skip merges it all the same.", "仍要合并，请在同样的 --skip 之外再加上 --force。"))
	}
	result := r.InLane(0)
	result.Head = commit
	result.HeadTree = tree
	result.Best = cmp.Or(outcome.Metric, r.Baseline)
	result.Metrics = outcome.Metrics
	result.Skipped = &api.Skipped{Iterations: slices.Compact(slices.Sorted(slices.Values(skip))), Metric: outcome.Metric}
	result.Holdout = nil
	result.Readings = r.Readings.WithoutIncumbent()
	return result, nil
}

func checkSkip(r *record.Record, skip []int) error {
	if r.AppliedHead != "" {
		return invalid.Field("skip",
			lang.T("%s has been applied already", "%s 已经应用过了", r.ID),
			lang.T("Undo that keep's commit with `git revert`.", "请用 `git revert` 撤销那次保留的提交。"))
	}
	for _, number := range skip {
		if number < 1 || number > r.Iteration || r.History[number-1].Result != api.Keep {
			return invalid.Field("skip",
				lang.T("attempt %d is no keep of %s", "第 %d 次尝试不是 %s 中被保留的改动", number, r.ID),
				lang.T("`ganglion loop summary` lists them.", "`ganglion loop summary` 会列出它们。"))
		}
	}
	return nil
}

// rebuild commits the other keeps on the run's base, one on another.
func rebuild(ctx context.Context, r *record.Record, skip []int) (commit, tree string, err error) {
	scratch := r.MergeTree()
	if err := scratch.Create(ctx, r.Base); err != nil {
		return "", "", err
	}
	defer func() { _ = scratch.Remove() }() // The next Create clears what is left.
	commit = r.Base
	for _, kept := range r.History {
		if kept.Result != api.Keep || slices.Contains(skip, kept.Iteration) {
			continue
		}
		patch, err := durable.Read(r.AttemptPatch(kept.Iteration))
		if err == nil {
			tree, err = scratch.Replay(ctx, commit, patch)
		}
		if errors.Is(err, worktree.ErrConflict) {
			return "", "", invalid.Field("skip",
				lang.T("attempt %d builds on what is left out, so nothing was changed", "第 %d 次尝试依赖被跳过的改动，因此未做任何改动", kept.Iteration),
				lang.T("Add --skip %d.", "请再加上 --skip %d。", kept.Iteration))
		}
		if err == nil {
			commit, err = r.Checkout.Commit(ctx, tree, commit, commitMessage(r, kept.Iteration, kept.Summary))
		}
		if err != nil {
			return "", "", err
		}
	}
	if tree == "" {
		return "", "", invalid.Field("skip", lang.T("no keep is left to apply", "没有剩下可应用的改动"), lang.T("Skip fewer.", "请少跳过一些。"))
	}
	if !r.Settings.CommitEachSuccess {
		commit, err = r.Checkout.Commit(ctx, tree, r.Base, squashMessage(r, skip))
	}
	return commit, tree, err
}

func (d *driver) tryAgainstBaseline(ctx context.Context, c measure.Candidate) (outcome measure.Outcome, err error) {
	atBase := d.run.InLane(0)
	atBase.Head = atBase.Base
	atBase.Best = atBase.Baseline
	atBase.Carried = ""
	atBase.Readings = atBase.Readings.WithoutIncumbent()
	atBase.Settings.MaxIterations = 1 // It is the only one to be tried.
	if atBase.HeadTree, err = atBase.Checkout.TreeOf(ctx, atBase.Base); err != nil {
		return outcome, err
	}
	bench := d.newBench(atBase, rand.IntN(seeds.Limit))
	defer func() { d.run.VerifyRuns += bench.VerifyRuns() }()
	if err := bench.Prepare(ctx, atBase.VerifyTree(), true); err != nil {
		return outcome, err
	}
	meter := measure.NewMeter(bench)
	if err := meter.EnsureStanding(ctx); err != nil {
		return outcome, err
	}
	return meter.Try(ctx, c)
}
