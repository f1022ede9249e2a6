package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
)

// snapshotEdits stores what is in the edit tree, and gives the id of that git tree.
func snapshotEdits(ctx context.Context, r *record.Record) (string, error) {
	r.EditTree().Unlock()
	return r.EditTree().Snapshot(ctx)
}

// resetEdits gives the edit tree the files that the next attempt begins with.
func resetEdits(ctx context.Context, r *record.Record) error {
	return r.EditTree().Reset(ctx, r.Head, r.StartingTree())
}

// shelveEdits saves edits that were never judged as a patch, and reports whether there were any.
func shelveEdits(ctx context.Context, r *record.Record) (found bool, err error) {
	if !r.EditTree().Ready() {
		return false, nil
	}
	tree, err := snapshotEdits(ctx, r)
	if err != nil {
		return false, err
	}
	justJudged := r.Iteration > 0 && tree == r.History[r.Iteration-1].Tree
	if justJudged || tree == r.StartingTree() {
		return false, nil
	}
	_, err = r.Checkout.Diff(ctx, r.HeadTree, tree, r.UnjudgedPatch(tree))
	return true, err
}

func removeTrees(r *record.Record) error {
	return errors.Join(r.EditTree().Remove(), r.VerifyTree().Remove())
}

// removeLeftoverEditTree finishes an end that a crash cut short. A tree that the run still names holds a person's edits.
func removeLeftoverEditTree(r *record.Record) error {
	if r.Worktree != "" {
		return nil
	}
	return r.EditTree().Remove()
}

// settleBranch puts the branch at the last keep, squashed if that was asked for.
func settleBranch(ctx context.Context, r *record.Record) error {
	if !r.Settings.CommitEachSuccess && r.Successes > 0 {
		squashed, err := r.Checkout.Commit(ctx, r.HeadTree, cmp.Or(r.AppliedHead, r.Base), squashMessage(r))
		if err != nil {
			return err
		}
		r.Head = squashed
	}
	r.EditTree().Unlock()
	return r.Checkout.SetBranch(ctx, r.Branch, r.Head)
}

func squashMessage(r *record.Record) string {
	var keeps []string
	for _, attempt := range r.History {
		if attempt.Result == api.Keep {
			keeps = append(keeps, fmt.Sprintf("- #%d %s", attempt.Iteration, record.DescribeEdit(attempt)))
		}
	}
	return "autoresearch: " + r.Title() + "\n\n" + strings.Join(keeps, "\n")
}
