package runner

import (
	"context"
	"fmt"
	"os"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/jobs"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The parts of a model job's prompt.
const (
	opening     = "This is the user's scheduled job “%s”. Do it now, with your tools:\n\n%s\n\n"
	messageOnly = "This is the user's scheduled job “%s”. It needs no tool. Your reply is sent to the user as it is, so write only the message:\n\n%s"
	withCheck   = "It counts as done only if `%s` passes afterwards. "
	onReplies   = "Your reply is sent to the user. If the work is done and they need not hear of it, reply "

	quietReply          = "NO_REPLY."
	quietReplyWithProof = "NO_REPLY: followed by one line on what you did and found, which is only recorded. " +
		"A reply that reports no work may count as not done."

	atAWall = " If you meet a login, a CAPTCHA, a 403 or a missing key, do not try to get past it: " +
		"stop, and start your reply with BLOCKED: and what you saw."
)

var saysBlocked = words.NewPattern(`(?m)^[\s*]*blocked\**:`)

// longestMessage, in characters, is a few messages in any chat app.
const longestMessage = 12_000

// noTurn is the receipt of an agent turn that gave no reply.
var noTurn = sdk.Receipt{Command: jobs.ModelTurn, ExitCode: -1}

func promptFor(j api.Job, task string) string {
	if j.Check == "" && isMessage(j.Prompt) {
		return fmt.Sprintf(messageOnly, j.Name, task)
	}
	prompt := fmt.Sprintf(opening, j.Name, task)
	if j.Check == "" {
		return prompt + onReplies + quietReplyWithProof
	}
	return prompt + fmt.Sprintf(withCheck, j.Check) + onReplies + quietReply
}

// prompt has the agent do the job's work.
func (a attempt) prompt(ctx context.Context) api.Ran {
	secretsDir := a.runner.Folder.Secrets()
	defer func() { _ = os.RemoveAll(secretsDir) }() // What stays is removed after the next job.
	task, err := moveSecretsToFiles(a.job.Prompt, secretsDir)
	if err != nil {
		return Failed(err, a.caller.Lang, noTurn)
	}
	turn := sdk.AgentTurn{Prompt: a.askWhetherMeant() + promptFor(a.job, task), ForOwner: isForOwnerAlone(a.job.Prompt)}
	if turn.ForOwner {
		known, _ := memory.Attach.Call(ctx, a.runner.Host, a.caller, memory.AttachInput{Text: task}) // The job is done without them.
		turn.Prompt = strings.TrimSpace(known.Context + "\n" + turn.Prompt)
	}
	ran, _ := a.askModel(ctx, turn)
	// An agent command does not say whether it used a tool, so its silence has to stand for that.
	if ran.Status == api.Unverified && ran.ToolCalls == nil && a.job.Check == "" && isSilent(ran.Receipt.Output) {
		reason := lang.T("the agent reported no work, and there is no check", "智能体没有报告任何工作，也没有检查命令")
		return a.outcome(api.NotDone, reason, ran.Receipt)
	}
	return ran
}

func (a attempt) askModel(ctx context.Context, turn sdk.AgentTurn) (api.Ran, sdk.ModelReply) {
	if refusal, ok := a.runner.Budget.Spend(ctx, a.caller, a.now); !ok {
		return a.outcome(api.Deferred, refusal, noTurn), sdk.ModelReply{}
	}
	ctx, cancel := context.WithTimeout(ctx, a.command.Timeout)
	defer cancel()
	turn.Dir = a.command.Dir
	turn.Prompt += atAWall
	reply, err := sdk.RunAgent.Call(ctx, a.runner.Host, a.caller, turn)
	if err != nil {
		receipt := noTurn
		receipt.Output = sdk.Explain(err, a.caller.Lang).Message
		receipt.TimedOut = ctx.Err() != nil
		return a.failure(api.Failed, lang.T("the agent's turn", "智能体的这一轮"), run.ForStorage(receipt, ReceiptCharacters)), reply
	}
	return a.judge(reply), reply
}

func (a attempt) judge(reply sdk.ModelReply) api.Ran {
	said := redact.Echoes(strings.TrimSpace(reply.Text), secretsOf(a.job))
	receipt := sdk.Receipt{Command: jobs.ModelTurn, Output: lang.Clip(said, ReplyCharacters)}
	ran := api.Ran{Status: api.Unverified, Receipt: receipt}
	switch {
	case a.isPutOnHold(said):
		ran = a.onHold(said, receipt)
	case saysBlocked.In(words.Fold(reply.Text)):
		ran = a.outcome(api.Blocked, lang.T("the model reports a wall", "模型报告遇到了阻碍"), receipt)
	case a.job.Check == "" && isMessage(a.job.Prompt) && forUser(said) != "":
		ran.Status = api.Done
	case reply.ToolCalls != nil && *reply.ToolCalls == 0:
		ran = a.outcome(api.NotDone, lang.T("the model used no tool", "模型没有使用任何工具"), receipt)
	}
	ran.ToolCalls = reply.ToolCalls
	ran.Says = lang.Clip(forUser(said), longestMessage)
	return ran
}
