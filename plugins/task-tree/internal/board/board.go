// Package board stores the tasks. It joins tasks.txt, which anyone may edit, with the facts that only Ganglion writes,
// and so says which tasks are closed and which of those are verified.
package board

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/fingerprint"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxTasks = 100_000

// A Board is one agent's tree and facts. It is valid only inside the Store call that gave it.
type Board struct {
	*tree.Tree
	// Awaiting has what waits for approval, by task. Set it for the views to show that.
	Awaiting map[string]Approval

	ledger    ledger
	maxDepth  int
	callerDir string // The work folder of a task that names none.

	storedText    string
	ledgerChanged bool
	textChanged   bool
}

func tooManyTasks() error {
	return sdk.Fail(sdk.InvalidInput,
		lang.T("there are more than %d tasks", "任务超过了 %d 个", maxTasks),
		lang.T("Delete finished ones from tasks.txt.", "请从 tasks.txt 中删除已完成的任务。"))
}

// Named finds a task by its id as a person types it, such as t3, T3, (t3) or 3.
func (b *Board) Named(id string) (*tree.Task, error) {
	id = strings.ToLower(strings.Trim(id, "() "))
	if task := cmp.Or(b.Find(id), b.Find("t"+id)); task != nil {
		return task, nil
	}
	return nil, sdk.Fail(sdk.NotFound,
		lang.T("there is no task %q", "没有 %q 这个任务", id),
		lang.T("`ganglion task list` shows them.", "`ganglion task list` 会列出所有任务。"))
}

// Create gives a task its id and adds it. The owner must have given or approved its check, if it has one.
func (b *Board) Create(task *tree.Task) error {
	switch {
	case b.Len() >= maxTasks:
		return tooManyTasks()
	case task.Depth() > b.maxDepth:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("the tree would be more than %d levels deep", "任务树将超过 %d 层", b.maxDepth),
			lang.T("Add it higher up, or raise task-tree.max_depth.", "请加在更上层，或调大 task-tree.max_depth。"))
	case strings.TrimSpace(task.Title) == "" || strings.ContainsAny(task.Dir, "\r\n"):
		return sdk.Fail(sdk.InvalidInput,
			lang.T("a task needs a title, and a folder that fits a line", "任务需要标题，目录名也不能含换行"),
			lang.T("Say what is to be done.", "请说明要做什么。"))
	}
	b.ledger.lastID++
	b.ledgerChanged = true
	task.ID = tree.ID(b.ledger.lastID)
	task.Title = lang.OneLine(task.Title)
	b.Add(task)
	b.SetCheck(task, task.Check)
	task.Reopen()
	return nil
}

// Delete takes a task out, with all below it and what is known of them.
func (b *Board) Delete(task *tree.Task) {
	b.Remove(task)
	for gone := range tree.Walk(task) {
		b.updateFact(gone, func(f *fact) { *f = fact{} })
	}
}

// SetCheck gives a task a check that the owner has given or approved.
func (b *Board) SetCheck(task *tree.Task, check string) {
	task.Check = tree.Tidy(check)
	if task.Check != "" {
		b.updateFact(task, func(f *fact) { f.trusted = fingerprint.Of(task.Check) })
	}
}

// MarkModelsCheck records that it was the model that proposed the task's check.
func (b *Board) MarkModelsCheck(task *tree.Task) {
	b.updateFact(task, func(f *fact) { f.proposed = f.trusted })
}

// Depend makes a task come after others. Each text may hold several ids. It refuses what would make a cycle.
func (b *Board) Depend(task *tree.Task, ids []string) error {
	isSeparator := func(r rune) bool { return strings.ContainsRune(", ，、", r) }
	for id := range strings.FieldsFuncSeq(strings.Join(ids, ","), isSeparator) {
		other, err := b.Named(id)
		if err != nil {
			return err
		}
		if !slices.Contains(task.After, other.ID) {
			task.After = append(task.After, other.ID)
		}
	}
	if cycle := b.Cycle(task); cycle != nil {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("these tasks would wait for each other: %s", "这些任务会互相等待：%s", strings.Join(cycle, " → ")),
			lang.T("A parent waits for its children already, and a child for whatever its parent comes after.",
				"父任务本来就会等待子任务，子任务也会等待父任务的前置任务。"))
	}
	return nil
}

// Finish closes a task as done. Verified says that Ganglion saw the check that it has now pass.
func (b *Board) Finish(task *tree.Task, verified bool) {
	b.close(task, api.Finished)
	if verified {
		b.updateFact(task, func(f *fact) { f.passed = fingerprint.Of(task.Check) })
	}
}

// Block closes a task as one that could not be done.
func (b *Board) Block(task *tree.Task) { b.close(task, api.Blocked) }

func (b *Board) close(task *tree.Task, status api.Status) {
	task.Status = status
	b.updateFact(task, func(f *fact) {
		f.closed = time.Now().Unix()
		f.passed = ""
	})
}

// Verified reports whether a task is done, and Ganglion saw its check pass.
func (b *Board) Verified(task *tree.Task) bool {
	return task.Status == api.Finished && task.Check != "" && b.ledger.facts[task.ID].passed == fingerprint.Of(task.Check)
}

// Settle moves completion upward, as far as no check is in the way. It reopens what Ganglion closed over work that is open again.
func (b *Board) Settle() {
	for _, root := range b.Roots {
		b.settle(root)
	}
}

func (b *Board) settle(task *tree.Task) {
	for _, child := range task.Children {
		b.settle(child)
	}
	known := b.ledger.facts[task.ID]
	switch {
	case task.Status != api.Open && known.closed != 0 && !task.ChildrenDone():
		task.Status = api.Open
	case task.Status == api.Open && len(task.Children) > 0 && task.Check == "" && task.ChildrenDone():
		b.Finish(task, false)
	}
	if task.Status == api.Open && (known.closed != 0 || known.passed != "") {
		b.updateFact(task, func(f *fact) {
			f.closed = 0
			f.passed = ""
		})
	}
	if remark := b.remarkOn(task); remark != task.Remark {
		task.Remark = remark
		b.textChanged = true
	}
}

func (b *Board) remarkOn(task *tree.Task) string {
	switch {
	case b.Verified(task):
		return tree.Verified
	case task.Status == api.Finished:
		return tree.Unverified
	}
	return ""
}

func (b *Board) updateFact(task *tree.Task, change func(*fact)) {
	known := b.ledger.facts[task.ID]
	change(&known)
	if known == (fact{}) {
		delete(b.ledger.facts, task.ID)
	} else {
		b.ledger.facts[task.ID] = known
	}
	b.ledgerChanged = true
}
