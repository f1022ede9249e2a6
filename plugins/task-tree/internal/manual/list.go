package manual

import (
	"context"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
)

// StepMeant gives the one open step of a person's list that some words name, by its id or as a part of its title.
// It gives "" if there is none, or more than one.
func (t *Tracker) StepMeant(ctx context.Context, caller sdk.Caller, said string) (id string) {
	lists := t.Runs.Lists(caller)
	said = words.Fold(strings.TrimSpace(said))
	if len(lists) == 0 || utf8.RuneCountInString(said) < 2 {
		return ""
	}
	var meant []string
	_ = t.Boards.Read(ctx, caller, func(b *board.Board) error { // Doctor names a file that cannot be read.
		for _, list := range lists {
			if goal := b.Find(list); goal != nil {
				meant = append(meant, openSteps(goal, said)...)
			}
		}
		return nil
	})
	if len(meant) != 1 {
		return ""
	}
	return meant[0]
}

func openSteps(goal *tree.Task, said string) (ids []string) {
	for step := range tree.Walk(goal) {
		isNamed := step.ID == said || words.HasSubstance(said) && words.Contains(words.Fold(step.Title), said)
		if isNamed && step.Status != api.Finished && step.Check == "" && len(step.Children) == 0 {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

// ListOf gives the goal that a step is under, as a person's list.
func (t *Tracker) ListOf(ctx context.Context, caller sdk.Caller, id string) (list api.Outcome, err error) {
	err = t.Boards.UpdateTask(ctx, caller, id, func(b *board.Board, step *tree.Task) error {
		list = api.Outcome{Task: b.ViewAll(step.Root()), ByHand: true}
		return nil
	})
	return list, err
}
