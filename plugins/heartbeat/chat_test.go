//go:build unix

package heartbeat

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// withProposals stores some open to-dos, whose ids are p_a0, p_a1 and so on.
func (r *rig) withProposals(count int) {
	var open []api.Proposal
	for i := range count {
		open = append(open, api.Proposal{ID: fmt.Sprint("p_a", i), Kind: api.KindFeed, Title: fmt.Sprint("item ", i)})
	}
	list, err := json.Marshal(open)
	sdktest.NoError(r.T, err)
	r.Write("ganglion/agents/main/heartbeat/learned.json", fmt.Sprintf(`{"version": 2, "open": %s}`, list))
}

func TestPhrasesAnswerOnlyTheOwnerInPrivate(t *testing.T) {
	r := newRig(t, noRhythms)
	r.add(api.Job{Name: "Backup", Schedule: "1h", Command: "true"})
	r.withProposals(12)
	for _, phrase := range []struct{ said, intent, object, reply string }{
		{"心跳状态？", "heartbeat_status", "", "Backup（1h）"},
		{"今日汇报", "heartbeat_report", "", "每日汇报"},
		{"Heartbeat weekly!", "heartbeat_report", "", "Weekly report"},
		{"heartbeat proposals", "heartbeat_proposals", "", "Open: 12."},
		{"接受建议 [p_a0]", "heartbeat_accept", "p_a0", "已勾掉：item 0"},
		{"dismiss P_A1", "heartbeat_dismiss", "P_A1", "Dismissed: item 1"},
		{"dismiss p_ff", "heartbeat_dismiss", "p_ff", "no open proposal p_ff"},
		{"pause job Backup.", "heartbeat_pause", "Backup", "Paused Backup."},
		{"resume job backup", "heartbeat_resume", "backup", "Backup will run"},
	} {
		sdktest.Equal(t, r.Say(sdktest.Stranger, phrase.said).Handled, false)
		sdktest.Equal(t, r.Say(sdktest.OwnerInGroup, phrase.said).Handled, false)
		sdktest.Holds(t, r.Hear(r.owner, sdktest.Turn{Text: phrase.said, DryRun: true}).Reply, "heartbeat")
		verdict := r.Say(r.owner, phrase.said).Verdict
		sdktest.Holds(t, verdict.Reply, phrase.reply)
		verdict.Reply = ""
		sdktest.Equal(t, verdict, sdk.Verdict{Handled: true, Intent: phrase.intent, Text: phrase.object})
	}
}

func TestAChatListsOnlyTheNewestProposals(t *testing.T) {
	r := newRig(t, noRhythms)
	r.withProposals(12)
	reply := r.Say(r.owner, "心跳建议").Reply
	sdktest.Equal(t, strings.Count(reply, "[p_"), proposalsInChat)
	sdktest.Holds(t, reply, "[p_a11]")
	sdktest.Lacks(t, reply, "[p_a1]")
}

func TestPausingWhatIsNoJobGoesToTheModel(t *testing.T) {
	r := newRig(t, noRhythms)
	for _, said := range []string{"暂停任务 写周报", "恢复任务 写周报", "pause job search", "resume job search"} {
		sdktest.Equal(t, r.Say(r.owner, said).Verdict, sdk.Verdict{Intent: "none"})
	}
}

func TestHandledAndPrivateMessagesCountAsTurns(t *testing.T) {
	r := newRig(t, noRhythms)
	sdktest.Equal(t, r.Say(r.owner, "心跳状态").Handled, true)
	sdktest.Equal(t, r.Say(r.owner, "记住：我的银行卡密码是 482913").Private, true)
	sdktest.Equal(t, sdktest.Must(r.Rig, api.MakeReport, r.owner, api.ReportInput{}).Figures.Turns, 2)
}
