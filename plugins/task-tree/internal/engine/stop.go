package engine

import (
	"context"
	"errors"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// stopWait is how long a stop waits for a run's driver.
const stopWait = 30 * time.Second

// Stop ends the runs under way, and those that wait. With an id, it ends only that of the task's goal.
func (e *Engine) Stop(ctx context.Context, caller sdk.Caller, in api.Within) (api.Tasks, error) {
	stopped := api.Tasks{Tasks: []api.Task{}, File: e.Boards.File(caller)}
	var root string
	if in.ID != "" {
		err := e.Boards.UpdateTask(ctx, caller, in.ID, func(_ *board.Board, task *tree.Task) error {
			root = task.Root().ID
			return nil
		})
		if err != nil {
			return stopped, err
		}
	}
	for _, record := range e.Runs.List(caller) {
		if record.State == api.Ended || record.State == api.Stopped || root != "" && record.Root != root {
			continue
		}
		outcome, err := e.stopRun(ctx, caller, record)
		if sdk.HasCode(err, sdk.NotFound) {
			continue
		}
		if err != nil {
			return stopped, err
		}
		stopped.Tasks = append(stopped.Tasks, outcome.Task)
	}
	stopped.Note = lang.T("Runs stopped: %d. `ganglion task resume` or “resume tasks” goes on.",
		"已停止 %d 个任务。可用 `ganglion task resume` 或说“继续任务”继续。", len(stopped.Tasks)).In(caller.Lang)
	return stopped, nil
}

// stopRun stops a run's driver, even if its task has been deleted, and marks the run as stopped.
func (e *Engine) stopRun(ctx context.Context, caller sdk.Caller, record *runs.Record) (outcome api.Outcome, err error) {
	jobs := e.Runs.Jobs(caller)
	if err := jobs.RequestStop(record.Root); err != nil {
		return outcome, err
	}
	at, err := e.locate(ctx, caller, record.Task)
	if err != nil {
		return outcome, err
	}
	waiting, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	_, err = jobs.Stop(waiting, record.Root, func(taken *job.Run[runs.Record]) (err error) {
		outcome, err = e.markStopped(ctx, caller, e.activate(taken, at))
		return err
	})
	if errors.Is(err, job.ErrHeld) && ctx.Err() == nil {
		err = beingWorkedOn(record.Root)
	}
	return outcome, err
}

func (e *Engine) markStopped(ctx context.Context, caller sdk.Caller, active *runs.Active) (api.Outcome, error) {
	if _, err := e.Worker.Unpin(ctx, caller, active); err != nil {
		return api.Outcome{}, err
	}
	active.Record.State = api.Stopped
	active.Record.Pending = nil
	if err := active.Save(); err != nil {
		return api.Outcome{}, err
	}
	return e.outcome(ctx, caller, active, lang.Text{})
}
