package manual

import (
	"context"
	"strings"
	"time"

	"ganglion/kit/check/weaken"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/guard"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Done closes a task if its check passes, and then each ancestor that has nothing else left.
func (t *Tracker) Done(ctx context.Context, caller sdk.Caller, in api.Named) (outcome api.Outcome, err error) {
	var first board.Snapshot
	err = t.Boards.UpdateTask(ctx, caller, in.ID, func(b *board.Board, task *tree.Task) error {
		first = b.Snapshot(task)
		return refuseIfEarly(b, task, t.Boards.File(caller))
	})
	if err != nil {
		return outcome, err
	}
	var notes []lang.Text
	for next := &first; next != nil; {
		var note lang.Text
		next, note, err = t.checkAndClose(ctx, caller, *next)
		if err != nil {
			return outcome, err
		}
		notes = append(notes, note)
	}
	outcome.Task, err = t.Show(ctx, caller, api.Named{ID: first.ID})
	outcome.Note = lang.Lines(notes...).In(caller.Lang)
	return outcome, err
}

// refuseIfEarly fails for a task that still waits for another, or for its own parts.
func refuseIfEarly(b *board.Board, task *tree.Task, file string) error {
	if id, waits := b.WaitsFor(task); waits && task.Status != api.Finished {
		if b.Find(id) == nil {
			return sdk.Fail(sdk.Failed,
				tree.Dangling(task.ID, id),
				lang.T("Correct or delete that `after` in %s.", "请在 %s 中改正或删除这个 `after`。", file))
		}
		return sdk.Fail(sdk.Failed,
			lang.T("%s comes after %s, which is not done", "%s 依赖的 %s 还没有完成", task.ID, id),
			lang.T("`ganglion task next` gives what is ready.", "`ganglion task next` 会给出可做的任务。"))
	}
	if !task.ChildrenDone() {
		return sdk.Fail(sdk.Failed,
			lang.T("%s has parts that are not done", "%s 还有未完成的子任务", task.ID),
			lang.T("It closes when they do. `ganglion task next %s` gives what is ready.",
				"子任务完成后它会自动关闭。`ganglion task next %s` 会给出可做的任务。", task.ID))
	}
	return nil
}

// checkAndClose gives the ancestor whose turn it is next, if any.
func (t *Tracker) checkAndClose(
	ctx context.Context, caller sdk.Caller, checked board.Snapshot,
) (next *board.Snapshot, note lang.Text, err error) {
	attempt := api.Attempt{Time: time.Now()}
	if checked.Check != "" {
		if _, err := t.Executor.Check(ctx, caller, checked, &attempt); err != nil {
			return nil, note, err
		}
	}
	var earlier *weaken.Outline
	err = t.Logs.Update(ctx, caller, checked.ID, func(log *evidence.Log) {
		log.Add(attempt)
		earlier = log.Outline
	})
	if err != nil {
		return nil, note, err
	}
	doubt := weakenedSince(earlier, checked)
	err = t.Boards.UpdateTask(ctx, caller, checked.ID, func(b *board.Board, task *tree.Task) error {
		switch {
		case attempt.Failure != "":
			note = markFailed(b, task, attempt)
		case doubt != lang.Text{}:
			next, note = markPassed(b, task, "")
			note = lang.Lines(lang.T("%s closes unverified. Its check passes, but since it was set, ", "%s 已关闭，但未经验证。检查虽然通过，但设定之后，", task.ID).Then(doubt), note)
		default:
			next, note = markPassed(b, task, checked.Check)
		}
		return nil
	})
	return next, note, err
}

func weakenedSince(earlier *weaken.Outline, task board.Snapshot) lang.Text {
	if earlier == nil {
		return lang.Text{}
	}
	now := guard.Outline(task.Dir, task.Check)
	if now == nil {
		return lang.Text{}
	}
	return now.Since(*earlier, strings.Join(append([]string{task.Title}, task.Lineage...), "\n"))
}

// markFailed leaves a leaf open to try again. It blocks a parent, which has no part left to offer.
func markFailed(b *board.Board, task *tree.Task, attempt api.Attempt) lang.Text {
	task.Reopen()
	if len(task.Children) > 0 {
		b.Block(task)
	}
	return lang.T("%s is not done: %s\n%s", "%s 未完成：%s\n%s", task.ID, attempt.Failure, run.Last(attempt.Evidence(), 600))
}

// markPassed closes a task, as verified only if the check that passed is still its own.
func markPassed(b *board.Board, task *tree.Task, check string) (next *board.Snapshot, note lang.Text) {
	b.Finish(task, check != "" && task.Check == check)
	b.Settle()
	if len(task.Children) > 0 && b.Verified(task) {
		note = lang.T("%s passes its check, and closes.", "%s 通过了检查，已关闭。", task.ID)
	}
	for above := range task.Parent.Lineage() {
		if above.Status == api.Finished {
			note = lang.Lines(note, lang.T("%s closes with it, unverified.", "%s 也随之关闭，未经验证。", above.ID))
		} else if above.ChildrenDone() {
			return new(b.Snapshot(above)), note
		}
	}
	return nil, note
}
