package memory

import (
	"cmp"
	"path/filepath"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

// synced records that a memory has been in a remote, whose history we cannot take it out of.
type synced struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Remote  string `json:"remote"`
}

func (v *visit) syncedPath() string { return filepath.Join(v.store.Dir(), "synced.jsonl") }

func (v *visit) remotesHolding(ids []string) (remotes []string, err error) {
	all, err := durable.ReadLines[synced](v.syncedPath())
	for _, one := range all {
		if slices.Contains(ids, one.ID) && !slices.Contains(remotes, one.Remote) {
			remotes = append(remotes, one.Remote)
		}
	}
	return remotes, err
}

func travels(privacy api.Privacy) bool { return privacy == api.P3 || privacy == api.P4 }

// exchange merges a remote's memories with the owner's P3 and P4 ones, and gives what the remote should hold.
func (v *visit) exchange(in api.Shared) (api.Shared, error) {
	out := api.Shared{Gone: in.Gone}
	met := map[string]bool{}
	for i, one := range in.Gone {
		met[one.ID] = true
		var err error
		if out.Gone[i], err = within(v, (*store.Store).Write, (*visit).follow, one); err != nil {
			return out, err
		}
	}
	corrections, err := within(v, (*store.Store).Read, func(v *visit, _ sdk.None) ([]store.Event, error) { return v.store.Corrections() }, sdk.None{})
	if err != nil {
		return out, err
	}
	var steps []store.Step
	receipts := make([]receipt, len(in.Memories))
	for i, theirs := range in.Memories {
		if met[theirs.ID] || theirs.ID == "" || !travels(theirs.Privacy) || !store.IsType(theirs.Type) {
			continue
		}
		met[theirs.ID] = true
		steps = append(steps, v.store.StepFor(store.Record{Text: theirs.Text, Time: theirs.Time}, func(batch *store.Batch) (err error) {
			receipts[i], err = v.receive(batch, theirs, corrections)
			return err
		}))
	}
	if err := v.store.WriteInTurns(v.ctx, steps); err != nil {
		return out, err
	}
	for _, one := range receipts {
		if one.leaving != nil {
			out.Gone = append(out.Gone, *one.leaving)
		} else if one.taken {
			out.Received++
		}
	}
	if err := v.disguiseUnsent(met); err != nil {
		return out, err
	}
	return within(v, (*store.Store).Write, func(v *visit, shared api.Shared) (api.Shared, error) {
		err := v.offer(in.Remote, &shared)
		return shared, err
	}, out)
}

// follow does here what another machine did to a memory that has left the remote, and adds what was done to it here since.
func (v *visit) follow(gone api.Gone) (api.Gone, error) {
	entry, err := v.ownByID(gone.ID)
	switch {
	case err != nil:
		gone.Forgotten = gone.Forgotten || v.store.Buried(gone.ID)
		return gone, nil // It is not here, or is not ours to change.
	case gone.Forgotten:
		return gone, v.erase([]store.Entry{entry}, "", &api.Forgotten{})
	case !travels(entry.Privacy) && (gone.Privacy == "" || entry.Privacy < gone.Privacy):
		gone.Privacy = entry.Privacy
	case store.IsLevel(gone.Privacy) && gone.Privacy < entry.Privacy && entry.Status != api.Superseded && !v.hasFollowed(entry.ID, gone.Privacy):
		_, err = v.share(api.ShareInput{IDInput: api.IDInput{ID: entry.ID}, Privacy: gone.Privacy})
	}
	return gone, err
}

// hasFollowed reports whether the memory has been at a level here. If it is higher now, the owner has raised it again.
func (v *visit) hasFollowed(id string, level api.Privacy) bool {
	events, _ := v.ownEvents(id) // With no history it is lowered, which is the safe side.
	return slices.ContainsFunc(events, func(event store.Event) bool { return event.BeforePrivacy != "" && event.BeforePrivacy <= level })
}

// receipt is what came of one of the remote's memories.
type receipt struct {
	taken   bool
	leaving *api.Gone
}

// receive takes in one memory, or says why it must leave the remote.
func (v *visit) receive(batch *store.Batch, theirs api.Memory, corrections []store.Event) (receipt, error) {
	ours, err := v.ownByID(theirs.ID)
	switch {
	case sdk.HasCode(err, sdk.NotFound):
		if v.store.Forgot(sdk.OwnerKey, theirs.Text) || v.store.Buried(theirs.ID) {
			return receipt{leaving: &api.Gone{ID: theirs.ID, Forgotten: true}}, nil
		}
		record := store.Record{
			ID: theirs.ID, Text: theirs.Text, Time: theirs.Time, Type: theirs.Type, Privacy: theirs.Privacy, Origin: "sync", Home: sdk.OwnerKey,
			Tags: theirs.Tags, Emotion: &theirs.Emotion, Important: theirs.Important, Unconfirmed: theirs.Unconfirmed, Speaker: theirs.Speaker, Session: theirs.Session,
		}
		batch.Add(record, api.Warm)
		batch.Log(record, v.event(store.ActionSave, record.Origin))
		return receipt{taken: true}, nil
	case err != nil:
		return receipt{}, err
	case !travels(ours.Privacy):
		return receipt{leaving: &api.Gone{ID: theirs.ID, Privacy: ours.Privacy}}, nil
	case ours.Status == api.Superseded:
		return receipt{leaving: &api.Gone{ID: theirs.ID}}, nil
	case ours.Text == theirs.Text || slices.ContainsFunc(corrections, func(e store.Event) bool { return e.ID == ours.ID && e.Before == theirs.Text }):
		return receipt{}, nil
	}
	// It is no text that we corrected, so the correction is theirs. Ours stays in history.
	record, event := adopted(ours.Record, v.caller), v.event(store.ActionCorrect, "sync")
	record.Text, record.Unconfirmed, record.Tags = theirs.Text, theirs.Unconfirmed, withDays(record.Tags, daysOf(theirs.Tags))
	event.Before, event.BeforeTags = ours.Text, daysOf(ours.Tags)
	v.revive(batch, ours, record, event)
	return receipt{taken: true}, nil
}

// disguiseUnsent keeps an id that is a hash of its text out of the remote, whose list of what is gone would keep it.
func (v *visit) disguiseUnsent(inRemote map[string]bool) error {
	var steps []store.Step
	err := v.store.ScanInTurns(v.ctx, func(ref search.Ref) bool { return travels(store.Label(ref.Label).Privacy()) }, func(entry store.Entry) {
		if store.IsGuessable(entry.ID) && !inRemote[entry.ID] && !v.isNotMyCurrent(entry) {
			steps = append(steps, v.store.StepFor(entry.Record, func(batch *store.Batch) error {
				batch.Disguise(entry.ID)
				return nil
			}))
		}
	})
	if err != nil {
		return err
	}
	return v.store.WriteInTurns(v.ctx, steps)
}

func (v *visit) offer(remote string, out *api.Shared) error {
	earlier, err := durable.ReadLines[synced](v.syncedPath())
	if err != nil {
		return err
	}
	skip, known := map[string]bool{}, map[synced]bool{}
	for _, one := range out.Gone {
		skip[one.ID], skip[v.store.Resolve(one.ID)] = true, true
	}
	for _, one := range earlier {
		known[one] = true
	}
	var marks []synced
	err = v.store.Scan(func(ref search.Ref) bool { return travels(store.Label(ref.Label).Privacy()) }, func(entry store.Entry) {
		if memory, ok := v.show(entry, browsing); ok && !v.isNotMyCurrent(entry) && !skip[entry.ID] {
			// What differs from machine to machine would make every sync a change.
			memory.Origin, memory.Tier, memory.Status, memory.Time = "sync", api.Warm, api.Active, memory.Time.UTC()
			skip[entry.ID], out.Memories = true, append(out.Memories, memory)
			if mark := (synced{1, entry.ID, remote}); !known[mark] {
				marks = append(marks, mark)
			}
		}
	})
	if err != nil {
		return err
	}
	slices.SortFunc(out.Memories, func(a, b api.Memory) int { return cmp.Compare(a.ID, b.ID) })
	return durable.AppendLines(v.syncedPath(), marks...)
}
