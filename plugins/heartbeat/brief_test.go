//go:build unix

package heartbeat

import (
	"fmt"
	"strings"
	"testing"
	"time"

	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// remembered brings in memories that were said on Monday 11 January 2027.
func (r *rig) remembered(texts ...string) {
	var lines []string
	for _, text := range texts {
		lines = append(lines, fmt.Sprintf(`{"text": %q, "time": "2027-01-11T09:00:00-05:00"}`, text))
	}
	sdktest.Must(r.Rig, memory.Import, r.owner, memory.ImportInput{File: r.Write("in.jsonl", strings.Join(lines, "\n"))})
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q, or out of order, in:\n%s", part, text)
		}
	}
}

func TestTheAgendaReadsTheDatesThatPeopleSay(t *testing.T) {
	r := newRig(t, noRhythms)
	r.remembered("下周三下午三点去体检", "月底交房租", "腊月二十八回老家", "Dinner with Al the Friday after next", "奶奶的生日是农历正月初三",
		"Bo was born on 20 February 1990", "王国庆的电话在通讯录里", "周一闭馆")
	sdktest.Must(r.Rig, memory.Save, r.owner, memory.SaveInput{Text: "2027年1月25日去见律师", Privacy: memory.P0})
	r.Say(sdktest.Stranger, "记住 2027年1月26日我要搬家")
	sdktest.Must(r.Rig, tasks.Add, r.owner, tasks.AddInput{Title: "整理发票"})
	r.remind("2027-01-11 09:00", "取快递", "明天下午五点")
	read := func(now string, days int) (got []string) {
		for _, e := range sdktest.Must(r.Rig, api.ShowAgenda, r.owner, api.AgendaInput{At: api.At{Now: now}, Days: days}).Entries {
			got = append(got, strings.Join(strings.Fields(e.Day+" "+e.Time+" "+e.Kind), " "))
		}
		return got
	}
	sdktest.Equal(t, read("2027-01-11 10:00", 300), []string{
		"2027-01-12 17:00 reminder", "2027-01-20 15:00 memory", "2027-01-22 memory", "2027-01-31 memory", "2027-02-04 memory",
		"2027-02-08 anniversary", "2027-02-20 anniversary", "task",
	})
	sdktest.Equal(t, read("2028-01-20 10:00", 20), []string{"2028-01-28 anniversary", "task"})
	sdktest.Refused(r.Rig, sdk.Denied, api.ShowAgenda, sdktest.OwnerInGroup, api.AgendaInput{})
}

func TestTheBriefLeadsWithThePersonsLife(t *testing.T) {
	r := newRig(t, `"deliver_reports": true`)
	r.Say(sdktest.Owner, "今天天气怎么样")
	r.exec(sdktest.Owner, "1", "ls", 0, 0)
	sdktest.Holds(t, r.force("standup").Receipt.Output, "未发送")

	r.remembered("明天去医院体检", "周三晚上九点去学校接女儿", "周六参加婚礼", "昨天去了海边")
	sdktest.Must(r.Rig, tasks.Add, r.owner, tasks.AddInput{Title: "整理发票"})
	r.add(api.Job{Name: "备份", Schedule: "1h", Command: "true", Check: "test -d ."})
	r.add(api.Job{Name: "同步", Schedule: "1h", Command: "echo 请先登录; false"})
	tick := func(now, job string) api.Ticked {
		return sdktest.Must(r.Rig, api.Tick, r.owner, api.TickInput{At: api.At{Now: now}, Job: job})
	}
	tick("2027-01-13 19:00", "备份")
	tick("2027-01-13 19:00", "同步")
	brief := tick("2027-01-13 20:00", "standup").Sent[0].Text
	inOrder(t, brief, "今天：", "接女儿", "接下来：", "婚礼", "等你处理：", "整理发票", "受阻：", "可选：", "怎么样了", "体检", "备份 ×1：`test -d .` 退出码 0")
	for _, absent := range []string{"exec", "轮对话", "海边"} {
		sdktest.Lacks(t, brief, absent)
	}
	sdktest.Lacks(t, r.Stored("ganglion/agents/main/heartbeat"), "婚礼")
	sdktest.Holds(t, r.Say(sdktest.Owner, "结果都挺正常的").Context, "how this went")
	next := tick("2027-01-14 20:00", "standup").Sent[0].Text
	sdktest.Holds(t, next, "怎么样了", "接女儿")
	sdktest.Lacks(t, next, "体检")
}

func TestTheWeeklyReportSaysWhatIsDoneBetter(t *testing.T) {
	r := newRig(t, "")
	sdktest.Must(r.Rig, notes.Log, r.owner, notes.LogInput{Task: "install", Outcome: "success", Cmd: "npm ci", Fix: "pnpm install"})
	tally := `{"time": %q, "turns": 30, "commands": 40, "failed_commands": %d, "corrections": 2}` + "\n"
	r.Write("ganglion/agents/main/heartbeat/tallies.jsonl", fmt.Sprintf(tally+tally, later(-8*24*time.Hour), 10, later(-time.Hour), 4))
	weekly := sdktest.Must(r.Rig, api.MakeReport, r.owner, api.ReportInput{Weekly: true, At: api.At{Now: later(time.Minute)}}).Text
	inOrder(t, weekly, "What I now do better", "`npm ci` is mended by: pnpm install", "10% of 40, from 25% of 40")
	sdktest.Lacks(t, weekly, "corrected")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Status, r.owner, api.At{}).Week.Turns, 30)
}

// offered uses the agent, and gives what ticks on the noons after that send.
func (r *rig) offered() (sent []string) {
	for range 3 {
		r.Say(sdktest.Owner, "tell me about otters")
	}
	for _, days := range []int{1, 5, 6} {
		if text := r.sentAt(time.Now().AddDate(0, 0, days).Format("2006-01-02 12:00")); text != "" {
			sent = append(sent, fmt.Sprint(days, text))
		}
	}
	return sent
}

func TestTheBriefAndResearchAreOfferedOnce(t *testing.T) {
	for answer, want := range map[string][2]string{
		"yes please": {"brief is on", "research is on"},
		"好的":         {"简报已开启", "调研已开启"},
		"只要简报":       {"简报已开启", "调研已关闭"},
		"no thanks":  {"brief is off", "research is off"},
	} {
		t.Run(answer, func(t *testing.T) {
			r := newRig(t, noRhythms)
			sent := r.offered()
			sdktest.Equal(t, len(sent), 1)
			sdktest.Holds(t, sent[0], "5Would you like")
			sdktest.Equal(t, r.Say(sdktest.Stranger, answer).Handled, false)
			sdktest.Holds(t, r.restart().reply(sdktest.Owner, answer), want[:]...)
		})
	}
}

func TestAYesToSomethingElseTurnsNothingOn(t *testing.T) {
	r := newRig(t, noRhythms)
	r.offered()
	r.Say(sdktest.Owner, "is the shop open?")
	sdktest.Equal(t, r.Say(sdktest.Owner, "yes").Handled, false)
	sdktest.Holds(t, r.reply(sdktest.Owner, "开启调研"), "简报已关闭", "调研已开启")

	r.remembered("我最近在学 Rust", "我在吃降压药")
	r.Say(sdktest.Owner, "记住 我很关注固态电池，老王电话 13812345678")
	var prompt string
	r.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		prompt = turn.Prompt
		return sdk.ModelReply{ToolCalls: new(1)}, nil
	}
	r.force("research")
	sdktest.Holds(t, prompt, "固态电池")
	sdktest.Lacks(t, prompt, "降压药")
	sdktest.Lacks(t, prompt, "13812345678")
}

func TestTheConfigOutranksTheOffer(t *testing.T) {
	r := newRig(t, noRhythms+`, "deliver_reports": false`)
	sdktest.Equal(t, r.offered(), nil)
	sdktest.Holds(t, r.reply(sdktest.Owner, "turn on the brief"), "brief is off", "deliver_reports")
}
