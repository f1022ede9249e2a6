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

func TestAReplyIsDeliveredUnlessItIsSilence(t *testing.T) {
	r := newRig(t, noRhythms)
	r.add(api.Job{Name: "watch", Schedule: "1h", Prompt: "Look, and tell me only of trouble"})
	for reply, want := range map[string]string{
		"no_reply@bank.example says the card failed":  "no_reply@bank.example says the card failed",
		"NO_REPLY from the server for ten minutes":    "NO_REPLY from the server for ten minutes",
		"NO_REPLY\n\nThe disk is full.":               "The disk is full.",
		"The mail came from alerts-no_reply":          "The mail came from alerts-no_reply",
		strings.Repeat("Fine. ", 900) + "\nNO_REPLY":  "",
		"All clear.\n\n**NO_REPLY**":                  "",
		"NO_REPLY: read 3 mails":                      "",
		"Nothing new. HEARTBEAT_OK":                   "",
		`{"action": "NO_REPLY"}`:                      "",
		"<think>The disk is fine.</think>\nno_reply.": "",
	} {
		r.answer(reply, 1)
		var got string
		for _, message := range sdktest.Must(r.Rig, api.Tick, r.owner, api.TickInput{Job: "watch"}).Sent {
			got += strings.TrimPrefix(message.Text, "watch (unverified):\n")
		}
		sdktest.Equal(t, got, want)
	}
}

func TestAJobWhoseWorkIsAMessageNeedsNoTool(t *testing.T) {
	r := newRig(t, noRhythms)
	r.answer("Here it is.", 0)
	for prompt, want := range map[string]api.Outcome{
		"提醒我吃药":                            api.Done,
		"提醒我检查邮件":                          api.Done,
		"Tell me a joke":                   api.Done,
		"Send me a motivational quote":     api.Done,
		"Restart nginx and say done":       api.NotDone,
		"send me a backup of the database": api.NotDone,
		"Back up the database":             api.NotDone,
		"Send me a summary of my inbox":    api.NotDone,
		"如果明天下雨就提醒我带伞":                     api.NotDone,
		"Check the build, and remind me":   api.NotDone,
		"Tell me of urgent mail, if any":   api.NotDone,
		"Write me a report in reports/now": api.NotDone,
	} {
		r.add(api.Job{Name: "job", Schedule: "daily 8:00", Prompt: prompt})
		ticked := sdktest.Must(r.Rig, api.Tick, r.owner, api.TickInput{Job: "job"})
		sdktest.Equal(t, prompt+string(ticked.Ran[0].Status), prompt+string(want))
		sdktest.Holds(t, ticked.Sent[0].Text, "Here it is.")
		sdktest.Equal(t, strings.Contains(ticked.Sent[0].Text, "used no tool"), want == api.NotDone)
	}
}

func TestOnlyAJobForTheOwnerAloneGetsTheirMemories(t *testing.T) {
	r := newRig(t, noRhythms)
	r.Say(sdktest.Owner, "记住 我对花生过敏")
	r.Say(sdktest.Owner, "记住 午饭卡的密码是 739104")
	var turn sdk.AgentTurn
	r.Model = func(given sdk.AgentTurn) (sdk.ModelReply, error) {
		turn = given
		return sdk.ModelReply{}, nil
	}
	for prompt, want := range map[string]bool{"推荐一家午饭的餐厅": true, "Suggest a lunch, and send it to me": true, "把午饭推荐发到部门群": false, "Post a lunch tip to #food": false} {
		r.add(api.Job{Name: "lunch", Schedule: "daily 11:00", Prompt: prompt})
		r.force("lunch")
		sdktest.Equal(t, fmt.Sprint(prompt, turn.ForOwner, strings.Contains(turn.Prompt, "花生")), fmt.Sprint(prompt, want, want))
		sdktest.Lacks(t, turn.Prompt, "739104")
	}
}

func TestAnApprovalIsInPlainWordsAndComesAfterValidation(t *testing.T) {
	r := newRig(t, noRhythms)
	byTool := sdktest.Owner
	byTool.Via = sdk.ViaTool
	ask := func(job api.Job) sdk.Question {
		input, err := json.Marshal(job)
		sdktest.NoError(t, err)
		return r.Approval(t.Context(), sdk.Request{Op: api.Add.Name, Caller: byTool, Input: input})
	}
	asked := ask(api.Job{Name: "inbox", Schedule: "2h", Prompt: "Read my mail"})
	sdktest.Holds(t, asked, "add a recurring job", "until you remove it", "up to 12", "Read my mail")
	sdktest.Lacks(t, asked, "Runs commands")
	sdktest.Holds(t, ask(api.Job{Name: "b", Schedule: "2h", Command: "./b.sh"}), "Runs commands as you", "./b.sh")

	unclear := api.Job{Name: "inbox", Schedule: "now and then", Prompt: "Read my mail"}
	sdktest.Equal(t, ask(unclear), sdk.Question{})
	sdktest.Refused(r.Rig, sdk.InvalidInput, api.Add, byTool, unclear)
}

func TestTwoHundredJobsRunAndNoneEvictsAnothersReceipts(t *testing.T) {
	r := newRig(t, noRhythms)
	var list strings.Builder
	for i := range 200 {
		fmt.Fprintf(&list, "## job%d (every 4 hours)\nrun: `true`\n", i)
	}
	r.Write("ganglion/agents/main/heartbeat/HEARTBEAT.md", list.String())
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Status, r.owner, api.At{}).Problems, nil)
	sdktest.Refused(r.Rig, sdk.InvalidInput, api.Add, r.owner, api.Job{Name: "one more", Schedule: "1h", Command: "true"})

	receipt := `{"job": %q, "status": "done", "time": "2026-01-01T00:00:00Z", "receipt": {"output": "` + strings.Repeat("x", 600) + `"}}` + "\n"
	r.Write("ganglion/agents/main/heartbeat/history.jsonl", strings.Repeat(fmt.Sprintf(receipt, "job1"), 12)+strings.Repeat(fmt.Sprintf(receipt, "job2"), 2000))
	r.force("job2")
	kept := func(job string) int {
		return len(sdktest.Must(r.Rig, api.History, r.owner, api.HistoryInput{Job: job, Limit: 9999}).Ran)
	}
	sdktest.Equal(t, kept("job1"), 12)
	sdktest.Equal(t, kept("job2") > 500 && kept("job2") < 1000, true)
}
