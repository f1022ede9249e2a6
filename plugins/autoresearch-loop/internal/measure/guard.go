package measure

import (
	"context"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/sdk/lang"
)

// project is the folder in which commands run, with the names of its committed files.
func (m Meter) project(files []string) check.Project {
	project := check.Project{Folder: check.OnDisk(m.run.VerifyTree().WorkDir())}
	for _, name := range files {
		if inner, under := strings.CutPrefix(name, m.run.Subdir+"/"); under || m.run.Subdir == "" {
			project.Files = append(project.Files, inner)
		}
	}
	return project
}

// baselineOfGuard runs the guard before any edit. A verify that tests nothing, and has no guard, takes the project's tests as one.
func (m Meter) baselineOfGuard(ctx context.Context, project check.Project, testsNothing bool) (check.Result, error) {
	r := m.run
	settings := &r.Settings
	if settings.Guard != "" && !settings.GuardByDefault {
		guard, err := m.bench.execute(ctx, order{line: settings.Guard, commit: r.Base, seed: r.Seed, timeout: m.bench.patience()})
		// Where the verify fails too, the work may be to mend both.
		if err == nil && !guard.Passed() && r.BaselineReceipt.Passed() {
			err = failsBeforeAnyEdit(lang.T("the guard", "守护命令"), guard.Receipt)
		}
		scope.ProtectCheck(settings, r.Subdir, check.Check{}, guard.Report.Tools())
		return guard, err
	}
	tests := project.Tests()
	if tests == "" || !testsNothing {
		return check.Result{}, nil
	}
	guard, err := m.bench.Check(ctx, tests, r.Base)
	if err != nil {
		return guard, err
	}
	if guard.TimedOut || !guard.Passed() && guard.Report.Passes() == 0 {
		m.remark(lang.T("No tests guard this run, since `%s` does not run here (%s). An edit that breaks the code could be kept; give --guard",
			"这次迭代没有测试把关，因为 `%s` 在这里无法运行（%s）。破坏功能的改动也可能被保留；请给出 --guard", tests, whyNot(guard)))
		return check.Result{}, nil
	}
	settings.Guard = tests
	settings.GuardByDefault = true
	followed := project.Follow(tests)
	scope.ProtectCheck(settings, r.Subdir, followed, followed.Tools())
	return guard, nil
}

func whyNot(result check.Result) string {
	if result.TimedOut {
		return "timeout"
	}
	return lang.Clip(run.LastLine(result.Output), 120)
}

// guard gives an empty result for a run that has none.
func (m Meter) guard(ctx context.Context, commit string) (check.Result, error) {
	if m.run.Settings.Guard == "" {
		return check.Result{}, nil
	}
	return m.bench.Check(ctx, m.run.Settings.Guard, commit)
}

// guardHolds lets the project's own tests fail only as they did for the best so far.
func (m Meter) guardHolds(best Standing, guard check.Result) (why lang.Text, holds bool) {
	settings := m.run.Settings
	if settings.Guard == "" {
		return why, true
	}
	if lost := report.Compare(best.Guard, guard.Report, nil); lost.HasLoss() {
		return lost.Lost, false
	}
	return why, guard.Passed() || settings.GuardByDefault && !best.Guard.Passed && !guard.TimedOut
}
