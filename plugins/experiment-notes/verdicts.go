package notes

import (
	"context"
	"errors"
	"slices"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
)

// judgeDown counts against a note once a turn, so that one stubborn turn cannot retire it.
func (w *watch) judgeDown(id string) error {
	if w.judgedDown[id] {
		return nil
	}
	w.judgedDown[id] = true
	return w.book.Mark(book.Failed, 0, id)
}

// judgeLessons counts against a note that rode in this turn, when its own error came all the same.
func (w *watch) judgeLessons(onError []api.Note) (err error) {
	w.lessons = slices.DeleteFunc(w.lessons, func(lesson api.Note) bool {
		if !slices.ContainsFunc(onError, func(note api.Note) bool { return note.ID == lesson.ID }) {
			return false
		}
		// A fix gets its chance in the tool result. A bare lesson was meant to prevent this.
		if _, _, fix := lesson.Parts(); fix == "" {
			err = errors.Join(err, w.judgeDown(lesson.ID))
		}
		return true
	})
	return err
}

// endTurn judges the lessons that rode in the turn by how its commands ended.
func (w *watch) endTurn(ctx context.Context) error {
	lessons, endedWell, stuck := w.lessons, w.endedWell, false
	for _, count := range w.repeats {
		stuck = stuck || count > 1
	}
	w.lessons, w.endedWell = nil, false
	clear(w.repeats)
	clear(w.judgedDown)
	if len(lessons) == 0 || !endedWell && !stuck {
		return nil
	}
	ids := make([]string, len(lessons))
	for i, lesson := range lessons {
		ids[i] = lesson.ID
	}
	kind := book.Failed
	if endedWell {
		kind = book.Helped
	}
	return w.book.Write(ctx, func() error { return w.book.Mark(kind, 0, ids...) })
}

func (w *watch) finish(ctx context.Context) error {
	if err := w.endTurn(ctx); err != nil || len(w.open) == 0 {
		return err
	}
	return w.book.Write(ctx, func() (err error) {
		for _, f := range w.open {
			err = errors.Join(err, w.abandon(f))
		}
		w.open = nil
		return err
	})
}
