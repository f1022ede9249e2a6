package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/approval"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Run works on a goal, or on the task whose id is given as the goal.
func (e *Engine) Run(ctx context.Context, caller sdk.Caller, in api.RunInput) (api.Outcome, error) {
	reach, err := sdk.Reach.Call(ctx, e.Host, caller, sdk.None{})
	if err != nil {
		return api.Outcome{}, err
	}
	id := strings.ToLower(strings.TrimSpace(in.Goal))
	byID := tree.Number(id) > 0
	if !byID && !reach.Agent() && !reach.Endpoint && caller.Via != sdk.ViaChat {
		return api.Outcome{}, noModel()
	}
	// A task that is named by its id may have a folder of its own, so the caller's need not exist.
	dir, err := board.WorkFolder(caller, in.Dir)
	if err != nil && (!byID || in.Dir != "") {
		return api.Outcome{}, err
	}
	err = e.Boards.Update(ctx, caller, func(b *board.Board) (err error) {
		var task *tree.Task
		if byID {
			task, err = b.Named(id)
		} else {
			task, err = findOrCreateGoal(b, lang.OneLine(in.Goal), dir)
		}
		if err != nil {
			return err
		}
		id = task.ID
		if in.Dir != "" || task.Folder() == "" {
			task.Dir = dir
		}
		if in.Check != "" {
			b.SetCheck(task, in.Check)
		}
		return nil
	})
	if err != nil {
		return api.Outcome{}, err
	}
	return e.launch(ctx, caller, id, in.Driving, nil)
}

// findOrCreateGoal takes up an unfinished goal with the same words and folder, so that repeating a command resumes it.
func findOrCreateGoal(b *board.Board, title, dir string) (*tree.Task, error) {
	for _, root := range b.Roots {
		if root.Status != api.Finished && root.Title == title && cmp.Or(root.Dir, dir) == dir {
			return root, nil
		}
	}
	goal := &tree.Task{Title: title, Dir: dir}
	return goal, b.Create(goal)
}

// Resume goes on with the run that is named, or else with the latest that is unfinished, or else with the latest.
func (e *Engine) Resume(ctx context.Context, caller sdk.Caller, in api.ResumeInput) (api.Outcome, error) {
	id := in.ID
	records := e.Runs.List(caller)
	err := e.Boards.Update(ctx, caller, func(b *board.Board) error {
		if id != "" {
			return nil
		}
		if len(records) == 0 {
			return cmp.Or[error](e.Runs.Damage(caller), sdk.Fail(sdk.NotFound,
				lang.T("there has been no run", "还没有运行过任何任务"),
				lang.T("Start one with `ganglion task run GOAL`.", "请用 `ganglion task run 目标` 开始。")))
		}
		id = cmp.Or(firstUnfinished(b, records), records[0]).Task
		return nil
	})
	if err != nil {
		return api.Outcome{}, err
	}
	return e.launch(ctx, caller, id, in.Driving, func(record *runs.Record) error {
		return e.Boards.UpdateTask(ctx, caller, record.Task, func(_ *board.Board, goal *tree.Task) error {
			for task := range tree.Walk(goal) {
				if in.Retry && task.Status == api.Blocked {
					task.Reopen()
				}
			}
			return nil
		})
	})
}

// HasUnfinishedRun reports whether some run's task is still on the board, and not done.
func (e *Engine) HasUnfinishedRun(ctx context.Context, caller sdk.Caller) (unfinished bool) {
	records := e.Runs.List(caller)
	if len(records) == 0 {
		return false
	}
	_ = e.Boards.Read(ctx, caller, func(b *board.Board) error { // Doctor names a file that cannot be read.
		unfinished = firstUnfinished(b, records) != nil
		return nil
	})
	return unfinished
}

func firstUnfinished(b *board.Board, records []*runs.Record) *runs.Record {
	for _, record := range records {
		if task := b.Find(record.Task); task != nil && task.Status != api.Finished && !record.ByHand {
			return record
		}
	}
	return nil
}

// Approve runs the code that waits under an approval code, and goes on with its run.
func (e *Engine) Approve(ctx context.Context, caller sdk.Caller, in api.ApproveInput) (api.Outcome, error) {
	awaitsCode := func(record *runs.Record) bool {
		return record.AwaitsApproval() && strings.EqualFold(record.Pending.Code, in.Code)
	}
	stale := sdk.Fail(sdk.NotFound,
		lang.T("no code is waiting under %q", "没有编号为 %q 的代码在等待批准", in.Code),
		lang.T("`ganglion task resume` shows what is waiting.", "`ganglion task resume` 会显示正在等待的代码。"))
	records := e.Runs.List(caller)
	at := slices.IndexFunc(records, awaitsCode)
	if at < 0 {
		return api.Outcome{}, cmp.Or[error](e.Runs.Damage(caller), stale)
	}
	outcome, err := e.launch(ctx, caller, records[at].Task, in.Driving, func(record *runs.Record) error {
		// Another process may have moved the run on before the lease was taken.
		if !awaitsCode(record) {
			return stale
		}
		record.Pending.Approved = true
		return nil
	})
	outcome.Approved = approval.Show(records[at].Pending.Answer).In(caller.Lang)
	return outcome, err
}
