// Package save turns a draft into a memory: it checks it, notices a repeat, and supersedes the value that it replaces.
package save

import (
	"context"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/profile"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxGuestRecords keeps a stranger or a group from filling the owner's disk.
const maxGuestRecords = 5000

// Saver serves one agent.
type Saver struct {
	Store         *store.Store
	Conversations *conversation.Folder
	Scrubber      *scrub.Scrubber
	Profiles      *profile.Profiles
}

// Save implements api.Save.
func (s *Saver) Save(ctx context.Context, caller sdk.Caller, in api.SaveInput) (api.Saved, error) {
	draft := Draft{
		Text:      in.Text,
		WrittenBy: caller.Author(),
		Origin:    string(caller.Via),
		Type:      in.Type,
		Tags:      in.Tags,
		Privacy:   in.Privacy,
		Emotion:   in.Emotion,
		Important: in.Important,
		Cues:      in.Cues,
	}
	if in.Privacy != api.P0 && len(in.Tags)+stored.MaxDays <= stored.MaxTags {
		draft = draft.Dated(s.Store.Now())
	}
	return s.SaveDraft(ctx, caller, draft)
}

// SaveDraft enters the store and keeps one draft.
func (s *Saver) SaveDraft(ctx context.Context, caller sdk.Caller, draft Draft) (api.Saved, error) {
	saved, left, err := scrub.Write(ctx, s.Scrubber, caller, func(view *access.View) (api.Saved, scrub.Aftermath, error) {
		return s.Keep(ctx, view, draft)
	})
	saved.Include(left)
	return saved, err
}

// Keep stores a draft, unless its author has said the same before, and supersedes what it replaces. Use it inside scrub.Write.
func (s *Saver) Keep(ctx context.Context, view *access.View, draft Draft) (api.Saved, scrub.Aftermath, error) {
	planned, err := s.plan(view, draft)
	if err != nil {
		return api.Saved{}, scrub.Aftermath{}, err
	}
	after, err := s.Scrubber.Commit(ctx, view, planned.batch, planned.old, planned.record)
	if err == nil && planned.record.InProfile() && !planned.record.IsUnasked() {
		planned.saved.Note = strings.TrimSpace(planned.saved.Note + "\n" + s.Profiles.NoteOnSaving(view, planned.record.ID))
	}
	return planned.saved, after, err
}

// plan is a save that is ready to commit.
type plan struct {
	batch  *store.Batch
	old    stored.Record // The zero value, unless the draft is a repeat.
	record stored.Record
	saved  api.Saved
}

func (s *Saver) plan(view *access.View, draft Draft) (plan, error) {
	if err := access.CheckKeep(view.Caller); err != nil {
		return plan{}, err
	}
	record, err := stored.Tidied(draft.record(view.Caller, view.Tx.Now()))
	if err != nil {
		return plan{}, err
	}
	record.Unconfirmed = !s.Conversations.Confirms(view.Caller, draft.WrittenBy, draft.Text)
	same, err := view.Tx.ByText(record.Home, record.Text)
	if err != nil {
		return plan{}, err
	}
	choseLevel := draft.Privacy != ""
	if at := slices.IndexFunc(same, view.IsOwnCurrent); at >= 0 {
		return planRepeat(view, same[at], record, choseLevel), nil
	}
	replaced := draft.Replaces
	if record.Origin != stored.OriginLearned {
		replaced, err = replacedBy(view, record)
	}
	if err != nil {
		return plan{}, err
	}
	return planNew(view, record, replaced, choseLevel)
}

func planNew(view *access.View, record stored.Record, replaced []stored.Entry, choseLevel bool) (plan, error) {
	if record.Home != sdk.OwnerKey && view.Tx.CountAt(record.Home) >= maxGuestRecords {
		return plan{}, sdk.Fail(sdk.Denied,
			lang.T("this chat has reached its limit of %d memories", "这个对话的记忆已达到 %d 条的上限", maxGuestRecords),
			lang.T("Forget some first.", "请先删除一些。"))
	}
	batch := view.Tx.Begin()
	for _, old := range replaced {
		// A memory that replaces a P0 one stays P0 unless the user chose a level.
		// Otherwise a new password that the detector misses would be stored in the clear.
		if old.Privacy == api.P0 && !choseLevel {
			record.Privacy = api.P0
		}
		batch.Supersede(old, record.ID, view.Event(history.Supersede))
	}
	tier := view.Tx.TierFor(record)
	batch.Add(record, tier)
	batch.Log(record, view.EventFrom(history.Save, record.Origin))
	saved := api.Saved{Replaced: showReplaced(view, replaced), Note: NoteOn(record)}
	saved.Memory, _ = view.Show(stored.Entry{Record: record, Tier: tier}, access.Asked)
	return plan{batch: batch, record: record, saved: saved}, nil
}

// replacedBy finds the author's earlier values for the same thing. What a model made up replaces nothing.
func replacedBy(view *access.View, record stored.Record) ([]stored.Entry, error) {
	slot := record.Slot()
	if slot == "" || record.Unconfirmed || facts.MayDescribe(record.Text) {
		return nil, nil
	}
	earlier, err := view.Tx.BySlot(record.Home, slot)
	return slices.DeleteFunc(earlier, func(old stored.Entry) bool {
		return !view.IsOwnCurrent(old) || old.Origin == stored.OriginHand
	}), err
}

// showReplaced says that a P0 memory was replaced, and not what it said.
func showReplaced(view *access.View, replaced []stored.Entry) []api.Memory {
	shown := view.ShowAll(replaced, access.Browsing)
	for _, old := range replaced {
		if old.Privacy == api.P0 {
			at := old.Time.In(view.Tx.Zone())
			shown = append(shown, api.Memory{ID: old.ID, Text: redact.Marker, Time: at, Privacy: api.P0, Tags: []string{}})
		}
	}
	return shown
}

// NoteOn explains an unconfirmed record to the model that wrote it. For any other it is "".
func NoteOn(record stored.Record) string {
	if !record.Unconfirmed {
		return ""
	}
	return "Unconfirmed, because these are not the user's own words: it can be searched for, and is never attached to a turn. " +
		`Save what the user said as they said it, or have them say "remember: <the text>".`
}
