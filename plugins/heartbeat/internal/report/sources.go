package report

import (
	"cmp"
	"context"
	"slices"

	"ganglion/kit/text/when"
	loop "ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes/api"
	memory "ganglion/plugins/memory-system/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// mostRecords is how many notes or memories are asked for.
	mostRecords = 1000
	// memoryDays covers the longest period that a report can have.
	memoryDays = 15
)

// sources are the other plugins that a report draws on.
var sources = []struct {
	name lang.Text
	add  func(*draft, context.Context, sdk.Host, sdk.Caller) error
}{
	{lang.T("loops", "迭代"), (*draft).addLoops},
	{lang.T("tasks", "任务"), (*draft).addTasks},
	{lang.T("notes", "实验笔记"), (*draft).addNotes},
	{lang.T("memories", "记忆"), (*draft).addMemories},
}

func (d *draft) addLoops(ctx context.Context, host sdk.Host, caller sdk.Caller) error {
	list, err := loop.List.Call(ctx, host, caller, sdk.None{})
	for _, run := range list.Runs {
		ended := *cmp.Or(run.EndedAt, &d.period.To)
		if !d.period.Holds(ended) || run.Iteration == 0 || run.Imported != nil {
			continue
		}
		text := lang.T("Loop “%s”: kept %d of %d attempts. ", "迭代“%s”：保留 %d/%d 次尝试。",
			brief(run.Goal, 40), run.Successes, run.Iteration).Then(run.Progress())
		switch {
		case run.Status == loop.Failed && run.Problem != "":
			d.blocked = append(d.blocked, lang.Lines(text, lang.T("Cause: %s", "原因：%s", lang.Clip(run.Problem, 200))))
		case run.FailedHoldout():
			d.blocked = append(d.blocked, lang.Lines(text, lang.T("Its holdout failed, so do not merge it unread.", "留出检验未通过，请先检查再决定是否合并。")))
		case run.Status.Over() && run.Successes > 0:
			d.abilities = append(d.abilities, text)
		case run.Status.Over() || run.Status == loop.Running:
			d.done = append(d.done, text)
		}
		if run.Status.Over() && run.Successes > 0 && !run.Applied && !run.FailedHoldout() {
			d.waiting = append(d.waiting, lang.T("`ganglion loop apply %s` merges its result", "`ganglion loop apply %s` 可合并迭代结果", run.ID))
		}
	}
	return err
}

func (d *draft) addTasks(ctx context.Context, host sdk.Host, caller sdk.Caller) error {
	list, err := tasks.List.Call(ctx, host, caller, tasks.ListInput{All: true})
	for _, task := range list.Tasks {
		d.addTask(task)
	}
	return err
}

// addTask names a goal, and of its parts only those that are blocked.
func (d *draft) addTask(task tasks.Task) {
	title := task.ID + " " + lang.Clip(task.Title, 60)
	lately := task.Changed != nil && d.period.Holds(*task.Changed)
	isGoal := task.Parent == ""
	switch {
	case task.AwaitsApproval != "":
		d.waiting = append(d.waiting, lang.T("%s: a script needs your approval. `/task show %s` shows it", "%s：有脚本等你批准。`/task show %s` 可查看", title, task.ID))
	case lately && task.Status == tasks.Blocked:
		d.blocked = append(d.blocked, lang.T("%s. `/task show %s` has the evidence; “retry tasks” tries again",
			"%s。`/task show %s` 可查看证据；说“重试任务”可再试", title, task.ID))
	case isGoal && lately && task.Verified:
		d.done = append(d.done, lang.T("%s: `%s` exited with 0", "%s：`%s` 退出码 0", title, brief(task.Check, 60)))
	case isGoal && lately:
		d.done = append(d.done, lang.T("%s: unverified", "%s：未经验证", title))
	case isGoal && task.Status == tasks.Open:
		d.waiting = append(d.waiting, lang.T("Still open: %s", "还没完成：%s", title))
	}
	for _, child := range task.Children {
		d.addTask(child)
	}
}

func (d *draft) addNotes(ctx context.Context, host sdk.Host, caller sdk.Caller) error {
	found, err := notes.Search.Call(ctx, host, caller, notes.SearchInput{Limit: mostRecords})
	for _, note := range found.Results {
		written, _ := when.Parse(note.Timestamp, d.period.To.Location()) // One that cannot be read is in no period.
		// A report is stored, so it quotes no withheld note even to the owner.
		if !d.period.Holds(written) || note.Withheld || slices.Contains(note.Tags, "autoresearch") {
			continue
		}
		command, _, fix := note.Parts()
		if fix != "" {
			subject := brief(cmp.Or(command, note.Task), 50)
			d.abilities = append(d.abilities, lang.T("`%s` is mended by: %s", "`%s` 的修复办法：%s", subject, brief(fix, 80)))
		} else if note.Lesson != "" {
			d.learned = append(d.learned, lang.Plain(brief(note.Lesson, 100)))
		}
	}
	return err
}

// addMemories counts, and quotes none: this part of a report is stored, and a memory may be forgotten.
func (d *draft) addMemories(ctx context.Context, host sdk.Host, caller sdk.Caller) error {
	in := memory.RecentInput{Days: memoryDays, ListInput: memory.ListInput{Limit: mostRecords}}
	recent, err := memory.Recent.Call(ctx, host, caller, in)
	count := len(slices.DeleteFunc(recent.Results, func(m memory.Memory) bool { return !d.period.Holds(m.Time) }))
	if count == mostRecords {
		d.learned = slices.Insert(d.learned, 0, lang.T("New memories: %d or more", "新增记忆至少 %d 条", count))
	} else if count > 0 {
		d.learned = slices.Insert(d.learned, 0, lang.T("New memories: %d", "新增记忆 %d 条", count))
	}
	return err
}

func brief(text string, characters int) string { return lang.Clip(lang.OneLine(text), characters) }
