package exchange

import (
	"context"
	"slices"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// receipt is what came of one of the remote's memories.
type receipt struct {
	taken   bool
	leaving *api.Gone
	// differs means that another machine has corrected it or lowered its level. That reaches its copies, so it is not done in a batch.
	differs bool
}

func (e *Exchanger) receiveAll(ctx context.Context, caller sdk.Caller, memories []api.Memory) ([]receipt, error) {
	corrections, err := access.Read(ctx, e.Store, caller, func(view *access.View) ([]history.Event, error) {
		return view.Tx.History.Corrections()
	})
	if err != nil {
		return nil, err
	}
	rights := access.RightsOf(caller)
	receipts := make([]receipt, len(memories))
	steps := make([]store.Step, len(memories))
	for i, theirs := range memories {
		steps[i] = e.Store.StepFor(stored.Record{Text: theirs.Text, Time: theirs.Time}, func(tx *store.Tx, batch *store.Batch) (err error) {
			receipts[i], err = receive(rights.In(tx), batch, theirs, corrections)
			return err
		})
	}
	return receipts, e.Store.WriteInTurns(ctx, steps)
}

// receive takes in one memory, or says why it must leave the remote.
func receive(view *access.View, batch *store.Batch, theirs api.Memory, corrections []history.Event) (receipt, error) {
	ours, err := view.OwnByID(theirs.ID)
	replacedIt := func(event history.Event) bool { return event.ID == ours.ID && event.Before == theirs.Text }
	switch {
	case sdk.HasCode(err, sdk.NotFound):
		return receiveNew(view, batch, theirs), nil
	case err != nil:
		return receipt{}, err
	case !travels(ours.Privacy):
		return receipt{leaving: &api.Gone{ID: theirs.ID, Privacy: ours.Privacy}}, nil
	case ours.Status == api.Superseded:
		return receipt{leaving: &api.Gone{ID: theirs.ID}}, nil
	}
	// If it is no text that we corrected, the correction is theirs.
	isCorrected := ours.Text != theirs.Text && !slices.ContainsFunc(corrections, replacedIt)
	return receipt{taken: isCorrected, differs: isCorrected || isLoweredTo(view, ours, theirs.Privacy)}, nil
}

// revise gives a memory the remote's level if that is lower, and its text if that is a correction. Ours stays in history.
func (e *Exchanger) revise(ctx context.Context, view *access.View, theirs api.Memory, isCorrected bool) (after scrub.Aftermath, err error) {
	ours, err := view.OwnByID(theirs.ID)
	if err == nil && isLoweredTo(view, ours, theirs.Privacy) {
		if after, err = e.Reviser.SetLevel(ctx, view, ours, theirs.Privacy); err == nil {
			ours, err = view.OwnByID(theirs.ID)
		}
	}
	if err != nil || !isCorrected {
		return after, err
	}
	record := ours.Adopted(view.Caller.Via)
	record.Text = theirs.Text
	record.Unconfirmed = theirs.Unconfirmed
	record.Tags = stored.WithDays(record.Tags, stored.DaysOf(theirs.Tags))
	event := view.EventFrom(history.Correct, stored.OriginSync)
	event.Before = ours.Text
	event.BeforeTags = stored.DaysOf(ours.Tags)
	batch := view.Tx.Begin()
	corrected := batch.Revive(ours, record, event)
	more, err := e.Scrubber.Commit(ctx, view, batch, ours.Record, corrected.Record)
	return after.And(more), err
}

func receiveNew(view *access.View, batch *store.Batch, theirs api.Memory) receipt {
	if view.Tx.Forgotten.HasText(sdk.OwnerKey, theirs.Text) || view.Tx.Forgotten.HasID(theirs.ID) {
		return receipt{leaving: &api.Gone{ID: theirs.ID, Forgotten: true}}
	}
	record := stored.Record{
		ID:          theirs.ID,
		Text:        theirs.Text,
		Time:        theirs.Time,
		Type:        theirs.Type,
		Privacy:     theirs.Privacy,
		Origin:      stored.OriginSync,
		Home:        sdk.OwnerKey,
		Tags:        theirs.Tags,
		Emotion:     &theirs.Emotion,
		Important:   theirs.Important,
		Unconfirmed: theirs.Unconfirmed,
		Speaker:     theirs.Speaker,
		Session:     theirs.Session,
	}
	batch.Add(record, api.Warm)
	batch.Log(record, view.EventFrom(history.Save, record.Origin))
	return receipt{taken: true}
}
