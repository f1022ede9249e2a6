package heartbeat

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/offer"
	"ganglion/plugins/heartbeat/internal/reminders"
	"ganglion/plugins/heartbeat/internal/request"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// The intents that onMessage decides on.
	proposalsIntent = "heartbeat_proposals"
	resumeIntent    = "heartbeat_resume"
	pauseIntent     = "heartbeat_pause"
	switchIntent    = "heartbeat_switch"
	reminderIntent  = "reminder"

	proposalID = `(?:建议)?\s*\[?(p_[0-9a-f]+)\]?`

	maxPhraseBytes = 200
	// proposalsInChat keeps a reply to one message.
	proposalsInChat = 10
)

var phrases = []sdk.Phrase{
	{Intent: "heartbeat_status", Pattern: `^(?:心跳状态|heartbeat status)` + sdk.QuestionEnd, Op: api.Status.Name},
	{Intent: "heartbeat_report", Pattern: `^(?:(?:每日|今日)[汇简]报|heartbeat report|daily brief)` + sdk.OrderEnd, Op: api.MakeReport.Name},
	{Intent: "heartbeat_report", Pattern: `^(?:每周复盘|heartbeat weekly)` + sdk.OrderEnd, Op: api.MakeReport.Name, Input: `{"weekly": true}`},
	{Intent: proposalsIntent, Pattern: `^(?:心跳建议|heartbeat proposals)` + sdk.OrderEnd},
	{Intent: "heartbeat_accept", Pattern: `^(?:接受|同意|accept)` + proposalID + sdk.OrderEnd, Op: api.Accept.Name},
	{Intent: "heartbeat_dismiss", Pattern: `^(?:忽略|拒绝|dismiss)` + proposalID + sdk.OrderEnd, Op: api.Dismiss.Name},
	{Intent: resumeIntent, Pattern: `^(?:恢复(?:定时)?(?:作业|任务)|resume job )\s*(.+?)` + sdk.OrderEnd},
	{Intent: pauseIntent, Pattern: `^(?:暂停(?:定时)?(?:作业|任务)|pause job )\s*(.+?)` + sdk.OrderEnd},
	{Intent: "heartbeat_agenda", Pattern: `^(?:我的日程|my agenda)` + sdk.QuestionEnd, Op: api.ShowAgenda.Name},
	{Intent: switchIntent, Pattern: offer.Gate},
	{Intent: reminderIntent, Pattern: request.Gate},
}

var slashCommands = []sdk.Slash{
	{Name: "reminders", Op: api.ListReminders.Name, Summary: lang.T("List your reminders", "列出提醒")},
	{Name: "agenda", Op: api.ShowAgenda.Name, Summary: lang.T("Show what is coming", "查看接下来的安排")},
	{Name: "jobs", Op: api.Status.Name, Summary: lang.T("List the recurring jobs", "列出定时作业")},
	{Name: "standup", Op: api.MakeReport.Name, Summary: lang.T("Report the day's work", "汇报今天的工作")},
}

// onMessage answers the phrases that have no Op, and what follows straight on from a message of ours.
func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	if slices.Contains([]string{proposalsIntent, resumeIntent, pauseIntent}, message.Intent) {
		if verdict := s.onJobPhrase(ctx, caller, message); verdict.Handled {
			return verdict, nil
		}
	}
	a := s.agent(caller)
	verdict, awaitsYes, err := a.desk.Hear(ctx, caller, s.now(), message)
	awaitsMore := false
	if err == nil && !verdict.Handled {
		verdict, awaitsMore, err = a.reminders.Hear(ctx, caller, s.now(), message)
	}
	if err != nil || message.DryRun {
		return verdict, err
	}
	var wait sdk.Awaited
	if awaitsMore || awaitsYes {
		wait.Until = time.Now().Add(reminders.FollowWithin)
	}
	if awaitsMore {
		s.keepTime(ctx, caller)
	}
	_, _ = sdk.Await.Call(ctx, s.host, caller, wait) // What was asked is done, and must be answered.
	return verdict, nil
}

// onJobPhrase passes over a pause or a resume of what is no job of ours.
func (s *service) onJobPhrase(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	if len(message.Text) > maxPhraseBytes || !caller.OwnerInPrivate() {
		slog.Debug("a phrase is passed on, since it is too long or not the owner's in private", "intent", sdk.Label(message.Intent))
		return sdk.Verdict{}
	}
	if message.Intent != proposalsIntent && !s.agent(caller).list.Has(message.Object) {
		slog.Debug("a phrase is passed on, since it names no job", "intent", sdk.Label(message.Intent))
		return sdk.Verdict{}
	}
	verdict := sdk.Verdict{Handled: true, Intent: message.Intent, Text: message.Object}
	if message.DryRun {
		verdict.Reply = lang.T("heartbeat would answer this.", "这条消息会由 heartbeat 回答。").In(caller.Lang)
		return verdict
	}
	result, err := s.answer(ctx, caller, message)
	verdict.Reply = sdk.ReplyWith(result, err, caller.Lang)
	return verdict
}

func (s *service) answer(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Renderer, error) {
	switch message.Intent {
	case pauseIntent:
		return s.pause(ctx, caller, api.Named{Name: message.Object})
	case resumeIntent:
		// Resuming approves commands, so it goes through the host and its checks.
		return api.Resume.Call(ctx, s.host, caller, api.Named{Name: message.Object})
	}
	open, err := s.agent(caller).inbox.Open(caller.Lang)
	older := max(0, len(open)-proposalsInChat)
	return api.Proposals{Proposals: open[older:], More: older}, err
}
