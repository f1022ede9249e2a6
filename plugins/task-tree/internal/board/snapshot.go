package board

import (
	"slices"

	"ganglion/kit/config"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/fingerprint"
	"ganglion/plugins/task-tree/internal/secret"
	"ganglion/plugins/task-tree/internal/tree"
)

// A Snapshot is a task as it stood when work on it began. The work is judged by this copy of its check, whatever the file says later.
type Snapshot struct {
	api.Task
	// Trusted means that the owner gave or approved the check, and that it was not just written into tasks.txt.
	Trusted bool
	// Depth is 1 for a goal.
	Depth int
	// Lineage has the titles from the goal down to the task's parent.
	Lineage []string

	GoalID string
	// GoalSize counts the tasks under the same goal, the goal included.
	GoalSize int
	// FinishedIDs names those of them that are done.
	FinishedIDs []string
	// OpenChecks has the checks of all the others.
	OpenChecks []Check
}

// A Check is the command that closes a task, with the folder that it runs in.
type Check struct {
	TaskID string
	Line   string
	Dir    string
}

// Snapshot copies all that work on a task needs, so that the work can go on without the lock.
func (b *Board) Snapshot(task *tree.Task) Snapshot {
	s := Snapshot{Task: b.ViewAll(task), Depth: task.Depth(), GoalID: task.Root().ID}
	s.Trusted = b.ledger.facts[task.ID].trusted == fingerprint.Of(task.Check)
	if dir, err := config.Resolve(b.callerDir, s.Dir); err == nil {
		s.Dir = dir
	}
	for above := range task.Parent.Lineage() {
		s.Lineage = slices.Insert(s.Lineage, 0, above.Title)
	}
	for other := range tree.Walk(task.Root()) {
		s.GoalSize++
		if other.Status == api.Finished {
			s.FinishedIDs = append(s.FinishedIDs, other.ID)
		} else if other.Check != "" {
			s.OpenChecks = append(s.OpenChecks, Check{TaskID: other.ID, Line: other.Check, Dir: b.folderOf(other)})
		}
	}
	return s
}

// Titles gives the titles from the goal down to the task itself.
func (s Snapshot) Titles() []string { return append(slices.Clip(s.Lineage), s.Title) }

// Secrets gives the secrets in those titles.
func (s Snapshot) Secrets() secret.Values { return secret.In(s.Titles()) }
