package tasks

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	kitjob "ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// leasePatience outlasts a driver whose host has just died.
const leasePatience = 3 * time.Second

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

	dir string
}

func (r *record) lease() kitjob.Lease { return kitjob.Lease(r.dir) }

func (r *record) save() error {
	r.Updated = time.Now()
	return durable.WriteDocument(filepath.Join(r.dir, "run.json"), r)
}

func loadRun(dir string) (*record, error) {
	r := &record{Version: formatVersion, dir: dir}
	_, err := durable.ReadDocument(filepath.Join(dir, "run.json"), formatVersion, r)
	return r, err
}

// runs gives those that can be read, the latest first.
func (c *call) runs() (runs []*record) {
	entries, _ := os.ReadDir(c.path("runs")) // There is no folder before the first run.
	for _, entry := range entries {
		if r, err := loadRun(c.path("runs", entry.Name())); err == nil && r.Task != "" {
			runs = append(runs, r)
		}
	}
	slices.SortFunc(runs, func(a, b *record) int { return b.Updated.Compare(a.Updated) })
	return runs
}

// damagedRuns is what is wrong with the others.
func (c *call) damagedRuns() (damage error) {
	entries, _ := os.ReadDir(c.path("runs")) // There is no folder before the first run.
	for _, entry := range entries {
		if _, err := loadRun(c.path("runs", entry.Name())); entry.IsDir() {
			damage = cmp.Or(damage, err)
		}
	}
	return damage
}

// drive is a run in the hands of the one process that has its goal's lease.
type drive struct {
	*call
	*record
	release func()

	folder          string
	verbose         bool
	calls, maxCalls int
	outline         string // As last shown.
}

func (c *call) take(id string, patience time.Duration) (*drive, error) {
	d := &drive{call: c, maxCalls: c.config.MaxModelCalls}
	var root string
	if err := c.withTask(id, func(b *board, task *tree.Task) error {
		id, root, d.folder = task.ID, task.Root().ID, b.jobFor(task).Dir
		return nil
	}); err != nil {
		return nil, err
	}
	var err error
	if d.release, err = kitjob.Lease(c.path("runs", root)).Take(c.ctx, patience); errors.Is(err, kitjob.ErrHeld) {
		return nil, sdk.Fail(sdk.Unavailable, lang.T("%s is being worked on", "%s 正在处理中", root), lang.T("Wait for it, or run `ganglion task stop`.", "请等待，或运行 `ganglion task stop`。"))
	} else if err != nil {
		return nil, err
	}
	if d.record, err = loadRun(c.path("runs", root)); err != nil {
		d.release()
		return nil, err
	}
	d.Task = id
	return d, nil
}

func (d *drive) progress(text lang.Text) {
	_, _ = sdk.Progress.Call(d.ctx, d.host, d.caller, sdk.Notice{Text: d.say(text)}) // Nobody may be watching.
}

// work goes on until nothing is ready, or something has to wait.
func (d *drive) work() (api.Outcome, error) {
	whole := d.call
	stoppable, cancel := d.lease().Watch(d.ctx)
	defer cancel()
	d.call = &call{d.service, stoppable, d.caller}
	_, err := d.unpin()
	for more := true; more && err == nil; {
		more, err = d.advance()
	}
	d.call = whole
	var note lang.Text
	switch {
	case err == nil:
		d.State, d.Pending = api.Ended, nil
	case errors.Is(context.Cause(stoppable), kitjob.ErrStopped) || errors.Is(err, errRefused):
		d.State, d.Pending, note = api.Stopped, nil, lang.T("Stopped. `ganglion task resume %s` or “resume tasks” goes on.", "已停止。可用 `ganglion task resume %s` 或说“继续任务”继续。", d.Task)
	case d.ctx.Err() != nil || sdk.HasCode(err, sdk.Canceled):
		return api.Outcome{}, err
	case errors.Is(err, errAwaitingApproval):
		d.State, note = api.AwaitingApproval, d.approvalRequest()
	case errors.Is(err, errOutOfCalls):
		d.State, note = api.Paused, lang.T("Paused after %d model calls. `ganglion task resume %s` or “resume tasks” goes on.", "已调用模型 %d 次，先暂停。可用 `ganglion task resume %s` 或说“继续任务”继续。", d.calls, d.Task)
	default:
		d.State, note = api.Paused, lang.T("Paused: ", "已暂停：").Then(sdk.Wording(err, d.caller.Lang))
	}
	if err := d.save(); err != nil {
		return api.Outcome{}, err
	}
	return d.outcome(note)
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
	outcome := api.Outcome{Run: d.State, ModelCalls: d.calls}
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
