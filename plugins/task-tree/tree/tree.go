// Package tree is the tasks with their links, and tasks.txt, which holds them.
package tree

import (
	"iter"
	"slices"

	"ganglion/plugins/task-tree/api"
)

// Task is a line of tasks.txt with the lines under it.
type Task struct {
	ID, Title  string
	Status     api.Status
	Check, Dir string
	After      []string
	Parent     *Task
	Children   []*Task
	// Remark ends its line, for the reader. It proves nothing.
	Remark string

	above []string // The user's comments and blank lines.
}

// Tree is a whole file.
type Tree struct {
	Roots []*Task
	byID  map[string]*Task
	below []string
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
		for next := task; next != nil && yield(next); next = next.Parent {
			continue
		}
	}
}

// Depth is 1 for a root.
func (task *Task) Depth() int { return len(slices.Collect(task.Lineage())) }

// Root is the task's goal.
func (task *Task) Root() *Task { return slices.Collect(task.Lineage())[task.Depth()-1] }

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
	*t.siblings(task), t.byID[task.ID] = append(*t.siblings(task), task), task
}

// Remove takes a task out with all below it, and the dependencies on them.
func (t *Tree) Remove(task *Task) {
	*t.siblings(task) = slices.DeleteFunc(*t.siblings(task), func(other *Task) bool { return other == task })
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
			if task.Status != api.Open || !task.ChildrenDone() || !task.IsLive() {
				continue
			}
			if _, waits := t.WaitsFor(task); !waits && !yield(task) {
				return
			}
		}
	}
}

// IsLive reports whether the task and all its ancestors are open.
func (task *Task) IsLive() bool {
	for next := range task.Lineage() {
		if next.Status != api.Open {
			return false
		}
	}
	return true
}

// moment is a task's start or its end.
type moment struct {
	task *Task
	end  bool
}

// needs gives what must come before a moment. A child starts after its parent does, and ends before it.
func (t *Tree) needs(m moment) (before []moment) {
	if m.end {
		for _, child := range m.task.Children {
			before = append(before, moment{child, true})
		}
		return append(before, moment{m.task, false})
	}
	for _, id := range m.task.After {
		if other := t.byID[id]; other != nil {
			before = append(before, moment{other, true})
		}
	}
	if m.task.Parent != nil {
		before = append(before, moment{m.task.Parent, false})
	}
	return before
}

// Cycle gives the ids of tasks that wait for each other, through dependencies and parents alike, or nil.
// It looks at what the given tasks wait for.
func (t *Tree) Cycle(from ...*Task) []string {
	const visiting, cleared = 1, 2
	seen := map[moment]int{}
	var path []moment
	var visit func(moment) []string
	visit = func(m moment) (ids []string) {
		switch seen[m] {
		case cleared:
			return nil
		case visiting:
			for _, step := range append(path[slices.Index(path, m):], m) {
				ids = append(ids, step.task.ID)
			}
			if ids = slices.Compact(ids); len(ids) == 1 {
				ids = append(ids, ids[0])
			}
			return ids
		}
		seen[m], path = visiting, append(path, m)
		for _, before := range t.needs(m) {
			if ids := visit(before); ids != nil {
				return ids
			}
		}
		seen[m], path = cleared, path[:len(path)-1]
		return nil
	}
	for _, task := range from {
		if ids := visit(moment{task, true}); ids != nil {
			return ids
		}
	}
	return nil
}
