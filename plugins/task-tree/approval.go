package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/reply"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// pending is generated code that the owner has been shown.
type pending struct {
	Task string `json:"task"`
	// Code is in the owner's answer, so that a late or repeated yes cannot allow something else.
	Code     string      `json:"code"`
	Answer   reply.Reply `json:"answer"`
	Approved bool        `json:"approved,omitempty"`
}

var (
	errAwaitingApproval = errors.New("code waits for approval")
	errRefused          = errors.New("the owner refused the code")
)

func (d *drive) pendingFor(j job) *pending {
	if d.Pending != nil && d.Pending.Task == j.ID {
		return d.Pending
	}
	return nil
}

func (d *drive) getApproval(j job, answer reply.Reply) error {
	runsCode := answer.Script != nil || slices.ContainsFunc(answer.Subtasks, func(part reply.Subtask) bool { return part.Check != "" })
	if waiting := d.pendingFor(j); d.Allowed || !runsCode || waiting != nil && waiting.Approved {
		return nil
	}
	if d.pendingFor(j) == nil {
		d.Pending = &pending{Task: j.ID, Code: fmt.Sprintf("%06x", rand.N(1<<24)), Answer: answer}
	}
	choice, err := sdk.Confirm.Call(d.ctx, d.host, d.caller, sdk.Notice{Text: d.say(lang.Lines(d.shown(), lang.T("Run it? [y]es, [n]o, or [a]ll of this run: ", "要运行吗？[y] 是，[n] 否，[a] 本次全部允许：")))})
	switch typed := strings.ToLower(choice.Text); {
	case err != nil:
		return err
	case !choice.Answered:
		return errAwaitingApproval
	case slices.Contains([]string{"a", "all", "全部"}, typed):
		d.Allowed = true
	case !words.IsYes(typed):
		return errRefused
	}
	return nil
}

// shown is the waiting code whole, in a fence that it cannot close.
func (d *drive) shown() lang.Text {
	fenced := func(language, code string) lang.Text {
		fence := "```"
		for strings.Contains(code, fence) {
			fence += "`"
		}
		return lang.Plain(fence + language + "\n" + code + "\n" + fence)
	}
	lines := []lang.Text{lang.T("The model wants to run this for %s, in %s:", "模型想为 %s 在 %s 中运行：", d.Pending.Task, d.folder)}
	for _, block := range d.Pending.Answer.Script {
		lines = append(lines, fenced(block.Language, block.Code))
	}
	for i, part := range d.Pending.Answer.Subtasks {
		if lines = append(lines, lang.Plain(fmt.Sprintf("%d. %s", i+1, part.Title))); part.Check != "" {
			lines = append(lines, fenced("shell", part.Check))
		}
	}
	return lang.Lines(lines...)
}

func (d *drive) approvalRequest() lang.Text {
	how := lang.T("`ganglion task approve %s` runs it; add --yes to allow the rest of this run too.", "`ganglion task approve %s` 会运行它；加上 --yes 则本次其余的也一并允许。", d.Pending.Code)
	if d.caller.Via == "" {
		how = lang.T("Say “approve %s” to run it, “approve all %[1]s” for the rest of this run too, or “stop tasks”.", "说“批准 %s”运行它，“全部批准 %[1]s”允许本次其余的代码，或说“停止任务”。", d.Pending.Code)
	}
	return lang.Lines(d.shown(), how)
}

// awaiting gives the approval code of each task that waits for one.
func (c *call) awaiting() map[string]string {
	codes := map[string]string{}
	for _, r := range c.runs() {
		if r.State == api.AwaitingApproval && r.Pending != nil {
			codes[r.Pending.Task] = r.Pending.Code
		}
	}
	return codes
}

func (c *call) approve(in api.ApproveInput) (api.Outcome, error) {
	awaits := func(r *record) bool {
		return r.State == api.AwaitingApproval && r.Pending != nil && strings.EqualFold(r.Pending.Code, in.Code)
	}
	stale := sdk.Fail(sdk.NotFound, lang.T("no code is waiting under %q", "没有编号为 %q 的代码在等待批准", in.Code), lang.T("`ganglion task resume` shows what is waiting.", "`ganglion task resume` 会显示正在等待的代码。"))
	runs := c.runs()
	at := slices.IndexFunc(runs, awaits)
	if at < 0 {
		return api.Outcome{}, cmp.Or[error](c.damagedRuns(), stale)
	}
	return c.launch(runs[at].Task, in.Driving, func(d *drive) error {
		if !awaits(d.record) {
			return stale
		}
		d.Pending.Approved = true
		return nil
	})
}
