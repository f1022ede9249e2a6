package routines

import (
	"context"
	"errors"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/sdk/lang"
)

// audit looks for commands that keep failing, questions that keep coming, and days of many corrections.
func (l Learning) audit(ctx context.Context, language lang.Code, now time.Time) (lang.Text, error) {
	// Old and new digests of one question must agree before they are counted.
	if err := l.Learned.Upgrade(ctx); err != nil {
		return lang.Text{}, err
	}
	tallies, talliesErr := l.Activity.Tallies(ctx)
	events, eventsErr := l.Activity.Events(activity.LastDays(7, now))
	day := tallies.Sum(activity.Period{From: now.Add(-24 * time.Hour), To: now})

	var drafts []proposals.Draft
	for _, f := range stillFailing(events) {
		drafts = append(drafts, failingCommand(f))
	}
	repeated := recurring(events, func(e activity.Event) string { return e.Question })
	for _, asked := range repeated {
		drafts = append(drafts, repeatedQuestion(asked, l.Activity.Quote(asked[0].Question), now.Location()))
	}
	if day.Corrections >= often {
		drafts = append(drafts, manyCorrections(day.Corrections, now))
	}
	_, fileErr := l.Inbox.File(ctx, language, now, drafts...)
	line := lang.T("In 24 hours: turns %d; commands %d, failed %d; corrections %d. Questions asked %d times or more this week: %d",
		"24 小时内：对话 %d 轮；命令 %d 条，失败 %d 条；纠正 %d 次。本周问过至少 %d 次的问题：%d 个",
		day.Turns, day.Commands, day.FailedCommands, day.Corrections, often, len(repeated))
	return line, errors.Join(talliesErr, eventsErr, fileErr)
}

func failingCommand(f failure) proposals.Draft {
	return proposals.Draft{
		Kind:  api.KindAudit,
		About: f.last.Command,
		Title: lang.T("`%s` has failed %d times this week, and not worked since", "`%s` 本周失败了 %d 次，至今未成功",
			lang.Clip(f.last.Command, 100), f.times),
		Evidence: lang.Plain(f.last.Error),
	}
}

func repeatedQuestion(asked []activity.Event, quote string, zone *time.Location) proposals.Draft {
	last := asked[len(asked)-1]
	return proposals.Draft{
		Kind:  api.KindAudit,
		About: last.Question,
		Title: lang.T("You asked the same thing %d times this week, last at %s. Its answer may be worth a 记住, or a job",
			"同一个问题你本周问了 %d 次，最近一次在 %s。答案也许值得“记住”，或做成定时作业",
			len(asked), last.Time.In(zone).Format(api.ShortTime)),
		Evidence: lang.Plain(quote),
	}
}

// manyCorrections is proposed at most once a month.
func manyCorrections(count int, now time.Time) proposals.Draft {
	return proposals.Draft{
		Kind:  api.KindAudit,
		About: "corrections " + now.Format("2006-01"),
		Title: lang.T("You corrected the agent %d times in a day. A standing preference may save you that",
			"你一天内纠正了智能体 %d 次。设一条长期偏好也许能省事", count),
	}
}
