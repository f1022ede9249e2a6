package revise

import (
	"context"
	"slices"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Undo implements api.Undo. It takes back the latest change to what a memory says or who sees it.
// With none, it brings the memory out of the archive, or else withdraws its save.
func (r *Reviser) Undo(ctx context.Context, caller sdk.Caller, in api.UndoInput) (api.Changed, error) {
	return r.write(ctx, caller, func(view *access.View) (change, error) {
		id := view.Tx.Resolve(in.ID)
		events, err := view.OwnEvents(id)
		if err != nil {
			return change{}, err
		}
		if id == "" {
			id, err = lastChanged(events, caller.Person())
			if err != nil {
				return change{}, err
			}
		}
		entry, err := view.OwnByID(id)
		if err == nil {
			err = checkSeen(entry, in.Seen)
		}
		if err != nil {
			return change{}, err
		}
		if in.Save {
			return planWithdrawal(view, id)
		}
		return planUndo(view, id, standing(events))
	})
}

// lastChanged gives the id of the memory that a person's last change was to.
func lastChanged(events []history.Event, person string) (string, error) {
	isTheirs := func(event history.Event) bool { return event.By == person }
	if at := lastIndex(events, isTheirs); at >= 0 && (events[at].Action == history.Forget || events[at].Action == history.Import) {
		return "", sdk.Fail(sdk.Denied,
			lang.T("the last change (%s) cannot be undone", "上一次操作（%s）无法撤销", events[at].Action),
			lang.T("Name a memory by its id to undo a change to it.", "要撤销某条记忆的修改，请给出它的编号。"))
	}
	events = standing(events)
	at := lastIndex(events, isTheirs)
	if at < 0 {
		return "", sdk.Fail(sdk.NotFound,
			lang.T("there is nothing to undo", "没有可以撤销的操作"),
			lang.T("The history lists each change.", "历史记录中列出了每一次修改。"))
	}
	return events[at].ID, nil
}

func planWithdrawal(view *access.View, id string) (change, error) {
	old, err := currentByID(view, id)
	if err != nil {
		return change{}, err
	}
	event := view.Event(history.Undo)
	event.Undid = history.Save
	return withdrawn(view, old, event)
}

func planUndo(view *access.View, id string, events []history.Event) (change, error) {
	old, err := view.OwnByID(id)
	if err != nil {
		return change{}, err
	}
	record := old.Record
	event := view.Event(history.Undo)
	edit := lastIndex(events, func(e history.Event) bool {
		return e.ID == id && (e.Action == history.Correct || e.Action == history.Share)
	})
	switch {
	case old.Status == api.Superseded:
		event.Undid = history.Supersede
	case edit >= 0 && events[edit].Action == history.Share:
		event.Undid = history.Share
		record.Privacy = events[edit].BeforePrivacy
		record.SharedWith = events[edit].BeforeSharedWith
	case edit >= 0:
		event.Undid = history.Correct
		event.Before = old.Text
		record.Text = view.Tx.History.Earlier(events[edit])
		record.Unconfirmed = events[edit].BeforeUnconfirmed
		record.Tags = stored.WithDays(record.Tags, events[edit].BeforeTags)
		if record.Text == "" {
			return change{}, sdk.Fail(sdk.Denied,
				lang.T("the earlier text of %s has been forgotten", "%s 之前的内容已被忘记", id),
				lang.T("Correct the memory instead.", "请改用更正。"))
		}
	case old.Tier == api.Cold:
		event.Undid = history.Archive
	default:
		event.Undid = history.Save
		return withdrawn(view, old, event)
	}
	return revived(view, old, record, event), nil
}

// withdrawn leaves a memory in history only, and makes current again what it had replaced.
func withdrawn(view *access.View, old stored.Entry, event history.Event) (change, error) {
	replaced, err := view.Tx.SupersededBy(old.ID)
	if err != nil {
		return change{}, err
	}
	batch := view.Tx.Begin()
	var restored []stored.Entry
	for _, earlier := range replaced {
		if view.Wrote(earlier) {
			restored = append(restored, batch.Revive(earlier, earlier.Record, view.Event(history.Restore)))
		}
	}
	record := old.Adopted(view.Caller.Via)
	record.Status = api.Superseded
	batch.Replace(old, record, api.Cold)
	batch.Log(record, event)
	return change{batch: batch, old: old, now: stored.Entry{Record: record, Tier: api.Cold}, restored: restored}, nil
}

// standing drops from a history the events that were undone, those of forgotten memories, and those that cannot be undone.
func standing(events []history.Event) (kept []history.Event) {
	for _, event := range events {
		switch event.Action {
		case history.Save, history.Correct, history.Share, history.Archive:
			kept = append(kept, event)
		case history.Forget:
			kept = slices.DeleteFunc(kept, func(e history.Event) bool { return e.ID == event.ID })
		case history.Undo:
			if at := lastIndex(kept, func(e history.Event) bool { return e.ID == event.ID && e.Action == event.Undid }); at >= 0 {
				kept = slices.Delete(kept, at, at+1)
			}
		}
	}
	return kept
}

func lastIndex(events []history.Event, matches func(history.Event) bool) int {
	for i, event := range slices.Backward(events) {
		if matches(event) {
			return i
		}
	}
	return -1
}

// Withdraw takes back a memory's save. Use it inside the store's Write.
func Withdraw(ctx context.Context, view *access.View, entry stored.Entry) error {
	event := view.EventFrom(history.Undo, stored.OriginLearned)
	event.Undid = history.Save
	planned, err := withdrawn(view, entry, event)
	if err != nil {
		return err
	}
	return planned.batch.Commit(ctx)
}
