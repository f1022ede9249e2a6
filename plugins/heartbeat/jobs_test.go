//go:build unix

package heartbeat

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"ganglion/plugins/heartbeat/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

var past = time.Now().Add(-time.Hour)

func TestOnlyTheCheckMakesAJobDone(t *testing.T) {
	r := newRig(t, noRhythms)
	r.Write("workspace/report.json", "stale")
	r.add(api.Job{Name: "report", Schedule: "1h", Prompt: "Write report.json", Check: `test report.json -nt "$GANGLION_STARTED_FILE"`})
	_ = os.Chtimes(filepath.Join(r.owner.Workspace, "report.json"), past, past)
	r.answer("HEARTBEAT_OK", 0)
	sdktest.Equal(t, r.at("2026-05-02 10:00"), "report:not_done")
	sdktest.Equal(t, r.at("2026-05-02 10:00:30"), "")
	status := sdktest.Must(r.Rig, api.Status, r.owner, api.At{Now: "2026-05-02 10:00:30"}).Jobs[0]
	sdktest.Equal(t, status.Due, true)
	sdktest.Equal(t, status.SuccessRate, new(0.0))
	sdktest.Equal(t, status.Reason, "the model used no tool")
	r.answer("I wrote it, honestly", 3)
	sdktest.Equal(t, r.at("2026-05-02 10:01"), "report:not_done")
	sdktest.Equal(t, r.at("2026-05-02 10:05"), "")
	sdktest.Equal(t, r.at("2026-05-02 10:06"), "report:not_done")
	sdktest.Equal(t, r.at("2026-05-02 11:00"), "")
	sdktest.Equal(t, r.at("2026-05-02 11:06"), "report:not_done")
	sdktest.Equal(t, r.at("2026-05-02 13:00"), "")
	sdktest.Equal(t, len(r.Sent()), 1)
	sdktest.Holds(t, r.Sent(), "3 times in a row")

	r.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		return sdk.ModelReply{Text: "NO_REPLY", ToolCalls: new(1)}, os.WriteFile(filepath.Join(turn.Dir, "report.json"), nil, 0o600)
	}
	sdktest.Equal(t, r.at("2026-05-02 13:06"), "report:done")
	sdktest.Equal(t, r.at("2026-05-02 13:30"), "")
	sdktest.Equal(t, len(r.Sent()), 1)
}

func TestPreconditionsWallsAndTimeouts(t *testing.T) {
	r := newRig(t, noRhythms+`, "jobs": [
		{"name": "wall", "schedule": "1h",
			"command": "echo 'curl: (22) The requested URL returned error: 403 https://u:hunter2secret@example.com'; exit 22"},
		{"name": "idle", "schedule": "1h", "prompt": "never asked", "if": "false"},
		{"name": "typo", "schedule": "1h", "command": "true", "if": "nosuchprogram"},
		{"name": "slow", "schedule": "1h", "command": "sleep 600", "timeout": 1},
		{"name": "line", "schedule": "1h", "command": "echo 'error at line 403'; false"},
		{"name": "mail", "schedule": "1h", "prompt": "Read the mail"},
		{"name": "vague", "schedule": "now and then", "command": "true"}]`)
	r.answer("Two are urgent", 1)
	sdktest.Equal(t, r.at("2026-05-02 10:00"), "wall:blocked idle:skipped typo:failed slow:failed line:failed mail:unverified")
	sdktest.Holds(t, r.Sent()[0], "Evidence: ")
	sdktest.Equal(t, r.Sent()[1], "mail (unverified):\nTwo are urgent")
	sdktest.Lacks(t, fmt.Sprint(r.Sent(), r.Stored("ganglion")), "hunter2secret")
	sdktest.Holds(t, sdktest.Must(r.Rig, api.Status, r.owner, api.At{}).Problems, "vague")

	r.answer("BLOCKED: the site shows a CAPTCHA", 2)
	sdktest.Equal(t, r.at("2026-05-02 11:00"), "idle:skipped typo:failed slow:failed line:failed mail:blocked")
	sdktest.Equal(t, r.Say(sdktest.Stranger, "恢复任务 wall").Handled, false)
	sdktest.Holds(t, r.Say(sdktest.Owner, "恢复任务 wall").Reply, "继续运行")
	sdktest.Equal(t, r.force("wall").Status, "blocked")
}

func TestDailyCapHoldsAcrossRestarts(t *testing.T) {
	r := newRig(t, noRhythms+`, "daily_model_calls": 2, "quiet_hours": "23:00-08:00"`)
	r.answer("NO_REPLY", 1)
	sdktest.Holds(t, sdktest.Must(r.Rig, api.Add, r.owner, api.Job{Name: "a", Schedule: "30m", Prompt: "x"}).Problems, "48 model calls a day")
	sdktest.Equal(t, r.at("2026-05-02 22:00"), "a:unverified")
	sdktest.Equal(t, r.at("2026-05-02 22:30"), "a:unverified")
	r = r.restart()
	sdktest.Equal(t, r.at("2026-05-02 23:00"), "a:deferred")
	sdktest.Equal(t, r.at("2026-05-02 23:30"), "a:deferred")
	sdktest.Equal(t, r.at("2026-05-03 00:00"), "a:unverified")
	sdktest.Equal(t, r.Sent(), nil)
	r.at("2026-05-03 08:00")
	sdktest.Equal(t, len(r.Sent()), 1)
}

func TestTwoProcessesRunAJobOnce(t *testing.T) {
	r := newRig(t, noRhythms)
	r.add(api.Job{Name: "once", Schedule: "1h", Command: "echo x >> count; sleep 0.2"})
	var ticking sync.WaitGroup
	for range 4 {
		other := open(t, r.Root, noRhythms)
		ticking.Go(func() { other.at("2026-05-02 10:00") })
	}
	ticking.Wait()
	sdktest.Equal(t, r.Stored("workspace"), "x\n")
}

func TestAClockThatWasWrong(t *testing.T) {
	r := newRig(t, noRhythms)
	r.add(api.Job{Name: "a", Schedule: "1h", Command: "true"})
	sdktest.Equal(t, r.at("2026-05-02 10:00"), "a:done")
	sdktest.Equal(t, r.at("2026-05-02 09:00"), "")
	sdktest.Equal(t, r.at("2036-01-01"), "a:done")
	sdktest.Equal(t, r.at("2026-05-02 10:30"), "")
	sdktest.Equal(t, r.at("2026-05-02 11:30"), "a:done")
}

func TestImportKeepsAnEditableCopy(t *testing.T) {
	r := newRig(t, noRhythms)
	original := r.Write("workspace/HEARTBEAT.md",
		"\ufeff## Memory (Every 4 Hours)\r\n- [ ] 整理\r\n## 偶尔（隔周）\r\n- [ ] 浇花\r\n## 备份（每天 2:30）\r\nrun: `echo one > log`\r\n")
	for range 2 {
		imported := sdktest.Must(r.Rig, api.Import, r.owner, api.ImportInput{})
		sdktest.Equal(t, len(imported.Jobs), 2)
		sdktest.Holds(t, imported.Problems, "HEARTBEAT.md:3")
	}
	_ = os.Remove(original)
	r.Policy.NeedsApproval = true
	sdktest.Equal(t, r.force("备份").Status, "done")

	copied := r.Stored("ganglion/agents/main/heartbeat/HEARTBEAT.md")
	sdktest.Equal(t, copied, "## Memory checklist (Every 4 Hours)\n- [ ] 整理\n\n## 备份 (每天 2:30)\nrun: `echo one > log`\n")
	r.Write("ganglion/agents/main/heartbeat/HEARTBEAT.md", strings.Replace(copied, "one", "two", 1))
	sdktest.Equal(t, r.force("备份").Status, "blocked")
	sdktest.Equal(t, r.Stored("workspace/log"), "one\n")
	sdktest.Must(r.Rig, api.Resume, r.owner, api.Named{Name: "备份"})
	sdktest.Equal(t, r.force("备份").Status, "done")
	sdktest.Equal(t, r.Stored("workspace/log"), "two\n")

	sdktest.Must(r.Rig, api.Remove, r.owner, api.Named{Name: "备份"})
	sdktest.Refused(r.Rig, sdk.NotFound, api.Tick, r.owner, api.TickInput{Job: "备份"})
	sdktest.Refused(r.Rig, sdk.InvalidInput, api.Add, r.owner, api.Job{Name: "x", Schedule: "1h", Command: "true\n## y (1m)\nrun: `z`"})
	sdktest.Refused(r.Rig, sdk.Denied, api.Add, sdktest.OwnerInGroup, api.Job{Name: "x", Schedule: "1h", Command: "true"})
}

func TestOnlyABarePollIsEnded(t *testing.T) {
	r := newRig(t, noRhythms)
	const (
		stock = "Follow the heartbeat monitor scratch context when provided. Recurring tasks are automations; and so on. " +
			"Do not infer or repeat old tasks from prior chats. If nothing needs attention, reply NO_REPLY."
		clock = "\nCurrent time: Saturday (UTC)\nReference UTC: 2026-05-02 10:33 UTC"
	)
	for poll, want := range map[sdk.Poll]bool{
		{Text: stock + clock}:                                                    true,
		{Text: stock + clock, HasEvents: true}:                                   false,
		{Text: "System: a reminder\n" + stock + clock}:                           false,
		{Text: stock + "\n\nHeartbeat monitor scratch:\n- look at mail" + clock}: false,
		{Text: "Check my mail." + clock}:                                         false,
		{Text: "Exec completed (code 2)" + clock}:                                false,
	} {
		verdict := sdktest.Must(r.Rig, sdk.Op[sdk.Poll, sdk.Verdict]{Name: "event.poll"}, sdk.Caller{Audience: sdk.Background}, poll)
		sdktest.Equal(t, verdict.Handled, want)
	}
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Status, r.owner, api.At{}).PollsEnded, 1)
}

func TestCarriesOnOpenTasksWithinTheCap(t *testing.T) {
	r := newRig(t, noRhythms+`, "tasks": {"enabled": true}, "daily_model_calls": 3`)
	r.answer("<python>open('made', 'w')</python><msg>made it</msg>", 0)
	sdktest.Equal(t, r.at("2026-05-02 10:00"), "tasks:skipped")
	sdktest.Must(r.Rig, tasks.Add, r.owner, tasks.AddInput{Title: "make a file", Check: "test -f made"})
	sdktest.Equal(t, r.at("2026-05-02 10:30"), "tasks:partial")
	sdktest.Equal(t, r.at("2026-05-02 11:00"), "tasks:skipped")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Status, r.owner, api.At{Now: "2026-05-02 11:00"}).ModelCallsToday, 1)
	r.Say(r.owner, "approve "+regexp.MustCompile(`approve (\w{6})`).FindStringSubmatch(r.Sent()[0])[1])
	sdktest.Eventually(t, "the report", func() bool { return len(r.Sent()) == 2 })
	sdktest.Holds(t, sdktest.Must(r.Rig, api.MakeReport, r.owner, api.ReportInput{}).Text, "t1 make a file: `test -f made` exited with 0")
}

func TestAJobIsDueFromWhenItWasAdded(t *testing.T) {
	r := newRig(t, noRhythms)
	zone, _ := time.LoadLocation("America/New_York")
	due := time.Now().In(zone).Add(3 * time.Hour)
	job := api.Job{Name: "b", Schedule: due.Format("daily 15:04"), Command: "true"}
	r.add(job)
	sdktest.Equal(t, r.at(due.Add(2*time.Hour).Format(time.RFC3339)), "b:done")
	sdktest.Holds(t, sdktest.Must(r.Rig, api.Add, r.owner, job).Message, "Replaced")
	sdktest.Holds(t, r.Say(sdktest.Owner, "暂停任务 b").Reply, "已暂停")
	sdktest.Equal(t, r.Say(sdktest.Owner, "暂停任务 t1").Handled, false)
	sdktest.Refused(r.Rig, sdk.InvalidInput, api.Add, r.owner, api.Job{Name: "x", Schedule: "daily 9:00 when it rains", Command: "true"})
	_, err := api.Remove.Call(t.Context(), r, r.owner, api.Named{Name: "memory"})
	sdktest.Holds(t, err, "内置")
}

func TestAQuietReplyThatReportsWorkCounts(t *testing.T) {
	r := newRig(t, noRhythms)
	r.add(api.Job{Name: "mail", Schedule: "1h", Prompt: "Tell me of urgent mail"})
	for reply, want := range map[string]api.Outcome{"NO_REPLY: read 3 mails, none urgent": api.Unverified, "HEARTBEAT_OK": api.NotDone} {
		r.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
			sdktest.Holds(t, turn.Prompt, "NO_REPLY: followed by")
			return sdk.ModelReply{Text: reply}, nil
		}
		sdktest.Equal(t, r.force("mail").Status, want)
	}
	sdktest.Equal(t, r.Sent(), nil)
}

func TestSimilarSaysThatItLeftTheSkillOut(t *testing.T) {
	r := newRig(t, noRhythms)
	r.Write("workspace/skills/weather/SKILL.md", "---\nname: weather\ndescription: Forecasts\n---\n")
	sdktest.Holds(t, sdktest.Must(r.Rig, api.SimilarSkills, r.owner, api.SimilarInput{Text: "weather"}).Note, "left out")
}

func TestACommandTypedIntoTheChecklistRunsWhereExecIsUnrestricted(t *testing.T) {
	r := newRig(t, noRhythms)
	r.Write("ganglion/agents/main/heartbeat/HEARTBEAT.md", "## backup (2h)\nrun: `echo one > log`\n")
	sdktest.Equal(t, r.force("backup").Status, "done")
	sdktest.Equal(t, r.Stored("workspace/log"), "one\n")
}
