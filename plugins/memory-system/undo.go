package memory

import (
	"slices"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// standing drops from a history the events that were undone, those of forgotten memories, and those that cannot be undone.
func standing(events []store.Event) []store.Event {
	var kept []store.Event
	for _, event := range events {
		switch event.Action {
		case store.ActionSave, store.ActionCorrect, store.ActionShare, store.ActionArchive:
			kept = append(kept, event)
		case store.ActionForget:
			kept = slices.DeleteFunc(kept, func(e store.Event) bool { return e.ID == event.ID })
		case store.ActionUndo:
			if at := lastIndex(kept, func(e store.Event) bool { return e.ID == event.ID && e.Action == event.Undid }); at >= 0 {
				kept = slices.Delete(kept, at, at+1)
			}
		}
	}
	return kept
}

func lastIndex(events []store.Event, matches func(store.Event) bool) int {
	for i, event := range slices.Backward(events) {
		if matches(event) {
			return i
		}
	}
	return -1
}

// undo takes back the latest change to what a memory says or who sees it. With
// none, it brings the memory out of the archive, or else withdraws its save.
func (v *visit) undo(in api.UndoInput) (api.Changed, error) {
	in.ID = v.store.Resolve(in.ID)
	all, err := v.ownEvents(in.ID)
	if err != nil {
		return api.Changed{}, err
	}
	events, mine := standing(all), func(e store.Event) bool { return e.By == v.caller.Person() }
	if in.ID == "" {
		if at := lastIndex(all, mine); at >= 0 && (all[at].Action == store.ActionForget || all[at].Action == store.ActionImport) {
			return api.Changed{}, sdk.Fail(sdk.Denied, lang.T("the last change (%s) cannot be undone", "上一次操作（%s）无法撤销", all[at].Action), lang.T("Name a memory by its id to undo a change to it.", "要撤销某条记忆的修改，请给出它的编号。"))
		}
		at := lastIndex(events, mine)
		if at < 0 {
			return api.Changed{}, sdk.Fail(sdk.NotFound, lang.T("there is nothing to undo", "没有可以撤销的操作"), lang.T("The history lists each change.", "历史记录中列出了每一次修改。"))
		}
		in.ID = events[at].ID
	}
	old, err := v.ownByID(in.ID)
	if err != nil {
		return api.Changed{}, err
	}
	record, batch, event := adopted(old.Record, v.caller), v.store.Begin(), v.event(store.ActionUndo, string(v.caller.Via))
	edit := lastIndex(events, func(e store.Event) bool {
		return e.ID == in.ID && (e.Action == store.ActionCorrect || e.Action == store.ActionShare)
	})
	switch {
	case old.Status == api.Superseded:
		event.Undid = store.ActionSupersede
	case edit >= 0 && events[edit].Action == store.ActionShare:
		event.Undid, record.Privacy = store.ActionShare, events[edit].BeforePrivacy
	case edit >= 0:
		event.Undid, event.Before = store.ActionCorrect, old.Text
		record.Text, record.Unconfirmed = v.store.Earlier(events[edit]), events[edit].BeforeUnconfirmed
		record.Tags = withDays(record.Tags, events[edit].BeforeTags)
		if record.Text == "" {
			return api.Changed{}, sdk.Fail(sdk.Denied, lang.T("the earlier text of %s has been forgotten", "%s 之前的内容已被忘记", in.ID), lang.T("Correct the memory instead.", "请改用更正。"))
		}
	case old.Tier == api.Cold:
		event.Undid = store.ActionArchive
	default:
		event.Undid = store.ActionSave
		return v.withdraw(batch, old, record, event)
	}
	return v.changed(batch, old, v.revive(batch, old, record, event))
}

// withdraw leaves a memory in history only, and makes current again what it had replaced.
func (v *visit) withdraw(batch *store.Batch, old store.Entry, record store.Record, event store.Event) (api.Changed, error) {
	replaced, err := v.store.SupersededBy(old.ID)
	if err != nil {
		return api.Changed{}, err
	}
	var restored []store.Entry
	for _, earlier := range replaced {
		if v.wrote(earlier) {
			restored = append(restored, v.revive(batch, earlier, earlier.Record, v.event(store.ActionRestore, event.Origin)))
		}
	}
	record.Status = api.Superseded
	batch.Replace(old, record, api.Cold)
	batch.Log(record, event)
	result, err := v.changed(batch, old, store.Entry{Record: record, Tier: api.Cold})
	result.Restored = v.showAll(restored, browsing)
	return result, err
}
