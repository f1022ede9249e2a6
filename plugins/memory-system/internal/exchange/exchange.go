// Package exchange merges the owner's P3 and P4 memories with those of a remote, for `ganglion sync`.
package exchange

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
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
		var followed api.Gone
		err := e.change(ctx, caller, func(view *access.View) (after scrub.Aftermath, err error) {
			followed, after, err = e.follow(ctx, view, gone)
			return after, err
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
	for i, one := range receipts {
		if one.differs {
			revise := func(view *access.View) (scrub.Aftermath, error) { return e.revise(ctx, view, offered[i], one.taken) }
			if err := e.change(ctx, caller, revise); err != nil {
				return out, err
			}
		}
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

// change fails if a copy could not be erased, since the next sync would find nothing to do and say nothing.
func (e *Exchanger) change(ctx context.Context, caller sdk.Caller, work func(*access.View) (scrub.Aftermath, error)) error {
	_, left, err := scrub.Write(ctx, e.Scrubber, caller, func(view *access.View) (sdk.None, scrub.Aftermath, error) {
		after, err := work(view)
		return sdk.None{}, after, err
	})
	if err != nil || len(left.Failures) == 0 {
		return err
	}
	causes := strings.Join(left.Failures, "; ")
	return sdk.Fail(sdk.Failed,
		lang.T("what another machine took back still has copies here: %s", "另一台机器撤回的内容在本机仍有副本：%s", causes),
		lang.T("Mend that, say “forget” with those words here, and sync again.", "请解决该问题，在本机用那些话再说一次“忘记”，然后重新同步。"))
}

// follow does here what another machine did to a memory that has left the remote, and adds what was done to it here since.
//
// Only a forgotten memory is deleted on other machines. One that left the remote because it was made private or was superseded
// stays on them.
func (e *Exchanger) follow(ctx context.Context, view *access.View, gone api.Gone) (_ api.Gone, after scrub.Aftermath, err error) {
	if gone.Forgotten {
		// One that cannot be decrypted goes too.
		entries, err := view.Tx.ByID(gone.ID)
		at := slices.IndexFunc(entries, func(entry stored.Entry) bool { return view.AtHome(entry) && view.Wrote(entry) })
		if err == nil && at >= 0 {
			_, after, err = e.Scrubber.Erase(ctx, view, []stored.Entry{view.Tx.Unseal(entries[at])}, "")
		}
		return gone, after, err
	}
	entry, lookupErr := view.OwnByID(gone.ID)
	switch {
	case lookupErr != nil: // It is not here, or is not ours to change.
		gone.Forgotten = view.Tx.Forgotten.HasID(gone.ID)
	case !travels(entry.Privacy) && (gone.Privacy == "" || entry.Privacy < gone.Privacy):
		gone.Privacy = entry.Privacy
	case isLoweredTo(view, entry, gone.Privacy):
		after, err = e.Reviser.SetLevel(ctx, view, entry, gone.Privacy)
	}
	return gone, after, err
}

// isLoweredTo reports whether a memory should take a level that it has on another machine.
func isLoweredTo(view *access.View, entry stored.Entry, level api.Privacy) bool {
	return stored.IsLevel(level) && level < entry.Privacy && entry.Status != api.Superseded && !hasBeenAt(view, entry.ID, level)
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
