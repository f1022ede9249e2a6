package attempt

import (
	"context"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/experience"
	"ganglion/plugins/task-tree/internal/prompt"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// maxGoalSize is the size past which a goal's tree is split no further.
	maxGoalSize = 50
	maxReply    = 200_000
	// listedResults is how many finished tasks a prompt tells of.
	listedResults = 5
)

// nextAnswer gives what waits for approval, or else asks the model. A refusal says why its answer cannot be used.
func (w *Worker) nextAnswer(ctx context.Context, caller sdk.Caller, s *step) (answer reply.Reply, refusal lang.Text, err error) {
	if waiting := s.active.Record.PendingFor(s.task.ID); waiting != nil {
		return waiting.Answer, lang.Text{}, nil
	}
	last := s.log.Last()
	goal, _ := w.Logs.Read(caller, s.task.GoalID) // One that cannot be read is only left out.
	if s.active.Python == "" {
		s.active.Python = w.Executor.DescribePython(ctx, s.task.Dir)
	}
	question := prompt.Attempt{
		Looks:     goal.Looks,
		Python:    s.active.Python,
		LooksLeft: max(0, maxLooks-s.log.Looked),
		MayList:   s.task.GoalSize == 1 && s.task.Check == "" && w.Boards.MaxDepth > 1,
		Task:      s.task,
		Log:       s.log,
		Finished:  w.finishedBefore(caller, s.task),
		Lessons:   w.Notebook.Relevant(ctx, caller, s.task, last),
		MaySplit:  len(s.task.Children) == 0 && s.task.Depth < w.Boards.MaxDepth && s.task.GoalSize < maxGoalSize,
		TriesLeft: w.MaxTries - s.log.Tries,
		Language:  caller.Lang,
	}
	said, err := w.ask(ctx, caller, s.active, question.Completion())
	if err != nil {
		return reply.Reply{}, lang.Text{}, err
	}
	answer = parse(said)
	if last.Failure != "" {
		w.Notebook.Record(ctx, caller, s.task, experience.Failure, answer.Error, last)
	}
	answer, refusal = screen(question, answer, said.Truncated, s.active.Record.Allowed)
	return answer, refusal, nil
}

func (w *Worker) finishedBefore(caller sdk.Caller, task board.Snapshot) (logs []evidence.Log) {
	for _, id := range task.FinishedIDs[max(0, len(task.FinishedIDs)-listedResults):] {
		if log, err := w.Logs.Read(caller, id); err == nil { // One that cannot be read is only left out.
			logs = append(logs, log)
		}
	}
	return logs
}

// keepAccount keeps the model's account of a success, and asks for one if it gave none. The task is done either way.
func (w *Worker) keepAccount(ctx context.Context, caller sdk.Caller, s *step, message string, attempt api.Attempt) error {
	if message == "" {
		said, _ := w.ask(ctx, caller, s.active, prompt.Account(s.task.Title, attempt.Script))
		message = parse(said).Message
	}
	w.Notebook.Record(ctx, caller, s.task, experience.Success, message, attempt)
	return w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) { log.Message = storedMessage(message) })
}

// ask spends one of the run's model calls.
func (w *Worker) ask(ctx context.Context, caller sdk.Caller, active *runs.Active, completion sdk.Completion) (sdk.ModelReply, error) {
	if err := active.Budget.Call(); err != nil {
		return sdk.ModelReply{}, err
	}
	completion.MaxTokens = w.MaxTokens
	completion.Dir = active.Folder
	completion.AgentCmd = active.Record.AgentCmd
	if active.Verbose {
		w.Progress(ctx, caller, lang.T("── prompt ──\n%s\n\n%s", "── 提示词 ──\n%s\n\n%s", completion.System, completion.Prompt))
	}
	said, err := sdk.Complete.Call(ctx, w.Host, caller, completion)
	if active.Verbose && err == nil {
		w.Progress(ctx, caller, lang.T("── reply ──\n%s", "── 回复 ──\n%s", said.Text))
	}
	return said, err
}

func parse(said sdk.ModelReply) reply.Reply { return reply.Parse(lang.Clip(said.Text, maxReply)) }
