package profile

import (
	"context"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Edit implements api.EditProfile.
func (p *Profiles) Edit(ctx context.Context, caller sdk.Caller, in api.ProfileInput) (api.Profile, error) {
	enter := access.Write[Selection]
	if in.Add+in.Remove == "" {
		enter = access.Read[Selection]
	}
	chosen, err := enter(ctx, p.Store, caller, func(view *access.View) (Selection, error) {
		if err := place(ctx, view, in.Remove, false); err != nil {
			return Selection{}, err
		}
		if err := place(ctx, view, in.Add, true); err != nil {
			return Selection{}, err
		}
		return p.Of(view)
	})
	return chosen.Profile, err
}

// place puts a memory in the profile or takes it out. With no id it does nothing.
func place(ctx context.Context, view *access.View, id string, inProfile bool) error {
	if id == "" {
		return nil
	}
	entry, err := view.OwnByID(id)
	if err != nil {
		return err
	}
	if err := checkPlace(entry, inProfile); err != nil {
		return err
	}
	record := entry.Adopted(view.Caller.Via)
	record.Core = &inProfile
	batch := view.Tx.Begin()
	batch.Revive(entry, record, view.Event(history.Profile))
	return batch.Commit(ctx)
}

func checkPlace(entry stored.Entry, inProfile bool) error {
	switch {
	case entry.Status == api.Superseded:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("%s has been superseded", "%s 已被取代", entry.ID),
			lang.T("Name the memory that replaced it.", "请改用取代它的那条记忆。"))
	case inProfile && (entry.Privacy == api.P0 || entry.Unconfirmed):
		return sdk.Fail(sdk.Denied,
			lang.T("%s is private or unconfirmed, and is never attached to a turn", "%s 是私密或未确认的记忆，不会附在对话中", entry.ID),
			lang.T("Share it as P1, or say it yourself with \"remember\".", "请把它改为 P1，或自己用「记住」再说一次。"))
	}
	return nil
}
