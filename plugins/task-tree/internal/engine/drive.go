package engine

import (
	"cmp"
	"context"
	"errors"

	"ganglion/kit/job"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/approval"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// drive goes on until nothing is ready, or something has to wait.
// A stop ends only the context of the work, so the ending can still be saved and reported.
func (e *Engine) drive(ctx context.Context, caller sdk.Caller, active *runs.Active) (api.Outcome, error) {
	ending := active.Drive(ctx, func(stoppable context.Context) error { return e.runReadyTasks(stoppable, caller, active) })
	record := active.Record
	var note lang.Text
	switch err := ending.Err; {
	case err == nil:
		record.State = api.Ended
		record.Pending = nil
	case ending.Cause == job.Stopped || errors.Is(err, approval.ErrRefused):
		record.State = api.Stopped
		record.Pending = nil
		note = lang.T("Stopped. `ganglion task resume %s` or “resume tasks” goes on.",
			"已停止。可用 `ganglion task resume %s` 或说“继续任务”继续。", record.Task)
	case ending.Cause == job.Interrupted:
		return api.Outcome{}, err
	case errors.Is(err, approval.ErrAwaited):
		record.State = api.AwaitingApproval
		note = approval.Request(caller, active)
	case ending.Cause == job.OverBudget:
		record.State = api.Paused
		note = lang.T("Paused after %d model calls. `ganglion task resume %s` or “resume tasks” goes on.",
			"已调用模型 %d 次，先暂停。可用 `ganglion task resume %s` 或说“继续任务”继续。", active.Budget.Calls, record.Task)
	default:
		record.State = api.Paused
		note = lang.T("Paused: ", "已暂停：").Then(sdk.Wording(err, caller.Lang))
	}
	if err := active.Save(); err != nil {
		return api.Outcome{}, err
	}
	return e.outcome(ctx, caller, active, note)
}

// runReadyTasks takes one step at a time, and reads the board before each, so that the user's edits count.
func (e *Engine) runReadyTasks(ctx context.Context, caller sdk.Caller, active *runs.Active) error {
	// A crash may have left the checks pinned.
	if _, err := e.Worker.Unpin(ctx, caller, active); err != nil {
		return err
	}
	var shown string
	for !active.Record.ByHand {
		task, outline, err := e.nextReady(ctx, caller, active.Record)
		if err != nil || task == nil && shown == "" {
			return err
		}
		if task == nil {
			return e.answer(ctx, caller, active)
		}
		if outline != shown {
			shown = outline
			e.Worker.Progress(ctx, caller, lang.Plain(outline+"\n"))
		}
		active.Folder = task.Dir
		err = e.Worker.Step(ctx, caller, active, *task)
		if sdk.HasCode(err, sdk.NotFound) {
			err = nil // The user has deleted the task meanwhile.
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// answer has the model say what came of a goal that this run has finished.
func (e *Engine) answer(ctx context.Context, caller sdk.Caller, active *runs.Active) error {
	var goal board.Snapshot
	err := e.Boards.UpdateTask(ctx, caller, active.Record.Task, func(b *board.Board, task *tree.Task) error {
		goal = b.Snapshot(task)
		return nil
	})
	if err != nil || goal.Status != api.Finished || goal.ID != goal.GoalID {
		return err
	}
	return e.Worker.Answer(ctx, caller, active, goal)
}

// nextReady gives the ready task whose code waits, or else the first, or else nil. It also gives the outline of the run's tree.
func (e *Engine) nextReady(ctx context.Context, caller sdk.Caller, record *runs.Record) (next *board.Snapshot, outline string, err error) {
	err = e.Boards.UpdateTask(ctx, caller, record.Task, func(b *board.Board, goal *tree.Task) error {
		outline = b.ViewAll(goal).Outline().In(caller.Lang)
		for task := range b.Ready(goal) {
			if next == nil || record.PendingFor(task.ID) != nil {
				next = new(b.Snapshot(task))
			}
		}
		return nil
	})
	return next, outline, err
}
