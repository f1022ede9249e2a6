package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/lang"
)

// listed is how many things a section names.
const listed = 5

// render puts the result first, and then the evidence, the causes and the options.
func (d *draft) render(kind Kind, report api.Report) lang.Text {
	today := report.To.Format(time.DateOnly)
	title := lang.T("Stand-up, %s", "每日汇报 %s", today)
	if kind == Weekly {
		title = lang.T("Weekly report, %s to %s", "每周复盘 %s 至 %s", report.From.Format(time.DateOnly), today)
	}
	gaps := section(lang.T("Could not be read:", "未能读取："), d.gaps)
	if report.Empty {
		return lang.Lines(title, lang.T("Nothing to report.", "没有可汇报的内容。"), gaps)
	}
	f := report.Figures
	return lang.Lines(
		title,
		lang.T("Result: jobs verified %d, unverified %d, missed %d. Commands in %d turns: %d, of which %d failed.",
			"结果：定时任务已验证 %d 次，未经验证 %d 次，未完成 %d 次。%d 轮对话中运行命令 %d 条，失败 %d 条。",
			f.Jobs[api.Done], f.Jobs[api.Unverified], missed(f), f.Turns, f.Commands, f.FailedCommands),
		section(lang.T("Done, with the evidence:", "已完成及证据："), d.done),
		section(lang.T("Learned:", "学到的："), d.learned),
		section(lang.T("Blocked:", "受阻："), d.blocked),
		section(lang.T("In figures:", "数据："), figures(f, report.WeekBefore)),
		section(lang.T("Next:", "接下来："), d.next),
		gaps,
	)
}

func section(title lang.Text, items []lang.Text) lang.Text {
	if len(items) == 0 {
		return lang.Text{}
	}
	lines := []lang.Text{title}
	for _, item := range items[:min(len(items), listed)] {
		lines = append(lines, lang.Plain("- ").Then(item))
	}
	if len(items) > listed {
		lines = append(lines, lang.T("- and %d more", "- 另有 %d 项", len(items)-listed))
	}
	return lang.Plain("\n").Then(lang.Lines(lines...))
}

func missed(f api.Figures) int { return f.Jobs[api.NotDone] + f.Jobs[api.Failed] + f.Jobs[api.Blocked] }

func figures(f api.Figures, before *api.Figures) (lines []lang.Text) {
	if len(f.Tools) > 0 {
		lines = append(lines, lang.T("Tools most used: %s", "最常用的工具：%s", mostUsed(f.Tools)))
	}
	lines = append(lines, lang.T("Model calls by jobs: %d. Idle polls ended with none: %d", "任务调用模型 %d 次；省去空闲轮询 %d 次",
		f.ModelCalls, f.PollsEnded))
	if before == nil {
		return append(lines, lang.T("There is no record of last week to compare with", "还没有上周的记录可供比较"))
	}
	return append(lines, lang.T(
		"Against a week before: turns %+d, commands %+d, failed commands %+d, corrections %+d, jobs verified %+d, missed %+d",
		"与上周同期相比：对话 %+d，命令 %+d，失败命令 %+d，纠正 %+d，已验证任务 %+d，未完成 %+d",
		f.Turns-before.Turns,
		f.Commands-before.Commands,
		f.FailedCommands-before.FailedCommands,
		f.Corrections-before.Corrections,
		f.Jobs[api.Done]-before.Jobs[api.Done],
		missed(f)-missed(*before),
	))
}

func mostUsed(calls map[string]int) string {
	tools := slices.SortedFunc(maps.Keys(calls), func(a, b string) int { return cmp.Or(calls[b]-calls[a], strings.Compare(a, b)) })
	var counts []string
	for _, tool := range tools[:min(len(tools), listed)] {
		counts = append(counts, fmt.Sprintf("%s ×%d", tool, calls[tool]))
	}
	return strings.Join(counts, ", ")
}
