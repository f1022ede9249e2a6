package routines

import (
	"context"
	"errors"
	"strings"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/plugins/heartbeat/internal/skills"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const slowCommand = 5 * time.Second

// Improvements drafts scripts, and names slow commands and missing settings.
type Improvements struct {
	Skills   *skills.Library
	Activity *activity.Recorder
	Inbox    proposals.Inbox
}

// Run implements jobs.Routine.
func (i Improvements) Run(ctx context.Context, caller sdk.Caller, now time.Time) api.Ran {
	events, eventsErr := i.Activity.Events(activity.LastDays(14, now))
	return runSteps("improvements", caller.Lang,
		step{lang.T("The search for routines", "重复流程分析"), func() (lang.Text, error) {
			drafts := draftScripts(events)
			filed, err := i.Inbox.File(ctx, caller.Lang, now, drafts...)
			line := lang.T("Recurring command sequences: %d; new drafts %d", "反复出现的命令序列：%d 个；新起草脚本 %d 个",
				len(drafts), filed)
			return line, errors.Join(eventsErr, err)
		}},
		step{lang.T("The search for slow commands", "慢命令分析"), func() (lang.Text, error) {
			drafts := slowCommands(events)
			_, err := i.Inbox.File(ctx, caller.Lang, now, drafts...)
			return lang.T("Slow commands: %d", "慢命令：%d 条", len(drafts)), err
		}},
		step{lang.T("The check of settings", "设置检查"), func() (lang.Text, error) {
			return i.checkSettings(ctx, caller, now)
		}},
	)
}

func slowCommands(events []activity.Event) (drafts []proposals.Draft) {
	lineIfSlow := func(e activity.Event) string {
		if e.Failed || e.Duration() < slowCommand || strings.HasPrefix(e.Command, "sleep ") {
			return ""
		}
		return e.Command
	}
	for _, runs := range recurring(events, lineIfSlow) {
		line := runs[0].Command
		var total time.Duration
		for _, e := range runs {
			total += e.Duration()
		}
		drafts = append(drafts, proposals.Draft{
			Kind:  api.KindSlow,
			About: line,
			Title: lang.T("`%s` was slow %d times, and took at least %s in all", "`%s` 有 %d 次运行较慢，累计至少 %s",
				lang.Clip(line, 100), len(runs), total.Round(time.Second)),
			Evidence: lang.T("A loop could try to speed it up: autoresearch make it faster `%s`",
				"可以用迭代试着提速：自动迭代 提速 `%s`", line),
		})
	}
	return drafts
}

// checkSettings names the variables and settings that skills lack, and no value.
func (i Improvements) checkSettings(ctx context.Context, caller sdk.Caller, now time.Time) (lang.Text, error) {
	found, scanErr := i.Skills.Scan(ctx, caller)
	var drafts []proposals.Draft
	for _, skill := range found.Skills {
		if settings, _ := skill.Lacks(); skill.IsWanted() && len(settings) > 0 {
			drafts = append(drafts, unusableSkill(skill, settings))
		}
	}
	_, fileErr := i.Inbox.File(ctx, caller.Lang, now, drafts...)
	line := lang.T("Skills of yours that lack a setting or a variable: %d", "缺少设置或环境变量的技能：%d 个", len(drafts))
	return line, errors.Join(scanErr, fileErr)
}
