package watch

import (
	"context"
	"log/slog"
	"unicode/utf8"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
)

// longestCorrection is the most characters that are kept whole as a lesson.
const longestCorrection = 200

// correctsAFact reports whether a message is a correction that is worth keeping whole, such as "不对，我说的是北京的仓库".
func correctsAFact(message string) bool {
	return utf8.RuneCountInString(message) <= longestCorrection && speech.PutsRight(message)
}

// keepCorrection adds a lesson on the task in hand, or counts it if it is there already.
func (s *session) keepCorrection(ctx context.Context, lesson string) error {
	if !s.options.Capture {
		slog.Debug("a correction is not kept, since auto_capture is off")
		return nil
	}
	slog.Debug("a correction is kept as a lesson")
	return s.notes.Write(ctx, func(tx *store.Tx) error {
		similar, _, err := tx.Rank(s.agent, store.Query{Text: lesson, Scope: store.Advice, Limit: 5})
		if err != nil {
			return err
		}
		for _, note := range similar {
			if words.Canonical(note.Lesson) == words.Canonical(lesson) && note.Task == s.request {
				return tx.Ledger.Mark(ledger.Seen, note.ID)
			}
		}
		_, err = tx.Add(api.Record{Lesson: lesson, Task: s.request, Source: store.Correction, Agent: s.agent, Tags: words.List(s.lastProgram)})
		return err
	})
}
