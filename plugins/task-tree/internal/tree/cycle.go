package tree

import "slices"

// moment is a task's start or its end.
type moment struct {
	task *Task
	end  bool
}

func startOf(task *Task) moment { return moment{task: task} }
func endOf(task *Task) moment   { return moment{task: task, end: true} }

// needs gives what must come before a moment. A child starts after its parent does, and ends before it.
func (t *Tree) needs(m moment) (before []moment) {
	if m.end {
		for _, child := range m.task.Children {
			before = append(before, endOf(child))
		}
		return append(before, startOf(m.task))
	}
	for _, id := range m.task.After {
		if other := t.byID[id]; other != nil {
			before = append(before, endOf(other))
		}
	}
	if m.task.Parent != nil {
		before = append(before, startOf(m.task.Parent))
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
	visit = func(m moment) []string {
		switch seen[m] {
		case cleared:
			return nil
		case visiting:
			return idsAround(append(path[slices.Index(path, m):], m))
		}
		seen[m] = visiting
		path = append(path, m)
		for _, before := range t.needs(m) {
			if ids := visit(before); ids != nil {
				return ids
			}
		}
		seen[m] = cleared
		path = path[:len(path)-1]
		return nil
	}
	for _, task := range from {
		if ids := visit(endOf(task)); ids != nil {
			return ids
		}
	}
	return nil
}

// idsAround names a cycle's tasks, with the first again at the end.
func idsAround(cycle []moment) (ids []string) {
	for _, step := range cycle {
		ids = append(ids, step.task.ID)
	}
	ids = slices.Compact(ids)
	if len(ids) == 1 {
		ids = append(ids, ids[0])
	}
	return ids
}
