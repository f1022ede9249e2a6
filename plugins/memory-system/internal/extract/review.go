package extract

import (
	"context"
	"maps"
	"slices"

	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
)

// withdraw takes back the sentences that a pattern saved and that the model finds untrue. They stay in the history.
func (e *Extractor) withdraw(ctx context.Context, b batch, ids []string) error {
	for _, shown := range b.memories {
		if !isUnchecked(shown) || !slices.Contains(ids, shown.ID) {
			continue
		}
		_, err := access.Write(ctx, e.Scrubber.Store, e.Owner, func(view *access.View) (bool, error) {
			entry, isThere, err := view.Tx.Reload(shown)
			if err != nil || !isThere {
				return false, err
			}
			return true, revise.Withdraw(ctx, view, entry)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// giveCues stores the cues of older memories, and counts those. One that was asked about and got none is not a reason for another call.
func (e *Extractor) giveCues(ctx context.Context, b batch, answer reply) (int, error) {
	ids := slices.Concat(slices.Collect(maps.Keys(answer.Cues)), b.withheld, b.askedAbout())
	slices.Sort(ids)
	return access.Write(ctx, e.Scrubber.Store, e.Owner, func(view *access.View) (cued int, _ error) {
		changes := view.Tx.Begin()
		for _, id := range slices.Compact(ids) {
			entries, err := view.Tx.ByID(id)
			if err != nil {
				return 0, err
			}
			if len(entries) > 0 && b.isAsShown(entries[0]) && cue(view, changes, entries[0], answer.Cues[id]) {
				cued++
			}
		}
		return cued, changes.Commit(ctx)
	})
}

// isAsShown is false for a memory that was corrected while the model was at work. Its cues would be the old text's.
func (b batch) isAsShown(entry stored.Entry) bool {
	return !slices.ContainsFunc(b.memories, func(shown stored.Entry) bool { return shown.ID == entry.ID && shown.Text != entry.Text })
}

func cue(view *access.View, changes *store.Batch, entry stored.Entry, proposed []string) (wasCued bool) {
	if !entry.LacksCues() {
		return false
	}
	record := entry.Record
	if !redact.HasSecret(record.Text) {
		record.Cues = slices.DeleteFunc(stored.UsableCues(proposed), func(cue string) bool { return len(scrub.ForgottenIn(view, cue)) > 0 })
	}
	record.Reviewed = len(record.Cues) == 0
	if !record.Reviewed || !entry.Reviewed {
		changes.Replace(entry, record, entry.Tier)
	}
	return !record.Reviewed
}
