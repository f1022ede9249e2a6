package loop

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/judge"
	"ganglion/plugins/autoresearch-loop/metric"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// receiptCharacters of a command's output are stored with each attempt.
const receiptCharacters = 1200

// verification is one run of the verify command.
type verification struct {
	sdk.Receipt
	lines []string
}

// unmeasurable is a verification that gave no number, as the attempt that it makes.
type unmeasurable struct{ api.Attempt }

func (u unmeasurable) Error() string { return u.Why().English }

func (d *drive) rules() judge.Rules {
	return judge.Rules{Maximize: d.Direction == metric.Max, Attempts: d.Settings.MaxIterations, MaxRepeats: d.Settings.MaxRepeats, NeverExact: d.Metric == metric.WallTime}
}

func (d *drive) spec() metric.Spec {
	spec := metric.Spec{Name: d.Metric}
	if d.Settings.Pattern != "" {
		spec.Pattern, _ = regexp.Compile(d.Settings.Pattern) // The plan has checked it.
	}
	return spec
}

func (d *drive) command(line, dir string) run.Command {
	env := append(git.Environ(),
		"PYTHONDONTWRITEBYTECODE=1", // Python would take an edit of the same size, within a second, for the cached version.
		"GOFLAGS="+strings.TrimSpace(os.Getenv("GOFLAGS")+" -count=1"),
		"GANGLION_SEED="+strconv.Itoa(rand.IntN(1<<31)))
	return run.Command{Shell: line, Dir: dir, Env: env, Timeout: time.Duration(d.Settings.Timeout) * time.Second, Encoding: d.env.OutputEncoding}
}

// checkOut reports whether the bench had to change.
func (d *drive) checkOut(ctx context.Context, commit string) (changed bool, err error) {
	if d.onBench == commit {
		return false, nil
	}
	d.onBench = ""
	if err = d.bench().Reset(ctx, commit, commit); err == nil {
		d.onBench = commit
	}
	return true, err
}

// check runs the guard or the holdout on a commit.
func (d *drive) check(ctx context.Context, line, commit string) (sdk.Receipt, error) {
	if _, err := d.checkOut(ctx, commit); err != nil {
		return sdk.Receipt{}, err
	}
	receipt, err := d.runner.Run(ctx, d.command(line, d.bench().WorkDir()))
	return run.ForStorage(receipt, receiptCharacters), err
}

func (d *drive) verify(ctx context.Context, commit string) (verification, error) {
	changed, err := d.checkOut(ctx, commit)
	if err != nil {
		return verification{}, err
	}
	v, err := d.verifyOnce(ctx)
	if err == nil && changed && d.Metric == metric.WallTime && v.Passed() {
		return d.verifyOnce(ctx) // The first run after a checkout also pays for a rebuild.
	}
	return v, err
}

func (d *drive) verifyOnce(ctx context.Context) (verification, error) {
	command := d.command(d.Verify, d.bench().WorkDir())
	stdout, stderr := &metric.Output{Spec: d.spec(), Encoding: command.Encoding}, &metric.Output{Spec: d.spec(), Encoding: command.Encoding}
	command.Stdout, command.Stderr = stdout, stderr
	receipt, err := d.runner.Run(ctx, command)
	d.verified++
	return verification{run.ForStorage(receipt, receiptCharacters), slices.Concat(stdout.Lines(), stderr.Lines())}, err
}

func (d *drive) reading(v verification) (metric.Reading, error) {
	if d.Metric == metric.WallTime {
		return metric.Reading{Value: float64(v.Duration.Microseconds()) / 1000}, nil
	}
	return d.spec().Read(v.lines)
}

// value gives a verification's number, or fails with unmeasurable.
func (d *drive) value(v verification) (float64, error) {
	failed := api.Attempt{Result: api.Crash, Reason: api.MetricError, Receipt: &v.Receipt}
	if d.Mode == api.MakeItPass {
		failed.Result = api.Discard
	}
	reading, err := d.reading(v)
	switch {
	case v.TimedOut:
		failed.Reason = api.TimedOut
	case d.Mode == api.ByMetric && !v.Passed():
		failed.Reason, failed.Detail = api.VerifyFailed, fmt.Sprint(v.ExitCode)
	case err != nil:
		failed.Detail = d.explain(err).Message
	case reading.Unit != d.Unit:
		failed.Detail = d.say(lang.T("the metric is now in %q, and was in %q", "指标的单位变成了 %q，原先是 %q", reading.Unit, d.Unit))
	default:
		return reading.Value, nil
	}
	return 0, unmeasurable{failed}
}

func (d *drive) reader(ctx context.Context, commit string) func() (float64, error) {
	return func() (float64, error) {
		v, err := d.verify(ctx, commit)
		if err != nil {
			return 0, err
		}
		return d.value(v)
	}
}
