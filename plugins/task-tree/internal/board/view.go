package board

import (
	"time"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/fingerprint"
	"ganglion/plugins/task-tree/internal/tree"
)

// An Approval is a script that waits, with the code that allows it.
type Approval struct{ Code, Script string }

// View gives a task as a result shows it, without those below it.
func (b *Board) View(task *tree.Task) api.Task {
	known := b.ledger.facts[task.ID]
	view := api.Task{
		ID:          task.ID,
		Title:       task.Title,
		Status:      task.Status,
		Verified:    b.Verified(task),
		After:       task.After,
		Missing:     b.Missing(task),
		Check:       task.Check,
		ModelsCheck: task.Check != "" && known.proposed == fingerprint.Of(task.Check),
		Dir:         b.folderOf(task),
	}
	if task.Parent != nil {
		view.Parent = task.Parent.ID
	}
	if task.Status == api.Open {
		view.AwaitsApproval = b.Awaiting[task.ID].Code
		view.Waiting = b.Awaiting[task.ID].Script
	} else if known.closed != 0 {
		view.Changed = new(time.Unix(known.closed, 0))
	}
	return view
}

// ViewAll settles a task, and gives it with all below it.
func (b *Board) ViewAll(task *tree.Task) api.Task {
	b.settle(task)
	return b.viewWithChildren(task)
}

// ViewWithCycle is ViewAll for a reader, who is also told of a cycle that an edit of the file has made.
func (b *Board) ViewWithCycle(task *tree.Task) api.Task {
	view := b.ViewAll(task)
	if task.Status != api.Finished {
		view.Cycle = b.Cycle(task)
	}
	return view
}

func (b *Board) viewWithChildren(task *tree.Task) api.Task {
	view := b.View(task)
	for _, child := range task.Children {
		view.Children = append(view.Children, b.viewWithChildren(child))
	}
	return view
}
