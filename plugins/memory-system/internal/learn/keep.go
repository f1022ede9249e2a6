package learn

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// patience is short, since nobody asked for this and it can wait.
const patience = time.Second

// keepDue stores the caller's points that are due, and only then lets them go. If the store is busy they wait for the next turn.
func (l *Learner) keepDue(ctx context.Context, caller sdk.Caller, also ...save.Draft) error {
	ctx = store.WithPatience(ctx, patience)
	_, _, err := scrub.Write(ctx, l.Scrubber, caller, func(view *access.View) (none sdk.None, _ scrub.Aftermath, _ error) {
		// They are read inside, where a forget cannot come between.
		due := l.Conversations.Read(caller).DuePoints()
		drafts := noticedDrafts(due, view.Tx.Now())
		if l.Settings.ConversationSummary {
			drafts = append(drafts, summaryDrafts(due, caller.Lang)...)
		}
		after, err := l.keep(ctx, view, append(drafts, also...))
		if err != nil {
			return none, after, err
		}
		return none, after, l.Conversations.Update(ctx, caller, func(state *conversation.State) {
			state.Points = slices.DeleteFunc(state.Points, func(p conversation.Point) bool { return slices.Contains(due, p) })
		})
	})
	if sdk.HasCode(err, sdk.Timeout) {
		slog.Debug("what is due waits for the next turn, since the store is busy")
		return nil
	}
	return err
}

// keep stores the drafts that may be stored unasked.
func (l *Learner) keep(ctx context.Context, view *access.View, drafts []save.Draft) (all scrub.Aftermath, _ error) {
	for _, draft := range drafts {
		if reason := l.whyNot(view, draft); reason != "" {
			slog.Debug("a draft is not saved", "reason", reason)
			continue
		}
		_, after, err := l.Saver.Keep(ctx, view, draft)
		if err != nil && !sdk.HasCode(err, sdk.Denied) {
			return all, err
		}
		all = all.And(after)
	}
	return all, nil
}

func (l *Learner) whyNot(view *access.View, draft save.Draft) sdk.Label {
	// A summary's lines were checked one by one, and side by side they can read as a label and its value.
	isSummary := stored.HasTag(draft.Tags, api.TagSummary)
	switch {
	case !l.listensTo(view.Caller):
		return "nothing is saved unasked here"
	case !isSummary && redact.HasSecret(draft.Text):
		return "it holds a secret"
	case view.Tx.Forgotten.HasText(view.Caller.Home(), draft.Text):
		return "it was forgotten"
	}
	return ""
}

// quotation starts a draft of what a person wrote, word for word.
func quotation(text string) save.Draft {
	return save.Draft{Text: text, WrittenBy: sdk.Person, Origin: stored.OriginAuto}
}
