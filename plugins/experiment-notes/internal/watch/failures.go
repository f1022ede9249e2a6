package watch

import (
	"cmp"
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
	"ganglion/plugins/experiment-notes/internal/fix"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/signature"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// A failure stays open for a fix this long. Past that, what mended it is a guess.
	openFor = 30 * time.Minute
	maxOpen = 8
	// maxNotedCommand characters of a command are kept.
	maxNotedCommand = 2000

	stuckAfter   = 3
	stuckWarning = "Ganglion: This exact failure has now happened three times or more in this turn. " +
		"Do not run it again as it is: change your approach, or stop and give the user the evidence and their options."
)

// follow takes a line's steps in their order: each may close failures, be a change since the others, or be the next failure.
func (s *session) follow(tx *store.Tx, open *openFailures, r *reading) (hint string, err error) {
	for i, step := range r.steps {
		change := fix.Command(r.dirOf(i), step)
		if r.failed && i == r.task {
			hint, failedErr := s.failed(tx, open, r, change)
			return hint, errors.Join(err, failedErr)
		}
		line := command.Parse(lang.Clip(redact.Secrets(step.Text), maxNotedCommand))
		retries := func(f *failure) bool { return fix.Retries(line, redact.Secrets(r.dirOf(i)), f.Command, f.Dir) }
		open.Failures = slices.DeleteFunc(open.Failures, func(f *failure) bool {
			if !retries(f) || !r.passed(i, f) {
				return false
			}
			err = errors.Join(err, s.mended(tx, open.Agent, f, change))
			return true
		})
		for _, f := range open.Failures {
			// Trying the command again is no change, whatever came of it.
			if !retries(f) {
				f.Steps = fix.Add(f.Steps, change...)
			}
		}
	}
	return "", err
}

// failed counts a failure, and returns what to tell the model.
func (s *session) failed(tx *store.Tx, open *openFailures, r *reading, tried []fix.Step) (string, error) {
	now := r.failure()
	notes, err := advice.Known(tx, s.agent, now)
	if err != nil {
		return "", err
	}
	text := lang.Clip(now.Command, maxNotedCommand)
	next := &failure{
		Command: text, Dir: redact.Secrets(now.Dir), Task: cmp.Or(s.request, text), Key: now.Signature.Key, Error: now.Signature.Excerpt,
		At: time.Now(), Run: s.run, Repeats: 1,
	}
	fixes := advice.Fixes(notes, now.Dir)
	if counted := slices.Concat(fixes, notes); len(counted) > 0 {
		next.Noted = counted[0].ID
	}
	for _, note := range fixes {
		if s.options.Deliver {
			next.Offered = append(next.Offered, note.ID)
		}
	}
	err = errors.Join(s.judgeLessons(tx, notes), s.reopen(tx, open, next, tried))
	slog.Debug("a command failed", "notes", len(notes), "offered", len(next.Offered), "repeats", next.Repeats)
	if err != nil || !s.options.Deliver {
		return "", err
	}
	var told []string
	if len(fixes) > 0 {
		told = append(told, advice.DescribeFixes(fixes))
	}
	if next.Repeats >= stuckAfter {
		told = append(told, stuckWarning)
	}
	return strings.Join(told, "\n"), nil
}

// reopen makes next the open failure for its error, and counts it. What was tried since it last came was a dead end.
func (s *session) reopen(tx *store.Tx, open *openFailures, next *failure, tried []fix.Step) (err error) {
	// A command whose end was first heard of in a fragment has now been read whole.
	open.Failures = slices.DeleteFunc(open.Failures, func(f *failure) bool {
		return f.Command == next.Command && strings.HasPrefix(f.Error, signature.FragmentMark) && len(f.Steps) == 0 && f.Key != next.Key
	})
	if next.Noted != "" {
		err = tx.Ledger.Mark(ledger.Seen, next.Noted)
	}
	for _, f := range open.Failures {
		f.Steps = fix.Without(f.Steps, tried) // It was added when it went to the background.
	}
	if at := slices.IndexFunc(open.Failures, next.isRepeatOf); at >= 0 {
		earlier := open.Failures[at]
		open.Failures = slices.Delete(open.Failures, at, at+1)
		if earlier.Run == next.Run {
			next.Repeats += earlier.Repeats
			s.stuck = true
		}
		if used := s.usedFix(tx, earlier, slices.Concat(earlier.Steps, tried)); used != "" {
			err = errors.Join(err, s.judgeDown(tx, used))
		}
		next.Noted = cmp.Or(next.Noted, earlier.Noted)
		if next.Noted == "" {
			err = errors.Join(err, s.writeNote(tx, open.Agent, next, "", 2))
		}
		// A look at the same error from another side leaves the first command open, and takes nothing from its fix.
		if !fix.Retries(command.Parse(next.Command), next.Dir, earlier.Command, earlier.Dir) {
			earlier.Noted = next.Noted
			earlier.Run = next.Run
			earlier.Repeats = next.Repeats
			next = earlier
		}
	}
	open.Failures = append(open.Failures, next)
	if len(open.Failures) > maxOpen {
		err = errors.Join(err, s.abandon(tx, open.Agent, open.Failures[0]))
		open.Failures = open.Failures[1:]
	}
	return err
}

func (f *failure) isRepeatOf(earlier *failure) bool {
	return f.Key == earlier.Key || f.Command == earlier.Command && signature.Of(f.Command, f.Error).Overlaps(signature.Of(f.Command, earlier.Error))
}

// usedFix gives the offered note whose fix is among some steps, or "".
func (s *session) usedFix(tx *store.Tx, f *failure, steps []fix.Step) string {
	for _, id := range f.Offered {
		if note, found, _ := tx.ByID(s.agent, id); found && fix.Used(advice.Of(note), steps) { // One that cannot be read gets no credit.
			return id
		}
	}
	return ""
}

// mended closes a failure whose command has now passed, as the step given.
func (s *session) mended(tx *store.Tx, agent string, f *failure, passed []fix.Step) error {
	steps := fix.Of(fix.Failure{Command: f.Command, Dir: f.Dir, Error: f.Error}, f.Steps, passed)
	if len(steps) == 0 {
		slog.Debug("a success shows no fix that could be handed on", "steps", len(f.Steps))
		return s.abandon(tx, agent, f)
	}
	if used := s.usedFix(tx, f, steps); used != "" {
		return tx.Ledger.Mark(ledger.Helped, used)
	}
	if note, found, _ := tx.ByID(agent, f.Noted); found && !note.Retired && fix.Travels(note.Record, f.Dir) && fix.Used(advice.Of(note), steps) {
		return nil // It is known, and was not offered.
	}
	return s.writeNote(tx, agent, f, fix.Describe(steps), 1)
}

func (s *session) abandonAll(tx *store.Tx, open *openFailures, which func(*failure) bool) (err error) {
	open.Failures = slices.DeleteFunc(open.Failures, func(f *failure) bool {
		if which(f) {
			err = errors.Join(err, s.abandon(tx, open.Agent, f))
		}
		return which(f)
	})
	return err
}

// abandon notes a failure that has no fix, if it is not noted yet.
func (s *session) abandon(tx *store.Tx, agent string, f *failure) error {
	if f.Noted != "" {
		return nil
	}
	return s.writeNote(tx, agent, f, "", 1)
}

// writeNote adds a note. No line of the shared file can grow, so one with a fix replaces our earlier one that has none in use.
func (s *session) writeNote(tx *store.Tx, agent string, f *failure, worked string, count int) error {
	if !s.options.Capture {
		slog.Debug("a failure is not noted, since auto_capture is off")
		return nil
	}
	record := api.Record{
		Task:    f.Task,
		Outcome: "failure",
		Tags:    words.List(command.Parse(f.Command).Program()),
		Agent:   agent,
		Project: f.Dir,
		Attempt: &api.Attempt{Command: f.Command, Description: f.Task},
		Result:  &api.Result{Error: f.Error, Fix: worked},
	}
	if worked != "" {
		record.Outcome = "success"
	}
	earlier, found, err := tx.ByID(agent, f.Noted)
	if err != nil {
		return err
	}
	if found && earlier.Agent == agent && !earlier.Shared && (earlier.Retired || advice.Of(earlier) == "") {
		record.Replaces = earlier.ID
		count = earlier.Count
	}
	record, err = tx.Add(record)
	f.Noted = record.ID
	slog.Debug("a failure is noted", "note", sdk.Label(record.ID), "has_fix", worked != "")
	if err != nil || count == 1 {
		return err
	}
	return tx.Ledger.MarkSeen(record.ID, count-1)
}
