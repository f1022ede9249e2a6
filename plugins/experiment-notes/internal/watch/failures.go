package watch

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/advice"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/signature"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
)

const (
	// A failure stays open for a fix this long, and for this many changes. Past that, which one mended it is a guess.
	openFor  = 30 * time.Minute
	maxSteps = 6
	maxOpen  = 8

	stuckAfter   = 3
	stuckWarning = "Ganglion: This exact failure has now happened three times or more in this turn. " +
		"Do not run it again as it is: change your approach, or stop and give the user the evidence and their options."
	stepSeparator = "; then "
)

// failure is an error that nothing has mended yet.
type failure struct {
	line    command.Line
	dir     string
	task    string
	sig     signature.Signature
	at      time.Time
	steps   []string // What has changed since.
	noted   *api.Note
	offered string // The note whose fix the model was given first.
}

func outputOf(result sdk.ToolResult) string {
	return redact.Echoes(result.Output, redact.Values(result.Command))
}

func (s *session) addStep(change string) {
	for _, f := range s.open {
		if !slices.Contains(f.steps, change) && len(f.steps) <= maxSteps {
			f.steps = append(f.steps, change)
		}
	}
}

// failed counts a failure, and returns what to tell the model.
func (s *session) failed(tx *store.Tx, line command.Line, result sdk.ToolResult) (string, error) {
	sig := signature.Of(line.Text, outputOf(result))
	notes, err := advice.Known(tx, s.agent, line.Text, sig)
	if err != nil {
		return "", err
	}
	s.endedWell = false
	s.repeats[sig.Key]++
	next := &failure{line: line, dir: result.Dir, task: cmp.Or(s.request, line.Text), sig: sig, at: time.Now()}
	if len(notes) > 0 {
		next.noted = &notes[0]
	}
	fixes := advice.Fixes(notes)
	if len(fixes) > 0 && s.options.Deliver {
		next.noted = &fixes[0]
		next.offered = fixes[0].ID
	}
	slog.Debug("a command failed", "notes", len(notes), "offered", sdk.Label(next.offered), "repeats", s.repeats[sig.Key])
	err = errors.Join(s.judgeLessons(tx, notes), s.reopen(tx, next))
	if err != nil || !s.options.Deliver {
		return "", err
	}
	var told []string
	if len(fixes) > 0 {
		told = append(told, advice.DescribeFixes(fixes))
	}
	if s.repeats[sig.Key] >= stuckAfter {
		told = append(told, stuckWarning)
	}
	return strings.Join(told, "\n"), nil
}

// reopen makes next the open failure for its error, and counts it.
func (s *session) reopen(tx *store.Tx, next *failure) (err error) {
	if next.noted != nil {
		next.noted.Count++
		err = tx.Ledger.Mark(ledger.Seen, next.noted.ID)
	}
	if at := slices.IndexFunc(s.open, func(f *failure) bool { return f.sig.Key == next.sig.Key }); at >= 0 {
		earlier := s.open[at]
		s.open = slices.Delete(s.open, at, at+1)
		if earlier.offered != "" {
			err = errors.Join(err, s.judgeDown(tx, earlier.offered))
		}
		if next.noted == nil {
			err = errors.Join(err, s.writeNote(tx, next, "", 2))
		}
	}
	s.open = append(s.open, next)
	if len(s.open) > maxOpen {
		err = errors.Join(err, s.abandon(tx, s.open[0]))
		s.open = s.open[1:]
	}
	return err
}

func (s *session) succeeded(ctx context.Context, line command.Line, result sdk.ToolResult) (err error) {
	s.endedWell = s.endedWell || line.Changes()
	s.open = slices.DeleteFunc(s.open, func(f *failure) bool {
		if !line.Achieves(f.line) {
			return false
		}
		// A pipe can turn the same error into an exit code of 0.
		if f.sig.Excerpt != "" && signature.Of(f.line.Text, outputOf(result)).Key == f.sig.Key {
			return false
		}
		err = errors.Join(err, s.notes.Write(ctx, func(tx *store.Tx) error { return s.mended(tx, f, line, result.Dir) }))
		return true
	})
	if line.Changes() {
		s.addStep(line.Text)
	}
	return err
}

func (s *session) mended(tx *store.Tx, f *failure, line command.Line, dir string) error {
	if time.Since(f.at) > openFor || len(f.steps) > maxSteps {
		slog.Debug("a success is too far from its failure to show a fix", "steps", len(f.steps))
		return s.abandon(tx, f)
	}
	steps := f.steps
	if !line.Same(f.line) {
		steps = append(steps, line.Text)
	}
	switch {
	case len(steps) == 0:
		return s.abandon(tx, f) // It passed by chance, or in another project.
	case f.offered != "":
		return tx.Ledger.Mark(ledger.Helped, f.offered)
	case dir != f.dir && line.Same(f.line):
		return s.abandon(tx, f) // The same command passed in another folder.
	case f.noted != nil && !f.noted.Retired && advice.Of(*f.noted) != "":
		return nil // The error has a fix already.
	}
	return s.writeNote(tx, f, strings.Join(steps, stepSeparator), 1)
}

// abandon notes a failure that has no fix, if it is not noted yet.
func (s *session) abandon(tx *store.Tx, f *failure) error {
	if f.noted != nil {
		return nil
	}
	return s.writeNote(tx, f, "", 1)
}

// writeNote adds a note. No line of the shared file can grow, so one with a fix replaces our earlier one without.
func (s *session) writeNote(tx *store.Tx, f *failure, fix string, count int) error {
	if !s.options.Capture {
		slog.Debug("a failure is not noted, since auto_capture is off")
		return nil
	}
	record := api.Record{
		Task:    f.task,
		Outcome: "failure",
		Tags:    words.List(f.line.Program()),
		Agent:   s.agent,
		Project: f.dir,
		Attempt: &api.Attempt{Command: f.line.Text, Description: f.task},
		Result:  &api.Result{Error: f.sig.Excerpt, Fix: fix},
	}
	if fix != "" {
		record.Outcome = "success"
	}
	if f.noted != nil && f.noted.Agent == s.agent && !f.noted.Shared {
		record.Replaces = f.noted.ID
		count = f.noted.Count
	}
	record, err := tx.Add(record)
	f.noted = &api.Note{Record: record, Count: count}
	slog.Debug("a failure is noted", "note", sdk.Label(record.ID), "has_fix", fix != "")
	if err != nil || count == 1 {
		return err
	}
	return tx.Ledger.MarkSeen(record.ID, count-1)
}
