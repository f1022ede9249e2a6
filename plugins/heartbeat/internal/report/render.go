package report

import (
	"slices"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/agenda"
	"ganglion/sdk/lang"
)

// listed is how many things a section names.
const listed = 5

// render leads with the person's life, and then gives the agent's work with its evidence.
func (d *draft) render(kind Kind, report api.Report) lang.Text {
	today := report.To.Format(time.DateOnly)
	title := lang.T("Stand-up, %s", "每日汇报 %s", today)
	lasting := section(lang.T("Learned:", "学到的："), slices.Concat(d.abilities, d.learned))
	if kind == Weekly {
		title = lang.T("Weekly report, %s to %s", "每周复盘 %s 至 %s", report.From.Format(time.DateOnly), today)
		lasting = section(lang.T("What I now do better:", "现在做得更好的："), slices.Concat(d.abilities, d.learned, progress(report)))
	}
	nothing := lang.Text{}
	if report.Empty {
		nothing = lang.T("Nothing new to report.", "没有新的内容可汇报。")
	}
	return lang.Lines(
		title,
		nothing,
		d.life(report),
		section(lang.T("Waiting for you:", "等你处理："), d.waiting),
		section(lang.T("Blocked:", "受阻："), d.blocked),
		d.question(report),
		section(lang.T("Done, with the evidence:", "已完成及证据："), d.done),
		lasting,
		section(lang.T("My next jobs:", "接下来的定时作业："), d.next),
		section(lang.T("Could not be read:", "未能读取："), d.gaps),
	)
}

// life is today's entries, all of them, and the first of those that are coming.
func (d *draft) life(report api.Report) lang.Text {
	now := d.period.To
	var today, later []lang.Text
	for _, entry := range report.Agenda {
		if entry.Day == now.Format(time.DateOnly) {
			today = append(today, lang.Plain("- ").Then(agenda.Line(entry)))
		} else {
			later = append(later, agenda.Heading(entry, now).Then(lang.Plain(" ")).Then(agenda.Line(entry)))
		}
	}
	if len(today) > 0 {
		today = slices.Insert(today, 0, lang.T("\nToday:", "\n今天："))
	}
	return lang.Lines(lang.Lines(today...), sectionOf(2*listed, lang.T("Coming up:", "接下来："), later))
}

func (d *draft) question(report api.Report) lang.Text {
	if report.FollowUp == nil {
		return lang.Text{}
	}
	day := agenda.Heading(*report.FollowUp, d.period.To)
	return lang.Plain("\n").Then(lang.Text{
		English: "How did it go on " + day.English + "? You had said: “" + report.FollowUp.Text + "”",
		Chinese: day.Chinese + "的事怎么样了？你之前说：“" + report.FollowUp.Text + "”",
	})
}

// progress names the rates that have fallen since the week before, where both weeks have enough to go by.
func progress(report api.Report) (lines []lang.Text) {
	const enough = 20
	if report.WeekBefore == nil {
		return nil
	}
	now, before := report.Figures, *report.WeekBefore
	add := func(name lang.Text, bad, all, badBefore, allBefore int) {
		if min(all, allBefore) >= enough && 100*bad/all < 100*badBefore/allBefore {
			lines = append(lines, name.Then(lang.T(": %d%% of %d, from %d%% of %d the week before", "：%d%%（共 %d 次），上周是 %d%%（共 %d 次）",
				100*bad/all, all, 100*badBefore/allBefore, allBefore)))
		}
	}
	add(lang.T("Commands that failed", "命令失败的比例"), now.FailedCommands, now.Commands, before.FailedCommands, before.Commands)
	add(lang.T("Messages in which you corrected me", "被你纠正的比例"), now.Corrections, now.Turns, before.Corrections, before.Turns)
	return lines
}

func section(title lang.Text, items []lang.Text) lang.Text { return sectionOf(listed, title, items) }

func sectionOf(listed int, title lang.Text, items []lang.Text) lang.Text {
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
