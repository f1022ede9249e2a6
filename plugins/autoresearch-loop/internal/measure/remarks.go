package measure

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// Past these shares of a wall time, it is a poor measure of the code.
const (
	mostlyOverhead = 0.5
	tooNoisy       = 0.1 // For the smallest gain that is kept.
)

// remark tells the user something at the start, once.
func (m Meter) remark(text lang.Text) {
	if said := m.run.Localize(text); !slices.Contains(m.run.Remarks, said) {
		m.run.Remarks = append(m.run.Remarks, said)
	}
}

// remarkOnWallTime says when a time cannot show a gain. spoiled is the run on code that could not even be loaded, if there was one.
func (m Meter) remarkOnWallTime(v, spoiled check.Result, project check.Project) {
	r := m.run
	if r.Metric != metric.WallTime || r.Baseline == nil {
		return
	}
	overhead := min(0.99, overheadOf(v, spoiled))
	smallestGain := m.rules().SmallestGain(r.Readings) / *r.Baseline
	var doubt lang.Text
	switch {
	case overhead >= mostlyOverhead:
		doubt = lang.T("About %.0f%% of this time is building and starting up, so faster code will hardly show in it. ",
			"这段耗时约有 %.0f%% 是构建和启动，代码变快也很难体现出来。", 100*overhead)
	case smallestGain > tooNoisy:
		doubt = lang.T("This time is too noisy to show a gain under about %.0f%%. ", "这段耗时波动太大，小于约 %.0f%% 的提升测不出来。", 100*smallestGain)
	default:
		return
	}
	offer := lang.T("A benchmark that prints `METRIC name=value` would do better", "用一个会输出 `METRIC name=value` 的基准测试会更准")
	if benchmarks := project.Benchmarks(); benchmarks != "" {
		offer = lang.T("The project has benchmarks: stop, and start again with `%s`", "项目自带基准测试：可以停止后改用 `%s` 重新开始", benchmarks)
	}
	m.remark(doubt.Then(offer))
}

// overheadOf gives the share of a run that its tests did not take. Where no tool times them apart from its own start,
// a run that failed to load the code shows what starting takes.
func overheadOf(v, spoiled check.Result) float64 {
	seconds := 0.0
	timed := false
	for _, outcome := range v.Report.Tests().Outcomes {
		timed = timed || slices.Contains([]report.Tool{report.Pytest, report.Unittest, report.GoTest, report.CargoTest}, outcome.Tool)
		seconds += outcome.Seconds
	}
	if timed {
		return 1 - seconds/v.Duration.Seconds()
	}
	return spoiled.Duration.Seconds() / v.Duration.Seconds()
}

// remarkOnProducts names what was left out of the worktree, if a failing verify seems to miss it.
func (m Meter) remarkOnProducts(v check.Result) {
	missed := slices.DeleteFunc(slices.Clone(m.run.Environment.Products), func(name string) bool {
		return v.Passed() || !words.Contains(v.Log, path.Base(name)+"/")
	})
	if len(missed) > 0 {
		m.remark(lang.T("The worktree lacks %s, which an earlier build or run made. Have the verify make it, or share yours with --link",
			"工作树中没有 %s，那是此前构建或运行的产物。请让验证命令自己生成，或用 --link 共享你的那一份", strings.Join(missed, ", ")))
	}
}

var compiledModule = words.NewPattern(`\.(?:so|pyd|dylib|node)$`)

// protectWhatIsNotRebuilt keeps edits off native source where a module that was built in place would answer for it.
func (m Meter) protectWhatIsNotRebuilt() {
	const nativeSource = "**/*.{pyx,pxd,c,cc,cpp,h,hpp,rs}"
	r := m.run
	at := slices.IndexFunc(r.Settings.Copies, func(name string) bool {
		return compiledModule.In(name) && !slices.Contains(r.Environment.Outputs, name)
	})
	if at >= 0 && !slices.Contains(r.Settings.Protect, nativeSource) {
		r.Settings.Protect = append(r.Settings.Protect, nativeSource)
		m.remark(lang.T("The verify does not rebuild %s, so C, Cython and Rust source may not be edited. To allow that, have the verify build it",
			"验证命令不会重新编译 %s，因此不允许修改 C、Cython 和 Rust 源码。如需修改，请让验证命令自己编译", r.Settings.Copies[at]))
	}
}
