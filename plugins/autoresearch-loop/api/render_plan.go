package api

import (
	"path/filepath"
	"strconv"
	"strings"

	"ganglion/kit/run"
	"ganglion/sdk/lang"
)

const listedCopies = 12

// Judging says what the run goes by, and what its baseline showed.
func (r Run) Judging() lang.Text {
	lines := []lang.Text{r.measure(), r.seeding(), r.outlook()}
	for _, bound := range r.Settings.Bounds {
		lines = append(lines, lang.T("Bound: %s. The best so far has %s", "约束：%s，目前最佳版本为 %s", bound.String(), Number(r.Metrics[bound.Name])))
	}
	if r.Settings.GuardByDefault {
		lines = append(lines, lang.T("Guard: the project's tests, `%s`. What passes in them now must still pass",
			"守护命令：项目自己的测试 `%s`。现在能通过的，之后也必须通过", r.Settings.Guard))
	}
	for _, remark := range r.Remarks {
		lines = append(lines, lang.Plain("! "+remark))
	}
	return lang.Lines(lines...)
}

func (r Run) measure() lang.Text {
	way := map[string]lang.Text{
		"min": lang.T(", lower is better", "，越低越好"),
		"max": lang.T(", higher is better", "，越高越好"),
	}[r.Direction]
	text := lang.T("Metric: %s", "指标：%s", r.Metric).Then(way)
	switch {
	case r.Mode == MakeItPass && r.Baseline != nil:
		aim := lang.T("The verify fails now, so the aim is to make it pass. ", "验证目前未通过，目标是让它通过。")
		return aim.Then(text).Then(lang.T(". Baseline: %s", "。基线：%s", Number(*r.Baseline)))
	case r.Mode == MakeItPass:
		return lang.T("Metric: pass or fail. The verify fails now, so the aim is to make it pass",
			"指标：通过与否。验证目前未通过，目标是让它通过").Then(r.firstFailure())
	case r.Baseline == nil && r.Metric == "":
		return lang.T("Metric: set by the baseline, which is running. "+
			"If that fails, make it pass; else the number that it prints, or its time for a goal about speed",
			"指标：由正在运行的基线决定。若未通过，则目标是让它通过；否则用它输出的数值，提速类目标可用耗时")
	case r.Baseline == nil:
		return text
	}
	text = text.Then(lang.T(". Baseline: %s", "。基线：%s", Number(*r.Baseline)))
	switch {
	case r.Noise == nil:
		return text
	case *r.Noise == 0:
		return text.Then(lang.T(", the same every time", "，每次都相同"))
	}
	return text.Then(lang.T(", noise ±%s", "，噪声 ±%s", rounded(*r.Noise)))
}

func (r Run) seeding() lang.Text {
	return map[Seeds]lang.Text{
		SharedSeeds: lang.T("Seeds: an edit and the best so far are compared on the same GANGLION_SEED", "随机种子：每次改动都与此前最佳在同一个 GANGLION_SEED 下比较"),
		VariedSeeds: lang.T("Seeds: the code fixes its own, so they are changed for each measurement, alike on both sides. No commit has that change",
			"随机种子：代码写死了种子，因此每次测量都会临时更换，对比双方保持一致；提交中不含这一更换"),
	}[r.Seeds]
}

func (r Run) outlook() lang.Text {
	o := r.Outlook
	if o == nil || !o.Screens && o.SmallestGain == 0 {
		return lang.Text{}
	}
	text := lang.T("Budget: about %d ideas", "预算：约 %d 个想法", o.Ideas)
	if o.Ideas == 1 {
		text.English = "Budget: about 1 idea"
	}
	if o.Screens {
		text = text.Then(lang.T(" in %d runs", "，共 %d 次运行", o.Runs))
	}
	if o.SmallestGain == 0 {
		return text.Then(lang.T(". Any gain shows", "。任何提升都能测出"))
	}
	if o.Screens {
		text = text.Then(lang.T(". Each gets one run, and more on new seeds if it is promising", "。每个先跑一次，有希望的再换新种子确认"))
	}
	text = text.Then(lang.T(". The smallest gain that usually shows is about %s", "。通常能测出的最小提升约为 %s", rounded(o.SmallestGain)))
	if r.Seeds == SharedSeeds || r.Seeds == VariedSeeds {
		return text.Then(lang.T(", or less if it is steady from seed to seed", "；若各个种子下提升稳定，更小的也能测出"))
	}
	return text
}

// firstFailure lets the user see whether the verify fails for the reason that they think.
func (r Run) firstFailure() lang.Text {
	if r.BaselineReceipt == nil || r.BaselineReceipt.Output == "" {
		return lang.Text{}
	}
	return lang.T(". Its output ends: %s", "。它的输出结尾是：%s", run.Last(lang.OneLine(r.BaselineReceipt.Output), 160))
}

func rounded(noise float64) string {
	value, _ := strconv.ParseFloat(strconv.FormatFloat(noise, 'g', 2, 64), 64) // It was just formatted.
	return Number(value)
}

// Plan is the run as it was understood.
func (r Run) Plan() lang.Text {
	s := r.Settings
	lines := []lang.Text{
		lang.T("Loop %s: %s", "迭代 %s：%s", r.ID, lang.OneLine(r.Goal)),
		lang.T("Repository: %s, in a worktree on the branch %s",
			"仓库：%s，在分支 %s 的独立工作树中进行", filepath.Join(r.Repo, r.Subdir), r.Branch),
		lang.T("Verify: `%s`", "验证命令：`%s`", r.Verify),
		r.Judging(),
		s.Limits(),
		s.where(),
	}
	for _, part := range []struct {
		label lang.Text
		items []string
	}{
		{lang.T("Rules", "规则"), []string{s.Program}},
		{lang.T("May edit", "可修改"), s.Scope},
		{lang.T("Protected", "受保护"), s.Protect},
		{lang.T("Copied from your checkout", "复制自你的目录"), s.Copies[:min(len(s.Copies), listedCopies)]},
		{lang.T("Linked from your checkout, and writable", "链接自你的目录，且可被写入"), s.Links},
		{lang.T("Setup", "准备命令"), []string{s.Setup}},
		{lang.T("Guard", "守护命令"), []string{s.givenGuard()}},
	} {
		if joined := strings.Join(part.items, "`, `"); joined != "" {
			lines = append(lines, part.label.Then(lang.T(": `%s`", "：`%s`", joined)))
		}
	}
	for _, warning := range r.Warnings {
		lines = append(lines, lang.Plain("! "+warning))
	}
	return lang.Lines(lines...)
}

func (s Settings) givenGuard() string {
	if s.GuardByDefault {
		return ""
	}
	return s.Guard
}

// Limits words what ends the run, or a command in it.
func (s Settings) Limits() lang.Text {
	text := lang.T("Limits: %d attempts", "上限：%d 次尝试", s.MaxIterations)
	for _, limit := range []struct {
		isSet bool
		text  lang.Text
	}{
		{s.Plateau < s.MaxIterations, lang.T(", %d without a gain", "，连续 %d 次无提升", s.Plateau)},
		{s.MaxRuns > 0, lang.T(", %d verify runs", "，验证 %d 次", s.MaxRuns)},
		{true, lang.T(", %g minutes", "，%g 分钟", s.MaxMinutes)},
		{s.Timeout > 0, lang.T(", %d s a command", "，每条命令 %d 秒", s.Timeout)},
		{s.MaxTokens > 0, lang.T(", %d tokens", "，%d 个 token", s.MaxTokens)},
		{s.MaxCost > 0, lang.T(", $%g", "，%g 美元", s.MaxCost)},
	} {
		if limit.isSet {
			text = text.Then(limit.text)
		}
	}
	return text
}

func (s Settings) where() lang.Text {
	switch {
	case s.Runner == Slurm:
		return lang.T("Runs: as Slurm jobs, up to %d at once. Time in the queue does not count", "运行方式：Slurm 作业，最多同时 %d 个；排队时间不计入", max(1, s.Parallel))
	case s.Parallel > 1:
		return lang.T("Runs: up to %d attempts at once", "运行方式：最多同时进行 %d 次尝试", s.Parallel)
	}
	return lang.Text{}
}
