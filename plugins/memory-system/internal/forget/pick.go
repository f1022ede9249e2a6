package forget

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/sdk"
)

// planPick forgets nothing if a number is not in the list, and shows the list again.
func planPick(view *access.View, pick phrase.Pick, shown *conversation.List) (plan, error) {
	var ids, unknown []string
	for _, place := range pick.Places {
		if place <= phrase.Last {
			place += len(shown.IDs) + 1
		}
		if place < 1 || place > len(shown.IDs) {
			unknown = append(unknown, strconv.Itoa(place))
		} else {
			ids = append(ids, shown.IDs[place-1])
		}
	}
	if len(unknown) > 0 {
		remaining, err := planByIDs(view, shown.IDs)
		return plan{candidates: listed(view, remaining.doomed), unknown: unknown}, err
	}
	planned, err := planByIDs(view, ids)
	planned.picked = true
	return planned, err
}

// updateList puts a plan's candidates in the place of any earlier list, unless the plan picked from that.
// A list that a model was given is not kept, since it may pass it on in another order.
func (f *Forgetter) updateList(ctx context.Context, view *access.View, planned plan) error {
	return f.Conversations.Update(ctx, view.Caller, func(state *conversation.State) {
		switch {
		case planned.picked:
			state.AnswerList()
		case len(planned.candidates) > 0 && !view.Caller.FromModel():
			state.List = &conversation.List{IDs: api.IDsOf(planned.candidates), Via: view.Caller.Via, Time: view.Tx.Now()}
		default:
			state.List = nil
		}
	})
}

// awaitPick has the host pass on the person's next messages, since "2" is no phrase of ours.
// If that fails, a bare number goes to the model, and "forget 2" still picks.
func (f *Forgetter) awaitPick(ctx context.Context, caller sdk.Caller) {
	if caller.Via != sdk.ViaChat || !access.MayKeep(caller) {
		return
	}
	if _, err := sdk.Await.Call(ctx, f.Host, caller, sdk.Awaited{Until: time.Now().Add(conversation.ListLasts)}); err != nil {
		slog.Warn("a pick from a list cannot be awaited", "error", err)
	}
}
