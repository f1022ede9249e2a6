package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// mostShown is how many results, and how many blocked tasks, an outcome tells of.
const mostShown = 3

// outcome says where a run stands. For one that has ended, the results, or the evidence and the options, take the note's place.
func (e *Engine) outcome(ctx context.Context, caller sdk.Caller, active *runs.Active, note lang.Text) (api.Outcome, error) {
	record := active.Record
	outcome := api.Outcome{Run: record.State, ModelCalls: active.Budget.Calls}
	var tasks []api.Task
	var whyUnfinished lang.Text
	err := e.Boards.UpdateTask(ctx, caller, record.Task, func(b *board.Board, goal *tree.Task) error {
		outcome.Task = b.ViewAll(goal)
		for task := range tree.Walk(goal) {
			tasks = append(tasks, b.View(task))
		}
		anyBlocked := slices.ContainsFunc(tasks, func(task api.Task) bool { return task.Status == api.Blocked })
		if goal.Status != api.Finished && !anyBlocked {
			whyUnfinished = b.WhyNothingIsReady(goal)
		}
		return nil
	})
	switch {
	case record.State == api.Ended && record.ByHand:
		outcome.ByHand = true
		note = howToTick(tasks[min(1, len(tasks)-1)].ID)
	case record.State == api.Ended:
		if log, _ := e.Logs.Read(caller, record.Task); outcome.Status == api.Finished { // `task show` names one that cannot be read.
			outcome.Answer = log.Answer
		}
		note = lang.Lines(e.findings(caller, record.Task, tasks), whyUnfinished)
	case record.State == api.AwaitingApproval:
		outcome.Approval = record.Pending.Code
	}
	outcome.Note = note.In(caller.Lang)
	return outcome, err
}

// findings gives the last results and the first blocked tasks.
func (e *Engine) findings(caller sdk.Caller, goalID string, tasks []api.Task) lang.Text {
	var results, blocks []lang.Text
	for _, task := range tasks {
		log, _ := e.Logs.Read(caller, task.ID) // `task show` names one that cannot be read.
		last := log.Last()
		switch {
		case task.Status == api.Blocked && last.Failure != "":
			heading := lang.T("\n%s is blocked: %s", "\n%s 受阻：%s", task.ID, last.Failure)
			blocks = append(blocks, lang.Lines(heading, last.Quote(), lang.Plain(run.Last(log.LastOutput(), 400))))
		case task.Status == api.Finished && last.Receipt != nil:
			heading := "\n" + strings.TrimSpace(task.ID+" ("+filepath.Base(last.File)+") "+lang.Clip(log.Message, 200))
			results = append(results, lang.Lines(lang.Plain(heading), lang.Plain(run.Last(last.Receipt.Output, 600))))
		}
	}
	results = results[max(0, len(results)-mostShown):]
	blocks = blocks[:min(len(blocks), mostShown)]
	if len(blocks) > 0 {
		blocks = append(blocks, options(goalID))
	}
	return lang.Lines(slices.Concat(results, blocks)...)
}

func howToTick(id string) lang.Text {
	return lang.T("These steps are yours, and nothing is run. To tick one off, say “done %s”, or its words and “is done”; in a terminal, `ganglion task done %[1]s`.",
		"这些步骤由你来做，不会运行任何程序。做完一项就说“完成 %s”，或说“某某做完了”；在终端里用 `ganglion task done %[1]s`。", id)
}

func options(goalID string) lang.Text {
	return lang.T("Options: mend the cause and run `ganglion task resume %s --retry`, or say “retry tasks”; "+
		"reword or split the task in tasks.txt; or do it yourself and run `ganglion task done`.",
		"可选：解决原因后运行 `ganglion task resume %s --retry`，或说“重试任务”；"+
			"在 tasks.txt 中改写或拆分该任务；或自己完成后运行 `ganglion task done`。", goalID)
}
