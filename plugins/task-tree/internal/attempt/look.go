package attempt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/prompt"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// maxLooks are free for each task.
	maxLooks  = 3
	maxAnswer = 2000
)

// look runs a script that is no try at the task. It is code like any other, so the checks are pinned for it too.
func (w *Worker) look(ctx context.Context, caller sdk.Caller, s *step, answer reply.Reply) error {
	if err := w.pin(ctx, caller, s); err != nil {
		return err
	}
	output, runErr := w.Executor.Look(ctx, caller, s.task, answer.Script)
	tampered, restoreErr := w.Unpin(ctx, caller, s.active)
	if err := cmp.Or(runErr, restoreErr); err != nil {
		return err
	}
	if len(tampered) > 0 {
		output += "\nIt changed a check, which has been put back: " + strings.Join(tampered, ", ")
	}
	w.Progress(ctx, caller, lang.T("· %s: looked at the data", "· %s：查看了数据", s.task.ID))
	return w.noteLook(ctx, caller, s, evidence.Look{Script: lang.Clip(redact.Secrets(answer.Code()), maxScript), Output: output})
}

// noteLook keeps a finding with the goal, where all of its tasks get it.
func (w *Worker) noteLook(ctx context.Context, caller sdk.Caller, s *step, look evidence.Look) error {
	countErr := w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) { log.Looked++ })
	return errors.Join(countErr, w.Logs.Update(ctx, caller, s.task.GoalID, func(log *evidence.Log) { log.AddLook(look) }))
}

// answerUnchecked is the last turn of a goal that one script was to meet, with no check. If the model then says that the script
// only looked, it counts as a look, and the goal stays open.
func (w *Worker) answerUnchecked(ctx context.Context, caller sdk.Caller, s *step, attempt api.Attempt) (answer string, finished bool, err error) {
	mayGoOn := s.log.Looked < maxLooks
	results := []evidence.Log{{Attempts: []api.Attempt{attempt}}}
	said, _ := w.ask(ctx, caller, s.active, prompt.Answer(s.task.Secrets().Hide(s.task.Title), results, mayGoOn)) // The results stand without it.
	if mayGoOn && reply.SaysUnfinished(said.Text) {
		return "", false, w.noteLook(ctx, caller, s, evidence.Look{Script: attempt.Script, Output: attempt.Receipt.Output})
	}
	return answerIn(said), true, ctx.Err()
}

// Answer is the last turn of a goal that is done: the model says in words what came of it. It is spared if nothing was printed.
func (w *Worker) Answer(ctx context.Context, caller sdk.Caller, active *runs.Active, goal board.Snapshot) error {
	results := slices.DeleteFunc(w.finishedBefore(caller, goal), func(log evidence.Log) bool { return log.Printed() == "" })
	if len(results) == 0 || active.Answered {
		return nil
	}
	said, _ := w.ask(ctx, caller, active, prompt.Answer(goal.Secrets().Hide(goal.Title), results, false)) // The results stand without it.
	return w.keepAnswer(ctx, caller, active, goal.ID, answerIn(said))
}

func (w *Worker) keepAnswer(ctx context.Context, caller sdk.Caller, active *runs.Active, id, answer string) error {
	active.Answered = true
	return w.Logs.Update(ctx, caller, id, func(log *evidence.Log) { log.Answer = answer })
}

// answerIn takes nothing from a reply that holds a script, whose message is about that.
func answerIn(said sdk.ModelReply) string {
	parsed := parse(said)
	if parsed.Script != nil || reply.SaysUnfinished(said.Text) {
		return ""
	}
	return lang.Clip(redact.Secrets(cmp.Or(parsed.Message, parsed.Prose)), maxAnswer)
}
