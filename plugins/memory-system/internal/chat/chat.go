// Package chat decides on a message while the person waits: it answers the phrases that package phrase recognises,
// and a pick from a numbered list. What only watches messages is in package learn.
package chat

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/forget"
	"ganglion/plugins/memory-system/internal/learn"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/profile"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/receipt"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// storePatience leaves a hook the time to say that the store is busy.
const storePatience = 2500 * time.Millisecond

// Responder serves one agent.
type Responder struct {
	Store         *store.Store
	Conversations *conversation.Folder
	Saver         *save.Saver
	Searcher      *recall.Searcher
	Forgetter     *forget.Forgetter
	Reviser       *revise.Reviser
	Profiles      *profile.Profiles
	Lister        *receipt.Lister
	Learner       *learn.Learner
	Host          sdk.Host
}

// OnMessage gets the messages that pass phrase.Gates, and all of a person's while a list waits for their pick.
func (r *Responder) OnMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	state := r.Conversations.Read(caller)
	shown := state.OpenList(caller.Via, r.Store.Now())
	said := read(message.Text, shown)
	if said.Intent == "" && phrase.OrdersKeep(message.Text) {
		said = pointedAt(message, state.LastIn(caller.Session, r.Store.Now()))
	}
	if !said.Intent.PicksFromList() && state.List != nil && !message.DryRun {
		r.leaveList(ctx, caller, message.Text)
	}
	if said.Intent == "" {
		slog.Debug("a message is none of the memory's phrases", "gate", sdk.Label(message.Intent), "list_open", shown != nil)
		if wasAwaited := message.Intent == ""; wasAwaited && shown == nil && !message.DryRun {
			_, _ = sdk.Await.Call(ctx, r.Host, caller, sdk.Awaited{}) // If this fails, the wait ends by itself.
		}
		return sdk.Verdict{}, nil
	}
	ctx = store.WithPatience(ctx, storePatience)
	if said.Intent == phrase.Forget && said.Mixed && r.namesAMemory(ctx, caller, said) {
		said.Mixed = false
		said.AsksMore = false
	}
	said.AsksMore = said.AsksMore || message.Late
	return r.decide(ctx, caller, message, said), nil
}

// namesAMemory reports whether all of a forget's words stand in one memory, and so hold no other request.
func (r *Responder) namesAMemory(ctx context.Context, caller sdk.Caller, said phrase.Phrase) bool {
	doomed, _, _ := r.Forgetter.Preview(ctx, caller, forget.Request{Text: said.Text, Tentative: true}) // Then the model has the turn.
	return len(doomed) > 0
}

// read is phrase.Parse, and takes a number or an ordinal for a forget while a list is open.
func read(message string, shown *conversation.List) phrase.Phrase {
	if shown != nil {
		if pick, ok := phrase.ParsePick(message); ok && (pick.Ordered || !shown.Answered) {
			return phrase.Phrase{Intent: phrase.Forget, Text: message}
		}
	}
	return phrase.Parse(message)
}

// leaveList is done here as well as by the observer, which does not hear of a message that a plugin answers.
// If it cannot be written, then nor can a forget.
func (r *Responder) leaveList(ctx context.Context, caller sdk.Caller, message string) {
	_ = r.Conversations.Update(ctx, caller, func(state *conversation.State) { state.LeaveList(message) })
}

func (r *Responder) decide(ctx context.Context, caller sdk.Caller, message sdk.Message, said phrase.Phrase) sdk.Verdict {
	verdict := sdk.Verdict{Intent: string(said.Intent), Text: said.Text}
	result, err := r.answer(ctx, caller, said, message.DryRun)
	if err != nil {
		slog.Debug("a phrase could not be carried out", "intent", said.Intent, "error", err)
		result, verdict.Notice = failed(caller, said, err)
	}
	verdict.Private = result.private
	verdict.Handled = result.reply != "" && !said.AsksMore
	if verdict.Handled {
		verdict.Reply = result.reply
	}
	slog.Debug("a phrase was recognised", "intent", said.Intent, "has_reply", result.reply != "", "asks_more", said.AsksMore)
	if message.DryRun {
		return verdict
	}
	r.Searcher.Use(ctx, caller, result.used)
	if result.saved != nil {
		if err := r.Learner.Saved(ctx, caller, message, *result.saved); err != nil {
			slog.Warn("a saved message does not wait for learning", "error", err)
		}
	}
	err = r.Conversations.Update(ctx, caller, func(state *conversation.State) {
		result.noteIn(state, caller, said, r.Store.Now())
		if said.Intent != phrase.Forget && !result.private {
			r.Conversations.Hear(ctx, state, message.Text)
		}
	})
	// What was saved is on disk, so a notice that cannot be written does not fail the turn. The host can carry one of a failure.
	if err != nil && result.notice != nil && result.notice.Failed {
		verdict.Notice = result.notice.Describe("")
	}
	return verdict
}

// failed tells the person where we answer them, and else the model, which might say that it was done.
func failed(caller sdk.Caller, said phrase.Phrase, err error) (result outcome, forModel string) {
	if said.AsksMore {
		cause := sdk.Explain(err, lang.English).Message
		return outcome{}, fmt.Sprintf("%s The cause: %s. Tell them so, and answer the rest.", conversation.NotDone(said.Intent), cause)
	}
	failure := sdk.Explain(err, caller.Lang)
	reply := lang.T("That was not done: %s. %s", "没有完成：%s。%s", failure.Message, failure.Hint).In(caller.Lang)
	return outcome{reply: reply, notice: &conversation.Notice{Intent: said.Intent, Failed: true}}, ""
}
