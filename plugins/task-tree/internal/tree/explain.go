package tree

import (
	"slices"
	"strings"

	"ganglion/plugins/task-tree/api"
	"ganglion/sdk/lang"
)

const listedReasons = 5

// Dangling says that a task comes after one that is not in the file.
func Dangling(id, after string) lang.Text {
	return lang.T("%s comes after %s, which is not in tasks.txt", "%s 依赖 %s，但 tasks.txt 中没有它", id, after)
}

// DanglingUnder names the tasks that can never become ready, since they come after one that is not in the file.
func (t *Tree) DanglingUnder(under ...*Task) lang.Text {
	var lines []lang.Text
	for task := range Walk(under...) {
		if missing := t.Missing(task); missing != nil && task.Status != api.Finished && len(lines) < listedReasons {
			lines = append(lines, Dangling(task.ID, strings.Join(missing, ", ")).Then(lang.T(".", "。")))
		}
	}
	return lang.Lines(lines...)
}

// WhyNothingIsReady explains why there is no task to offer among some tasks and those below them.
func (t *Tree) WhyNothingIsReady(under ...*Task) lang.Text {
	if len(under) == 0 {
		return lang.T("There are no tasks. Add one with `ganglion task add`.", "还没有任务。可用 `ganglion task add` 添加。")
	}
	var reasons []lang.Text
	unfinished := slices.DeleteFunc(slices.Clone(under), func(task *Task) bool { return task.Status == api.Finished })
	if cycle := t.Cycle(unfinished...); cycle != nil {
		reasons = append(reasons, lang.T("These wait for each other, so remove an `after` from tasks.txt: %s",
			"这些任务在互相等待，请从 tasks.txt 中删掉一个 `after`：%s", strings.Join(cycle, " → ")))
	}
	for task := range Walk(under...) {
		if len(reasons) == listedReasons {
			break
		}
		if reason := t.whyNotReady(task); reason != (lang.Text{}) {
			reasons = append(reasons, reason)
		}
	}
	if missing := t.DanglingUnder(under...); missing != (lang.Text{}) {
		reasons = append(reasons, missing)
	}
	if len(reasons) == 0 {
		return lang.T("Everything is done.", "所有任务都已完成。")
	}
	return lang.Lines(lang.T("Nothing is ready.", "目前没有可做的任务。"), lang.Lines(reasons...))
}

// whyNotReady gives no text for a task whose reason lies with an ancestor, a child or a missing task, since those are named themselves.
func (t *Tree) whyNotReady(task *Task) lang.Text {
	if task.Status == api.Finished || task.Parent != nil && !task.Parent.isLive() {
		return lang.Text{}
	}
	id, waits := t.WaitsFor(task)
	switch {
	case task.Status == api.Blocked:
		return lang.T("%s is blocked. `ganglion task show %[1]s` has the evidence; `ganglion task done %[1]s` checks it again.",
			"%s 受阻。`ganglion task show %[1]s` 可查看证据；`ganglion task done %[1]s` 会重新检查。", task.ID)
	case waits && slices.Contains(task.After, id) && t.Missing(task) == nil:
		return lang.T("%s waits for %s.", "%s 在等待 %s。", task.ID, id)
	case !waits && task.ChildrenDone():
		return lang.T("%s has only its check left: `ganglion task done %[1]s`.", "%s 只差它自己的检查：`ganglion task done %[1]s`。", task.ID)
	}
	return lang.Text{}
}
