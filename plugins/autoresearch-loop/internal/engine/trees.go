package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
)

// snapshotEdits stores what is in a lane's edit tree, and gives the id of that git tree.
func snapshotEdits(ctx context.Context, lane *record.Record) (string, error) {
	lane.EditTree().Unlock()
	return lane.EditTree().Snapshot(ctx)
}

// resetEdits gives a lane's edit tree the files that the next attempt begins with.
func resetEdits(ctx context.Context, lane *record.Record) error {
	return lane.EditTree().Reset(ctx, lane.Head, lane.StartingTree())
}

// shelveAllEdits is shelveEdits for every lane.
func shelveAllEdits(ctx context.Context, r *record.Record) (anyFound bool, err error) {
	for _, lane := range r.AllLanes() {
		found, laneErr := shelveEdits(ctx, lane)
		anyFound = anyFound || found
		err = errors.Join(err, laneErr)
	}
	return anyFound, err
}

// shelveEdits saves edits that were never judged as a patch, and reports whether there were any.
func shelveEdits(ctx context.Context, lane *record.Record) (found bool, err error) {
	if !lane.EditTree().Ready() {
		return false, nil
	}
	tree, err := snapshotEdits(ctx, lane)
	if err != nil || tree == lane.StartingTree() {
		return false, err
	}
	// A lane that stood idle holds an earlier best.
	known := lane.History[max(0, lane.Iteration-1):]
	if lane.Lanes() > 1 {
		known = lane.History
		if base, err := lane.Checkout.TreeOf(ctx, lane.Base); err != nil || tree == base {
			return false, err
		}
	}
	if slices.ContainsFunc(known, func(attempt api.Attempt) bool { return attempt.Tree == tree }) {
		return false, nil
	}
	from := lane.HeadTree
	if flight := lane.OwnFlight(); flight != nil {
		from = flight.BaseTree
	}
	return true, writePatch(ctx, lane, from, tree, lane.UnjudgedPatch(tree))
}

func writePatch(ctx context.Context, r *record.Record, from, to, file string) error {
	patch, err := r.Checkout.Patch(ctx, from, to)
	if err != nil {
		return err
	}
	return durable.Write(file, patch)
}

func removeTrees(r *record.Record) error {
	return errors.Join(r.EditTree().Remove(), removeOtherTrees(r))
}

// removeOtherTrees spares the first edit tree, which may hold a person's edits.
func removeOtherTrees(r *record.Record) error {
	err := r.VerifyTree().Remove()
	for _, lane := range r.AllLanes()[1:] {
		err = errors.Join(err, lane.EditTree().Remove(), lane.VerifyTree().Remove())
	}
	return err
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
		squashed, err := r.Checkout.Commit(ctx, r.HeadTree, cmp.Or(r.AppliedHead, r.Base), squashMessage(r, nil))
		if err != nil {
			return err
		}
		r.Head = squashed
	}
	r.EditTree().Unlock()
	return r.Checkout.SetBranch(ctx, r.Branch, r.Head)
}

func squashMessage(r *record.Record, skipped []int) string {
	var keeps []string
	for _, attempt := range r.History {
		if attempt.Result == api.Keep && !slices.Contains(skipped, attempt.Iteration) {
			keeps = append(keeps, fmt.Sprintf("- #%d %s", attempt.Iteration, record.DescribeEdit(attempt)))
		}
	}
	return "autoresearch: " + r.Title() + "\n\n" + strings.Join(keeps, "\n")
}
