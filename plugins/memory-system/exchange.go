package memory

import (
	"cmp"
	"path/filepath"
	"slices"

	"ganglion/internal/durable"
	"ganglion/internal/search"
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
	gone := map[string]bool{}
	for _, one := range in.Gone {
		gone[one.ID] = true
		if entry, err := v.ownByID(one.ID); err == nil && one.Forgotten {
			if _, err := v.erase([]store.Entry{entry}); err != nil {
				return out, err
			}
		}
	}
	history, err := v.store.History()
	if err != nil {
		return out, err
	}
	forgotten := map[string]bool{}
	for _, event := range history {
		forgotten[event.ID] = forgotten[event.ID] || event.Action == store.ActionForget
	}
	// One that left because it was lowered or superseded is still on the other machines.
	for i, one := range out.Gone {
		out.Gone[i].Forgotten = one.Forgotten || forgotten[one.ID]
	}
	batch := v.store.Begin()
	for _, theirs := range in.Memories {
		if gone[theirs.ID] || theirs.ID == "" || !travels(theirs.Privacy) || !store.IsType(theirs.Type) {
			continue
		}
		leaving, err := v.receive(batch, theirs, history, &out)
		if err != nil {
			return out, err
		}
		if gone[theirs.ID] = true; leaving != nil {
			out.Gone = append(out.Gone, *leaving)
		}
	}
	if err := v.commit(batch); err != nil {
		return out, err
	}
	return out, v.offer(in.Remote, &out)
}

// receive takes in one memory, or says why it must leave the remote.
func (v *visit) receive(batch *store.Batch, theirs api.Memory, history []store.Event, out *api.Shared) (*api.Gone, error) {
	ours, err := v.ownByID(theirs.ID)
	switch {
	case sdk.HasCode(err, sdk.NotFound):
		if v.store.Forgot(sdk.OwnerKey, theirs.Text) || slices.ContainsFunc(history, func(e store.Event) bool { return e.ID == theirs.ID && e.Action == store.ActionForget }) {
			return &api.Gone{ID: theirs.ID, Forgotten: true}, nil
		}
		record := store.Record{
			ID: theirs.ID, Text: theirs.Text, Time: theirs.Time, Type: theirs.Type, Privacy: theirs.Privacy, Origin: "sync", Home: sdk.OwnerKey,
			Tags: theirs.Tags, Emotion: &theirs.Emotion, Important: theirs.Important, Unconfirmed: theirs.Unconfirmed, Speaker: theirs.Speaker, Session: theirs.Session,
		}
		batch.Add(record, api.Warm)
		batch.Log(record, v.event(store.ActionSave, record.Origin))
		out.Received++
	case err != nil:
		return nil, err
	case !travels(ours.Privacy) || ours.Status == api.Superseded:
		return &api.Gone{ID: theirs.ID}, nil
	case ours.Text != theirs.Text && !slices.ContainsFunc(history, func(e store.Event) bool { return e.ID == ours.ID && e.Before == theirs.Text }):
		// It is no text that we corrected, so the correction is theirs. Ours stays in history.
		record, event := adopted(ours.Record, v.caller), v.event(store.ActionCorrect, "sync")
		record.Text, record.Unconfirmed, event.Before = theirs.Text, theirs.Unconfirmed, ours.Text
		v.revive(batch, ours, record, event)
		out.Received++
	}
	return nil, nil
}

func (v *visit) offer(remote string, out *api.Shared) error {
	earlier, err := durable.ReadLines[synced](v.syncedPath())
	if err != nil {
		return err
	}
	skip, known := map[string]bool{}, map[synced]bool{}
	for _, one := range out.Gone {
		skip[one.ID] = true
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
