package watch

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/advice"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxCommand = 2000
	maxRequest = 120
)

// session is what is known of one of the owner's sessions.
type session struct {
	notes       *store.Store
	options     Options
	agent       string
	touched     time.Time
	request     string // The task in hand.
	lastProgram string
	open        []*failure

	// The rest is for this turn.
	run        string
	repeats    map[string]int // By the key of the error.
	lessons    []api.Note
	endedWell  bool
	judgedDown map[string]bool
}

func (s *session) heard(ctx context.Context, message string, audience sdk.Audience) error {
	if err := s.endTurn(ctx); err != nil {
		return err
	}
	if instruction, ok := speech.Instruction(message); ok {
		return s.keepCorrection(ctx, instruction)
	}
	var err error
	if s.request != "" && audience == sdk.Direct && correctsAFact(message) {
		err = s.keepCorrection(ctx, advice.OneLine(message, longestCorrection))
	}
	// After "go on", the task is still the one before.
	if first, _, _ := strings.Cut(message, "\n"); words.HasSubstance(first) {
		s.request = advice.OneLine(first, maxRequest)
	}
	return err
}

func (s *session) ran(ctx context.Context, run string, result sdk.ToolResult) (hint string, err error) {
	if run != s.run {
		s.run = run
		clear(s.repeats)
		clear(s.judgedDown)
	}
	if result.Edited != "" {
		s.addStep("edit " + redact.Secrets(result.Edited))
		return "", nil
	}
	line := command.Parse(lang.Clip(redact.Secrets(result.Command), maxCommand))
	s.lastProgram = cmp.Or(line.Program(), s.lastProgram)
	if result.ExitCode == 0 {
		return "", s.succeeded(ctx, line, result)
	}
	if !line.Failed(result.ExitCode, result.Output) {
		slog.Debug("an exit code is an answer or an interruption, and no failure", "exit_code", result.ExitCode)
		return "", nil
	}
	err = s.notes.Write(ctx, func(tx *store.Tx) (err error) {
		hint, err = s.failed(tx, line, result)
		return err
	})
	return hint, err
}

func (s *session) forget(forgotten erasure.Phrases) {
	if forgotten.In(s.request) {
		s.request = ""
	}
	s.open = slices.DeleteFunc(s.open, func(f *failure) bool {
		return slices.ContainsFunc(append([]string{f.line.Text, f.sig.Excerpt, f.dir}, f.steps...), forgotten.In)
	})
	for _, f := range s.open {
		if forgotten.In(f.task) {
			f.task = f.line.Text
		}
	}
}

// judgeDown counts against a note once a turn, so that one stubborn turn cannot retire it.
func (s *session) judgeDown(tx *store.Tx, id string) error {
	if s.judgedDown[id] {
		return nil
	}
	s.judgedDown[id] = true
	return tx.Ledger.Mark(ledger.Failed, id)
}

// judgeLessons counts against a note that rode in this turn, when its own error came all the same.
func (s *session) judgeLessons(tx *store.Tx, onError []api.Note) (err error) {
	s.lessons = slices.DeleteFunc(s.lessons, func(lesson api.Note) bool {
		if !slices.ContainsFunc(onError, func(note api.Note) bool { return note.ID == lesson.ID }) {
			return false
		}
		// A fix gets its chance in the tool result. A bare lesson was meant to prevent this.
		if _, _, fix := lesson.Parts(); fix == "" {
			err = errors.Join(err, s.judgeDown(tx, lesson.ID))
		}
		return true
	})
	return err
}

// endTurn judges the lessons that rode in the turn by how its commands ended.
func (s *session) endTurn(ctx context.Context) error {
	lessons, endedWell := s.lessons, s.endedWell
	stuck := false
	for _, count := range s.repeats {
		stuck = stuck || count > 1
	}
	s.lessons = nil
	s.endedWell = false
	clear(s.repeats)
	clear(s.judgedDown)
	if len(lessons) == 0 || !endedWell && !stuck {
		return nil
	}
	ids := make([]string, len(lessons))
	for i, lesson := range lessons {
		ids[i] = lesson.ID
	}
	kind := ledger.Failed
	if endedWell {
		kind = ledger.Helped
	}
	slog.Debug("the lessons of a turn are judged", "lessons", len(ids), "as", kind)
	return s.notes.Write(ctx, func(tx *store.Tx) error { return tx.Ledger.Mark(kind, ids...) })
}

func (s *session) finish(ctx context.Context) error {
	if err := s.endTurn(ctx); err != nil || len(s.open) == 0 {
		return err
	}
	return s.notes.Write(ctx, func(tx *store.Tx) (err error) {
		for _, f := range s.open {
			err = errors.Join(err, s.abandon(tx, f))
		}
		s.open = nil
		return err
	})
}
