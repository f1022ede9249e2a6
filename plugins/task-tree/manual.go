package tasks

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// These are the operations for someone who does the tasks themselves.

const (
	offered       = 20
	listedReasons = 5
)

// workFolder is the one named, else the one that the caller is in.
func (c *call) workFolder(dir string) (string, error) {
	dir, err := config.Resolve(cmp.Or(c.caller.Dir, c.caller.Workspace), cmp.Or(dir, "."))
	if info, missing := os.Stat(dir); err == nil && (missing != nil || !info.IsDir()) {
		err = sdk.Fail(sdk.NotFound, lang.T("there is no folder %s", "找不到目录 %s", dir), lang.T("Name the work folder with --dir.", "请用 --dir 指定工作目录。"))
	}
	return dir, err
}

func (c *call) add(in api.AddInput) (view api.Task, err error) {
	err = c.withBoard(func(b *board) (err error) {
		task := &tree.Task{Title: in.Title, Check: in.Check}
		if in.Parent != "" {
			if task.Parent, err = b.named(in.Parent); err != nil {
				return err
			}
		}
		if in.Dir != "" || task.Folder() == "" && (c.caller.Dir != "" || in.Check != "") {
			if task.Dir, err = c.workFolder(in.Dir); err != nil {
				return err
			}
		}
		if err := cmp.Or(b.create(task), b.depend(task, in.After)); err != nil {
			return err
		}
		view = b.view(task)
		return nil
	})
	return view, err
}

func (c *call) withTask(id string, work func(*board, *tree.Task) error) error {
	return c.withBoard(func(b *board) error {
		task, err := b.named(id)
		if err != nil {
			return err
		}
		return work(b, task)
	})
}

func (c *call) edit(in api.EditInput) (view api.Task, err error) {
	err = c.withTask(in.ID, func(b *board, task *tree.Task) error {
		task.Title = cmp.Or(lang.OneLine(in.Title), task.Title)
		if in.Check != nil {
			b.setCheck(task, *in.Check)
		}
		if in.Reopen {
			reopen(task)
		}
		err := b.depend(task, in.After)
		view = b.viewAll(task)
		return err
	})
	return view, err
}

func (c *call) remove(in api.Named) (view api.Removed, err error) {
	err = c.withTask(in.ID, func(b *board, task *tree.Task) error {
		view.Task = b.viewAll(task)
		b.Remove(task)
		for gone := range tree.Walk(task) {
			b.learn(gone, func(f *fact) { *f = fact{} })
			if err := durable.Remove(c.logPath(gone.ID)); err != nil {
				return err
			}
		}
		return nil
	})
	return view, err
}

func (c *call) show(in api.Named) (view api.Task, err error) {
	if err := c.withTask(in.ID, func(b *board, task *tree.Task) error {
		b.awaiting = c.awaiting()
		view = b.viewAll(task)
		return nil
	}); err != nil {
		return view, err
	}
	log, err := c.loadLog(view.ID)
	view.Attempts, view.Message = log.Attempts, log.Message
	return view, err
}

func (c *call) list(in api.ListInput) (api.Tasks, error) {
	list := api.Tasks{Tasks: []api.Task{}, File: c.path(tasksFile)}
	err := c.look(func(b *board) error {
		b.awaiting = c.awaiting()
		for _, root := range b.Roots {
			if in.All || root.Status != api.Finished {
				list.Tasks = append(list.Tasks, b.viewAll(root))
			}
		}
		list.Note = c.say(lang.T("Goals: %d, of which %d are listed. You can edit %s", "共 %d 个目标，列出了 %d 个。可以直接编辑 %s", len(b.Roots), len(list.Tasks), list.File))
		return nil
	})
	return list, err
}

func (c *call) next(in api.Within) (api.Offer, error) {
	offer := api.Offer{Ready: []api.Task{}}
	err := c.look(func(b *board) error {
		under := b.Roots
		if in.ID != "" {
			task, err := b.named(in.ID)
			if under = []*tree.Task{task}; err != nil {
				return err
			}
		}
		for task := range b.Ready(under...) {
			if len(task.Children) == 0 {
				offer.Ready = append(offer.Ready, b.view(task))
			}
			if len(offer.Ready) == offered {
				break
			}
		}
		if len(offer.Ready) == 0 {
			offer.Reason = c.say(b.whyNothing(under))
		} else {
			offer.Task, offer.Warning = &offer.Ready[0], c.say(b.danglingUnder(under))
		}
		return nil
	})
	return offer, err
}

func dangling(id, after string) lang.Text {
	return lang.T("%s comes after %s, which is not in tasks.txt", "%s 依赖 %s，但 tasks.txt 中没有它", id, after)
}

// danglingUnder names the tasks that can never become ready.
func (b *board) danglingUnder(under []*tree.Task) lang.Text {
	var lines []lang.Text
	for task := range tree.Walk(under...) {
		if missing := b.Missing(task); missing != nil && task.Status != api.Finished && len(lines) < listedReasons {
			lines = append(lines, dangling(task.ID, strings.Join(missing, ", ")).Then(lang.T(".", "。")))
		}
	}
	return lang.Lines(lines...)
}

// whyNothing explains an empty offer.
func (b *board) whyNothing(under []*tree.Task) lang.Text {
	if len(under) == 0 {
		return lang.T("There are no tasks. Add one with `ganglion task add`.", "还没有任务。可用 `ganglion task add` 添加。")
	}
	var reasons []lang.Text
	if cycle := b.Cycle(slices.DeleteFunc(slices.Clone(under), func(task *tree.Task) bool { return task.Status == api.Finished })...); cycle != nil {
		reasons = append(reasons, lang.T("These wait for each other, so remove an `after` from tasks.txt: %s", "这些任务在互相等待，请从 tasks.txt 中删掉一个 `after`：%s", strings.Join(cycle, " → ")))
	}
	for task := range tree.Walk(under...) {
		id, waits := b.WaitsFor(task)
		switch {
		case len(reasons) == listedReasons || task.Status == api.Finished || task.Parent != nil && !task.Parent.IsLive():
		case task.Status == api.Blocked:
			reasons = append(reasons, lang.T("%s is blocked. `ganglion task show %[1]s` has the evidence; `ganglion task done %[1]s` checks it again.", "%s 受阻。`ganglion task show %[1]s` 可查看证据；`ganglion task done %[1]s` 会重新检查。", task.ID))
		case waits && (!slices.Contains(task.After, id) || b.Missing(task) != nil):
		case waits:
			reasons = append(reasons, lang.T("%s waits for %s.", "%s 在等待 %s。", task.ID, id))
		case task.ChildrenDone():
			reasons = append(reasons, lang.T("%s has only its check left: `ganglion task done %[1]s`.", "%s 只差它自己的检查：`ganglion task done %[1]s`。", task.ID))
		}
	}
	if missing := b.danglingUnder(under); missing != (lang.Text{}) {
		reasons = append(reasons, missing)
	}
	if len(reasons) == 0 {
		return lang.T("Everything is done.", "所有任务都已完成。")
	}
	return lang.Lines(append([]lang.Text{lang.T("Nothing is ready.", "目前没有可做的任务。")}, reasons...)...)
}

// done closes a task if its check passes, and then each ancestor that has nothing else left.
func (c *call) done(in api.Named) (outcome api.Outcome, err error) {
	var first job
	if err := c.withTask(in.ID, func(b *board, task *tree.Task) error {
		first = b.jobFor(task)
		if id, waits := b.WaitsFor(task); waits && task.Status != api.Finished {
			if b.Find(id) == nil {
				return sdk.Fail(sdk.Failed, dangling(task.ID, id), lang.T("Correct or delete that `after` in %s.", "请在 %s 中改正或删除这个 `after`。", c.path(tasksFile)))
			}
			return sdk.Fail(sdk.Failed, lang.T("%s comes after %s, which is not done", "%s 依赖的 %s 还没有完成", task.ID, id), lang.T("`ganglion task next` gives what is ready.", "`ganglion task next` 会给出可做的任务。"))
		}
		if !task.ChildrenDone() {
			return sdk.Fail(sdk.Failed, lang.T("%s has parts that are not done", "%s 还有未完成的子任务", task.ID), lang.T("It closes when they do. `ganglion task next %s` gives what is ready.", "子任务完成后它会自动关闭。`ganglion task next %s` 会给出可做的任务。", task.ID))
		}
		return nil
	}); err != nil {
		return outcome, err
	}
	var notes []lang.Text
	for next := &first; next != nil; {
		var note lang.Text
		if next, note, err = c.checkAndClose(*next); err != nil {
			return outcome, err
		}
		notes = append(notes, note)
	}
	outcome.Task, err = c.show(api.Named{ID: first.ID})
	outcome.Note = c.say(lang.Lines(notes...))
	return outcome, err
}

// checkAndClose gives the ancestor whose turn it is next, if any.
func (c *call) checkAndClose(j job) (next *job, note lang.Text, err error) {
	attempt := newAttempt()
	if j.Check != "" {
		if err := c.judge(j, &attempt); err != nil {
			return nil, note, err
		}
	}
	if err := c.updateLog(j.ID, func(log *taskLog) { log.add(attempt) }); err != nil {
		return nil, note, err
	}
	err = c.withTask(j.ID, func(b *board, task *tree.Task) error {
		if attempt.Failure != "" {
			if reopen(task); len(task.Children) > 0 {
				b.close(task, api.Blocked, false)
			}
			note = lang.T("%s is not done: %s\n%s", "%s 未完成：%s\n%s", j.ID, attempt.Failure, run.Last(attempt.Evidence(), 600))
			return nil
		}
		b.close(task, api.Finished, j.Check != "" && task.Check == j.Check && !j.vacuous)
		b.settle(b.Roots)
		for above := range task.Parent.Lineage() {
			if above.Status == api.Finished {
				note = lang.Lines(note, lang.T("%s closes with it, unverified.", "%s 也随之关闭，未经验证。", above.ID))
			} else if above.ChildrenDone() {
				next = new(b.jobFor(above))
				break
			}
		}
		if len(task.Children) > 0 && b.verified(task) {
			note = lang.Lines(lang.T("%s passes its check, and closes.", "%s 通过了检查，已关闭。", j.ID), note)
		}
		return nil
	})
	return next, note, err
}
