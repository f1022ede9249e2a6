// Package tree is the tasks with their links, and tasks.txt, which holds them.
package tree

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"ganglion/plugins/task-tree/api"
)

// Task is a line of tasks.txt with the lines under it.
type Task struct {
	ID       string
	Title    string
	Status   api.Status
	Check    string
	Dir      string
	After    []string // The ids of the tasks that must be done first.
	Parent   *Task
	Children []*Task
	// Remark ends its line, for the reader. It proves nothing.
	Remark string

	above []string // The user's comments and blank lines.
}

// Tree is a whole file.
type Tree struct {
	Roots []*Task
	byID  map[string]*Task
	below []string // The user's comments and blank lines after the last task.
}

// ID is the id with a number.
func ID(number int) string { return "t" + strconv.Itoa(number) }

// Number is an id's number, or 0 if it is no id. An id has no sign and no leading zero.
func Number(id string) int {
	digits, ok := strings.CutPrefix(id, "t")
	if !ok || digits == "" || digits[0] < '1' {
		return 0
	}
	number, err := strconv.Atoi(digits)
	if err != nil || number >= 1e9 {
		return 0
	}
	return number
}

// Find gives a task, or nil.
func (t *Tree) Find(id string) *Task { return t.byID[id] }

// Len counts the tasks.
func (t *Tree) Len() int { return len(t.byID) }

// Walk yields tasks and all below them, in the file's order.
func Walk(tasks ...*Task) iter.Seq[*Task] {
	return func(yield func(*Task) bool) { walk(tasks, yield) }
}

func walk(tasks []*Task, yield func(*Task) bool) bool {
	for _, task := range tasks {
		if !yield(task) || !walk(task.Children, yield) {
			return false
		}
	}
	return true
}

// Lineage yields the task and its ancestors.
func (task *Task) Lineage() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for next := task; next != nil; next = next.Parent {
			if !yield(next) {
				return
			}
		}
	}
}

// Depth is 1 for a root.
func (task *Task) Depth() int { return len(slices.Collect(task.Lineage())) }

// Root is the task's goal.
func (task *Task) Root() *Task {
	for task.Parent != nil {
		task = task.Parent
	}
	return task
}

// Reopen opens the task and its ancestors.
func (task *Task) Reopen() {
	for next := range task.Lineage() {
		next.Status = api.Open
	}
}

// Folder is the task's own, or its nearest ancestor's, or "".
func (task *Task) Folder() string {
	for next := range task.Lineage() {
		if next.Dir != "" {
			return next.Dir
		}
	}
	return ""
}

// ChildrenDone is true of a leaf too.
func (task *Task) ChildrenDone() bool {
	return !slices.ContainsFunc(task.Children, func(child *Task) bool { return child.Status != api.Finished })
}

func (t *Tree) siblings(task *Task) *[]*Task {
	if task.Parent == nil {
		return &t.Roots
	}
	return &task.Parent.Children
}

// Add puts a task last under its Parent.
func (t *Tree) Add(task *Task) {
	siblings := t.siblings(task)
	*siblings = append(*siblings, task)
	if task.ID != "" {
		t.byID[task.ID] = task
	}
}

// Remove takes a task out with all below it, and the dependencies on them.
func (t *Tree) Remove(task *Task) {
	siblings := t.siblings(task)
	*siblings = slices.DeleteFunc(*siblings, func(other *Task) bool { return other == task })
	t.below = append(t.below, task.above...)
	gone := map[string]bool{}
	for below := range Walk(task) {
		gone[below.ID] = true
		delete(t.byID, below.ID)
	}
	for other := range Walk(t.Roots...) {
		other.After = slices.DeleteFunc(other.After, func(id string) bool { return gone[id] })
	}
}

// WaitsFor gives the first unfinished task that this one, or an ancestor, comes after. One that is not in the file counts as unfinished.
func (t *Tree) WaitsFor(task *Task) (id string, waits bool) {
	for next := range task.Lineage() {
		for _, id := range next.After {
			if other := t.byID[id]; other == nil || other.Status != api.Finished {
				return id, true
			}
		}
	}
	return "", false
}

// Missing gives the ids that a task comes after and that are not in the file.
func (t *Tree) Missing(task *Task) (ids []string) {
	for _, id := range task.After {
		if t.byID[id] == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// Ready yields the open tasks that wait for nothing: leaves, and parents that have only their own check left.
func (t *Tree) Ready(under ...*Task) iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for task := range Walk(under...) {
			if task.Status != api.Open || !task.ChildrenDone() || !task.isLive() {
				continue
			}
			if _, waits := t.WaitsFor(task); waits {
				continue
			}
			if !yield(task) {
				return
			}
		}
	}
}

// isLive reports whether the task and all its ancestors are open.
func (task *Task) isLive() bool {
	for next := range task.Lineage() {
		if next.Status != api.Open {
			return false
		}
	}
	return true
}
