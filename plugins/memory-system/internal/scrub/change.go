package scrub

import (
	"context"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// Commit commits a batch that changes one record, and makes the copies of its text follow. For a new record, old is the zero value.
func (s *Scrubber) Commit(ctx context.Context, view *access.View, batch *store.Batch, old, record stored.Record) (Aftermath, error) {
	switch {
	case record.Privacy == api.P0 && (old.Privacy != api.P0 || old.Text != record.Text):
		return s.commitSealed(ctx, view, batch, old, record)
	case old.Text != "" && !erasure.Of(old.Text).In(record.Text):
		return s.commitCorrected(ctx, view, batch, old)
	}
	return Aftermath{}, batch.Commit(ctx)
}

// commitAndPassOn passes a change on whenever its lines were written. Asking again would find nothing left to change,
// and so would leave the copies.
func (s *Scrubber) commitAndPassOn(ctx context.Context, view *access.View, batch *store.Batch, change committed) (Aftermath, error) {
	err := batch.Commit(ctx)
	if !store.IsWritten(err) {
		return Aftermath{}, err
	}
	after := s.passOn(ctx, view, change)
	if err != nil {
		after.left.Failures = append(after.left.Failures, sdk.Explain(err, view.Caller.Lang).Message)
	}
	return after, nil
}

// commitSealed leaves no copy readable.
func (s *Scrubber) commitSealed(ctx context.Context, view *access.View, batch *store.Batch, old, record stored.Record) (Aftermath, error) {
	gone := wordsOf([]stored.Entry{{Record: record}, {Record: old}}, "")
	// Nobody asked for anything to go, and a password such as "postgres" stands in much that is not about it.
	gone.Words = slices.DeleteFunc(gone.Words, func(word string) bool { return words.IsOneWord(words.Canonical(word)) })
	phrases := erasure.All(gone)
	if err := sealRepeats(view, batch, old, record, phrases); err != nil {
		return Aftermath{}, err
	}
	if err := trimCopies(view, batch, phrases, record.ID); err != nil {
		return Aftermath{}, err
	}
	if err := trimOverlaps(view, batch, stored.Entry{Record: record}); err != nil {
		return Aftermath{}, err
	}
	batch.SealEarlier(func(event history.Event) bool { return view.Made(event) && phrases.In(event.Before) })
	batch.DropTorn(func(id, text string) bool {
		return id == old.ID && id != "" || isRemains(view.Caller, id, text, gone, nil)
	})
	paths, _ := filesHolding(view, phrases)
	after, err := s.commitAndPassOn(ctx, view, batch, committed{gone: gone, places: paths})
	if err != nil {
		return after, err
	}
	// The others are found after the commit, so that what it has sealed is not among them.
	// If that fails, the other plugins must still be told.
	places, err := appendOthers(after.left.Places, view, gone, api.P1)
	if err != nil {
		after.left.Failures = append(after.left.Failures, sdk.Explain(err, view.Caller.Lang).Message)
		return after, nil
	}
	after.left.Places = places
	return after, nil
}

// sealRepeats seals a record's twins and rewordings, and the superseded records that hold its words.
func sealRepeats(view *access.View, batch *store.Batch, old, record stored.Record, phrases erasure.Phrases) error {
	twins, err := view.Tx.ByText(record.Home, record.Text)
	if err != nil {
		return err
	}
	twins = slices.DeleteFunc(twins, func(twin stored.Entry) bool { return !twin.IsTwinOf(record) })
	superseded, err := supersededHolding(view, phrases, api.P1)
	if err != nil {
		return err
	}
	reworded, err := rewordings(view, stored.Entry{Record: old})
	if err != nil {
		return err
	}
	for _, repeat := range slices.Concat(twins, superseded, reworded) {
		if repeat.Privacy == api.P0 || !view.Wrote(repeat) || batch.Touches(repeat) {
			continue
		}
		sealed := repeat.Adopted(view.Caller.Via)
		sealed.Privacy = api.P0
		tier := repeat.Tier
		if tier == api.Hot {
			tier = api.Warm // P0 may not be hot.
		}
		batch.Replace(repeat, sealed, tier)
	}
	return nil
}

// commitCorrected keeps the old text from reaching a model again. It stays in the history, for an undo.
func (s *Scrubber) commitCorrected(ctx context.Context, view *access.View, batch *store.Batch, old stored.Record) (Aftermath, error) {
	gone := sdk.Erasure{Texts: wordsOf([]stored.Entry{{Record: old}}, "").Texts, Outdated: true}
	phrases := erasure.All(gone)
	if err := trimSummaries(view, batch, phrases, old.ID); err != nil {
		return Aftermath{}, err
	}
	twins, err := view.Tx.ByText(old.Home, old.Text)
	if err != nil {
		return Aftermath{}, err
	}
	twins = slices.DeleteFunc(twins, func(twin stored.Entry) bool { return !twin.IsTwinOf(old) })
	reworded, err := rewordings(view, stored.Entry{Record: old})
	if err != nil {
		return Aftermath{}, err
	}
	for _, twin := range slices.Concat(twins, reworded) {
		if twin.Status != api.Superseded && !batch.Touches(twin) {
			twin.Record = twin.Adopted(view.Caller.Via)
			batch.Supersede(twin, old.ID, view.Event(history.Merge))
		}
	}
	paths, _ := filesHolding(view, phrases)
	return s.commitAndPassOn(ctx, view, batch, committed{gone: gone, places: paths})
}
