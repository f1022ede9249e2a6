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
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/advice"
	"ganglion/plugins/experiment-notes/internal/fix"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxCommand = 16_000
	// maxOutput characters of each end of the output are read.
	maxOutput  = 8000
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
	file        string // Of its open failures.

	// The rest is for this turn.
	run        string
	stuck      bool // An error came twice.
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
		s.stuck = false
		clear(s.judgedDown)
	}
	if result.Edited != "" {
		return "", s.withOpen(ctx, false, func(_ *store.Tx, open *openFailures) error {
			open.add(fix.Edit(result.Dir, redact.Secrets(result.Edited), redact.Secrets(lang.Clip(result.Change, maxOutput))))
			return nil
		})
	}
	result.Output = ends(result.Output)
	r := read(lang.Clip(result.Command, maxCommand), result)
	if r.task >= 0 {
		s.lastProgram = cmp.Or(r.steps[r.task].Program(), s.lastProgram)
	}
	if r.mayHideKnownError() {
		if err := s.notes.Read(ctx, func(tx *store.Tx) error { return r.lookUp(tx, s.agent) }); err != nil {
			return "", err
		}
	}
	if r.failed || r.task >= 0 && r.steps[r.task].Changes() && !result.Running {
		s.endedWell = !r.failed
	}
	err = s.withOpen(ctx, r.failed, func(tx *store.Tx, open *openFailures) (err error) {
		hint, err = s.follow(tx, open, r)
		return err
	})
	return hint, err
}

// ends drops the middle of a long output.
func ends(output string) string {
	if len(output) <= 2*maxOutput+1 {
		return output
	}
	return strings.ToValidUTF8(output[:maxOutput]+"\n"+output[len(output)-maxOutput:], "")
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
		if _, _, worked := lesson.Parts(); worked == "" {
			err = errors.Join(err, s.judgeDown(tx, lesson.ID))
		}
		return true
	})
	return err
}

// endTurn judges the lessons that rode in the turn by how its commands ended.
func (s *session) endTurn(ctx context.Context) error {
	lessons := s.lessons
	endedWell := s.endedWell
	stuck := s.stuck
	s.lessons = nil
	s.endedWell = false
	s.stuck = false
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
	if err := s.endTurn(ctx); err != nil {
		return err
	}
	return s.withOpen(ctx, false, func(tx *store.Tx, open *openFailures) error {
		return s.abandonAll(tx, open, func(*failure) bool { return true })
	})
}
