package measure

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Meter takes a run's readings. What the baseline shows of the metric it notes in the record, which the caller saves.
// A trial changes nothing there; see Outcome.
type Meter struct {
	bench *Bench
	run   *record.Record
}

// NewMeter gives the meter of a bench's run.
func NewMeter(bench *Bench) Meter { return Meter{bench: bench, run: bench.run} }

// unmeasurable is a run of the verify that gave no number, as the attempt that it makes.
type unmeasurable struct{ api.Attempt }

func (u unmeasurable) Error() string { return u.Why().English }

func (m Meter) rules() judge.Rules {
	return judge.Rules{
		Maximize:   m.run.Direction == metric.Max,
		Attempts:   min(m.run.Settings.MaxIterations, cmp.Or(m.run.Settings.MaxRuns, math.MaxInt)),
		Thrifty:    m.run.Outlook != nil && m.run.Outlook.Screens,
		TakesSeed:  m.run.Seeds == api.SharedSeeds || m.run.Seeds == api.VariedSeeds,
		NewSeed:    m.bench.newSeed,
		MaxRepeats: m.run.Settings.MaxRepeats,
		NeverExact: m.run.Metric == metric.WallTime,
	}
}

// reading gives the metric that a run of the verify shows, however the command ended.
func (m Meter) reading(v check.Result) (metric.Reading, error) {
	if m.run.Metric == metric.WallTime {
		return metric.Reading{Value: float64(v.Duration.Microseconds()) / 1000}, nil
	}
	if m.run.CountsFailures {
		return metric.Reading{Value: float64(v.Report.Failed())}, nil
	}
	return specOf(m.run).Read(v.Printed)
}

// value gives a run's number if it can be compared with the others, or fails with unmeasurable.
func (m Meter) value(v check.Result) (float64, error) {
	r := m.run
	failed := api.Attempt{Result: api.Crash, Reason: api.MetricError, Receipt: &v.Receipt}
	if r.Mode == api.MakeItPass {
		failed.Result = api.Discard
	}
	reading, err := m.reading(v)
	value, fits := reading.In(r.Unit)
	switch {
	case v.TimedOut:
		failed.Reason = api.TimedOut
	case r.Mode == api.ByMetric && !v.Passed():
		failed.Reason = api.VerifyFailed
		failed.Detail = strconv.Itoa(v.ExitCode)
	case err != nil:
		failed = r.Detailed(failed, sdk.Cause(err))
	case !fits:
		failed = r.Detailed(failed, lang.T("the metric is now in %q, and was in %q", "指标的单位变成了 %q，原先是 %q", reading.Unit, r.Unit))
	default:
		return value, nil
	}
	return 0, unmeasurable{failed}
}

// reader gives a function that measures a commit anew on each call.
func (m Meter) reader(ctx context.Context, commit string) judge.Reader {
	return func(seed int) (float64, error) {
		v, err := m.bench.verify(ctx, commit, seed)
		if err != nil {
			return 0, err
		}
		return m.value(v)
	}
}

// publishNoise shows the noise in the run, unless single readings leave it unknown.
func publishNoise(r *record.Record) {
	if r.Settings.MaxRepeats != 1 {
		r.Noise = new(r.Readings.Sigma())
	}
}
