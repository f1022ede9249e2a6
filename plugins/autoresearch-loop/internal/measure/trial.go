package measure

import (
	"cmp"
	"context"
	"errors"
	"math"

	"ganglion/kit/check"
	"ganglion/kit/check/weaken"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/budget"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/logs"
	"ganglion/plugins/autoresearch-loop/internal/record"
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

// Outcome is a verdict, with what the trial showed of the metric. See Learn.
type Outcome struct {
	api.Attempt
	// Overtaken means that there is no verdict, since the best so far changed during the trial.
	Overtaken bool
	// Verify is the run on a candidate that is to be kept.
	Verify check.Result

	verdict   judge.Verdict
	relearned *judge.Noise
}

// Learn notes in a run what a trial showed. isCurrent means that it was against the best so far, and not an earlier one.
func (o Outcome) Learn(r *record.Record, isCurrent bool) {
	if r.Baseline == nil || r.CountsFailures {
		return
	}
	isKept := isCurrent && o.Result == api.Keep
	r.Readings.Learn(o.verdict)
	if isCurrent {
		r.Readings.Follow(o.verdict, isKept)
	}
	if isKept && o.relearned != nil {
		r.Readings = *o.relearned
	}
	publishNoise(r)
}

// Try gives the verdict on a candidate: measured against the best so far, and then held to the guard.
// An error means that no verdict could be reached.
func (m Meter) Try(ctx context.Context, c Candidate) (Outcome, error) {
	best, err := m.Standing()
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := m.try(ctx, best, c)
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return Outcome{Attempt: failed.Attempt}, nil
	}
	if errors.Is(err, errOvertaken) {
		return Outcome{Overtaken: true}, nil
	}
	if errors.Is(err, budget.ErrOutOfRuns) {
		return Outcome{Attempt: api.Attempt{Result: api.Discard, Reason: api.OutOfRuns, Receipt: outcome.Receipt}}, nil
	}
	return outcome, err
}

func (m Meter) try(ctx context.Context, best Standing, c Candidate) (o Outcome, err error) {
	r := m.run
	seed := m.rules().FirstSeed(r.Readings)
	v, err := m.bench.verify(ctx, c.measured(), seed)
	if err != nil {
		return o, err
	}
	logs.Write(r, logs.Last, v)
	o, err = m.compare(ctx, best, c, v, seed)
	o.Metrics = m.secondary(v)
	if err != nil || o.Result != api.Keep {
		return o, err
	}
	guard, err := m.guard(ctx, c.measured())
	if why, holds := m.guardHolds(best, guard); err != nil || !holds {
		logs.Write(r, logs.Last, guard)
		o.Attempt = r.Detailed(api.Attempt{Result: api.Discard, Reason: api.GuardFailed, Metric: o.Metric, Receipt: &guard.Receipt}, why)
		return o, err
	}
	whole := results{v, guard}
	if len(c.Tests) > 0 {
		var harmless bool
		if whole, harmless, err = m.judgeTests(ctx, c, whole, seed); err != nil || !harmless {
			o.Attempt = Refused(api.Protected, c.Tests[0])
			return o, err
		}
	}
	o.Commit = c.Commit
	o.Verify = whole.verify
	o.relearned = m.relearnNoise(ctx, o)
	return o, cmp.Or(ctx.Err(), m.saveStanding(c.Tree, whole.verify, whole.guard))
}

func (m Meter) compare(ctx context.Context, best Standing, c Candidate, v check.Result, seed int) (o Outcome, err error) {
	r := m.run
	o.Attempt = api.Attempt{Result: api.Discard, Reason: api.NoGain, Receipt: &v.Receipt}
	if v.TimedOut || r.Mode == api.ByMetric && !v.Passed() {
		_, err := m.value(v)
		return o, err
	}
	if lost := m.difference(best, v); lost.HasLoss() {
		o.Reason = api.Regressed
		o.Attempt = r.Detailed(o.Attempt, lost.Lost)
		return o, nil
	}
	if fault := weaken.OutOfSight(c.Files, best.Verify, v.Report); fault != nil {
		o.Reason = api.Weakened
		o.Attempt = r.Detailed(o.Attempt, fault.Why)
		return o, nil
	}
	if err := m.withinBounds(v); err != nil {
		return o, err
	}
	if r.Mode == api.MakeItPass {
		o.Reason = api.StillFailing
		switch {
		case m.passes(v):
			o.Attempt, err = m.confirm(ctx, c.measured(), v, api.Passes, m.passes)
			return o, err
		case r.CountsFailures && m.difference(best, v).Gained:
			o.Attempt, err = m.confirm(ctx, c.measured(), v, api.Better, func(again check.Result) bool { return m.difference(best, again).Gained })
			return o, err
		case r.CountsFailures:
			o.Metric = new(float64(v.Report.Failed()))
			return o, nil
		case r.Best == nil:
			return o, nil
		}
	}
	first, err := m.value(v)
	if err != nil || r.Mode == api.MakeItPass && first == 0 && !m.rules().Maximize {
		return o, err // With no failures counted in a run that fails, the tests did not get to run.
	}
	return m.compareMetric(ctx, c, judge.Reading{Seed: seed, Value: first}, o)
}

// compareMetric fills in an outcome that stands as a discard.
func (m Meter) compareMetric(ctx context.Context, c Candidate, first judge.Reading, o Outcome) (Outcome, error) {
	r := m.run
	verdict, err := m.rules().Compare(r.Readings, judge.Trial{
		Best:      *r.Best,
		First:     first,
		EqualWins: c.EqualWins,
		// Where the code has random numbers that do not yet show, any edit may bring them into play.
		Reshuffles: c.Reshuffles || r.Draws && r.Readings.Exact,
		Candidate:  m.candidateReader(ctx, c.measured()),
		Incumbent:  m.incumbentReader(ctx),
	})
	o.verdict = verdict
	o.Metric = &verdict.Level
	o.Beside = verdict.Beside
	o.Pairs = len(verdict.Gains)
	o.Wins = verdict.Wins()
	o.Unconfirmed = verdict.Unconfirmed
	if verdict.Keep {
		o.Result = api.Keep
		o.Reason = api.Better
	}
	if verdict.Equal {
		o.Reason = api.Simpler
	}
	return o, err
}

// withinBounds fails with unmeasurable.
func (m Meter) withinBounds(v check.Result) error {
	others := m.secondary(v)
	if why, out := m.outOfBounds(others); out {
		return unmeasurable{m.run.Detailed(api.Attempt{Result: api.Discard, Reason: api.OutOfBounds, Metrics: others, Receipt: &v.Receipt}, why)}
	}
	return nil
}

// candidateReader holds every run of a candidate to the bounds.
func (m Meter) candidateReader(ctx context.Context, commit string) judge.Reader {
	return func(seed int) (float64, error) {
		v, err := m.bench.verify(ctx, commit, seed)
		if err != nil {
			return 0, err
		}
		value, err := m.value(v)
		return value, cmp.Or(err, m.withinBounds(v))
	}
}

// incumbentReader reads the best so far. If that fails, the candidate is not to blame.
func (m Meter) incumbentReader(ctx context.Context) judge.Reader {
	read := m.reader(ctx, m.run.Head)
	return func(seed int) (float64, error) {
		value, err := read(seed)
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
		v, err = m.bench.verify(ctx, commit, m.bench.newSeed())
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
// It gives nil where the old noise stands, as it does if a reading fails. Scarce runs are not spent on it.
func (m Meter) relearnNoise(ctx context.Context, kept Outcome) *judge.Noise {
	r := m.run
	if kept.Reason != api.Better || r.CountsFailures || r.Settings.MaxRepeats > 0 {
		return nil
	}
	isRescaled := math.Abs(*kept.Metric-*r.Best) > rescaled*math.Abs(*r.Best)
	if !kept.verdict.NoLongerExact && (!isRescaled || r.Readings.Exact || r.Readings.Seeded || m.rules().Thrifty) {
		return nil
	}
	if _, noise, err := m.rules().Calibrate(nil, m.reader(ctx, kept.Commit)); err == nil {
		return &noise
	}
	return nil
}
