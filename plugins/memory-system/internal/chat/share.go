package chat

import (
	"context"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/household"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// share takes 告诉我老婆 right after 记住. At another time, or with no sure name, it may mean a message, and is the model's.
func (r *Responder) share(ctx context.Context, caller sdk.Caller, said phrase.Phrase, dryRun bool) (outcome, error) {
	id := r.Conversations.Read(caller).JustSaved()
	if id == "" || said.AsksMore {
		return outcome{}, nil
	}
	isSure, err := access.Read(ctx, r.Store, caller, func(view *access.View) (bool, error) {
		entry, unknown := view.OwnByID(id)
		_, unsure := household.Find(view, said.Text)
		return unknown == nil && unsure == nil && view.Tx.Now().Sub(entry.Time) < conversation.ListLasts, nil
	})
	switch {
	case err != nil || !isSure:
		return outcome{}, err
	case dryRun:
		return outcome{reply: lang.T("Would change %s.", "将会修改 %s。", id).In(caller.Lang)}, nil
	}
	changed, err := r.Reviser.Share(ctx, caller, api.ShareInput{IDInput: api.IDInput{ID: id}, With: said.Text})
	return outcome{reply: changed.Render(caller.Lang), notice: &conversation.Notice{Intent: said.Intent, IDs: []string{id}}}, err
}
