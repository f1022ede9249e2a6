package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	listedFiles       = 10
	summaryCharacters = 200
	detailCharacters  = 300
)

// judgeEdits gives a verdict on what is in the edit tree, records it, and readies the tree for the next attempt.
// An agent that failed may still have made an edit, so agentErr counts only if nothing changed.
func (d *driver) judgeEdits(ctx context.Context, summary string, agentErr error) (api.Attempt, error) {
	r := d.run
	runsBefore := d.bench.VerifyRuns()
	summary = lang.Clip(lang.OneLine(redact.Secrets(summary)), summaryCharacters)
	attempt, err := d.examineEdits(ctx, summary)
	if err != nil {
		return attempt, err
	}
	if attempt.Reason == api.NoChange && agentErr != nil {
		detail := lang.Clip(redact.Secrets(r.Explain(agentErr).Message), detailCharacters)
		attempt = api.Attempt{Result: api.AgentError, Reason: api.NoAnswer, Detail: detail}
	}
	attempt.Iteration = r.Iteration + 1
	attempt.Summary = summary
	attempt.VerifyRuns = d.bench.VerifyRuns() - runsBefore
	attempt.Time = time.Now()
	before := cmp.Or(attempt.Beside, r.Best)
	r.Add(attempt)
	if err := d.saver.checkpoint(); err != nil {
		return attempt, err
	}
	slog.Debug("an attempt was judged",
		"run", sdk.Label(r.ID), "attempt", attempt.Iteration, "result", attempt.Result, "reason", attempt.Reason)
	d.owner.AnnounceAttempt(ctx, attempt)
	if attempt.Result == api.Keep {
		d.notebook.NoteKeep(ctx, attempt, before)
	}
	return attempt, resetEdits(ctx, r)
}

// examineEdits stores the edits as a patch, and gives the verdict on them.
func (d *driver) examineEdits(ctx context.Context, summary string) (api.Attempt, error) {
	r := d.run
	tree, err := snapshotEdits(ctx, r)
	if err != nil {
		return rejectUnreadable(r, err)
	}
	if tree == r.StartingTree() || tree == r.HeadTree {
		return api.Attempt{Result: api.Rejected, Reason: api.NoChange}, nil
	}
	patch := r.AttemptPatch(r.Iteration + 1)
	change, err := r.Checkout.Diff(ctx, r.HeadTree, tree, patch)
	if err != nil {
		return rejectUnreadable(r, err)
	}
	attempt, rejected := rejectUnmeasured(r, tree, change.Files)
	if !rejected {
		attempt, err = d.commitAndMeasure(ctx, tree, change, summary)
	}
	attempt.Tree = tree
	attempt.Patch = patch
	attempt.Files = change.Files[:min(len(change.Files), listedFiles)]
	attempt.Added = change.Added
	attempt.Removed = change.Removed
	return attempt, err
}

// commitAndMeasure first refuses an edit that weakens the check.
func (d *driver) commitAndMeasure(ctx context.Context, tree string, change worktree.Change, summary string) (api.Attempt, error) {
	r := d.run
	best, err := d.meter.Standing()
	if err != nil {
		return api.Attempt{}, err
	}
	inspection, err := d.meter.Inspect(ctx, best, tree, change.Files)
	if err != nil {
		return api.Attempt{}, err
	}
	if inspection.Refusal != nil {
		return *inspection.Refusal, nil
	}
	title := fmt.Sprintf("autoresearch iter %d: %s", r.Iteration+1, r.Title())
	commit, err := r.Checkout.Commit(ctx, tree, r.Head, title+"\n\n"+summary)
	if err != nil {
		return api.Attempt{}, err
	}
	candidate := measure.Candidate{Commit: commit, Tree: tree, Inspection: inspection, WithoutTests: commit}
	candidate.EqualWins = r.Settings.KeepSimpler && change.Added < change.Removed
	if len(inspection.Tests) > 0 {
		if candidate.WithoutTests, err = r.EditTree().CommitWithout(ctx, r.Head, inspection.Tests); err != nil {
			return api.Attempt{}, err
		}
	}
	return d.meter.Try(ctx, best, candidate)
}

// rejectUnreadable blames the edit for what git refuses, such as a nested repository. Any other error is ours.
func rejectUnreadable(r *record.Record, err error) (api.Attempt, error) {
	if git.ExitCode(err) == 0 {
		return api.Attempt{}, err
	}
	return api.Attempt{Result: api.Rejected, Reason: api.Unreadable, Detail: lang.Clip(r.Explain(err).Message, detailCharacters)}, nil
}

// rejectUnmeasured refuses an edit to a forbidden file, and files that were measured before.
// Those lost to a best that has only got better, so they would lose again.
func rejectUnmeasured(r *record.Record, tree string, files []string) (attempt api.Attempt, rejected bool) {
	for _, name := range files {
		if reason, forbidden := scope.Forbids(r.Settings, name); forbidden && !scope.IsPartly(r.Settings, name) {
			return measure.Refused(reason, name), true
		}
	}
	for _, earlier := range r.History {
		if earlier.Tree == tree && earlier.Result != api.Rejected {
			detail := fmt.Sprintf("#%d (%s)", earlier.Iteration, r.Localize(earlier.Why()))
			return measure.Refused(api.Repeated, detail), true
		}
	}
	return api.Attempt{}, false
}
