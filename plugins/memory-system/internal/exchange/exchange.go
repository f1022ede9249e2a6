// Package exchange merges the owner's P3 and P4 memories with those of a remote, for `ganglion sync`.
package exchange

import (
	"cmp"
	"context"
	"slices"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// Exchanger serves one agent.
type Exchanger struct {
	Store    *store.Store
	Scrubber *scrub.Scrubber
	Reviser  *revise.Reviser
}

func travels(level api.Privacy) bool { return level == api.P3 || level == api.P4 }

func refTravels(ref search.Ref) bool { return travels(stored.Label(ref.Label).Privacy()) }

// Exchange implements api.Exchange. It takes what the remote holds, and gives what it should hold.
func (e *Exchanger) Exchange(ctx context.Context, caller sdk.Caller, in api.Shared) (out api.Shared, _ error) {
	inRemote := map[string]bool{}
	for _, gone := range in.Gone {
		inRemote[gone.ID] = true
		followed, _, err := scrub.Write(ctx, e.Scrubber, caller, func(view *access.View) (api.Gone, scrub.Aftermath, error) {
			return e.follow(ctx, view, gone)
		})
		if err != nil {
			return out, err
		}
		out.Gone = append(out.Gone, followed)
	}
	var offered []api.Memory
	for _, theirs := range in.Memories {
		if !inRemote[theirs.ID] && theirs.ID != "" && travels(theirs.Privacy) && stored.IsType(theirs.Type) {
			inRemote[theirs.ID] = true
			offered = append(offered, theirs)
		}
	}
	receipts, err := e.receiveAll(ctx, caller, offered)
	if err != nil {
		return out, err
	}
	for _, one := range receipts {
		if one.leaving != nil {
			out.Gone = append(out.Gone, *one.leaving)
		} else if one.taken {
			out.Received++
		}
	}
	if err := e.disguiseUnsent(ctx, caller, inRemote); err != nil {
		return out, err
	}
	out.Memories, err = access.Write(ctx, e.Store, caller, func(view *access.View) ([]api.Memory, error) {
		return offer(view, in.Remote, out.Gone)
	})
	return out, err
}

// follow does here what another machine did to a memory that has left the remote, and adds what was done to it here since.
//
// Only a forgotten memory is deleted on other machines. One that left the remote because it was made private or was superseded
// stays on them.
func (e *Exchanger) follow(ctx context.Context, view *access.View, gone api.Gone) (_ api.Gone, after scrub.Aftermath, err error) {
	entry, lookupErr := view.OwnByID(gone.ID)
	isLowered := stored.IsLevel(gone.Privacy) && gone.Privacy < entry.Privacy
	switch {
	case lookupErr != nil: // It is not here, or is not ours to change.
		gone.Forgotten = gone.Forgotten || view.Tx.Forgotten.HasID(gone.ID)
	case gone.Forgotten:
		_, after, err = e.Scrubber.Erase(ctx, view, []stored.Entry{entry}, "")
	case !travels(entry.Privacy) && (gone.Privacy == "" || entry.Privacy < gone.Privacy):
		gone.Privacy = entry.Privacy
	case isLowered && entry.Status != api.Superseded && !hasBeenAt(view, entry.ID, gone.Privacy):
		after, err = e.Reviser.SetLevel(ctx, view, entry, gone.Privacy)
	}
	return gone, after, err
}

// hasBeenAt reports whether a memory has been at a level here. If it is higher now, the owner has raised it again.
func hasBeenAt(view *access.View, id string, level api.Privacy) bool {
	events, _ := view.OwnEvents(id) // With no history it is lowered, which is the safe side.
	return slices.ContainsFunc(events, func(event history.Event) bool { return event.BeforePrivacy != "" && event.BeforePrivacy <= level })
}

// disguiseUnsent keeps an id that is a hash of its text out of the remote, whose list of what is gone would keep it.
func (e *Exchanger) disguiseUnsent(ctx context.Context, caller sdk.Caller, inRemote map[string]bool) error {
	rights := access.RightsOf(caller)
	var steps []store.Step
	err := e.Store.ScanInTurns(ctx, refTravels, func(entry stored.Entry) {
		if stored.IsGuessable(entry.ID) && !inRemote[entry.ID] && rights.IsOwnCurrent(entry) {
			steps = append(steps, e.Store.StepFor(entry.Record, func(_ *store.Tx, batch *store.Batch) error {
				batch.Disguise(entry.ID)
				return nil
			}))
		}
	})
	if err != nil {
		return err
	}
	return e.Store.WriteInTurns(ctx, steps)
}

// offer gives the memories that the remote should hold, and records that they have been there.
func offer(view *access.View, remote string, gone []api.Gone) (memories []api.Memory, _ error) {
	skip := map[string]bool{}
	for _, one := range gone {
		skip[one.ID] = true
		skip[view.Tx.Resolve(one.ID)] = true
	}
	err := view.Tx.Scan(refTravels, func(entry stored.Entry) {
		memory, ok := view.Show(entry, access.Browsing)
		if !ok || !view.IsOwnCurrent(entry) || skip[entry.ID] {
			return
		}
		skip[entry.ID] = true
		// What differs from machine to machine would make every sync a change.
		memory.Origin = stored.OriginSync
		memory.Tier = api.Warm
		memory.Status = api.Active
		memory.Time = memory.Time.UTC()
		memories = append(memories, memory)
	})
	if err != nil {
		return nil, err
	}
	ids := api.IDsOf(memories)
	slices.SortFunc(memories, func(a, b api.Memory) int { return cmp.Compare(a.ID, b.ID) })
	return memories, view.Tx.Synced.Add(remote, ids)
}
