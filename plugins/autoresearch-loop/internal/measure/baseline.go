package measure

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/budget"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/logs"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/sdk/lang"
)

// failuresMetric names the count of failing tests and findings.
const failuresMetric = "failures"

// Baseline settles what the run judges by, and sets its Mode. An InvalidInput error says why nothing can be judged.
func (m Meter) Baseline(ctx context.Context) error {
	err := m.takeBaseline(ctx)
	if err != nil {
		m.run.Mode = "" // A run that resumes takes its baseline again.
	}
	if errors.Is(err, budget.ErrOutOfRuns) {
		return invalid.Field("max_runs",
			lang.T("%d runs are too few even for the baseline", "%d 次运行连基线都不够", m.run.Settings.MaxRuns),
			lang.T("Give a higher --max-runs.", "请给出更大的 --max-runs。"))
	}
	return err
}

func (m Meter) takeBaseline(ctx context.Context) error {
	r := m.run
	files, err := r.Checkout.Files(ctx, r.Base)
	if err != nil {
		return err
	}
	v, err := m.firstRun(ctx, files)
	if err != nil {
		return err
	}
	r.BaselineReceipt = &v.Receipt
	if v.TimedOut || isMistyped(r.Verify, r.VerifyTree().WorkDir(), v.Receipt) {
		return failsBeforeAnyEdit(lang.T("the verify command", "验证命令"), v.Receipt)
	}
	m.followLengthOf(v)
	offer := metric.Offered(v.Printed)
	if v.Passed() && !m.onlyWarns(v, offer) {
		r.Mode = api.ByMetric
		v, err = m.baselineOfMetric(ctx, v, offer)
	} else {
		r.Mode = api.MakeItPass
		v, err = m.baselineOfFailures(ctx, v)
	}
	if err != nil {
		return err
	}
	r.BaselineReceipt = &v.Receipt
	scope.ProtectCheck(&r.Settings, r.Subdir, check.Check{}, v.Report.Tools())
	project := m.project(files)
	guard, err := m.baselineOfGuard(ctx, project, !v.Report.RanTests() || offer.Benchmark != "")
	if err != nil {
		return err
	}
	spoiled, err := m.proveSight(ctx, files, v, guard)
	if err != nil {
		return err
	}
	m.remarkOnWallTime(v, spoiled, project)
	m.remarkOnProducts(v)
	m.protectWhatIsNotRebuilt()
	if err := m.settleSecondary(v, offer); err != nil {
		return err
	}
	m.settleOutlook()
	logs.Write(r, logs.Best, v)
	return m.saveStanding(r.HeadTree, v, guard)
}

// firstRun settles the environment. An ignored file that the verify writes, and does as well without, is a result of the user's
// own last run: an edit that failed to write it anew would be scored by it.
func (m Meter) firstRun(ctx context.Context, files []string) (check.Result, error) {
	r := m.run
	if slices.ContainsFunc(files, func(name string) bool { return words.Among("pyproject.toml setup.py", path.Base(name)) }) {
		r.Environment.PythonPath = r.EnvironmentOf(r.VerifyTree()).ImportedFromCheckout(ctx, m.bench.machine.Runner, r.Verify)
	}
	with, err := m.bench.verify(ctx, r.Base, r.Seed)
	if err != nil || len(r.Settings.Copies) == 0 {
		return with, err
	}
	written, err := m.bench.leftBehind(func() ([]string, error) { return r.EnvironmentOf(r.VerifyTree()).Sweep(ctx, nil) })
	if err != nil {
		return with, err
	}
	for len(written) > 0 {
		r.Environment.Outputs = written
		without, err := m.bench.verify(ctx, r.Base, r.Seed)
		if err != nil {
			return without, err
		}
		// A file that it reads as well, such as a database of fixtures, shows by being missed.
		unmissed := slices.DeleteFunc(slices.Clone(written), func(name string) bool {
			return strings.Count(without.Log, path.Base(name)) > strings.Count(with.Log, path.Base(name))
		})
		if len(unmissed) < len(written) {
			written = unmissed
			continue
		}
		if without.Passed() == with.Passed() && !report.Compare(with.Report, without.Report, nil).HasLoss() {
			return without, nil
		}
		break
	}
	r.Environment.Outputs = nil
	return with, nil
}

// onlyWarns reports whether a verify that passes has findings, and nothing else that the goal could be about.
func (m Meter) onlyWarns(v check.Result, offer metric.Offer) bool {
	_, err := chooseMetric(offer, m.run.Goal, v.Report.RanTests())
	return m.run.Metric == "" && len(offer.Declared) == 0 && err != nil && v.Report.Failed() > 0
}

// baselineOfMetric is for a verify that passes. It gives the run that it went by.
func (m Meter) baselineOfMetric(ctx context.Context, v check.Result, offer metric.Offer) (_ check.Result, err error) {
	r := m.run
	if r.Metric == "" {
		if r.Metric, err = m.metricMeant(offer, v); err != nil {
			return v, err
		}
	}
	if r.Metric == metric.WallTime {
		if v, err = m.warmRun(ctx); err != nil {
			return v, err
		}
	}
	first, err := m.reading(v)
	if err != nil {
		return v, err
	}
	return v, m.calibrateToward(ctx, v, first, r.Goal)
}

// warmRun notes what the verify has built, and runs it again with that in place.
func (m Meter) warmRun(ctx context.Context) (_ check.Result, err error) {
	r := m.run
	r.Built, err = m.bench.leftBehind(func() ([]string, error) { return r.EnvironmentOf(r.VerifyTree()).Built(ctx) })
	if err != nil {
		return check.Result{}, err
	}
	return m.bench.verify(ctx, r.Base, r.Seed)
}

// calibrateToward first settles the direction. It goes by what a pattern matched, since the pattern's own letters are no words.
func (m Meter) calibrateToward(ctx context.Context, v check.Result, first metric.Reading, goal string) error {
	r := m.run
	name := r.Metric
	if name == r.Settings.Pattern {
		name = first.Label
	}
	r.Direction = cmp.Or(r.Direction, metric.DirectionOf(name, first.Unit, goal))
	if r.Direction == "" {
		return invalid.Field("direction",
			lang.T("it is unclear whether a lower or a higher %s is better", "不清楚 %s 是越低越好还是越高越好", r.Metric),
			lang.T("Give --direction min or --direction max.", "请给出 --direction min 或 --direction max。"))
	}
	return m.calibrate(ctx, v)
}

// baselineOfFailures sets up the count by which a failing run makes progress: the one that it was given, else its tools' own.
func (m Meter) baselineOfFailures(ctx context.Context, v check.Result) (check.Result, error) {
	r := m.run
	given, unread := m.reading(v)
	isGiven := r.Metric != "" && !r.CountsFailures
	if isGiven && unread == nil && r.Metric != metric.WallTime {
		// A goal such as "fix the bugs that lower quality" is about something else, unless it names the count.
		goal := ""
		if metric.NamedIn(r.Goal, r.Metric) {
			goal = r.Goal
		}
		return v, m.calibrateToward(ctx, v, given, goal)
	}
	if isGiven {
		m.remark(lang.T("The failing verify gives no %s, so the run goes by its failures", "未通过的验证没有给出 %s，因此以失败情况为准", r.Metric))
	}
	if v.Report.Failed() == 0 {
		return v, nil
	}
	runs := []report.Report{v.Report}
	for len(runs) < m.steadyRuns(v) {
		again, err := m.bench.verify(ctx, r.Base, m.bench.newSeed())
		if err != nil {
			return v, err
		}
		if again.TimedOut {
			return v, failsBeforeAnyEdit(lang.T("the verify command", "验证命令"), again.Receipt)
		}
		runs = append(runs, again.Report)
	}
	r.FlakyTests = report.Flaky(runs)
	if len(r.FlakyTests) > 0 {
		m.remark(lang.T("These tests fail only now and then, so they count neither way: %s", "这些测试时而通过时而失败，因此不计入结果：%s",
			lang.Clip(strings.Join(r.FlakyTests, ", "), 200)))
	}
	v.Report = v.Report.Excusing(r.FlakyTests)
	r.CountsFailures = true
	r.Metric = failuresMetric
	r.Direction = metric.Min
	r.Baseline = new(float64(v.Report.Failed()))
	r.Best = r.Baseline
	return v, nil
}

// steadyRuns is how often a count of failures must come out the same. Tests can be flaky, and linters are not.
func (m Meter) steadyRuns(v check.Result) int {
	const ofTests = 3
	if !v.Report.RanTests() {
		return 1
	}
	return min(ofTests, cmp.Or(m.run.Settings.MaxRepeats, ofTests))
}
