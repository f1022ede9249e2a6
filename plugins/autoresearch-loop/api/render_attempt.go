package api

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ganglion/sdk/lang"
)

// Number shows a metric with the digits that matter, and all of a whole number's.
func Number(value float64) string {
	size := math.Abs(value)
	if size < 1e15 && (value == math.Trunc(value) || size >= 1e5) {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 5, 64)
}

// String words a bound in symbols.
func (b Bound) String() string {
	sign := "≤"
	if b.AtLeast {
		sign = "≥"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s", b.Name, sign, Number(b.Value), b.Unit))
}

// Why words an attempt's reason.
func (a Attempt) Why() lang.Text {
	detail := a.Details.Or(a.Detail)
	return lang.Text{English: a.why(detail.English).English, Chinese: a.why(detail.Chinese).Chinese}
}

func (a Attempt) why(detail string) lang.Text {
	detail = lang.OneLine(detail)
	if a.Reason == Repeated && detail == "" {
		return lang.T("the same diff as another attempt in flight", "与另一个进行中的尝试改动相同")
	}
	return map[Reason]lang.Text{
		Better:       lang.T("better", "更好"),
		Simpler:      lang.T("no worse, with less code", "不变差，且代码更少"),
		Passes:       lang.T("the verify passes", "验证通过"),
		NoGain:       lang.T("no real gain", "没有真实提升"),
		StillFailing: lang.T("the verify still fails", "验证仍未通过"),
		Regressed:    lang.Plain(detail),
		Weakened:     lang.Plain(detail),
		OutOfBounds:  lang.T("out of bounds: %s", "越界：%s", detail),
		OutOfRuns:    lang.T("the verify runs were used up before it could be judged", "还没评判完，验证次数就用完了"),
		SeedOnly:     lang.T("it only changes a random seed", "只是改了随机种子"),
		Conflict:     lang.T("a keep has meanwhile changed the same lines", "在此期间已有保留的改动修改了同样的位置"),
		Flaky:        lang.T("the verify passed, and then failed", "验证先通过，后又失败"),
		GuardFailed:  lang.T("the guard fails", "守护命令未通过").Then(inBrackets(detail)),
		VerifyFailed: lang.T("the verify exits with %s", "验证命令退出码为 %s", detail),
		TimedOut:     lang.T("the verify timed out", "验证超时"),
		MetricError:  lang.Plain(detail),
		NoChange:     lang.T("nothing was changed in the worktree", "工作树中没有任何改动"),
		Repeated:     lang.T("the same diff as attempt %s", "与尝试 %s 的改动相同", detail),
		OutOfScope:   lang.T("%s is out of scope", "%s 不在允许范围内", detail),
		Protected:    lang.T("%s is protected", "%s 受保护", detail),
		Unreadable:   lang.Plain(detail),
		NoAnswer:     lang.Plain(detail),
		AsLogged:     lang.T("imported, logged as %s", "导入的记录，原状态为 %s", detail),
	}[a.Reason]
}

func inBrackets(detail string) lang.Text {
	if detail == "" {
		return lang.Text{}
	}
	return lang.T(" (%s)", "（%s）", detail)
}

// Line words an attempt.
func (a Attempt) Line() lang.Text {
	result := map[Result]lang.Text{
		Keep:       lang.T("✓ kept", "✓ 保留"),
		Discard:    lang.T("· discarded", "· 丢弃"),
		Crash:      lang.T("✗ crashed", "✗ 出错"),
		Rejected:   lang.T("✗ rejected", "✗ 拒绝"),
		AgentError: lang.T("✗ no edit", "✗ 未产生改动"),
	}[a.Result]
	line := lang.Plain(fmt.Sprintf("#%d ", a.Iteration)).Then(result)
	if a.Metric != nil {
		line = line.Then(lang.Plain(" " + Number(*a.Metric)))
	}
	line = line.Then(lang.T(": ", "：")).Then(a.Why())
	if a.Beside != nil {
		line = line.Then(lang.T(", against %s beside it", "，同时测得此前最佳为 %s", Number(*a.Beside)))
	}
	if a.Beside == nil && a.Pairs > 1 {
		line = line.Then(lang.T(", ahead in %d of %d pairs", "，%[2]d 组对比中 %[1]d 组领先", a.Wins, a.Pairs))
	}
	if a.Unconfirmed {
		line = line.Then(lang.T(", unconfirmed", "，未经充分验证"))
	}
	if len(a.Files) > 0 {
		files := lang.Clip(lang.OneLine(strings.Join(a.Files, ", ")), 80)
		if count := max(a.FileCount, len(a.Files)); count > len(a.Files) || strings.HasSuffix(files, "…") {
			line = line.Then(lang.T(", %d files", "，共 %d 个文件", count))
		}
		line = line.Then(lang.T(" (%s +%d −%d)", "（%s +%d −%d）", files, a.Added, a.Removed))
	}
	if a.Summary != "" {
		line = line.Then(lang.Plain(" “" + lang.Clip(a.Summary, 100) + "”"))
	}
	return line
}

// Render implements sdk.Renderer.
func (s Shown) Render(language lang.Code) string {
	lines := []lang.Text{s.Line()}
	if r := s.Receipt; r != nil {
		heading := lang.T("`%s` exited with %d after %d ms:", "`%s` 退出码 %d，用时 %d 毫秒：", r.Command, r.ExitCode, r.DurationMS)
		lines = append(lines, heading, lang.Plain(r.Output))
	}
	for _, change := range s.Changes {
		lines = append(lines, change.Line())
	}
	return lang.Lines(append(lines, lang.Plain(strings.ReplaceAll(s.Diff, "\r\n", "\n")))...).In(language)
}

// Line words a file's change.
func (c FileChange) Line() lang.Text {
	if c.Binary {
		return lang.T("%s (binary)", "%s（二进制）", c.Path)
	}
	line := lang.Plain(fmt.Sprintf("%s +%d −%d", c.Path, c.Added, c.Removed))
	if c.Cut > 0 {
		line = line.Then(lang.T(" (%d lines of its diff are not shown)", "（改动中有 %d 行未显示）", c.Cut))
	}
	return line
}
