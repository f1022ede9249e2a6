package tasks

import (
	"context"
	"log/slog"
	"os"

	"ganglion/kit/erasure"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/sdk"
)

func (s *service) onTick(_ context.Context, caller sdk.Caller, _ sdk.None) (sdk.None, error) {
	s.engine.ResumeInterrupted(caller)
	return sdk.None{}, nil
}

// onForget erases the words from the evidence. The tasks are the user's, and so are the scripts in their folders, so it only names those.
func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (left sdk.Leftovers, err error) {
	if !exists(s.boards.Dir(caller.Agent)) {
		slog.Debug("there is nothing to erase, since the agent has no tasks")
		return left, nil
	}
	forgotten := erasure.All(in)
	if file := s.boards.File(caller); forgotten.InFile(file) {
		left.Places = append(left.Places, file)
	}
	if in.Outdated {
		slog.Debug("the evidence is kept, since the words were only corrected")
		return left, nil
	}
	for _, record := range s.runs.List(caller) {
		if record.Pending != nil && forgotten.In(record.Pending.Answer.Code()) {
			left.Places = append(left.Places, "task approve "+record.Pending.Code)
		}
	}
	scripts, err := s.logs.Erase(ctx, caller, forgotten)
	left.Places = append(left.Places, scripts...)
	slog.Debug("the words were erased from the evidence", "places_left", len(left.Places), "error", err)
	return left, err
}

func (s *service) onCheckup(ctx context.Context, caller sdk.Caller, _ sdk.None) (found sdk.Findings, _ error) {
	_, err := s.executor.FindPython(caller.Workspace)
	found.AddFailure(caller.Lang, "python", sdk.Warning, err)
	if exists(s.boards.File(caller)) {
		err := s.boards.Read(ctx, caller, func(*board.Board) error { return nil })
		found.AddFailure(caller.Lang, "tasks", sdk.Broken, err)
	}
	found.AddFailure(caller.Lang, "task_runs", sdk.Warning, s.runs.Damage(caller))
	found.AddFailure(caller.Lang, "task_attempts", sdk.Warning, s.logs.Damage(caller))
	return found, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
