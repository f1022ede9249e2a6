//go:build unix

package tasks

import (
	"regexp"
	"strings"
	"testing"

	"ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestEachPhraseGivesItsIntentAndObject(t *testing.T) {
	r := newRig(t, "")
	r.replies(python("pass"))
	sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "goal"})
	for text, want := range map[string]string{
		"任務樹。":                     "task_list ",
		"/task@bot status":         "task_list ",
		"/task next":               "task_next ",
		"/task show T1":            "task_show T1",
		"/task experience":         "task_experience ",
		"Stop the task t1":         "task_stop t1",
		"继续任务吧":                    "task_resume ",
		"retry tasks":              "task_resume ",
		"批准 3fa2c1":                "task_approve 3fa2c1",
		"approve all 3FA2C1":       "task_approve 3FA2C1",
		"/task run Tidy Up":        "task_run Tidy Up",
		"break down this task: A":  "task_run A",
		"拆解任务 是什么":                 "none ",
		"please do not stop tasks": "none ",
	} {
		verdict := r.Hear(sdktest.Owner, sdktest.Turn{Text: text, DryRun: true})
		sdktest.Equal(t, verdict.Intent+" "+verdict.Text, want)
	}
	sdktest.Equal(t, r.Say(sdktest.Owner, "/task "+strings.Repeat("x", longestPhrase)).Handled, false)
}

func TestEverydayWordsAreOursOnlyWhileTheOwnerHasAnUnfinishedRun(t *testing.T) {
	r := newRig(t, "")
	sdktest.Equal(t, r.Say(sdktest.Owner, "stop tasks").Handled, false)
	sdktest.Holds(t, r.Say(sdktest.Owner, "/task stop").Reply, "Runs stopped: 0.")

	r.replies(python("pass"))
	sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "goal"})
	sdktest.Equal(t, r.Say(sdktest.Stranger, "stop tasks").Handled, false)
	sdktest.Holds(t, r.Say(sdktest.Stranger, "/task stop").Reply, "Only the owner")
	sdktest.Holds(t, r.Say(sdktest.Owner, "stop tasks").Reply, "Runs stopped: 1.")

	r.done("t1")
	sdktest.Equal(t, r.Say(sdktest.Owner, "继续任务").Handled, false)
}

func TestARunInTheGatewayIsApprovedAndRetriedInChat(t *testing.T) {
	t.Parallel()
	gateway, openclaw := sdktest.InGateway(t, t.TempDir(), `{"task-tree": {"max_tries": 1}}`)
	replies := make(chan string, 3)
	replies <- inShell("exit 1")
	replies <- inShell("echo mended")
	replies <- "<msg>It printed one word.</msg>"
	openclaw.Model = func(sdk.AgentTurn) (sdk.ModelReply, error) { return sdk.ModelReply{Text: <-replies}, nil }
	reportAfter := func(text string) string {
		before := len(openclaw.Sent())
		gateway.Say(sdktest.Owner, text)
		sdktest.Eventually(t, "the report", func() bool { return len(openclaw.Sent()) > before })
		return openclaw.Sent()[before]
	}
	request := reportAfter("/task print things --dir " + gateway.Root)
	code := regexp.MustCompile(`Say “approve (\w{6})”`).FindStringSubmatch(request)
	if code == nil {
		t.Fatal("there is no phrase to say in", request)
	}
	sdktest.Holds(t, reportAfter("approve all "+code[1]), "t1 is blocked")
	sdktest.Holds(t, reportAfter("retry tasks"), "[x] t1", "mended", "It printed one word.")
}
