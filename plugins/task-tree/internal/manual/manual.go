// Package manual has the operations for someone who does the tasks themselves. None of them calls a model.
package manual

import (
	"cmp"
	"context"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/approval"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/execute"
	"ganglion/plugins/task-tree/internal/guard"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxOffered is how many ready tasks Next gives.
const maxOffered = 20

// A Tracker shows and changes the tree.
type Tracker struct {
	Boards   board.Store
	Logs     evidence.Store
	Runs     runs.Store
	Executor *execute.Executor
}

// Add creates a task. It inherits its parent's folder, and else keeps the caller's if that matters.
func (t *Tracker) Add(ctx context.Context, caller sdk.Caller, in api.AddInput) (view api.Task, err error) {
	var added board.Snapshot
	err = t.Boards.Update(ctx, caller, func(b *board.Board) (err error) {
		task := &tree.Task{Title: in.Title, Check: in.Check}
		if in.Parent != "" {
			task.Parent, err = b.Named(in.Parent)
			if err != nil {
				return err
			}
		}
		needsFolder := task.Folder() == "" && (caller.Dir != "" || in.Check != "")
		if in.Dir != "" || needsFolder {
			task.Dir, err = board.WorkFolder(caller, in.Dir)
			if err != nil {
				return err
			}
		}
		if err := b.Create(task); err != nil {
			return err
		}
		if err := b.Depend(task, in.After); err != nil {
			return err
		}
		view = b.View(task)
		added = b.Snapshot(task)
		return nil
	})
	if err != nil || in.Check == "" {
		return view, err
	}
	return view, t.noteOutline(ctx, caller, added)
}

// noteOutline keeps what a task's check asks for, so that Done can tell if that has become less.
func (t *Tracker) noteOutline(ctx context.Context, caller sdk.Caller, task board.Snapshot) error {
	outline := guard.Outline(task.Dir, task.Check)
	if log, _ := t.Logs.Read(caller, task.ID); outline == nil && log.Outline == nil { // Update names a damaged log.
		return nil
	}
	return t.Logs.Update(ctx, caller, task.ID, func(log *evidence.Log) { log.Outline = outline })
}

// Edit changes what the input gives, and leaves the rest.
func (t *Tracker) Edit(ctx context.Context, caller sdk.Caller, in api.EditInput) (view api.Task, err error) {
	var edited board.Snapshot
	err = t.Boards.UpdateTask(ctx, caller, in.ID, func(b *board.Board, task *tree.Task) error {
		task.Title = cmp.Or(lang.OneLine(in.Title), task.Title)
		if in.Check != nil {
			b.SetCheck(task, *in.Check)
		}
		if in.Reopen {
			task.Reopen()
		}
		if err := b.Depend(task, in.After); err != nil {
			return err
		}
		view = b.ViewAll(task)
		edited = b.Snapshot(task)
		return nil
	})
	if err != nil || in.Check == nil {
		return view, err
	}
	return view, t.noteOutline(ctx, caller, edited)
}

// Remove deletes a task and all below it, with their evidence.
func (t *Tracker) Remove(ctx context.Context, caller sdk.Caller, in api.Named) (removed api.Removed, err error) {
	err = t.Boards.UpdateTask(ctx, caller, in.ID, func(b *board.Board, task *tree.Task) error {
		removed.Task = b.ViewAll(task)
		b.Delete(task)
		for gone := range tree.Walk(task) {
			if err := t.Logs.Remove(caller, gone.ID); err != nil {
				return err
			}
		}
		return nil
	})
	return removed, err
}

func (t *Tracker) awaiting(caller sdk.Caller) map[string]board.Approval {
	all := map[string]board.Approval{}
	for id, pending := range t.Runs.Waiting(caller) {
		all[id] = board.Approval{Code: pending.Code, Script: approval.Show(pending.Answer).In(caller.Lang)}
	}
	return all
}

// Show gives a task with its attempts and all below it.
func (t *Tracker) Show(ctx context.Context, caller sdk.Caller, in api.Named) (view api.Task, err error) {
	err = t.Boards.UpdateTask(ctx, caller, in.ID, func(b *board.Board, task *tree.Task) error {
		b.Awaiting = t.awaiting(caller)
		view = b.ViewWithCycle(task)
		return nil
	})
	if err != nil {
		return view, err
	}
	log, err := t.Logs.Read(caller, view.ID)
	for _, attempt := range log.Attempts {
		attempt.Fail(lang.Plain(attempt.Failures.Or(attempt.Failure).In(caller.Lang)), caller.Lang)
		view.Attempts = append(view.Attempts, attempt)
	}
	view.Message = log.Message
	view.Answer = log.Answer
	return view, err
}

// List gives the goals with all below them.
func (t *Tracker) List(ctx context.Context, caller sdk.Caller, in api.ListInput) (api.Tasks, error) {
	list := api.Tasks{Tasks: []api.Task{}, File: t.Boards.File(caller)}
	err := t.Boards.Read(ctx, caller, func(b *board.Board) error {
		b.Awaiting = t.awaiting(caller)
		for _, root := range b.Roots {
			if in.All || root.Status != api.Finished {
				list.Tasks = append(list.Tasks, b.ViewWithCycle(root))
			}
		}
		list.Note = lang.T("Goals: %d, of which %d are listed. You can edit %s", "共 %d 个目标，列出了 %d 个。可以直接编辑 %s",
			len(b.Roots), len(list.Tasks), list.File).In(caller.Lang)
		return nil
	})
	return list, err
}

// Next offers the leaves that are ready, or says why there is none.
func (t *Tracker) Next(ctx context.Context, caller sdk.Caller, in api.Within) (api.Offer, error) {
	offer := api.Offer{Ready: []api.Task{}}
	err := t.Boards.Read(ctx, caller, func(b *board.Board) error {
		under := b.Roots
		if in.ID != "" {
			task, err := b.Named(in.ID)
			if err != nil {
				return err
			}
			under = []*tree.Task{task}
		}
		for task := range b.Ready(under...) {
			if len(task.Children) == 0 {
				offer.Ready = append(offer.Ready, b.View(task))
			}
			if len(offer.Ready) == maxOffered {
				break
			}
		}
		if len(offer.Ready) == 0 {
			offer.Reason = b.WhyNothingIsReady(under...).In(caller.Lang)
			return nil
		}
		offer.Task = &offer.Ready[0]
		offer.Warning = b.DanglingUnder(under...).In(caller.Lang)
		return nil
	})
	return offer, err
}
