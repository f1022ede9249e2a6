package heartbeat

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/text/when"
	loop "ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// listed is how many things a part of a report names.
const listed = 5

func (b *beat) standUp() api.Ran      { return b.deliver("standup", false) }
func (b *beat) weeklyReport() api.Ran { return b.deliver("weekly", true) }

// deliver covers the time since the last such report, so that days offline are in the next.
func (b *beat) deliver(name string, weekly bool) api.Ran {
	return b.steps(name, step{lang.T("The report", "汇报"), func() (lang.Text, error) {
		s, err := b.loadState()
		if err != nil {
			return lang.Text{}, err
		}
		from := b.periodStart(weekly)
		if st := s.Jobs[name]; st != nil && st.Last == api.Done && within(st.LastRun, b.now.AddDate(0, 0, -14), b.now) {
			from = st.LastRun
		}
		report, err := b.compose(from, weekly)
		switch {
		case err != nil:
			return lang.Text{}, err
		case report.Empty:
			return lang.T("Nothing to say, so nothing was sent.", "没有可汇报的内容，未发送。"), nil
		case !b.config.DeliverReports:
			return lang.T("Not sent, since heartbeat.deliver_reports is off.\n%s", "heartbeat.deliver_reports 未开启，未发送。\n%s", report.Text), nil
		}
		return lang.Plain(report.Text), b.tell(lang.Plain(report.Text))
	}})
}

func (b *beat) periodStart(weekly bool) time.Time {
	if weekly {
		return b.now.AddDate(0, 0, -7)
	}
	return b.now.AddDate(0, 0, -1)
}

func (b *beat) report(in api.ReportInput) (api.Report, error) {
	if err := b.setClock(in.At); err != nil {
		return api.Report{}, err
	}
	return b.compose(b.periodStart(in.Weekly), in.Weekly)
}

// draft is a report being put together.
type draft struct {
	*beat
	from                               time.Time
	done, learned, blocked, next, gaps []lang.Text
	fresh                              int // New proposals.
}

func (b *beat) compose(from time.Time, weekly bool) (api.Report, error) {
	tallies, err := b.tallies()
	report := api.Report{From: from.In(b.zone), To: b.now, Figures: sum(tallies, from, b.now)}
	if len(tallies) > 0 && !tallies[0].Time.After(b.now.AddDate(0, 0, -7)) {
		report.WeekBefore = new(sum(tallies, from.AddDate(0, 0, -7), b.now.AddDate(0, 0, -7)))
	}
	d := draft{beat: b, from: from}
	if err := errors.Join(err, d.addJobs(), d.addProposals()); err != nil {
		return report, err
	}
	for _, part := range []struct {
		name lang.Text
		add  func() error
	}{{lang.T("loops", "迭代"), d.addLoops}, {lang.T("tasks", "任务"), d.addTasks}, {lang.T("notes", "实验笔记"), d.addNotes}, {lang.T("memories", "记忆"), d.addMemories}} {
		if err := part.add(); err != nil {
			d.gaps = append(d.gaps, part.name.Then(lang.T(" (%s)", "（%s）", b.cause(err))))
		}
	}
	report.Empty = len(report.Figures.Tools)+len(d.done)+len(d.learned)+len(d.blocked)+d.fresh == 0
	report.Text = b.say(d.word(report, weekly))
	return report, nil
}

func (d *draft) inPeriod(t time.Time) bool { return within(t, d.from, d.now) }

func (d *draft) addJobs() error {
	overview, err := d.status(api.At{})
	history, historyErr := durable.ReadLines[api.Ran](d.path(historyFile))
	slices.SortStableFunc(overview.Jobs, func(a, b api.JobStatus) int { return cmp.Or(a.NextRun, &d.now).Compare(*cmp.Or(b.NextRun, &d.now)) })
	for _, j := range overview.Jobs {
		runs := slices.DeleteFunc(slices.Clone(history), func(ran api.Ran) bool { return ran.Job != j.Name || !d.inPeriod(ran.Time) })
		if j.Source != builtin && j.NextRun != nil {
			d.next = append(d.next, lang.Plain(j.Name+" "+j.NextRun.Format("01-02 15:04")))
		}
		if len(runs) == 0 {
			continue
		}
		if last := runs[len(runs)-1]; last.Status.Missed() {
			d.blocked = append(d.blocked, lang.Lines(lang.T("%s: ", "%s：", j.Name).Then(last.Status.Word()), d.trouble(j.Name, last)))
		} else if last.Status == api.Deferred {
			d.blocked = append(d.blocked, lang.T("%s: %s", "%s：%s", j.Name, last.Reason))
		}
		if worked := slices.DeleteFunc(runs, func(ran api.Ran) bool { return !ran.Status.Succeeded() }); len(worked) > 0 && j.Source != builtin {
			d.done = append(d.done, describeWork(worked))
		}
	}
	return errors.Join(err, historyErr)
}

func describeWork(runs []api.Ran) lang.Text {
	last := runs[len(runs)-1]
	text := lang.T("%s ×%d: ", "%s ×%d：", last.Job, len(runs))
	if last.Status == api.Unverified {
		return text.Then(lang.T("unverified, since it has no check", "未经验证，因为没有检查命令"))
	}
	return text.Then(lang.T("`%s` exited with 0", "`%s` 退出码 0", lang.Clip(last.Evidence().Command, 60)))
}

func (d *draft) addProposals() error {
	l, err := d.loadLearned()
	for _, p := range slices.Backward(l.Open) {
		if d.inPeriod(p.Time) {
			d.fresh, d.next = d.fresh+1, slices.Insert(d.next, d.fresh, lang.Plain(p.Line()))
		}
	}
	if older := len(l.Open) - d.fresh; older > 0 {
		d.next = append(d.next, lang.T("Older proposals still open: %d. Say “heartbeat proposals”", "另有 %d 条较早的建议待处理，可以说“心跳建议”查看", older))
	}
	return err
}

func (d *draft) addLoops() error {
	list, err := loop.List.Call(d.ctx, d.host, d.caller, sdk.None{})
	for _, run := range list.Runs {
		if !d.inPeriod(*cmp.Or(run.EndedAt, &d.now)) || run.Iteration == 0 || run.Imported != nil {
			continue
		}
		text := lang.T("Loop “%s”: kept %d of %d attempts. ", "迭代“%s”：保留 %d/%d 次尝试。", lang.Clip(lang.OneLine(run.Goal), 40), run.Successes, run.Iteration).Then(run.Progress())
		switch {
		case run.Status == loop.Failed && run.Problem != "":
			d.blocked = append(d.blocked, lang.Lines(text, lang.T("Cause: %s", "原因：%s", lang.Clip(run.Problem, 200))))
		case run.Status.Over() || run.Status == loop.Running:
			d.done = append(d.done, text)
		}
		if run.Status.Over() && run.Successes > 0 && !run.Applied {
			d.next = append(d.next, lang.T("`ganglion loop apply %s` merges its result", "`ganglion loop apply %s` 可合并迭代结果", run.ID))
		}
	}
	return err
}

func (d *draft) addNotes() error {
	found, err := notes.Search.Call(d.ctx, d.host, d.caller, notes.SearchInput{Limit: 1000})
	for _, note := range found.Results {
		command, _, fix := note.Parts()
		if at, _ := when.Parse(note.Timestamp, d.zone); !d.inPeriod(at) || slices.Contains(note.Tags, "autoresearch") {
			continue
		}
		if fix != "" {
			d.learned = append(d.learned, lang.T("`%s` is mended by: %s", "`%s` 的修复办法：%s", lang.Clip(lang.OneLine(cmp.Or(command, note.Task)), 50), lang.Clip(lang.OneLine(fix), 80)))
		} else if note.Lesson != "" {
			d.learned = append(d.learned, lang.Plain(lang.Clip(lang.OneLine(note.Lesson), 100)))
		}
	}
	return err
}

// addMemories counts, and quotes none: a report is stored, and a memory may be forgotten.
func (d *draft) addMemories() error {
	const most = 1000
	recent, err := memory.Recent.Call(d.ctx, d.host, d.caller, memory.RecentInput{Days: 15, ListInput: memory.ListInput{Limit: most}})
	count := len(slices.DeleteFunc(recent.Results, func(m memory.Memory) bool { return !d.inPeriod(m.Time) }))
	if count == most {
		d.learned = slices.Insert(d.learned, 0, lang.T("New memories: %d or more", "新增记忆至少 %d 条", count))
	} else if count > 0 {
		d.learned = slices.Insert(d.learned, 0, lang.T("New memories: %d", "新增记忆 %d 条", count))
	}
	return err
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

// word puts the result first, and then the evidence, the causes and the options.
func (d *draft) word(report api.Report, weekly bool) lang.Text {
	title := lang.T("Stand-up, %s", "每日汇报 %s", d.now.Format(time.DateOnly))
	if weekly {
		title = lang.T("Weekly report, %s to %s", "每周复盘 %s 至 %s", report.From.Format(time.DateOnly), d.now.Format(time.DateOnly))
	}
	gaps := section(lang.T("Could not be read:", "未能读取："), d.gaps)
	if report.Empty {
		return lang.Lines(title, lang.T("Nothing to report.", "没有可汇报的内容。"), gaps)
	}
	f := report.Figures
	result := lang.T("Result: jobs verified %d, unverified %d, missed %d. Commands in %d turns: %d, of which %d failed.", "结果：定时任务已验证 %d 次，未经验证 %d 次，未完成 %d 次。%d 轮对话中运行命令 %d 条，失败 %d 条。",
		f.Jobs[api.Done], f.Jobs[api.Unverified], missed(f), f.Turns, f.Commands, f.FailedCommands)
	return lang.Lines(title, result,
		section(lang.T("Done, with the evidence:", "已完成及证据："), d.done), section(lang.T("Learned:", "学到的："), d.learned), section(lang.T("Blocked:", "受阻："), d.blocked),
		section(lang.T("In figures:", "数据："), figures(report)), section(lang.T("Next:", "接下来："), d.next), gaps)
}

func missed(f api.Figures) int { return f.Jobs[api.NotDone] + f.Jobs[api.Failed] + f.Jobs[api.Blocked] }

func figures(report api.Report) (lines []lang.Text) {
	f := report.Figures
	tools := slices.SortedFunc(maps.Keys(f.Tools), func(a, b string) int { return cmp.Or(f.Tools[b]-f.Tools[a], strings.Compare(a, b)) })
	for i, tool := range tools {
		tools[i] = fmt.Sprintf("%s ×%d", tool, f.Tools[tool])
	}
	if len(tools) > 0 {
		lines = append(lines, lang.T("Tools most used: %s", "最常用的工具：%s", strings.Join(tools[:min(len(tools), listed)], ", ")))
	}
	lines = append(lines, lang.T("Model calls by jobs: %d. Idle polls ended with none: %d", "任务调用模型 %d 次；省去空闲轮询 %d 次", f.ModelCalls, f.PollsEnded))
	if was := report.WeekBefore; was != nil {
		return append(lines, lang.T("Against a week before: turns %+d, commands %+d, failed commands %+d, corrections %+d, jobs verified %+d, missed %+d", "与上周同期相比：对话 %+d，命令 %+d，失败命令 %+d，纠正 %+d，已验证任务 %+d，未完成 %+d",
			f.Turns-was.Turns, f.Commands-was.Commands, f.FailedCommands-was.FailedCommands, f.Corrections-was.Corrections, f.Jobs[api.Done]-was.Jobs[api.Done], missed(f)-missed(*was)))
	}
	return append(lines, lang.T("There is no record of last week to compare with", "还没有上周的记录可供比较"))
}
