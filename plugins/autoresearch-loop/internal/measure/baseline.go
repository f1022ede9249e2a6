package measure

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/run"
	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/metric"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Baseline settles what the run judges by, and sets its Mode. An InvalidInput error says why nothing can be judged.
func (m Meter) Baseline(ctx context.Context) error {
	r := m.run
	v, err := m.bench.verify(ctx, r.Base)
	if err != nil {
		return err
	}
	r.BaselineReceipt = &v.Receipt
	if v.TimedOut || isMistyped(r.Verify, r.VerifyTree().WorkDir(), v.Receipt) {
		return failsBeforeAnyEdit(lang.T("the verify command", "验证命令"), v.Receipt)
	}
	if v.Passed() {
		r.Mode = api.ByMetric
		err = m.baselineOfMetric(ctx, v)
	} else {
		r.Mode = api.MakeItPass
		err = m.baselineOfFailures(ctx, v)
	}
	if err != nil {
		r.Mode = "" // A run that resumes takes its baseline again.
	}
	return err
}

// baselineOfMetric is for a verify that passes.
func (m Meter) baselineOfMetric(ctx context.Context, v verification) (err error) {
	r := m.run
	if r.Metric == "" {
		r.Metric, err = chooseMetric(metric.Names(v.lines), r.Goal)
		if err == nil && r.Metric == metric.WallTime {
			v, err = m.bench.verifyOnce(ctx) // The first run was cold.
			r.BaselineReceipt = &v.Receipt
		}
		if err != nil {
			return err
		}
	}
	r.Direction = cmp.Or(r.Direction, metric.DirectionOf(r.Metric, r.Goal))
	if r.Direction == "" {
		return invalid.Field("direction",
			lang.T("it is unclear whether a lower or a higher %s is better", "不清楚 %s 是越低越好还是越高越好", r.Metric),
			lang.T("Give --direction min or --direction max.", "请给出 --direction min 或 --direction max。"))
	}
	if err := m.calibrate(ctx, v); err != nil {
		return err
	}
	if r.Settings.Guard == "" {
		return nil
	}
	receipt, err := m.bench.Check(ctx, r.Settings.Guard, r.Base)
	if err == nil && !receipt.Passed() {
		return failsBeforeAnyEdit(lang.T("the guard", "守护命令"), receipt)
	}
	return err
}

// baselineOfFailures sets up the count by which a failing run makes progress, if it was given one that can be read.
func (m Meter) baselineOfFailures(ctx context.Context, v verification) error {
	r := m.run
	if r.Metric == "" {
		return nil
	}
	if _, err := m.reading(v); err != nil || r.Metric == metric.WallTime {
		r.Warn(lang.T("The failing verify gives no %s, so only a pass will count", "未通过的验证没有给出 %s，因此只有通过才算进展", r.Metric))
		return nil //nolint:nilerr // The run goes on without the count.
	}
	r.Direction = cmp.Or(r.Direction, metric.DirectionOf(r.Metric, ""), metric.Min)
	return m.calibrate(ctx, v)
}

// calibrate reads the base commit until its level and its noise are known.
func (m Meter) calibrate(ctx context.Context, v verification) error {
	r := m.run
	first, err := m.reading(v)
	if err != nil {
		return err
	}
	r.Unit = first.Unit
	level, noise, err := m.rules().Calibrate([]float64{first.Value}, m.reader(ctx, r.Base))
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return invalid.Field("verify",
			lang.T("the verify is not repeatable: ", "验证结果无法重复：").Then(failed.Why()),
			lang.T("Make it give a result every time on unchanged code.", "请让它在代码不变时每次都能给出结果。"))
	}
	if err != nil {
		return err
	}
	r.Baseline = &level
	r.Best = &level
	r.Readings = noise
	m.publishNoise()
	return nil
}

// chooseMetric gives the one metric that the goal names or the verify offers, else the time for a goal about speed.
func chooseMetric(offered []string, goal string) (string, error) {
	named := slices.DeleteFunc(slices.Clone(offered), func(name string) bool { return !words.Contains(goal, name) })
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(offered) == 1:
		return offered[0], nil
	case len(offered) > 1:
		return "", invalid.Field("metric",
			lang.T("the verify prints several metrics: %s", "验证命令输出了多个指标：%s", strings.Join(offered, ", ")),
			lang.T("Choose one with --metric.", "请用 --metric 选择其中一个。"))
	case metric.AboutSpeed(goal):
		return metric.WallTime, nil
	}
	return "", invalid.Field("metric",
		lang.T("the verify passes already and prints no metric, so no edit could count as better",
			"验证已经通过，且没有输出指标，因此无法判断改动是否更好"),
		lang.T("Have it print a line such as `METRIC name=41.5`, or give --pattern, or --metric wall_ms for its time.",
			"请让它输出形如 `METRIC name=41.5` 的一行，或给出 --pattern，或用 --metric wall_ms 以耗时为准。"))
}

const (
	noMakeTarget = `(?m)^make: \*\*\* No (?:rule to make target '[^']*'\.|targets specified)`
	noNpmScript  = `npm (?:error|ERR!) (?:Missing script|enoent Could not read package\.json)`
)

var noSuchTarget = words.NewPattern(noMakeTarget + `|` + noNpmScript)

// isMistyped tells a mistyped command from a check that fails because something that it calls is yet to be written.
func isMistyped(line, dir string, receipt sdk.Receipt) bool {
	calls := shell.Calls(line)
	if len(calls) != 1 {
		return false
	}
	if noSuchTarget.In(receipt.Output) {
		return true
	}
	if !run.DidNotStart(receipt) || len(calls[0]) == 0 {
		return false
	}
	program := calls[0][0]
	for _, script := range check.Scripts(line) {
		if _, err := os.Stat(filepath.Join(dir, script)); err == nil {
			return receipt.ExitCode == run.NotExecutable && strings.Contains(program, "/")
		}
	}
	return program != "exit"
}
