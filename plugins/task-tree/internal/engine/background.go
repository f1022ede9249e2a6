package engine

import (
	"context"
	"errors"
	"log/slog"

	"ganglion/kit/job"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/sdk"
)

// driveUnattended drives a run for its origin, releases it, and tells the owner how it went.
func (e *Engine) driveUnattended(ctx context.Context, active *runs.Active) {
	outcome, err := e.drive(ctx, active.Record.Origin, active)
	active.Release()
	if err == nil && outcome.Run != api.Stopped {
		err = e.report(ctx, active.Record, outcome)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("a run in the background failed", "task", sdk.Label(active.Record.Task), "error", err)
	}
}

// report tells the model too, since it does not see what a plugin says.
func (e *Engine) report(ctx context.Context, record *runs.Record, outcome api.Outcome) error {
	origin := record.Origin
	recap := "The user has been told this. The ganglion_task tool has the evidence.\n" + outcome.Outline().English + "\n" + outcome.Answer
	_, remindErr := sdk.Remind.Call(ctx, e.Host, origin, sdk.Notice{Text: recap, Topic: "task"})
	_, notifyErr := sdk.Notify.Call(ctx, e.Host, origin, sdk.Notice{Text: outcome.Render(origin.Lang), Topic: "task " + record.Task})
	return errors.Join(remindErr, notifyErr)
}

// ResumeInterrupted takes up the runs that the Gateway was driving when it, or this process, last ended. It does not wait for them.
func (e *Engine) ResumeInterrupted(caller sdk.Caller) {
	interrupted := func(record *runs.Record) bool { return record.Resident && record.State == api.Running }
	// Doctor names the damaged runs.
	e.Runs.Jobs(caller).Resume(e.Background, interrupted, func(ctx context.Context, taken *job.Run[runs.Record]) {
		at, err := e.locate(ctx, taken.Record.Origin, taken.Record.Task)
		if err != nil || at.root != taken.ID {
			slog.Debug("an interrupted run is left, since its task is not under its goal", "run", sdk.Label(taken.ID), "error", err)
			return
		}
		slog.Debug("an interrupted run is taken up", "run", sdk.Label(taken.ID))
		e.driveUnattended(ctx, e.activate(taken, at))
	})
}

// CarryOn works on the first open goal that nobody drives, has stopped or has to approve, within the model calls that it is given.
func (e *Engine) CarryOn(ctx context.Context, caller sdk.Caller, in api.CarryOnInput) (carried api.Carried, err error) {
	carried.Outcome, err = e.idleGoal(ctx, caller)
	if err != nil || carried.Outcome == nil || in.ModelCalls == 0 {
		return carried, err
	}
	reach, err := sdk.Reach.Call(ctx, e.Host, caller, sdk.None{})
	if err != nil {
		return carried, err
	}
	active, err := e.take(ctx, caller, carried.Outcome.ID, job.Poll)
	if err != nil {
		return carried, err
	}
	defer active.Release()
	// Heartbeat counts its calls, so the Gateway must not take this run up by itself.
	reach.Resident = false
	active.Budget.MaxCalls = min(active.Budget.MaxCalls, in.ModelCalls)
	if err := e.begin(ctx, caller, active, reach, api.Driving{}); err != nil {
		return carried, err
	}
	outcome, err := e.drive(ctx, caller, active)
	return api.Carried{Outcome: &outcome}, err
}

// idleGoal gives the goal for CarryOn, or nil.
func (e *Engine) idleGoal(ctx context.Context, caller sdk.Caller) (goal *api.Outcome, err error) {
	leftAlone := map[string]bool{}
	entries, _ := e.Runs.Jobs(caller).ObserveAll(ctx) // Doctor names the damaged ones.
	for _, entry := range entries {
		state := entry.Record.State
		leftAlone[entry.ID] = entry.State == job.Running || state == api.Stopped || state == api.AwaitingApproval || entry.Record.ByHand
	}
	err = e.Boards.Read(ctx, caller, func(b *board.Board) error {
		for task := range b.Ready(b.Roots...) {
			if root := task.Root(); !leftAlone[root.ID] {
				goal = &api.Outcome{Task: b.View(root)}
				break
			}
		}
		return nil
	})
	return goal, err
}
