package measure

import (
	"context"
	"errors"
	"math"

	"ganglion/kit/check"
	"ganglion/kit/check/weaken"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/logs"
)

// rescaled is the relative change in the metric past which its noise is learned again.
const rescaled = 0.25

// Candidate is an edit, committed on the best so far.
type Candidate struct {
	Commit, Tree string
	Inspection
	// WithoutTests is Commit with the tests as they were.
	WithoutTests string
	// EqualWins keeps it if it is no worse.
	EqualWins bool
}

// measured is the commit that must show the gain. An added test is no part of that.
func (c Candidate) measured() string {
	if c.TidiesTests {
		return c.Commit
	}
	return c.WithoutTests
}

// Try gives the verdict on a candidate: measured against the best so far, and then held to the guard.
// An error means that no verdict could be reached.
func (m Meter) Try(ctx context.Context, best Standing, c Candidate) (api.Attempt, error) {
	r := m.run
	recentOfBest := r.Readings.Recent
	v, err := m.bench.verify(ctx, c.measured())
	if err != nil {
		return api.Attempt{}, err
	}
	logs.Write(r, logs.Last, v)
	attempt, err := m.compare(ctx, best, c, v)
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return failed.Attempt, nil
	}
	if err != nil || attempt.Result != api.Keep {
		return attempt, err
	}
	guard, err := m.guard(ctx, c.measured())
	if why, holds := m.guardHolds(best, guard); err != nil || !holds {
		logs.Write(r, logs.Last, guard)
		r.Readings.Recent = recentOfBest
		return api.Attempt{Result: api.Discard, Reason: api.GuardFailed, Detail: why, Metric: attempt.Metric, Receipt: &guard.Receipt}, err
	}
	whole := results{v, guard}
	if len(c.Tests) > 0 {
		var harmless bool
		if whole, harmless, err = m.judgeTests(ctx, c, whole); err != nil || !harmless {
			r.Readings.Recent = recentOfBest
			return Refused(api.Protected, c.Tests[0]), err
		}
	}
	attempt.Commit = c.Commit
	if err := m.saveStanding(c.Tree, whole.verify, whole.guard); err != nil {
		return attempt, err
	}
	return attempt, m.relearnNoise(ctx, attempt)
}

func (m Meter) compare(ctx context.Context, best Standing, c Candidate, v check.Result) (api.Attempt, error) {
	r := m.run
	attempt := api.Attempt{Result: api.Discard, Reason: api.NoGain, Receipt: &v.Receipt}
	if v.TimedOut || r.Mode == api.ByMetric && !v.Passed() {
		_, err := m.value(v)
		return attempt, err
	}
	if lost := m.difference(best, v); lost.HasLoss() {
		attempt.Reason = api.Regressed
		attempt.Detail = m.detail(lost.Lost)
		return attempt, nil
	}
	if fault := weaken.OutOfSight(c.Files, best.Verify, v.Report); fault != nil {
		attempt.Reason = api.Weakened
		attempt.Detail = m.detail(fault.Why)
		return attempt, nil
	}
	if r.Mode == api.MakeItPass {
		attempt.Reason = api.StillFailing
		switch {
		case m.passes(v):
			return m.confirm(ctx, c.measured(), v, api.Passes, m.passes)
		case r.CountsFailures && m.difference(best, v).Gained:
			return m.confirm(ctx, c.measured(), v, api.Better, func(again check.Result) bool { return m.difference(best, again).Gained })
		case r.CountsFailures:
			attempt.Metric = new(float64(v.Report.Failed()))
			return attempt, nil
		case r.Best == nil:
			return attempt, nil
		}
	}
	return m.compareMetric(ctx, c, v, attempt)
}

// compareMetric fills in an attempt that stands as a discard.
func (m Meter) compareMetric(ctx context.Context, c Candidate, v check.Result, attempt api.Attempt) (api.Attempt, error) {
	r := m.run
	first, err := m.value(v)
	if err != nil {
		return attempt, err
	}
	if r.Mode == api.MakeItPass && first == 0 && !m.rules().Maximize {
		return attempt, nil // It fails with no failures counted, so the tests did not get to run.
	}
	verdict, err := m.rules().Compare(&r.Readings, judge.Trial{
		Best:      *r.Best,
		First:     first,
		EqualWins: c.EqualWins,
		Candidate: m.reader(ctx, c.measured()),
		Incumbent: m.incumbentReader(ctx),
	})
	m.publishNoise()
	attempt.Metric = &verdict.Level
	attempt.Beside = verdict.Beside
	attempt.Unconfirmed = verdict.Unconfirmed
	if verdict.Keep {
		attempt.Result = api.Keep
		attempt.Reason = api.Better
	}
	if verdict.Equal {
		attempt.Reason = api.Simpler
	}
	return attempt, err
}

// incumbentReader reads the best so far. If that fails, the candidate is not to blame.
func (m Meter) incumbentReader(ctx context.Context) func() (float64, error) {
	read := m.reader(ctx, m.run.Head)
	return func() (float64, error) {
		value, err := read()
		if failed, ok := errors.AsType[unmeasurable](err); ok {
			err = unmeasurable{api.Attempt{Result: api.Discard, Reason: api.Flaky, Receipt: failed.Receipt}}
		}
		return value, err
	}
}

// passes asks for no findings too of a verify that exited with 0 from the start, as a linter does on warnings.
func (m Meter) passes(v check.Result) bool {
	return v.Passed() && (!m.run.BaselineReceipt.Passed() || v.Report.Failed() == 0)
}

// confirm keeps an edit whose result is no fluke.
func (m Meter) confirm(
	ctx context.Context, commit string, v check.Result, reason api.Reason, holds func(check.Result) bool,
) (attempt api.Attempt, err error) {
	wanted := m.run.Settings.ConvergenceThreshold
	if reason != api.Passes {
		wanted = m.steadyRuns(v)
	}
	for runs := 1; runs < wanted && holds(v) && err == nil; runs++ {
		v, err = m.bench.verify(ctx, commit)
	}
	if !holds(v) {
		return api.Attempt{Result: api.Discard, Reason: api.Flaky, Receipt: &v.Receipt}, err
	}
	attempt = api.Attempt{Result: api.Keep, Reason: reason, Receipt: &v.Receipt}
	if reading, unread := m.reading(v); unread == nil && m.run.Metric != "" {
		attempt.Metric = &reading.Value
	}
	return attempt, err
}

// relearnNoise follows a large gain, since the noise of a time shrinks with it and that of a score need not.
func (m Meter) relearnNoise(ctx context.Context, kept api.Attempt) error {
	r := m.run
	if kept.Reason != api.Better || r.CountsFailures || r.Readings.Exact || r.Settings.MaxRepeats > 0 {
		return nil
	}
	if math.Abs(*kept.Metric-*r.Best) <= rescaled*math.Abs(*r.Best) {
		return nil
	}
	_, noise, err := m.rules().Calibrate(r.Readings.Recent, m.reader(ctx, kept.Commit))
	if err == nil {
		r.Readings = noise
		m.publishNoise()
	}
	return ctx.Err() // With a reading that failed, the old noise stands.
}
