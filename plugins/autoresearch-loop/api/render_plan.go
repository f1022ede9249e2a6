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
	lines := []lang.Text{r.measure()}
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
		s.limits(),
	}
	for _, part := range []struct {
		label lang.Text
		items []string
	}{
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

func (s Settings) limits() lang.Text {
	text := lang.T("Limits: %d attempts, %d without a gain, %g minutes, %d s a command",
		"上限：%d 次尝试，连续 %d 次无提升，%g 分钟，每条命令 %d 秒", s.MaxIterations, s.Plateau, s.MaxMinutes, s.Timeout)
	if s.MaxTokens > 0 {
		return text.Then(lang.T(", %d tokens", "，%d 个 token", s.MaxTokens))
	}
	return text
}
