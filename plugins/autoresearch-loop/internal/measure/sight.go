package measure

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/check/weaken"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/sdk/lang"
)

// nonsense is a syntax error in every language.
const nonsense = "ganglion_spoils_this_file ))) ((( @\n"

// buildScript is source that a tool reads for itself. That it is seen proves nothing about the project's code.
var buildScript = words.NewPattern(`(?:^|/)(?:setup|noxfile|tasks|build|manage)\.(?:py|rs)$|\.config\.\w+$`)

// proveSight spoils the code that may be edited, and requires the verify to notice. It gives that run, if one was needed.
func (m Meter) proveSight(ctx context.Context, files []string, baseline, guard check.Result) (check.Result, error) {
	r := m.run
	var sources, others []string
	for _, name := range files {
		if _, forbidden := scope.Forbids(r.Settings, name); forbidden {
			continue
		}
		if weaken.IsSource(name) && !buildScript.In(name) {
			sources = append(sources, name)
		} else {
			others = append(others, name)
		}
	}
	if len(sources) == 0 && !strings.Contains(r.Verify, r.Repo) {
		return check.Result{}, nil
	}
	spoil := m.altering(sources, func(file string) error { return os.WriteFile(file, []byte(nonsense), 0o600) })
	spoiled, err := m.bench.verifyAs(ctx, spoil)
	if err != nil {
		return spoiled, err
	}
	if m.differs(baseline, spoiled) {
		if err := m.proveSightPastLinters(ctx, r.Verify, spoil); err != nil {
			return spoiled, err
		}
		return spoiled, m.proveGuardsSight(ctx, guard, spoil)
	}
	// A command that is no test runner or linter may well measure data or text.
	if len(baseline.Report.Outcomes) == 0 {
		emptied, err := m.bench.verifyAs(ctx, m.altering(slices.Concat(sources, others), os.Remove))
		if err != nil || m.differs(baseline, emptied) {
			return check.Result{}, err
		}
	}
	if !reachesCode(baseline) && !strings.Contains(r.Verify, r.Repo) {
		m.remark(lang.T("The verify fails in the same way whatever the code holds, so it is not yet shown to see an edit",
			"无论代码是什么，验证都以同样的方式失败，因此还无法确认它能看到改动"))
		return check.Result{}, nil
	}
	return spoiled, doesNotSee(r.Verify)
}

// proveGuardsSight runs a guard that has tests on spoiled code. A linter may see files that the tests do not import.
func (m Meter) proveGuardsSight(ctx context.Context, baseline check.Result, spoil order) error {
	if baseline.Report.Passes() == 0 {
		return nil
	}
	line := m.run.Settings.Guard
	spoil.line = line
	spoil.timeout = m.bench.timeout()
	spoiled, err := m.bench.execute(ctx, spoil)
	if err != nil {
		return err
	}
	if spoiled.ExitCode != baseline.ExitCode || report.Compare(baseline.Report, spoiled.Report, nil).HasLoss() {
		return m.proveSightPastLinters(ctx, line, spoil)
	}
	return m.testsAreBlind(line)
}

// proveSightPastLinters is for `ruff check && pytest`, where the linter notices spoiled code and the tests never get their turn.
func (m Meter) proveSightPastLinters(ctx context.Context, line string, spoil order) error {
	followed := m.bench.follow(line)
	if !followed.LintsAndTests() {
		return nil
	}
	spoiled, err := m.bench.execute(ctx, m.withoutLinters(followed, spoil))
	if err != nil || spoiled.Report.Passes() == 0 || showsNonsense(spoiled) {
		return err
	}
	whole, err := m.bench.execute(ctx, m.withoutLinters(followed, m.altering(nil, nil)))
	if err != nil || whole.Report.Passes() != spoiled.Report.Passes() {
		return err
	}
	return m.testsAreBlind(line)
}

// withoutLinters makes an order run a check with its linters left out, in its line and in its scripts.
func (m Meter) withoutLinters(c check.Check, o order) order {
	alter := o.alter
	o.line = c.WithoutLinters("", c.Line)
	o.timeout = m.bench.timeout()
	o.alter = func() error {
		err := alter()
		for _, name := range c.Files {
			err = errors.Join(err, m.bench.rewriteScript(name, func(text string) string { return c.WithoutLinters(name, text) }))
		}
		return err
	}
	return o
}

func (m Meter) testsAreBlind(line string) error {
	// With a scope, the tests may simply not cover what is in it.
	if len(m.run.Settings.Scope) > 0 {
		m.remark(lang.T("The tests of `%s` do not notice what is done to the files in scope",
			"`%s` 的测试察觉不到允许范围内文件的改动", redact.Secrets(line)))
		return nil
	}
	return doesNotSee(line)
}

func doesNotSee(line string) error {
	return invalid.Field("verify",
		lang.T("`%s` does not see the worktree: with all the code there spoiled, its tests or its result are the same",
			"`%s` 看不到工作树：把那里的代码全部弄坏，它的测试或结果也不变", redact.Secrets(line)),
		lang.T("It uses none of the code that may be edited, or another copy of it: "+
			"your checkout by its absolute path, an installed package, or a server that is running. "+
			"Use relative paths, install your project with `pip install -e`, or have the verify build or start what it measures. "+
			"If the work is on other files than code, name them with --scope.",
			"它没有用到可修改的代码，或者用的是另一份：你的目录的绝对路径、已安装的包，或正在运行的服务。"+
				"请改用相对路径，用 `pip install -e` 安装项目，或让验证命令自己构建、启动被测对象。"+
				"若要改的不是代码文件，请用 --scope 指明。"))
}

// altering is an order for the base commit, with some of its files changed.
func (m Meter) altering(names []string, change func(file string) error) order {
	return order{commit: m.run.Base, seed: m.run.Seed, alter: func() (err error) {
		for _, name := range names {
			err = errors.Join(err, m.bench.alterFile(name, change))
		}
		return err
	}}
}

func (m Meter) differs(baseline, changed check.Result) bool {
	const beyondNoise = 6
	r := m.run
	if changed.ExitCode != baseline.ExitCode || showsNonsense(changed) ||
		changed.Report.Failed() != baseline.Report.Failed() || report.Compare(baseline.Report, changed.Report, nil).HasLoss() {
		return true
	}
	if r.Baseline == nil || r.CountsFailures {
		return len(baseline.Report.Outcomes) == 0 && changed.Printed != baseline.Printed
	}
	value, err := m.value(changed)
	return err != nil || math.Abs(value-*r.Baseline) > beyondNoise*r.Readings.Apart()
}

func showsNonsense(result check.Result) bool {
	return strings.Contains(result.Log, strings.Fields(nonsense)[0])
}

// reachesCode is false for a verify that may fail before it gets to the code, or for want of code that is yet to be written.
func reachesCode(baseline check.Result) bool {
	return baseline.Passed() || baseline.Report.Passes() > 0 || slices.ContainsFunc(baseline.Report.Tools(), report.Tool.Lints)
}
