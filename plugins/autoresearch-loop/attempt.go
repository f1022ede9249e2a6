package loop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/judge"
	"ganglion/plugins/autoresearch-loop/worktree"
	"ganglion/sdk/lang"
)

const (
	listedFiles       = 10
	summaryCharacters = 200
	// rescaled is the change in the metric past which its noise is learned again.
	rescaled = 0.25
)

// judgeEdits gives a verdict on what is in the worktree, records it, and readies the worktree for the next attempt.
func (d *drive) judgeEdits(ctx context.Context, summary string, agentErr error) (api.Attempt, error) {
	d.verified = 0
	summary = lang.Clip(lang.OneLine(redact.Secrets(summary)), summaryCharacters)
	attempt, err := d.examine(ctx, summary)
	if err != nil {
		return attempt, err
	}
	if attempt.Reason == api.NoChange && agentErr != nil {
		attempt = api.Attempt{Result: api.AgentError, Reason: api.NoAnswer, Detail: lang.Clip(redact.Secrets(d.explain(agentErr).Message), 300)}
	}
	attempt.Iteration, attempt.Summary, attempt.VerifyRuns, attempt.Time = d.Iteration+1, summary, d.verified, time.Now()
	d.Iteration, d.VerifyRuns, d.History = attempt.Iteration, d.VerifyRuns+d.verified, append(d.History, attempt)
	if attempt.Result == api.Keep {
		d.Successes, d.Head, d.HeadTree, d.Best, d.Carried = d.Successes+1, attempt.Commit, attempt.Tree, attempt.Metric, ""
	} else {
		d.Failures++
	}
	if !d.Settings.RevertOnFail && (attempt.Result == api.Discard || attempt.Result == api.Crash) {
		d.Carried = attempt.Tree
	}
	if err := d.checkpoint(); err != nil {
		return attempt, err
	}
	d.report(ctx, attempt)
	return attempt, d.edits().Reset(ctx, d.Head, d.startingTree())
}

// examine refuses what it can before measuring.
func (d *drive) examine(ctx context.Context, summary string) (attempt api.Attempt, err error) {
	d.edits().Unlock()
	patch, change := d.attemptPatch(d.Iteration+1), worktree.Change{}
	tree, err := d.edits().Snapshot(ctx)
	if err == nil && (tree == d.startingTree() || tree == d.HeadTree) {
		return api.Attempt{Result: api.Rejected, Reason: api.NoChange}, nil
	}
	if err == nil {
		change, err = d.Checkout.Diff(ctx, d.HeadTree, tree, patch)
	}
	if git.ExitCode(err) != 0 {
		return api.Attempt{Result: api.Rejected, Reason: api.Unreadable, Detail: lang.Clip(d.explain(err).Message, 300)}, nil
	} else if err != nil {
		return attempt, err
	}
	if attempt = d.forbids(change.Files); attempt.Result == "" {
		attempt = d.repeats(tree)
	}
	if attempt.Result == "" {
		attempt, err = d.try(ctx, tree, change, summary)
	}
	attempt.Tree, attempt.Patch = tree, patch
	attempt.Files, attempt.Added, attempt.Removed = change.Files[:min(len(change.Files), listedFiles)], change.Added, change.Removed
	return attempt, err
}

// repeats refuses files that were measured before. Since they lost to a best that has only got better, they would lose again.
func (d *drive) repeats(tree string) api.Attempt {
	at := slices.IndexFunc(d.History, func(a api.Attempt) bool { return a.Tree == tree && a.Result != api.Rejected })
	if at < 0 {
		return api.Attempt{}
	}
	earlier := d.History[at]
	return api.Attempt{Result: api.Rejected, Reason: api.Repeated, Detail: fmt.Sprintf("#%d (%s)", earlier.Iteration, d.say(earlier.Why()))}
}

func (d *drive) try(ctx context.Context, tree string, change worktree.Change, summary string) (api.Attempt, error) {
	title := fmt.Sprintf("autoresearch iter %d: %s", d.Iteration+1, d.title())
	commit, err := d.Checkout.Commit(ctx, tree, d.Head, title+"\n\n"+summary)
	if err != nil {
		return api.Attempt{}, err
	}
	before := d.Readings
	attempt, err := d.measure(ctx, commit, d.Settings.KeepSimpler && change.Added < change.Removed)
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return failed.Attempt, nil
	}
	if err != nil || attempt.Result != api.Keep {
		return attempt, err
	}
	if d.Settings.Guard != "" {
		receipt, err := d.check(ctx, d.Settings.Guard, commit)
		if err != nil || !receipt.Passed() {
			d.Readings.Recent = before.Recent
			return api.Attempt{Result: api.Discard, Reason: api.GuardFailed, Metric: attempt.Metric, Receipt: &receipt}, err
		}
	}
	attempt.Commit = commit
	return attempt, d.relearnNoise(ctx, attempt)
}

func (d *drive) measure(ctx context.Context, commit string, equalWins bool) (api.Attempt, error) {
	v, err := d.verify(ctx, commit)
	if err != nil {
		return api.Attempt{}, err
	}
	if d.Mode == api.MakeItPass && v.Passed() {
		return d.confirmPass(ctx, commit, v)
	}
	attempt := api.Attempt{Result: api.Discard, Reason: api.NoGain, Receipt: &v.Receipt}
	if d.Mode == api.MakeItPass {
		if attempt.Reason = api.StillFailing; d.Best == nil {
			return attempt, nil
		}
	}
	first, err := d.value(v)
	// No failures counted, and still failing: the tests did not get to run.
	if err != nil || d.Mode == api.MakeItPass && first == 0 && !d.rules().Maximize {
		return attempt, err
	}
	verdict, err := d.rules().Compare(&d.Readings, judge.Trial{Best: *d.Best, First: first, EqualWins: equalWins, Candidate: d.reader(ctx, commit), Incumbent: d.incumbent(ctx)})
	d.noteNoise()
	attempt.Metric, attempt.Unconfirmed = &verdict.Level, verdict.Unconfirmed
	if verdict.Equal {
		attempt.Result, attempt.Reason = api.Keep, api.Simpler
	} else if verdict.Keep {
		attempt.Result, attempt.Reason = api.Keep, api.Better
	}
	return attempt, err
}

// incumbent reads the best so far. If that fails, the candidate is not to blame.
func (d *drive) incumbent(ctx context.Context) func() (float64, error) {
	return func() (float64, error) {
		value, err := d.reader(ctx, d.Head)()
		if failed, ok := errors.AsType[unmeasurable](err); ok {
			err = unmeasurable{api.Attempt{Result: api.Discard, Reason: api.Flaky, Receipt: failed.Receipt}}
		}
		return value, err
	}
}

// confirmPass keeps an edit whose pass is no fluke.
func (d *drive) confirmPass(ctx context.Context, commit string, v verification) (attempt api.Attempt, err error) {
	for passes := 1; passes < d.Settings.ConvergenceThreshold && v.Passed() && err == nil; passes++ {
		v, err = d.verify(ctx, commit)
	}
	if !v.Passed() {
		return api.Attempt{Result: api.Discard, Reason: api.Flaky, Receipt: &v.Receipt}, err
	}
	attempt = api.Attempt{Result: api.Keep, Reason: api.Passes, Receipt: &v.Receipt}
	if reading, unread := d.reading(v); unread == nil && d.Metric != "" {
		attempt.Metric = &reading.Value
	}
	return attempt, err
}

// relearnNoise follows a large gain, since the noise of a time shrinks with it and that of a score need not.
func (d *drive) relearnNoise(ctx context.Context, kept api.Attempt) error {
	if kept.Reason != api.Better || d.Readings.Exact || math.Abs(*kept.Metric-*d.Best) <= rescaled*math.Abs(*d.Best) || d.Settings.MaxRepeats > 0 {
		return nil
	}
	_, noise, err := d.rules().Calibrate(d.Readings.Recent, d.reader(ctx, kept.Commit))
	if err == nil {
		d.Readings = noise
		d.noteNoise()
	}
	return ctx.Err() // With a reading that failed, the old noise stands.
}
