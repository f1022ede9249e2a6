package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/brief"
	"ganglion/plugins/autoresearch-loop/internal/logs"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	listedFiles       = 10
	summaryCharacters = 200
	detailCharacters  = 300
)

// takeEdit notes what whoever edits has left in a lane, and has said of it.
// An agent that failed may still have made an edit, so agentErr counts only if nothing changed.
func (d *driver) takeEdit(ctx context.Context, number int, reply string, agentErr error) error {
	r := d.run
	flight := r.Flight(number)
	summary, ideas := brief.ReadReply(redact.Secrets(reply))
	flight.Summary = lang.Clip(lang.OneLine(summary), summaryCharacters)
	r.AddIdeas(ideas...)
	tree, err := snapshotEdits(ctx, r.InLane(number))
	refusal := &api.Attempt{Result: api.Rejected, Reason: api.NoChange}
	switch {
	case err != nil:
		if refusal, err = rejectUnreadable(r, err); err != nil {
			return err
		}
	case tree != flight.BaseTree && tree != r.Carried:
		if tree != flight.Tree {
			flight.Trial = nil
		}
		flight.Tree = tree
		return d.saver.checkpoint()
	case agentErr != nil:
		detail := lang.Clip(redact.Secrets(r.Explain(agentErr).Message), detailCharacters)
		refusal = &api.Attempt{Result: api.AgentError, Reason: api.NoAnswer, Detail: detail}
		r.ReturnIdea(flight.Idea)
	}
	flight.Tree = ""
	return d.land(ctx, number, measure.Outcome{Attempt: *refusal})
}

// examine readies a flight for its trial, or gives the reason why it gets none.
func (d *driver) examine(ctx context.Context, flight *record.Flight) (c measure.Candidate, refusal *api.Attempt, err error) {
	r := d.run
	isNew := flight.Trial == nil
	if isNew && flight.BaseTree != r.HeadTree {
		if refusal, err = d.moveOntoBest(ctx, flight); refusal != nil || err != nil {
			return c, refusal, err
		}
	}
	change, err := r.Checkout.Diff(ctx, flight.BaseTree, flight.Tree)
	if err != nil {
		refusal, err = rejectUnreadable(r, err)
		return c, refusal, err
	}
	flight.Change = change
	if refusal = rejectUnmeasured(r, *flight); refusal != nil && isNew {
		return c, refusal, nil
	}
	lane := r.InLane(flight.Lane)
	lane.HeadTree = flight.BaseTree
	inspection, err := measure.NewMeter(d.newBench(lane, 0)).Inspect(ctx, flight.Tree, change.Files)
	if inspection.Refusal != nil || err != nil {
		return c, inspection.Refusal, err
	}
	if isNew {
		if flight.Trial, err = newTrial(ctx, lane, *flight, inspection.Tests); err != nil {
			return c, nil, err
		}
	}
	c = measure.Candidate{Commit: flight.Trial.Commit, Tree: flight.Tree, Inspection: inspection, WithoutTests: flight.Trial.WithoutTests}
	c.EqualWins = r.Settings.KeepSimpler && change.Added < change.Removed
	return c, nil, d.saver.checkpoint()
}

func newTrial(ctx context.Context, lane *record.Record, flight record.Flight, tests []string) (_ *record.Trial, err error) {
	trial := &record.Trial{Seed: rand.IntN(seeds.Limit), Best: lane.Best, Readings: lane.Readings}
	trial.Commit, err = lane.Checkout.Commit(ctx, flight.Tree, flight.Base, commitMessage(lane, flight.Number, flight.Summary))
	trial.WithoutTests = trial.Commit
	if err == nil && len(tests) > 0 {
		trial.WithoutTests, err = lane.EditTree().CommitWithout(ctx, flight.Base, tests)
	}
	return trial, err
}

func commitMessage(r *record.Record, iteration int, summary string) string {
	return fmt.Sprintf("autoresearch iter %d: %s\n\n%s", iteration, r.Title(), summary)
}

// moveOntoBest replays an edit on a keep that was made while it was in flight. One that does not fit goes back to the backlog.
func (d *driver) moveOntoBest(ctx context.Context, flight *record.Flight) (refusal *api.Attempt, err error) {
	r := d.run
	patch, err := r.Checkout.Patch(ctx, flight.BaseTree, flight.Tree)
	if err != nil {
		return rejectUnreadable(r, err)
	}
	tree, err := r.InLane(flight.Lane).EditTree().Replay(ctx, r.Head, patch)
	if errors.Is(err, worktree.ErrConflict) {
		r.ReturnIdea(flight.Summary)
	} else if err != nil {
		return nil, err
	}
	if tree == "" || tree == r.HeadTree {
		flight.Change, err = r.Checkout.Diff(ctx, flight.BaseTree, flight.Tree)
		return new(measure.Refused(api.Conflict, "")), err
	}
	flight.Base = r.Head
	flight.BaseTree = r.HeadTree
	flight.Tree = tree
	return nil, nil
}

// land records a lane's verdict, with all that follows from it, and frees the lane.
func (d *driver) land(ctx context.Context, number int, outcome measure.Outcome) (err error) {
	r := d.run
	flight := *r.Flight(number)
	attempt := outcome.Attempt
	attempt.Iteration = r.Iteration + 1
	attempt.Summary = flight.Summary
	attempt.VerifyRuns = flight.Runs
	attempt.Time = time.Now()
	if len(flight.Change.Files) > 0 {
		attempt.Tree = flight.Tree
		attempt.Patch = r.AttemptPatch(attempt.Iteration)
		attempt.Files = flight.Change.Files[:min(len(flight.Change.Files), listedFiles)]
		attempt.FileCount = len(flight.Change.Files)
		attempt.Added = flight.Change.Added
		attempt.Removed = flight.Change.Removed
		if err = writePatch(ctx, r, flight.BaseTree, flight.Tree, attempt.Patch); git.ExitCode(err) != 0 {
			attempt.Patch = "" // It is too large to be read.
			err = nil
		}
	}
	if err == nil && attempt.Result == api.Keep && attempt.Iteration != flight.Number {
		attempt.Commit, err = r.Checkout.Commit(ctx, attempt.Tree, r.Head, commitMessage(r, attempt.Iteration, attempt.Summary))
	}
	if err != nil {
		return err
	}
	r.Add(attempt)
	r.Vacate(number)
	if err := d.saver.checkpoint(); err != nil {
		return err
	}
	slog.Debug("an attempt was judged",
		"run", sdk.Label(r.ID), "attempt", attempt.Iteration, "result", attempt.Result, "reason", attempt.Reason)
	d.owner.AnnounceAttempt(ctx, attempt)
	if attempt.Result == api.Keep {
		logs.Write(r, logs.Best, outcome.Verify)
		d.notebook.NoteKeep(ctx, attempt)
	}
	// The agent's lane is reset when it is next used.
	if r.Editor == record.ByCaller || r.Lanes() > 1 {
		err = resetEdits(ctx, r.InLane(number))
	}
	return errors.Join(err, measure.RemoveJobs(ctx, r))
}

// rejectUnreadable blames the edit for what git refuses, such as a nested repository. Any other error is ours.
func rejectUnreadable(r *record.Record, err error) (*api.Attempt, error) {
	if git.ExitCode(err) == 0 {
		return nil, err
	}
	return new(measure.Refused(api.Unreadable, lang.Clip(r.Explain(err).Message, detailCharacters))), nil
}

// rejectUnmeasured refuses an edit to a forbidden file, and files that were measured before or are being measured.
// Those that lost did so to a best that has only got better, so they would lose again.
func rejectUnmeasured(r *record.Record, flight record.Flight) *api.Attempt {
	for _, name := range flight.Change.Files {
		if reason, forbidden := scope.Forbids(r.Settings, name); forbidden && !scope.IsPartly(r.Settings, name) {
			return new(measure.Refused(reason, name))
		}
	}
	for _, earlier := range r.History {
		if earlier.Tree == flight.Tree && earlier.Result != api.Rejected && earlier.Reason != api.OutOfRuns {
			which := earlier.Why().Map(func(why string) string { return fmt.Sprintf("#%d (%s)", earlier.Iteration, why) })
			return new(r.Detailed(measure.Refused(api.Repeated, ""), which))
		}
	}
	if slices.ContainsFunc(r.Flights, func(other record.Flight) bool { return other.Trial != nil && other.Tree == flight.Tree }) {
		return new(measure.Refused(api.Repeated, ""))
	}
	return nil
}
