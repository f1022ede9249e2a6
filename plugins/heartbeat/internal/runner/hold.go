package runner

import (
	"context"
	"fmt"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Only a reader can tell "Sam posts it at 9" from "post it at 9". The job's own turn does, so it costs no further call.
const (
	whetherMeant = "The job below was imported from the user's file, and they have not confirmed it. Before anything else, read its name and its text%s. " +
		"If those words say that you are not to do it at present (it is put off, over, out of season, only an idea, or someone else's), " +
		"use no tool, and reply only ON_HOLD: followed by those words, copied exactly. The user is then asked. " +
		"A condition that each run should check is no such thing.\n\n"
	andTheTop = ", and the top of that file, which is %q"
)

// A command job has no turn, so its words take a call of their own. The command itself is not shown.
const onlyRead = "The job is named %q. It is a command that a program runs, so you only read these words, and use no tool. " +
	"If they only say what the job or the file is about, reply GO."

var saysOnHold = words.NewPattern("(?m)^[\\s*`]*(?:(?i:on_hold)|ON[ -]HOLD)[\\s*`:：–—-]*(.*)")

// saysGo is that one word, with any marks around it but a question's.
var saysGo = words.NewPattern(`^[^\pL\pN?？]*(?i:go)[^\pL\pN?？]*$`)

func (a attempt) askWhetherMeant() string {
	switch {
	case a.unconfirmed == nil:
		return ""
	case a.unconfirmed.Top == "":
		return fmt.Sprintf(whetherMeant, "")
	}
	return fmt.Sprintf(whetherMeant, fmt.Sprintf(andTheTop, a.unconfirmed.Top))
}

// haveItRead gives FoundMeant if the command is to go ahead, and otherwise the run's outcome. Any doubt is the owner's to settle.
func (a attempt) haveItRead(ctx context.Context) api.Ran {
	if refusal, ok := a.runner.Budget.Spend(ctx, a.caller, a.now); !ok {
		return a.outcome(api.Deferred, refusal, noTurn)
	}
	ctx, cancel := context.WithTimeout(ctx, a.runner.Timeout) // The job's own is for its command.
	defer cancel()
	prompt := a.askWhetherMeant() + fmt.Sprintf(onlyRead, a.job.Name)
	reply, err := sdk.Complete.Call(ctx, a.runner.Host, a.caller, sdk.Completion{Prompt: prompt, Dir: a.command.Dir})
	receipt := noTurn
	if err != nil {
		receipt.Output = sdk.Explain(err, a.caller.Lang).Message
	}
	said := redact.Secrets(reply.Text)
	switch {
	case err != nil || strings.TrimSpace(withoutThinking(said)) == "":
		reason := lang.T("it waits for a model to read its name, and the model gave no answer; `ganglion heartbeat resume` starts it without that",
			"它在等模型判读名称，但模型没有回答；可用 `ganglion heartbeat resume` 直接启用")
		return a.outcome(api.Failed, reason, run.ForStorage(receipt, ReceiptCharacters))
	case saysGo.In(withoutThinking(said)):
		return api.Ran{FoundMeant: true}
	}
	return a.onHold(said, sdk.Receipt{Command: jobs.ModelTurn, Output: lang.Clip(said, ReceiptCharacters)})
}

func (a attempt) isPutOnHold(said string) bool {
	return a.unconfirmed != nil && saysOnHold.In(withoutThinking(said))
}

func (a attempt) onHold(said string, receipt sdk.Receipt) api.Ran {
	ran := a.outcome(api.Blocked, a.whyOnHold(withoutThinking(said)), receipt)
	ran.OnHold = true
	return ran
}

// whyOnHold quotes the model only if the user did write those words.
func (a attempt) whyOnHold(reply string) lang.Text {
	held := saysOnHold().FindStringSubmatch(reply)
	if held == nil {
		return lang.T("the model did not plainly say that it is in use, so it waits for your yes", "模型没有明确说它仍要做，所以等你确认")
	}
	quote := strings.Trim(held[1], " \r*`\"“”「」")
	written := words.Fold(a.job.Name + "\n" + a.job.Prompt + "\n" + a.unconfirmed.Top)
	if quote == "" || !strings.Contains(written, words.Fold(quote)) {
		return lang.T("the model takes it for a job that is not in use, so it waits for your yes", "模型认为它目前不用做，所以等你确认")
	}
	return lang.T("“%s” may mean that it is not in use, so it waits for your yes", "“%s”可能表示它目前不用做，所以等你确认", lang.Clip(quote, 100))
}
