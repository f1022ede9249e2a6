// Package revise changes a memory that is saved: its text, its level or its tier. It also shows those changes, and undoes them.
package revise

import (
	"context"
	"slices"
	"time"

	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/household"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Reviser serves one agent.
type Reviser struct {
	Conversations *conversation.Folder
	Scrubber      *scrub.Scrubber
}

// change is a revision that is ready to commit.
type change struct {
	batch    *store.Batch
	old, now stored.Entry
	restored []stored.Entry // What an undone save had replaced.
}

// write enters the store, plans a change there, and commits it.
func (r *Reviser) write(ctx context.Context, caller sdk.Caller, plan func(*access.View) (change, error)) (api.Changed, error) {
	changed, left, err := scrub.Write(ctx, r.Scrubber, caller, func(view *access.View) (api.Changed, scrub.Aftermath, error) {
		planned, err := plan(view)
		if err != nil {
			return api.Changed{}, scrub.Aftermath{}, err
		}
		changed := api.Changed{Note: save.NoteOn(planned.now.Record), Restored: view.ShowAll(planned.restored, access.Browsing)}
		changed.Memory, _ = view.Show(planned.now, access.Asked)
		after, err := r.Scrubber.Commit(ctx, view, planned.batch, planned.old.Record, planned.now.Record)
		return changed, after, err
	})
	changed.Include(left)
	return changed, err
}

// revived is the change that makes record the current content of an entry.
func revived(view *access.View, old stored.Entry, record stored.Record, event history.Event) change {
	batch := view.Tx.Begin()
	now := batch.Revive(old, record.Adopted(view.Caller.Via), event)
	return change{batch: batch, old: old, now: now}
}

// currentByID is OwnByID for a change that makes no sense on a superseded record.
func currentByID(view *access.View, id string) (stored.Entry, error) {
	entry, err := view.OwnByID(id)
	if err == nil && entry.Status == api.Superseded {
		return entry, sdk.Fail(sdk.InvalidInput,
			lang.T("%s has been superseded", "%s 已被取代", id),
			lang.T("Undo that first, or change the memory that replaced it.", "请先撤销，或修改取代它的那条记忆。"))
	}
	return entry, err
}

// asSeen is currentByID for a change that was made to a text on a screen.
func asSeen(view *access.View, id string, seen api.Seen) (stored.Entry, error) {
	entry, err := currentByID(view, id)
	if err != nil {
		return entry, err
	}
	return entry, checkSeen(entry, seen)
}

func checkSeen(entry stored.Entry, seen api.Seen) error {
	if seen.Was != "" && seen.Was != entry.Text || seen.WasPrivacy != "" && seen.WasPrivacy != entry.Privacy {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("%s has been changed since you saw it, so nothing was saved", "%s 在你查看之后被修改过，因此没有保存", entry.ID),
			lang.T("See how it stands now, and try again.", "请先看看它现在的内容，再试一次。"))
	}
	return nil
}

// Correct implements api.Correct.
func (r *Reviser) Correct(ctx context.Context, caller sdk.Caller, in api.CorrectInput) (api.Changed, error) {
	return r.write(ctx, caller, func(view *access.View) (change, error) {
		old, err := asSeen(view, in.ID, in.Seen)
		if err != nil {
			return change{}, err
		}
		if err := access.CheckKeep(caller); err != nil {
			return change{}, err
		}
		record, err := reworded(old.Record, in.Text, view.Tx.Now())
		if err != nil {
			return change{}, err
		}
		var confirmed []string
		if !old.Unconfirmed {
			confirmed = []string{old.Text}
		}
		record.Unconfirmed = !r.Conversations.Confirms(caller, caller.Author(), in.Text, confirmed...)
		event := view.Event(history.Correct)
		event.Before = old.Text
		event.BeforeUnconfirmed = old.Unconfirmed
		event.BeforeTags = stored.DaysOf(old.Tags)
		return revived(view, old, record, event), nil
	})
}

// reworded gives a record another text, with the days and the level that go with that.
func reworded(old stored.Record, text string, now time.Time) (stored.Record, error) {
	record := old
	record.Text = text
	// The old days stay where the new text names them in the same words: 明天 is still the day after it was first said.
	if days := stored.DaysIn(text, now); len(days) == 0 || !slices.Equal(days, stored.DaysIn(old.Text, now)) {
		record.Tags = stored.WithDays(record.Tags, days)
	}
	record, err := stored.Tidied(record)
	if err != nil {
		return record, err
	}
	// One who has shared a secret on purpose means its next value to be shared too.
	if redact.HasSecret(record.Text) && (old.Privacy == api.P1 || !redact.HasSecret(old.Text)) {
		record.Privacy = api.P0
	}
	return record, nil
}

// Share implements api.Share.
func (r *Reviser) Share(ctx context.Context, caller sdk.Caller, in api.ShareInput) (api.Changed, error) {
	return r.write(ctx, caller, func(view *access.View) (change, error) {
		old, err := asSeen(view, in.ID, in.Seen)
		if err != nil {
			return change{}, err
		}
		if in.With == "" {
			return shared(view, old, in.Privacy, ""), nil
		}
		if in.Privacy == api.P0 {
			return change{}, sdk.Fail(sdk.InvalidInput, lang.T("P0 is for its author alone", "P0 只有作者本人能看到"),
				lang.T("Leave out the level.", "请去掉级别。"))
		}
		guest, err := household.Find(view, in.With)
		if err != nil {
			return change{}, err
		}
		return shared(view, old, api.P1, guest), nil
	})
}

// SetLevel is Share for a current entry of the caller's own. Use it inside scrub.Write.
func (r *Reviser) SetLevel(ctx context.Context, view *access.View, entry stored.Entry, level api.Privacy) (scrub.Aftermath, error) {
	planned := shared(view, entry, level, "")
	return r.Scrubber.Commit(ctx, view, planned.batch, planned.old.Record, planned.now.Record)
}

func shared(view *access.View, old stored.Entry, level api.Privacy, guest string) change {
	record := old.Record
	record.Privacy = level
	record.SharedWith = guest
	event := view.Event(history.Share)
	event.BeforePrivacy = old.Privacy
	event.BeforeSharedWith = old.SharedWith
	return revived(view, old, record, event)
}

// Archive implements api.Archive.
func (r *Reviser) Archive(ctx context.Context, caller sdk.Caller, in api.IDInput) (api.Changed, error) {
	return r.write(ctx, caller, func(view *access.View) (change, error) {
		old, err := currentByID(view, in.ID)
		if err != nil {
			return change{}, err
		}
		batch := view.Tx.Begin()
		record := old.Adopted(caller.Via)
		if old.Tier != api.Cold {
			batch.Replace(old, record, api.Cold)
			batch.Log(record, view.Event(history.Archive))
		}
		return change{batch: batch, old: old, now: stored.Entry{Record: record, Tier: api.Cold}}, nil
	})
}
