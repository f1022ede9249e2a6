package heartbeat

import (
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	longestPhrase = 200
	// proposalsInChat keeps a reply to one message.
	proposalsInChat = 10
	ending          = `[\s.!。]*$`
)

var phrases = []struct {
	intent  string
	pattern words.Pattern
	answer  func(b *beat, object string) (sdk.Renderer, error)
}{
	{"heartbeat_status", words.NewPattern(`^(?:心跳状态|heartbeat status)\??` + ending), func(b *beat, _ string) (sdk.Renderer, error) { return b.status(api.At{}) }},
	{"heartbeat_report", words.NewPattern(`^(?:每日汇报|今日汇报|heartbeat report)` + ending), func(b *beat, _ string) (sdk.Renderer, error) { return b.report(api.ReportInput{}) }},
	{"heartbeat_report", words.NewPattern(`^(?:每周复盘|heartbeat weekly)` + ending), func(b *beat, _ string) (sdk.Renderer, error) { return b.report(api.ReportInput{Weekly: true}) }},
	{"heartbeat_proposals", words.NewPattern(`^(?:心跳建议|heartbeat proposals)` + ending), func(b *beat, _ string) (sdk.Renderer, error) {
		list, err := b.listProposals(sdk.None{})
		list.Proposals, list.More = list.Proposals[max(0, len(list.Proposals)-proposalsInChat):], max(0, len(list.Proposals)-proposalsInChat)
		return list, err
	}},
	{"heartbeat_accept", words.NewPattern(`^(?:接受|同意|accept)(?:建议)?\s*\[?(p_[0-9a-f]+)\]?` + ending), func(b *beat, id string) (sdk.Renderer, error) { return b.accept(api.ProposalID{ID: id}) }},
	{"heartbeat_dismiss", words.NewPattern(`^(?:忽略|拒绝|dismiss)(?:建议)?\s*\[?(p_[0-9a-f]+)\]?` + ending), func(b *beat, id string) (sdk.Renderer, error) { return b.dismiss(api.ProposalID{ID: id}) }},
	{"heartbeat_resume", words.NewPattern(`^(?:恢复任务|resume job )\s*(.+?)` + ending), func(b *beat, name string) (sdk.Renderer, error) {
		return api.Resume.Call(b.ctx, b.host, b.caller, api.Named{Name: name})
	}},
	{"heartbeat_pause", words.NewPattern(`^(?:暂停任务|pause job )\s*(.+?)` + ending), func(b *beat, name string) (sdk.Renderer, error) { return b.pause(api.Named{Name: name}) }},
}

func (b *beat) onMessage(message sdk.Message) (sdk.Verdict, error) {
	if len(message.Text) > longestPhrase || !b.caller.OwnerInPrivate() {
		return sdk.Verdict{}, nil
	}
	said := words.NewSpan(strings.TrimSpace(message.Text))
	for _, phrase := range phrases {
		object, ok := phrase.pattern.Group(said)
		if ok && (phrase.intent == "heartbeat_resume" || phrase.intent == "heartbeat_pause") {
			_, err := b.findJob(object.Typed)
			ok = err == nil // Otherwise it is about some other task.
		}
		if !ok {
			continue
		}
		verdict := sdk.Verdict{Handled: true, Intent: phrase.intent, Text: object.Typed, Reply: b.say(lang.T("heartbeat would answer this.", "这条消息会由 heartbeat 回答。"))}
		if message.DryRun {
			return verdict, nil
		}
		result, err := phrase.answer(b, object.Typed)
		verdict.Reply = sdk.ReplyWith(result, err, b.caller.Lang)
		return verdict, nil
	}
	return sdk.Verdict{}, nil
}
