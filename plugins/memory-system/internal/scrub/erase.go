package scrub

import (
	"context"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// Erase removes memories with their earlier values, and every copy that Ganglion has made of their words and of those that
// named them. It gives the other records that went with them.
func (s *Scrubber) Erase(ctx context.Context, view *access.View, doomed []stored.Entry, named string) ([]stored.Entry, Aftermath, error) {
	with, err := goesWith(view, doomed, wholePhrases(wordsOf(doomed, named)))
	if err != nil {
		return nil, Aftermath{}, err
	}
	all := slices.Concat(doomed, with)
	gone := wordsOf(all, named)
	for _, entry := range all {
		gone.IDs = append(gone.IDs, entry.ID)
	}
	batch, err := planErase(view, all, gone)
	if err != nil {
		return nil, Aftermath{}, err
	}
	// The places are found before the commit, so that a failure to find them forgets nothing.
	places, passages, err := placesHolding(view, gone)
	if err != nil {
		return nil, Aftermath{}, err
	}
	// Our search must not find the words again in OpenClaw's files.
	if err := view.Tx.Forgotten.AddTexts(sdk.OwnerKey, passages...); err != nil {
		return nil, Aftermath{}, err
	}
	// Words that were never a memory have no line by which a restore could know them.
	if slices.Contains(gone.Words, named) {
		if err := view.Tx.Forgotten.AddTexts(view.Caller.Home(), named); err != nil {
			return nil, Aftermath{}, err
		}
	}
	after, err := s.commitAndPassOn(ctx, view, batch, committed{gone: gone, places: places, forgotten: true})
	return with, after, err
}

func planErase(view *access.View, entries []stored.Entry, gone sdk.Erasure) (*store.Batch, error) {
	phrases := erasure.All(gone)
	batch := view.Tx.Begin()
	for _, entry := range entries {
		batch.EraseOne(entry)
		batch.Log(stored.Record{ID: entry.ID, Home: entry.Home}, view.Event(history.Forget))
	}
	batch.Retire()
	batch.EraseEarlier(func(event history.Event, earlier string) bool { return view.Made(event) && phrases.In(earlier) })
	batch.DropTorn(func(id, text string) bool { return isRemains(view.Caller, id, text, gone, entries) })
	if err := trimCopies(view, batch, phrases, gone.IDs...); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if err := trimOverlaps(view, batch, entry); err != nil {
			return nil, err
		}
	}
	return batch, nil
}

// placesHolding names the memories, files and remotes where the words will stay, and gives the passages of OpenClaw's files among them.
func placesHolding(view *access.View, gone sdk.Erasure) (places, passages []string, _ error) {
	others, err := appendOthers(nil, view, gone, api.P0)
	if err != nil {
		return nil, nil, err
	}
	remotes, err := view.Tx.Synced.Remotes(gone.IDs)
	if err != nil {
		return nil, nil, err
	}
	paths, passages := filesHolding(view, erasure.All(gone))
	return slices.Concat(others, paths, remotes), passages, nil
}

// wholePhrases is what another memory must hold to go too. Words that named one memory are in others by chance.
func wholePhrases(gone sdk.Erasure) erasure.Phrases {
	if len(gone.Texts) > 0 {
		return erasure.Of(gone.Texts...)
	}
	return erasure.All(gone)
}

// goesWith gives the other records of the same facts: their twins and rewordings, the values that they replaced, and superseded ones that hold their words.
func goesWith(view *access.View, doomed []stored.Entry, phrases erasure.Phrases) ([]stored.Entry, error) {
	all := slices.Clone(doomed)
	seen := map[string]bool{}
	for _, entry := range doomed {
		seen[entry.ID] = true
	}
	take := func(entries []stored.Entry, belongs func(stored.Entry) bool) {
		for _, entry := range entries {
			entry = view.Tx.Unseal(entry)
			if !seen[entry.ID] && belongs(entry) {
				seen[entry.ID] = true
				all = append(all, entry)
			}
		}
	}
	superseded, err := supersededHolding(view, phrases, api.P0)
	if err != nil {
		return nil, err
	}
	take(superseded, view.Wrote)
	// What is taken is looked at in its turn.
	for i := 0; i < len(all); i++ {
		entry := all[i]
		earlier, err := view.Tx.SupersededBy(entry.ID)
		if err != nil {
			return nil, err
		}
		take(earlier, func(old stored.Entry) bool { return old.Home == entry.Home && old.By() == entry.By() })
		reworded, err := rewordings(view, entry)
		if err != nil {
			return nil, err
		}
		take(reworded, func(stored.Entry) bool { return true })
		twins, err := view.Tx.ByText(entry.Home, entry.Text)
		if err != nil {
			return nil, err
		}
		// An old value that has since been said again is current in its own right.
		take(twins, func(twin stored.Entry) bool {
			return twin.IsTwinOf(entry.Record) && (twin.Status == api.Superseded || entry.Status != api.Superseded)
		})
	}
	return all[len(doomed):], nil
}
