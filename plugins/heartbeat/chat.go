package heartbeat

import (
	"context"
	"log/slog"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// The intents that onMessage decides on.
	proposalsIntent = "heartbeat_proposals"
	resumeIntent    = "heartbeat_resume"
	pauseIntent     = "heartbeat_pause"

	proposalID = `(?:建议)?\s*\[?(p_[0-9a-f]+)\]?`

	maxPhraseBytes = 200
	// proposalsInChat keeps a reply to one message.
	proposalsInChat = 10
)

var phrases = []sdk.Phrase{
	{Intent: "heartbeat_status", Pattern: `^(?:心跳状态|heartbeat status)` + sdk.QuestionEnd, Op: api.Status.Name},
	{Intent: "heartbeat_report", Pattern: `^(?:每日汇报|今日汇报|heartbeat report)` + sdk.OrderEnd, Op: api.MakeReport.Name},
	{Intent: "heartbeat_report", Pattern: `^(?:每周复盘|heartbeat weekly)` + sdk.OrderEnd, Op: api.MakeReport.Name, Input: `{"weekly": true}`},
	{Intent: proposalsIntent, Pattern: `^(?:心跳建议|heartbeat proposals)` + sdk.OrderEnd},
	{Intent: "heartbeat_accept", Pattern: `^(?:接受|同意|accept)` + proposalID + sdk.OrderEnd, Op: api.Accept.Name},
	{Intent: "heartbeat_dismiss", Pattern: `^(?:忽略|拒绝|dismiss)` + proposalID + sdk.OrderEnd, Op: api.Dismiss.Name},
	{Intent: resumeIntent, Pattern: `^(?:恢复任务|resume job )\s*(.+?)` + sdk.OrderEnd},
	{Intent: pauseIntent, Pattern: `^(?:暂停任务|pause job )\s*(.+?)` + sdk.OrderEnd},
}

var slashCommands = []sdk.Slash{
	{Name: "jobs", Op: api.Status.Name, Summary: lang.T("List the recurring jobs", "列出定时任务")},
	{Name: "standup", Op: api.MakeReport.Name, Summary: lang.T("Report the day's work", "汇报今天的工作")},
}

// onMessage answers the phrases that have no Op. A pause or a resume of what is no job of ours goes on to the others.
func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	if len(message.Text) > maxPhraseBytes || !caller.OwnerInPrivate() {
		slog.Debug("a phrase is passed on, since it is too long or not the owner's in private", "intent", sdk.Label(message.Intent))
		return sdk.Verdict{}, nil
	}
	if message.Intent != proposalsIntent && !s.agent(caller).list.Has(message.Object) {
		slog.Debug("a phrase is passed on, since it names no job", "intent", sdk.Label(message.Intent))
		return sdk.Verdict{}, nil
	}
	verdict := sdk.Verdict{Handled: true, Intent: message.Intent, Text: message.Object}
	if message.DryRun {
		verdict.Reply = lang.T("heartbeat would answer this.", "这条消息会由 heartbeat 回答。").In(caller.Lang)
		return verdict, nil
	}
	result, err := s.answer(ctx, caller, message)
	verdict.Reply = sdk.ReplyWith(result, err, caller.Lang)
	return verdict, nil
}

func (s *service) answer(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Renderer, error) {
	switch message.Intent {
	case pauseIntent:
		return s.pause(ctx, caller, api.Named{Name: message.Object})
	case resumeIntent:
		// Resuming approves commands, so it goes through the host and its checks.
		return api.Resume.Call(ctx, s.host, caller, api.Named{Name: message.Object})
	}
	open, err := s.agent(caller).inbox.Open()
	older := max(0, len(open)-proposalsInChat)
	return api.Proposals{Proposals: open[older:], More: older}, err
}
