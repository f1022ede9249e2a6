// Package engine starts, drives, stops and resumes the run of a goal. Package attempt takes each step of one.
package engine

import (
	"context"
	"errors"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/attempt"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/execute"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// An Engine controls runs. Their state is on disk, so any process's Engine can go on with a run or stop it.
type Engine struct {
	Host     sdk.Host
	Boards   board.Store
	Logs     evidence.Store
	Runs     runs.Store
	Executor *execute.Executor
	Worker   *attempt.Worker
	// Background holds the runs that the Gateway drives.
	Background *job.Group

	MaxModelCalls int
}

func noModel() error {
	return sdk.Fail(sdk.Unavailable,
		lang.T("there is no model to write the scripts", "没有可以编写脚本的模型"),
		lang.T("Pass --agent-cmd, or set host.agent_cmd or host.endpoint in the config.",
			"请使用 --agent-cmd，或在配置中设置 host.agent_cmd 或 host.endpoint。"))
}

func beingWorkedOn(root string) error {
	return sdk.Fail(sdk.Unavailable,
		lang.T("%s is being worked on", "%s 正在处理中", root),
		lang.T("Wait for it, or run `ganglion task stop`.", "请等待，或运行 `ganglion task stop`。"))
}

// target is the task that a run is asked to work on.
type target struct {
	task   string
	root   string
	folder string
}

func (e *Engine) locate(ctx context.Context, caller sdk.Caller, id string) (found target, err error) {
	err = e.Boards.UpdateTask(ctx, caller, id, func(b *board.Board, task *tree.Task) error {
		found = target{task: task.ID, root: task.Root().ID, folder: b.Snapshot(task).Dir}
		return nil
	})
	return found, err
}

// activate points a leased run at its target, with a fresh budget.
func (e *Engine) activate(taken *job.Run[runs.Record], at target) *runs.Active {
	taken.Record.Task = at.task
	return &runs.Active{Run: taken, Folder: at.folder, Budget: job.Budget{MaxCalls: e.MaxModelCalls}}
}

// take leases the run of the goal that a task is under. Release it.
func (e *Engine) take(ctx context.Context, caller sdk.Caller, id string, patience time.Duration) (*runs.Active, error) {
	at, err := e.locate(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	taken, err := e.Runs.Jobs(caller).TakeOrNew(ctx, at.root, patience)
	if errors.Is(err, job.ErrHeld) {
		return nil, beingWorkedOn(at.root)
	}
	if err != nil {
		return nil, err
	}
	return e.activate(taken, at), nil
}

// begin settles who answers for the model, finds what would make every attempt fail, and saves the run as running.
func (e *Engine) begin(ctx context.Context, caller sdk.Caller, active *runs.Active, reach sdk.Reachable, driving api.Driving) error {
	record := active.Record
	if reach.AgentCmdGiven || record.AgentCmd == "" {
		record.AgentCmd = reach.AgentCmd
	}
	if !reach.OpenClaw && !reach.Endpoint && record.AgentCmd == "" {
		return noModel()
	}
	if err := e.Executor.Probe(ctx, active.Folder); err != nil {
		return err
	}
	record.State = api.Running
	record.Resident = reach.Resident
	record.Allowed = record.Allowed || driving.Yes
	active.Verbose = driving.Verbose
	// A run reports to the person who last asked for it, even if heartbeat has carried it on since.
	if !runs.IsUnattended(caller) || record.Origin.Agent == "" {
		record.Origin = caller.Unattended()
	}
	clearErr := active.ClearStop()
	return errors.Join(clearErr, active.Save())
}

// launch drives a goal: here and now in a terminal, and in the background in the Gateway.
// If prepare is not nil, it is called first, with the lease held.
func (e *Engine) launch(
	ctx context.Context, caller sdk.Caller, id string, driving api.Driving, prepare func(*runs.Record) error,
) (api.Outcome, error) {
	reach, err := sdk.Reach.Call(ctx, e.Host, caller, sdk.None{})
	if err != nil {
		return api.Outcome{}, err
	}
	active, err := e.take(ctx, caller, id, job.Patience)
	if err != nil {
		return api.Outcome{}, err
	}
	// A chat outside the Gateway ends before a run could.
	if !reach.Resident && caller.Via == sdk.ViaChat {
		defer active.Release()
		return e.outcome(ctx, caller, active, lang.T("It is on the list. This is not the Gateway, so run it with `ganglion task run %s`.",
			"已加入清单。这里不是 Gateway，请用 `ganglion task run %s` 运行。", active.Record.Task))
	}
	if prepare != nil {
		err = prepare(active.Record)
	}
	if err == nil {
		err = e.begin(ctx, caller, active, reach, driving)
	}
	if err != nil {
		active.Release()
		return api.Outcome{}, err
	}
	if !reach.Resident {
		defer active.Release()
		return e.drive(ctx, caller, active)
	}
	started := lang.T("Working on it in %s. I will report when it ends or needs you. Say “stop tasks” to stop.",
		"正在 %s 中处理，结束或需要你时会通知你。说“停止任务”即可停止。", active.Folder)
	outcome, err := e.outcome(ctx, caller, active, started)
	e.Background.Go(func(ctx context.Context) { e.driveUnattended(ctx, active) })
	return outcome, err
}
