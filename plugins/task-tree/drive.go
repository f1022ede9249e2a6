package tasks

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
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

// record is the run of one goal. What is done is in the tree, so a run needs to remember little.
type record struct {
	Version  int          `json:"version"`
	Task     string       `json:"task"` // The goal, or the part of it that was asked for.
	State    api.RunState `json:"state"`
	Updated  time.Time    `json:"updated"`
	Origin   sdk.Caller   `json:"origin"`
	Resident bool         `json:"resident,omitempty"`
	AgentCmd string       `json:"agent_cmd,omitempty"`
	Allowed  bool         `json:"allowed,omitempty"`
	Pending  *pending     `json:"pending,omitempty"`
	Pins     *pins        `json:"pins,omitempty"`

	root string // The goal's id, which is the run's.
}

func (r *record) state() kitjob.State {
	if r.State == api.Running {
		return kitjob.Running
	}
	return kitjob.Resting // A goal can always be taken up again.
}

func (c *call) runStore() kitjob.Store[record] {
	return kitjob.Store[record]{
		Dir:     c.path("runs"),
		Version: formatVersion,
		New:     func(dir string) *record { return &record{Version: formatVersion, root: filepath.Base(dir)} },
		State:   (*record).state,
	}
}

// runs gives those that can be read, the latest first.
func (c *call) runs() (runs []*record) {
	entries, _ := c.runStore().List() // Doctor names the damaged ones.
	for _, entry := range entries {
		if entry.Record.Task != "" {
			runs = append(runs, entry.Record)
		}
	}
	slices.SortFunc(runs, func(a, b *record) int { return b.Updated.Compare(a.Updated) })
	return runs
}

// damagedRuns is what is wrong with the first of the others.
func (c *call) damagedRuns() error {
	_, damage := c.runStore().List()
	return cmp.Or(damage...)
}

// drive is a run in the hands of the one process that has its goal's lease.
type drive struct {
	*call
	*record
	taken *kitjob.Run[record]

	folder  string
	verbose bool
	budget  kitjob.Budget
	outline string // As last shown.
}

// target is the task that a run is asked to work on.
type target struct{ task, root, folder string }

func (c *call) locate(id string) (found target, err error) {
	err = c.withTask(id, func(b *board, task *tree.Task) error {
		found = target{task: task.ID, root: task.Root().ID, folder: b.jobFor(task).Dir}
		return nil
	})
	return found, err
}

func (c *call) newDrive(taken *kitjob.Run[record], at target) *drive {
	taken.Record.Task = at.task
	return &drive{call: c, record: taken.Record, taken: taken, folder: at.folder, budget: kitjob.Budget{MaxCalls: c.config.MaxModelCalls}}
}

// take leases the run of the goal that a task is under.
func (c *call) take(id string, patience time.Duration) (*drive, error) {
	at, err := c.locate(id)
	if err != nil {
		return nil, err
	}
	taken, err := c.runStore().TakeOrNew(c.ctx, at.root, patience)
	if errors.Is(err, kitjob.ErrHeld) {
		return nil, beingWorkedOn(at.root)
	} else if err != nil {
		return nil, err
	}
	return c.newDrive(taken, at), nil
}

func beingWorkedOn(root string) error {
	return sdk.Fail(sdk.Unavailable, lang.T("%s is being worked on", "%s 正在处理中", root),
		lang.T("Wait for it, or run `ganglion task stop`.", "请等待，或运行 `ganglion task stop`。"))
}

func (d *drive) save() error {
	d.Updated = time.Now()
	return d.taken.Save()
}

func (d *drive) progress(text lang.Text) {
	_, _ = sdk.Progress.Call(d.ctx, d.host, d.caller, sdk.Notice{Text: d.say(text)}) // Nobody may be watching.
}

// work goes on until nothing is ready, or something has to wait.
func (d *drive) work() (api.Outcome, error) {
	ending := d.taken.Drive(d.ctx, d.runReadyTasks)
	var note lang.Text
	switch err := ending.Err; {
	case err == nil:
		d.State = api.Ended
		d.Pending = nil
	case ending.Cause == kitjob.Stopped || errors.Is(err, errRefused):
		d.State = api.Stopped
		d.Pending = nil
		note = lang.T("Stopped. `ganglion task resume %s` or “resume tasks” goes on.",
			"已停止。可用 `ganglion task resume %s` 或说“继续任务”继续。", d.Task)
	case ending.Cause == kitjob.Interrupted:
		return api.Outcome{}, err
	case errors.Is(err, errAwaitingApproval):
		d.State = api.AwaitingApproval
		note = d.approvalRequest()
	case ending.Cause == kitjob.OverBudget:
		d.State = api.Paused
		note = lang.T("Paused after %d model calls. `ganglion task resume %s` or “resume tasks” goes on.",
			"已调用模型 %d 次，先暂停。可用 `ganglion task resume %s` 或说“继续任务”继续。", d.budget.Calls, d.Task)
	default:
		d.State = api.Paused
		note = lang.T("Paused: ", "已暂停：").Then(sdk.Wording(err, d.caller.Lang))
	}
	if err := d.save(); err != nil {
		return api.Outcome{}, err
	}
	return d.outcome(note)
}

// runReadyTasks works under ctx, which a stop ends. What follows it needs the caller's context back.
func (d *drive) runReadyTasks(ctx context.Context) error {
	whole := d.call
	defer func() { d.call = whole }()
	d.call = &call{d.service, ctx, d.caller}
	_, err := d.unpin()
	for more := true; more && err == nil; {
		more, err = d.advance()
	}
	return err
}

// advance takes one step on the first ready task, and reports whether there was one.
func (d *drive) advance() (more bool, err error) {
	var next job
	var outline string
	err = d.withTask(d.Task, func(b *board, goal *tree.Task) error {
		outline = d.say(b.viewAll(goal).Outline())
		for task := range b.Ready(goal) {
			if !more || d.Pending != nil && d.Pending.Task == task.ID {
				next, more = b.jobFor(task), true
			}
		}
		return nil
	})
	if err != nil || !more {
		return false, err
	}
	if outline != d.outline {
		d.outline = outline
		d.progress(lang.Plain(outline + "\n"))
	}
	d.folder = next.Dir
	if err = d.step(next); sdk.HasCode(err, sdk.NotFound) {
		err = nil // The user has deleted the task meanwhile.
	}
	return true, cmp.Or(err, d.ctx.Err())
}

// outcome puts the results, or the evidence and the options, in the message.
func (d *drive) outcome(note lang.Text) (api.Outcome, error) {
	outcome := api.Outcome{Run: d.State, ModelCalls: d.budget.Calls}
	var tasks []api.Task
	var why lang.Text
	err := d.withTask(d.Task, func(b *board, goal *tree.Task) error {
		outcome.Task = b.viewAll(goal)
		for task := range tree.Walk(goal) {
			tasks = append(tasks, b.view(task))
		}
		if goal.Status != api.Finished && !slices.ContainsFunc(tasks, func(task api.Task) bool { return task.Status == api.Blocked }) {
			why = b.whyNothing([]*tree.Task{goal})
		}
		return nil
	})
	if d.State == api.Ended {
		note = lang.Lines(d.findings(tasks), why)
	}
	if outcome.Note = d.say(note); d.State == api.AwaitingApproval {
		outcome.Approval = d.Pending.Code
	}
	return outcome, err
}

func (d *drive) findings(tasks []api.Task) lang.Text {
	const mostShown = 3
	var results, blocks []lang.Text
	for _, task := range tasks {
		log, _ := d.loadLog(task.ID) // `task show` names one that cannot be read.
		switch last := log.last(); {
		case task.Status == api.Blocked && last.Failure != "":
			blocks = append(blocks, lang.Lines(lang.T("\n%s is blocked: %s", "\n%s 受阻：%s", task.ID, last.Failure), last.Quote(), lang.Plain(run.Last(lastOutput(log), 400))))
		case task.Status == api.Finished && last.Receipt != nil:
			results = append(results, lang.Lines(lang.Plain("\n"+strings.TrimSpace(task.ID+" ("+filepath.Base(last.File)+") "+lang.Clip(log.Message, 200))), lang.Plain(run.Last(last.Receipt.Output, 600))))
		}
	}
	if len(blocks) > 0 {
		blocks = append(blocks[:min(len(blocks), mostShown)], lang.T("Options: mend the cause and run `ganglion task resume %s --retry`, or say “retry tasks”; reword or split the task in tasks.txt; or do it yourself and run `ganglion task done`.", "可选：解决原因后运行 `ganglion task resume %s --retry`，或说“重试任务”；在 tasks.txt 中改写或拆分该任务；或自己完成后运行 `ganglion task done`。", d.Task))
	}
	return lang.Lines(slices.Concat(results[max(0, len(results)-mostShown):], blocks)...)
}
