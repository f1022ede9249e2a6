// Package approval shows the owner generated code, and gets their leave to run it.
package approval

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	// ErrAwaited means that nobody is at a terminal, so the run has to wait. Request words the question.
	ErrAwaited = errors.New("code waits for approval")
	// ErrRefused means that the owner said no.
	ErrRefused = errors.New("the owner refused the code")
)

// Obtain returns nil if the code in the model's answer for a task may run. It notes in the run's record what it asked about.
func Obtain(ctx context.Context, host sdk.Host, caller sdk.Caller, active *runs.Active, taskID string, answer reply.Reply) error {
	record := active.Record
	waiting := record.PendingFor(taskID)
	if record.Allowed || !hasCode(answer) || waiting != nil && waiting.Approved {
		return nil
	}
	if waiting == nil {
		record.Pending = &runs.Pending{Task: taskID, Code: fmt.Sprintf("%06x", rand.N(1<<24)), Answer: answer}
	}
	question := lang.T("Run it? [y]es, [n]o, or [a]ll of this run: ", "要运行吗？[y] 是，[n] 否，[a] 本次全部允许：")
	choice, err := sdk.Confirm.Call(ctx, host, caller, sdk.Notice{Text: lang.Lines(showPending(active), question).In(caller.Lang)})
	if err != nil {
		return err
	}
	typed := strings.ToLower(choice.Text)
	switch {
	case !choice.Answered:
		return ErrAwaited
	case slices.Contains([]string{"a", "all", "全部"}, typed):
		record.Allowed = true
	case !words.IsYes(typed):
		return ErrRefused
	}
	return nil
}

// Request shows the code that waits, and says how to approve it: in chat for a run in the background, and else with a command.
func Request(caller sdk.Caller, active *runs.Active) lang.Text {
	code := active.Record.Pending.Code
	how := lang.T("`ganglion task approve %s` runs it; add --yes to allow the rest of this run too.",
		"`ganglion task approve %s` 会运行它；加上 --yes 则本次其余的也一并允许。", code)
	if runs.IsUnattended(caller) {
		how = lang.T("Say “approve %s” to run it, “approve all %[1]s” for the rest of this run too, or “stop tasks”.",
			"说“批准 %s”运行它，“全部批准 %[1]s”允许本次其余的代码，或说“停止任务”。", code)
	}
	return lang.Lines(showPending(active), how)
}

// CanShowWhole reports whether the mask over secrets would leave all of an answer's code for the owner to read.
func CanShowWhole(answer reply.Reply) bool {
	hidesCheck := func(part reply.Subtask) bool { return redact.HidesCode(part.Check) }
	return !redact.HidesCode(answer.Code()) && !slices.ContainsFunc(answer.Subtasks, hidesCheck)
}

func hasCode(answer reply.Reply) bool {
	return answer.Script != nil || slices.ContainsFunc(answer.Subtasks, func(part reply.Subtask) bool { return part.Check != "" })
}

func showPending(active *runs.Active) lang.Text {
	pending := active.Record.Pending
	return lang.Lines(lang.T("The model wants to run this for %s, in %s:", "模型想为 %s 在 %s 中运行：", pending.Task, active.Folder), Show(pending.Answer))
}

// Show gives all the code that an approval would allow.
func Show(answer reply.Reply) lang.Text {
	var lines []lang.Text
	for _, block := range answer.Script {
		lines = append(lines, fenced(block.Language, block.Code))
	}
	for i, part := range answer.Subtasks {
		lines = append(lines, lang.Plain(fmt.Sprintf("%d. %s", i+1, part.Title)))
		if part.Check != "" {
			lines = append(lines, fenced("shell", part.Check))
		}
	}
	return lang.Lines(lines...)
}

// fenced puts code in a fence that it cannot close.
func fenced(language, code string) lang.Text {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return lang.Plain(fence + language + "\n" + code + "\n" + fence)
}
