package scrub

import (
	"slices"
	"time"

	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
)

// One message can be in several memories: as a pattern or 记住 saved it, and as each fact that a model made of it.

// saidWith gives the caller's other memories that were saved unasked from about the moment of an entry's.
func saidWith(view *access.View, entry stored.Entry) (others []stored.Entry, _ error) {
	for ref := range view.Tx.LearnedRefs() {
		// The index knows the minute only.
		if ref.Time.Sub(entry.Time).Abs() > 2*time.Minute {
			continue
		}
		other, err := view.Tx.Load(ref)
		if err != nil {
			return nil, err
		}
		if other.ID != entry.ID && !other.Outdated && view.Wrote(other) {
			others = append(others, other)
		}
	}
	return others, nil
}

// rewordings gives the memories that say what an entry does: those that a model made of its text, and the sentence that it was made of.
func rewordings(view *access.View, entry stored.Entry) ([]stored.Entry, error) {
	others, err := saidWith(view, entry)
	return slices.DeleteFunc(others, func(other stored.Entry) bool {
		isMadeOfIt := entry.Origin != stored.OriginLearned && other.Quote != "" && erasure.Of(other.Quote).In(entry.Text)
		isItsSource := other.Origin == stored.OriginAuto && words.Canonical(other.Text) == words.Canonical(entry.Quote)
		return !isMadeOfIt && !isItsSource
	}), err
}

// trimOverlaps drops the quotes that run over into what an entry is about.
func trimOverlaps(view *access.View, batch *store.Batch, entry stored.Entry) error {
	others, err := saidWith(view, entry)
	subject := words.SubjectOf(entry.Text)
	for _, other := range others {
		overlap := words.SubjectOf(other.Quote).Without(words.SubjectOf(other.Text)).Within(subject)
		if len(overlap) > 0 && !batch.Touches(other) {
			record := other.Record
			record.Quote = ""
			record.Cues = slices.DeleteFunc(slices.Clone(record.Cues), func(cue string) bool { return len(words.SubjectOf(cue).Within(overlap)) > 0 })
			batch.Retire()
			batch.Replace(other, record, other.Tier)
		}
	}
	return err
}
