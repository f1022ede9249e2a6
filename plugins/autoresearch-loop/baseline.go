package loop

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
	"ganglion/plugins/autoresearch-loop/metric"
	"ganglion/plugins/autoresearch-loop/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// furnish makes a worktree that is missing, or that a crash left half made.
func (d *drive) furnish(ctx context.Context, tree worktree.Tree, withSetup bool) error {
	if tree.Unlock(); tree.Ready() {
		return nil
	}
	if err := tree.Create(ctx, d.Head); err != nil {
		return err
	}
	for _, name := range d.Settings.Links {
		if err := tree.Link(name); err != nil {
			return err
		}
	}
	if withSetup && d.Settings.Setup != "" {
		receipt, err := d.runner.Run(ctx, d.command(d.Settings.Setup, tree.WorkDir()))
		if err != nil {
			return err
		}
		if !receipt.Passed() {
			return commandFails(lang.T("the setup command", "准备命令"), run.ForStorage(receipt, receiptCharacters))
		}
	}
	if err := tree.Seal(ctx); err != nil {
		return err
	}
	return tree.Reset(ctx, d.Head, d.startingTree())
}

func commandFails(what lang.Text, receipt sdk.Receipt) error {
	if receipt.TimedOut {
		return sdk.Fail(sdk.InvalidInput, what.Then(lang.T(" timed out before any edit", "在做任何改动之前就超时了")), lang.T("Raise --timeout, or timeout_seconds in the config.", "请调大 --timeout，或配置中的 timeout_seconds。"))
	}
	return sdk.Fail(sdk.InvalidInput, what.Then(lang.T(" exits with %d before any edit: %s", "在做任何改动之前就以 %d 退出：%s", receipt.ExitCode, run.Last(receipt.Output, 300))),
		lang.T("It runs in a worktree, which has only committed files. Check it, and see --link and --setup.", "它在工作树中运行，那里只有已提交的文件。请检查该命令，并参考 --link 和 --setup。"))
}

var noSuchTarget = words.NewPattern(`(?m)^make: \*\*\* No (?:rule to make target '[^']*'\.|targets specified)|npm (?:error|ERR!) (?:Missing script|enoent Could not read package\.json)`)

// isMissing tells a mistyped command from a check that fails because something that it calls is yet to be written.
func (d *drive) isMissing(v verification) bool {
	const notExecutable, notFound, notFoundOnWindows = 126, 127, 9009
	calls := shell.Calls(d.Verify)
	if len(calls) == 1 && noSuchTarget.In(v.Output) {
		return true
	}
	if !slices.Contains([]int{notExecutable, notFound, notFoundOnWindows}, v.ExitCode) || len(calls) != 1 || len(calls[0]) == 0 {
		return false
	}
	for _, script := range check.Scripts(d.Verify) {
		if _, err := os.Stat(filepath.Join(d.bench().WorkDir(), script)); err == nil {
			return v.ExitCode == notExecutable && strings.Contains(calls[0][0], "/")
		}
	}
	return calls[0][0] != "exit"
}

// baseline settles what the run judges by. An InvalidInput error says why nothing can be.
func (d *drive) baseline(ctx context.Context) error {
	v, err := d.verify(ctx, d.Base)
	if err != nil {
		return err
	}
	if d.BaselineReceipt = &v.Receipt; v.TimedOut || d.isMissing(v) {
		return commandFails(lang.T("the verify command", "验证命令"), v.Receipt)
	}
	if !v.Passed() {
		d.Mode = api.MakeItPass
		return d.countFailures(ctx, v)
	}
	d.Mode = api.ByMetric
	if d.Metric == "" {
		if d.Metric, err = d.chooseMetric(metric.Names(v.lines)); err != nil {
			return err
		}
		if d.Metric == metric.WallTime {
			if v, err = d.verifyOnce(ctx); err != nil { // The first was cold.
				return err
			}
		}
	}
	if d.Direction = cmp.Or(d.Direction, metric.DirectionOf(d.Metric, d.Goal)); d.Direction == "" {
		return missing("direction", lang.T("it is unclear whether a lower or a higher %s is better", "不清楚 %s 是越低越好还是越高越好", d.Metric), lang.T("Give --direction min or --direction max.", "请给出 --direction min 或 --direction max。"))
	}
	if err := d.calibrate(ctx, v); err != nil || d.Settings.Guard == "" {
		return err
	}
	receipt, err := d.check(ctx, d.Settings.Guard, d.Base)
	if err == nil && !receipt.Passed() {
		return commandFails(lang.T("the guard", "守护命令"), receipt)
	}
	return err
}

// countFailures sets up the count by which a failing run makes progress, if it was given one that can be read.
func (d *drive) countFailures(ctx context.Context, v verification) error {
	if d.Metric == "" {
		return nil
	}
	if _, err := d.reading(v); err != nil || d.Metric == metric.WallTime {
		d.Warnings = append(d.Warnings, d.say(lang.T("The failing verify gives no %s, so only a pass will count", "未通过的验证没有给出 %s，因此只有通过才算进展", d.Metric)))
		return nil //nolint:nilerr // The run goes on without the count.
	}
	d.Direction = cmp.Or(d.Direction, metric.DirectionOf(d.Metric, ""), metric.Min)
	return d.calibrate(ctx, v)
}

func (d *drive) chooseMetric(offered []string) (string, error) {
	if named := slices.DeleteFunc(slices.Clone(offered), func(name string) bool { return !words.Contains(d.Goal, name) }); len(named) == 1 {
		return named[0], nil
	}
	switch {
	case len(offered) == 1:
		return offered[0], nil
	case len(offered) > 1:
		return "", missing("metric", lang.T("the verify prints several metrics: %s", "验证命令输出了多个指标：%s", strings.Join(offered, ", ")), lang.T("Choose one with --metric.", "请用 --metric 选择其中一个。"))
	case metric.AboutSpeed(d.Goal):
		return metric.WallTime, nil
	}
	return "", missing("metric", lang.T("the verify passes already and prints no metric, so no edit could count as better", "验证已经通过，且没有输出指标，因此无法判断改动是否更好"),
		lang.T("Have it print a line such as `METRIC name=41.5`, or give --pattern, or --metric wall_ms for its time.", "请让它输出形如 `METRIC name=41.5` 的一行，或给出 --pattern，或用 --metric wall_ms 以耗时为准。"))
}

func (d *drive) calibrate(ctx context.Context, v verification) error {
	first, err := d.reading(v)
	if err != nil {
		return err
	}
	d.Unit = first.Unit
	level, noise, err := d.rules().Calibrate([]float64{first.Value}, d.reader(ctx, d.Base))
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return missing("verify", lang.T("the verify is not repeatable: ", "验证结果无法重复：").Then(failed.Why()), lang.T("Make it give a result every time on unchanged code.", "请让它在代码不变时每次都能给出结果。"))
	}
	if err == nil {
		d.Baseline, d.Best, d.Readings = &level, &level, noise
		d.noteNoise()
	}
	return err
}

func (d *drive) noteNoise() {
	if d.Settings.MaxRepeats != 1 {
		d.Noise = new(d.Readings.Sigma())
	}
}
