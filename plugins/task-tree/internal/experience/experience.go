// Package experience keeps what runs have learned, as notes of the experiment-notes plugin.
package experience

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"

	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// MaxLesson is the most characters that are kept of a reflection or an account.
const MaxLesson = 1000

const (
	tag = "task-tree"
	// promptBudget is the lessons' part of a prompt, in characters.
	promptBudget = 1200
)

// An Outcome is how the attempt behind a lesson went, in the words of experiment-notes.
type Outcome string

// The outcomes.
const (
	Failure Outcome = "failure"
	Success Outcome = "success"
)

// Calls names the operations that a Notebook calls.
var Calls = []string{notes.Log.Name, notes.Similar.Name, notes.Match.Name, notes.Lessons.Name}

// A Notebook reads and writes the lessons. A run works without experiment-notes, so Relevant and Record never fail.
type Notebook struct{ Host sdk.Host }

// Relevant lists, for a prompt, the lessons that bear on a task and on its last attempt.
func (n Notebook) Relevant(ctx context.Context, caller sdk.Caller, task board.Snapshot, last api.Attempt) string {
	var found []string
	if receipt := failedCommand(last); receipt != nil {
		known, _ := notes.Match.Call(ctx, n.Host, caller, notes.MatchInput{Cmd: receipt.Command, Error: receipt.Output})
		for _, match := range known.Matches {
			found = append(found, match.Fix)
		}
	}
	titles := strings.Join(append([]string{task.Title}, task.Lineage...), "\n")
	similar, _ := notes.Similar.Call(ctx, n.Host, caller, notes.SimilarInput{Task: titles, Limit: 12})
	// What went wrong is worth more than what went well, and "failure" sorts first.
	slices.SortStableFunc(similar.Results, func(a, b notes.Note) int { return strings.Compare(a.Outcome, b.Outcome) })
	for _, note := range similar.Results {
		if !note.Retired && !note.IsOfLoop() {
			_, _, fix := note.Parts()
			found = append(found, cmp.Or(note.Lesson, fix))
		}
	}
	return listWithinBudget(found)
}

func listWithinBudget(lessons []string) string {
	var lines []string
	for _, lesson := range lessons {
		line := "- " + lang.Clip(lang.OneLine(lesson), 300)
		fits := utf8.RuneCountInString(strings.Join(lines, "\n")+line) < promptBudget
		if lesson != "" && fits && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// failedCommand gives the receipt that failed an attempt, or nil.
func failedCommand(attempt api.Attempt) *sdk.Receipt {
	if attempt.Failure == "" {
		return nil
	}
	return cmp.Or(attempt.Check, attempt.Receipt)
}

// Record keeps what the model said about an attempt, if it said anything.
func (n Notebook) Record(ctx context.Context, caller sdk.Caller, task board.Snapshot, outcome Outcome, lesson string, about api.Attempt) {
	if lesson == "" {
		return
	}
	note := notes.LogInput{
		Task:        task.Title,
		Description: strings.Join(task.Titles(), " / "),
		Outcome:     string(outcome),
		Tags:        tag,
		Lesson:      lang.Clip(lesson, MaxLesson),
	}
	if receipt := failedCommand(about); receipt != nil {
		note.Cmd = receipt.Command
		note.Error = receipt.Output
	}
	if _, err := notes.Log.Call(ctx, n.Host, caller, note); err != nil {
		slog.Debug("a lesson was not kept", "task", sdk.Label(task.ID), "error", err)
	}
}

// Add keeps a lesson that came from no attempt.
func (n Notebook) Add(ctx context.Context, caller sdk.Caller, lesson string) error {
	note := notes.LogInput{Task: lang.Clip(lesson, 200), Outcome: "partial", Tags: tag, Lesson: lesson}
	_, err := notes.Log.Call(ctx, n.Host, caller, note)
	return err
}

// List gives up to limit lessons, oldest first.
func (n Notebook) List(ctx context.Context, caller sdk.Caller, limit int) (api.Lessons, error) {
	lessons := api.Lessons{Results: []api.Lesson{}}
	stored, err := notes.Lessons.Call(ctx, n.Host, caller, notes.LessonsInput{Tag: tag, Limit: limit})
	for _, note := range stored.Results {
		lesson := api.Lesson{ID: note.ID, Kind: kindOf(Outcome(note.Outcome)), Task: note.Task, Text: note.Lesson}
		lessons.Results = append(lessons.Results, lesson)
	}
	return lessons, err
}

func kindOf(outcome Outcome) string {
	switch outcome {
	case Failure:
		return "error"
	case Success:
		return "msg"
	}
	return "imported"
}
