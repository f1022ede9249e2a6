package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	kitjob "ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// stopWait is how long a stop waits for a run's driver.
const stopWait = 30 * time.Second

func noModel() error {
	return sdk.Fail(sdk.Unavailable, lang.T("there is no model to write the scripts", "没有可以编写脚本的模型"), lang.T("Pass --agent-cmd, or set host.agent_cmd or host.endpoint in the config.", "请使用 --agent-cmd，或在配置中设置 host.agent_cmd 或 host.endpoint。"))
}

// run takes up an unfinished goal with the same words and folder, so that repeating the command resumes it.
func (c *call) run(in api.RunInput) (api.Outcome, error) {
	reach, err := sdk.Reach.Call(c.ctx, c.host, c.caller, sdk.None{})
	if err != nil {
		return api.Outcome{}, err
	}
	id := strings.ToLower(strings.TrimSpace(in.Goal))
	if tree.Number(id) == 0 && !reach.Agent() && !reach.Endpoint && c.caller.Via != sdk.ViaChat {
		return api.Outcome{}, noModel()
	}
	dir, err := c.workFolder(in.Dir)
	if err != nil && (tree.Number(id) == 0 || in.Dir != "") {
		return api.Outcome{}, err
	}
	if err := c.withBoard(func(b *board) (err error) {
		task := &tree.Task{Title: lang.OneLine(in.Goal), Dir: dir}
		if tree.Number(id) > 0 {
			task, err = b.named(id)
		} else if at := slices.IndexFunc(b.Roots, func(root *tree.Task) bool {
			return root.Status != api.Finished && root.Title == task.Title && cmp.Or(root.Dir, dir) == dir
		}); at >= 0 {
			task = b.Roots[at]
		} else {
			err = b.create(task)
		}
		if err != nil {
			return err
		}
		if id = task.ID; in.Dir != "" || task.Folder() == "" {
			task.Dir = dir
		}
		if in.Check != "" {
			b.setCheck(task, in.Check)
		}
		return nil
	}); err != nil {
		return api.Outcome{}, err
	}
	return c.launch(id, in.Driving, nil)
}

func (c *call) resume(in api.ResumeInput) (api.Outcome, error) {
	id, runs := in.ID, c.runs()
	if err := c.withBoard(func(b *board) error {
		for _, r := range runs {
			if task := b.Find(r.Task); id == "" && task != nil && task.Status != api.Finished {
				id = r.Task
			}
		}
		if id == "" && len(runs) > 0 {
			id = runs[0].Task
		}
		if id == "" {
			return cmp.Or[error](c.damagedRuns(), sdk.Fail(sdk.NotFound, lang.T("there has been no run", "还没有运行过任何任务"), lang.T("Start one with `ganglion task run GOAL`.", "请用 `ganglion task run 目标` 开始。")))
		}
		return nil
	}); err != nil {
		return api.Outcome{}, err
	}
	return c.launch(id, in.Driving, func(d *drive) error {
		return d.withTask(d.Task, func(_ *board, goal *tree.Task) error {
			for task := range tree.Walk(goal) {
				if in.Retry && task.Status == api.Blocked {
					reopen(task)
				}
			}
			return nil
		})
	})
}

// ready settles who answers for the model, and finds what would make every attempt fail.
func (d *drive) ready(reach sdk.Reachable, driving api.Driving) error {
	if reach.AgentCmdGiven || d.AgentCmd == "" {
		d.AgentCmd = reach.AgentCmd
	}
	if !reach.OpenClaw && !reach.Endpoint && d.AgentCmd == "" {
		return noModel()
	}
	python, err := d.python(d.folder)
	if err != nil {
		return err
	}
	if len(d.config.Wrapper) > 0 {
		if receipt, err := d.execute(job{}, run.Command{Args: []string{python, "-c", ""}, Dir: d.folder}); err != nil || !receipt.Passed() {
			return cmp.Or[error](err, sdk.Fail(sdk.Unavailable, lang.T("Python does not run inside the wrapper: %s", "Python 无法在 wrapper 中运行：%s", receipt.Output), lang.T("Check task-tree.wrapper. Nothing is run without it.", "请检查 task-tree.wrapper。不会绕过它运行任何内容。")))
		}
	}
	d.State, d.Resident, d.Allowed, d.verbose = api.Running, reach.Resident, d.Allowed || driving.Yes, driving.Verbose
	if d.caller.Via != "" || d.Origin.Agent == "" {
		d.Origin = d.caller.Unattended()
	}
	return errors.Join(d.taken.ClearStop(), d.save())
}

// launch drives a goal: here and now in a terminal, and in the background in the Gateway.
func (c *call) launch(id string, driving api.Driving, prepare func(*drive) error) (api.Outcome, error) {
	reach, err := sdk.Reach.Call(c.ctx, c.host, c.caller, sdk.None{})
	if err != nil {
		return api.Outcome{}, err
	}
	d, err := c.take(id, kitjob.Patience)
	if err != nil {
		return api.Outcome{}, err
	}
	// A chat outside the Gateway ends before a run could.
	if !reach.Resident && c.caller.Via == sdk.ViaChat {
		defer d.taken.Release()
		return d.outcome(lang.T("It is on the list. This is not the Gateway, so run it with `ganglion task run %s`.", "已加入清单。这里不是 Gateway，请用 `ganglion task run %s` 运行。", d.Task))
	}
	if prepare != nil {
		err = prepare(d)
	}
	if err == nil {
		err = d.ready(reach, driving)
	}
	if err != nil {
		d.taken.Release()
		return api.Outcome{}, err
	}
	if !reach.Resident {
		defer d.taken.Release()
		return d.work()
	}
	outcome, err := d.outcome(lang.T("Working on it in %s. I will report when it ends or needs you. Say “stop tasks” to stop.", "正在 %s 中处理，结束或需要你时会通知你。说“停止任务”即可停止。", d.folder))
	c.Go(d.workAlone)
	return outcome, err
}

func (d *drive) workAlone(ctx context.Context) {
	d.call = &call{d.service, ctx, d.Origin}
	outcome, err := d.work()
	d.taken.Release()
	if err == nil && outcome.Run != api.Stopped {
		err = d.report(outcome)
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "task", d.Task, "failed:", err)
	}
}

func (d *drive) report(outcome api.Outcome) error {
	recap := "The user has been told this. The ganglion_task tool has the evidence.\n" + outcome.Outline().English
	_, remindErr := sdk.Remind.Call(d.ctx, d.host, d.Origin, sdk.Notice{Text: recap, Topic: "task"})
	_, err := sdk.Notify.Call(d.ctx, d.host, d.Origin, sdk.Notice{Text: outcome.Render(d.Origin.Lang), Topic: "task " + d.Task})
	return errors.Join(remindErr, err)
}

// onTick takes up the runs that the Gateway was driving when it, or this process, last ended.
func (c *call) onTick(none sdk.None) (sdk.None, error) {
	unfinished := func(r *record) bool { return r.Resident && r.State == api.Running }
	c.runStore().Resume(c.Group, unfinished, func(ctx context.Context, taken *kitjob.Run[record]) {
		origin := &call{c.service, ctx, taken.Record.Origin}
		at, err := origin.locate(taken.Record.Task)
		if err == nil && at.root == taken.ID { // The user may have deleted or moved the task.
			origin.newDrive(taken, at).workAlone(ctx)
		}
	})
	return none, nil // Doctor names the damaged runs.
}

// stop ends the runs under way, and those that wait.
func (c *call) stop(in api.Within) (api.Tasks, error) {
	stopped := api.Tasks{Tasks: []api.Task{}, File: c.path(tasksFile)}
	var root string
	if in.ID != "" {
		if err := c.withTask(in.ID, func(_ *board, task *tree.Task) error {
			root = task.Root().ID
			return nil
		}); err != nil {
			return stopped, err
		}
	}
	for _, r := range c.runs() {
		if r.State == api.Ended || r.State == api.Stopped || root != "" && r.root != root {
			continue
		}
		outcome, err := c.halt(r)
		if err != nil && !sdk.HasCode(err, sdk.NotFound) {
			return stopped, err
		} else if err == nil {
			stopped.Tasks = append(stopped.Tasks, outcome.Task)
		}
	}
	stopped.Note = c.say(lang.T("Runs stopped: %d. `ganglion task resume` or “resume tasks” goes on.", "已停止 %d 个任务。可用 `ganglion task resume` 或说“继续任务”继续。", len(stopped.Tasks)))
	return stopped, nil
}

// halt stops a run's driver, even if its task has been deleted, and marks the run as stopped.
func (c *call) halt(r *record) (outcome api.Outcome, err error) {
	if err := c.runStore().RequestStop(r.root); err != nil {
		return outcome, err
	}
	at, err := c.locate(r.Task)
	if err != nil {
		return outcome, err
	}
	waiting, cancel := context.WithTimeout(c.ctx, stopWait)
	defer cancel()
	_, err = c.runStore().Stop(waiting, r.root, func(taken *kitjob.Run[record]) (err error) {
		outcome, err = c.newDrive(taken, at).markStopped()
		return err
	})
	if errors.Is(err, kitjob.ErrHeld) && c.ctx.Err() == nil {
		err = beingWorkedOn(r.root)
	}
	return outcome, err
}

func (d *drive) markStopped() (api.Outcome, error) {
	if _, err := d.unpin(); err != nil {
		return api.Outcome{}, err
	}
	d.State = api.Stopped
	d.Pending = nil
	if err := d.save(); err != nil {
		return api.Outcome{}, err
	}
	return d.outcome(lang.Text{})
}

func (c *call) carryOn(in api.CarryOnInput) (carried api.Carried, err error) {
	leftAlone := map[string]bool{}
	runs, _ := c.runStore().ObserveAll(c.ctx) // Doctor names the damaged ones.
	for _, r := range runs {
		leftAlone[r.ID] = r.State == kitjob.Running || r.Record.State == api.Stopped || r.Record.State == api.AwaitingApproval
	}
	if err := c.look(func(b *board) error {
		for task := range b.Ready(b.Roots...) {
			if root := task.Root(); !leftAlone[root.ID] {
				carried.Outcome = &api.Outcome{Task: b.view(root)}
				break
			}
		}
		return nil
	}); err != nil || carried.Outcome == nil || in.ModelCalls == 0 {
		return carried, err
	}
	reach, err := sdk.Reach.Call(c.ctx, c.host, c.caller, sdk.None{})
	if err != nil {
		return carried, err
	}
	d, err := c.take(carried.Outcome.ID, kitjob.Poll)
	if err != nil {
		return carried, err
	}
	defer d.taken.Release()
	if err := d.ready(reach, api.Driving{}); err != nil {
		return carried, err
	}
	// Heartbeat counts its calls, so the Gateway must not take this run up by itself.
	d.Resident = false
	d.budget.MaxCalls = min(d.budget.MaxCalls, in.ModelCalls)
	if err := d.save(); err != nil {
		return carried, err
	}
	outcome, err := d.work()
	return api.Carried{Outcome: &outcome}, err
}

func (c *call) onCheckup(sdk.None) (found sdk.Findings, _ error) {
	_, err := c.python(c.caller.Workspace)
	found.AddFailure(c.caller.Lang, "python", sdk.Warning, err)
	if _, err := os.Stat(c.path(tasksFile)); err == nil {
		found.AddFailure(c.caller.Lang, "tasks", sdk.Broken, c.look(func(*board) error { return nil }))
	}
	found.AddFailure(c.caller.Lang, "task_runs", sdk.Warning, c.damagedRuns())
	found.AddFailure(c.caller.Lang, "task_attempts", sdk.Warning, c.damagedLogs())
	return found, nil
}
