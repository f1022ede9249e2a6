package tasks

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	formatVersion = 1
	maxTasks      = 100_000
	maxFileBytes  = 32 << 20
	tasksFile     = "tasks.txt"
)

// board is the tree and the facts, under the lock.
type board struct {
	*tree.Tree
	ledger
	*call
	factsChanged, textChanged bool
	awaiting                  map[string]string // Approval codes by task, for the views that show them.
}

// withBoard reads the files, with the user's edits, and writes back what has changed. Do not call the host inside it.
func (c *call) withBoard(work func(*board) error) error {
	return c.look(func(b *board) error {
		err := work(b)
		b.settle(b.Roots)
		b.textChanged = true
		return err
	})
}

// look is withBoard for work that changes nothing. It still writes what follows from the user's edits, such as a new line's id.
func (c *call) look(work func(*board) error) error {
	unlock, err := durable.Lock(c.ctx, c.path(".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	b := &board{call: c}
	if b.ledger, err = readLedger(c.path(factsFile)); err != nil {
		return err
	}
	text, err := durable.ReadTyped(c.path(tasksFile), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		text = tree.Header
	} else if err != nil {
		return err
	}
	lastID := b.LastID
	if b.Tree, b.LastID = tree.Parse(text, lastID); b.Len() > maxTasks {
		return tooMany()
	}
	b.settle(b.Roots)
	if err := work(b); err != nil {
		return err
	}
	// The facts go first: one about a task that the file still has as open counts for nothing.
	if b.factsChanged || b.LastID != lastID {
		if err := b.write(c.path(factsFile)); err != nil {
			return err
		}
	} else if !b.textChanged {
		return nil
	}
	if now := b.String(); now != text {
		return durable.Write(c.path(tasksFile), []byte(now))
	}
	return nil
}

func tooMany() error {
	return sdk.Fail(sdk.InvalidInput, lang.T("there are more than %d tasks", "任务超过了 %d 个", maxTasks), lang.T("Delete finished ones from tasks.txt.", "请从 tasks.txt 中删除已完成的任务。"))
}

func (b *board) learn(task *tree.Task, change func(*fact)) {
	known := b.Facts[task.ID]
	if change(&known); known == (fact{}) {
		delete(b.Facts, task.ID)
	} else {
		b.Facts[task.ID] = known
	}
	b.factsChanged = true
}

func (b *board) verified(task *tree.Task) bool {
	return task.Status == api.Finished && task.Check != "" && b.Facts[task.ID].Passed == hashOf(task.Check)
}

// settle moves completion upward, as far as no check is in the way, and reopens what we closed over work that is open again.
func (b *board) settle(tasks []*tree.Task) {
	for _, task := range tasks {
		b.settle(task.Children)
		known := b.Facts[task.ID]
		switch {
		case task.Status != api.Open && known.Closed != 0 && !task.ChildrenDone():
			task.Status = api.Open
		case task.Status == api.Open && len(task.Children) > 0 && task.Check == "" && task.ChildrenDone():
			b.close(task, api.Finished, false)
		}
		if task.Status == api.Open && (known.Closed != 0 || known.Passed != "") {
			b.learn(task, func(f *fact) { f.Closed, f.Passed = 0, "" })
		}
		remark := task.Remark
		if task.Remark = ""; b.verified(task) {
			task.Remark = tree.Verified
		} else if task.Status == api.Finished {
			task.Remark = tree.Unverified
		}
		b.textChanged = b.textChanged || task.Remark != remark
	}
}

func (b *board) close(task *tree.Task, status api.Status, passed bool) {
	task.Status = status
	b.learn(task, func(f *fact) {
		if f.Closed, f.Passed = time.Now().Unix(), ""; passed {
			f.Passed = hashOf(task.Check)
		}
	})
}

func (b *board) named(id string) (*tree.Task, error) {
	id = strings.ToLower(strings.Trim(id, "() "))
	if task := cmp.Or(b.Find(id), b.Find("t"+id)); task != nil {
		return task, nil
	}
	return nil, sdk.Fail(sdk.NotFound, lang.T("there is no task %q", "没有 %q 这个任务", id), lang.T("`ganglion task list` shows them.", "`ganglion task list` 会列出所有任务。"))
}

// create adds a task whose check, if it has one, the owner has given or approved.
func (b *board) create(task *tree.Task) error {
	switch {
	case b.Len() >= maxTasks:
		return tooMany()
	case task.Depth() > b.config.MaxDepth:
		return sdk.Fail(sdk.InvalidInput, lang.T("the tree would be more than %d levels deep", "任务树将超过 %d 层", b.config.MaxDepth), lang.T("Add it higher up, or raise task-tree.max_depth.", "请加在更上层，或调大 task-tree.max_depth。"))
	case strings.TrimSpace(task.Title) == "" || strings.ContainsAny(task.Dir, "\r\n"):
		return sdk.Fail(sdk.InvalidInput, lang.T("a task needs a title, and a folder that fits a line", "任务需要标题，目录名也不能含换行"), lang.T("Say what is to be done.", "请说明要做什么。"))
	}
	b.LastID++
	task.ID, task.Title, task.Status = tree.ID(b.LastID), lang.OneLine(task.Title), api.Open
	b.Add(task)
	b.setCheck(task, task.Check)
	reopen(task.Parent)
	return nil
}

func (b *board) setCheck(task *tree.Task, check string) {
	if task.Check = tree.Tidy(check); task.Check != "" {
		b.learn(task, func(f *fact) { f.Trusted = hashOf(task.Check) })
	}
}

// reopen opens a task and its ancestors.
func reopen(task *tree.Task) {
	for next := range task.Lineage() {
		next.Status = api.Open
	}
}

func (b *board) depend(task *tree.Task, ids []string) error {
	for id := range strings.FieldsFuncSeq(strings.Join(ids, ","), func(r rune) bool { return strings.ContainsRune(", ，、", r) }) {
		other, err := b.named(id)
		if err != nil {
			return err
		}
		if !slices.Contains(task.After, other.ID) {
			task.After = append(task.After, other.ID)
		}
	}
	if cycle := b.Cycle(task); cycle != nil {
		return sdk.Fail(sdk.InvalidInput, lang.T("these tasks would wait for each other: %s", "这些任务会互相等待：%s", strings.Join(cycle, " → ")),
			lang.T("A parent waits for its children already, and a child for whatever its parent comes after.", "父任务本来就会等待子任务，子任务也会等待父任务的前置任务。"))
	}
	return nil
}

func (b *board) view(task *tree.Task) api.Task {
	known := b.Facts[task.ID]
	view := api.Task{ID: task.ID, Title: task.Title, Status: task.Status, Verified: b.verified(task), After: task.After, Check: task.Check, ModelsCheck: task.Check != "" && known.Models == hashOf(task.Check), Dir: b.folder(task)}
	if view.Missing = b.Missing(task); task.Status == api.Open {
		view.AwaitsApproval = b.awaiting[task.ID]
	}
	if task.Parent != nil {
		view.Parent = task.Parent.ID
	}
	if known.Closed != 0 && task.Status != api.Open {
		view.Changed = new(time.Unix(known.Closed, 0))
	}
	return view
}

func (b *board) viewAll(task *tree.Task) api.Task {
	b.settle([]*tree.Task{task})
	var below func(*tree.Task) api.Task
	below = func(task *tree.Task) api.Task {
		view := b.view(task)
		for _, child := range task.Children {
			view.Children = append(view.Children, below(child))
		}
		return view
	}
	return below(task)
}

func (b *board) folder(task *tree.Task) string {
	return cmp.Or(task.Folder(), b.caller.Dir, b.caller.Workspace)
}
