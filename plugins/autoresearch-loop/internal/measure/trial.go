package measure

import (
	"context"
	"errors"
	"math"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/judge"
)

// rescaled is the relative change in the metric past which its noise is learned again.
const rescaled = 0.25

// Try gives the verdict on a commit: measured against the best so far, and then held to the guard.
// With equalWins, a commit that is no worse is kept too. An error means that no verdict could be reached.
func (m Meter) Try(ctx context.Context, commit string, equalWins bool) (api.Attempt, error) {
	r := m.run
	recentOfBest := r.Readings.Recent
	attempt, err := m.compare(ctx, commit, equalWins)
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return failed.Attempt, nil
	}
	if err != nil || attempt.Result != api.Keep {
		return attempt, err
	}
	if r.Settings.Guard != "" {
		receipt, err := m.bench.Check(ctx, r.Settings.Guard, commit)
		if err != nil || !receipt.Passed() {
			r.Readings.Recent = recentOfBest
			return api.Attempt{Result: api.Discard, Reason: api.GuardFailed, Metric: attempt.Metric, Receipt: &receipt}, err
		}
	}
	attempt.Commit = commit
	return attempt, m.relearnNoise(ctx, attempt)
}

func (m Meter) compare(ctx context.Context, commit string, equalWins bool) (api.Attempt, error) {
	r := m.run
	v, err := m.bench.verify(ctx, commit)
	if err != nil {
		return api.Attempt{}, err
	}
	attempt := api.Attempt{Result: api.Discard, Reason: api.NoGain, Receipt: &v.Receipt}
	if r.Mode == api.MakeItPass {
		if v.Passed() {
			return m.confirmPass(ctx, commit, v)
		}
		attempt.Reason = api.StillFailing
		if r.Best == nil {
			return attempt, nil
		}
	}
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
		EqualWins: equalWins,
		Candidate: m.reader(ctx, commit),
		Incumbent: m.incumbentReader(ctx),
	})
	m.publishNoise()
	attempt.Metric = &verdict.Level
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

// confirmPass keeps an edit whose pass is no fluke.
func (m Meter) confirmPass(ctx context.Context, commit string, v verification) (attempt api.Attempt, err error) {
	for passes := 1; passes < m.run.Settings.ConvergenceThreshold && v.Passed() && err == nil; passes++ {
		v, err = m.bench.verify(ctx, commit)
	}
	if !v.Passed() {
		return api.Attempt{Result: api.Discard, Reason: api.Flaky, Receipt: &v.Receipt}, err
	}
	attempt = api.Attempt{Result: api.Keep, Reason: api.Passes, Receipt: &v.Receipt}
	if reading, unread := m.reading(v); unread == nil && m.run.Metric != "" {
		attempt.Metric = &reading.Value
	}
	return attempt, err
}

// relearnNoise follows a large gain, since the noise of a time shrinks with it and that of a score need not.
func (m Meter) relearnNoise(ctx context.Context, kept api.Attempt) error {
	r := m.run
	if kept.Reason != api.Better || r.Readings.Exact || r.Settings.MaxRepeats > 0 {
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
