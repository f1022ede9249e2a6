// Package extract has the model read the turns that wait, and propose facts, changes and cues. Code checks each, and keeps its quote.
//
// batch.go picks what a prompt holds, prompt.go and reply.go are the two sides of the call, keep.go and review.go store the
// answer, and schedule.go says when the Gateway does all that by itself.
package extract

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"
	"unicode/utf8"

	"ganglion/kit/job"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// replyTokens is about twice what a full batch is answered with, and within what common models allow.
const replyTokens = 8000

// Settings is the config's part.
type Settings struct {
	Enabled      bool
	DailyCalls   int
	PauseMinutes int
	Model        string
	// Preferences and Events are the switches of automatic saving.
	Preferences, Events bool
}

// Extractor serves one agent.
type Extractor struct {
	// Owner is whose talk is read.
	Owner         sdk.Caller
	Queue         *waiting.Queue
	Conversations *conversation.Folder
	Saver         *save.Saver
	Scrubber      *scrub.Scrubber
	Searcher      *recall.Searcher
	Host          sdk.Host
	Settings      Settings
}

// Learn implements api.Learn. The person has asked, so the daily cap does not hold it back.
func (e *Extractor) Learn(ctx context.Context, caller sdk.Caller, _ sdk.None) (api.Learned, error) {
	const patience = 15 * time.Minute // The Gateway may be in a call of its own.
	tally := api.Learned{Facts: []api.Memory{}, Refusals: []api.Refusal{}, Off: !e.Settings.Enabled}
	if tally.Off {
		return tally, nil
	}
	release, err := job.Lease(e.Queue.Dir()).Take(ctx, patience)
	if err != nil {
		return tally, err
	}
	defer release()
	err = e.readAll(ctx, caller, &tally)
	if err != nil && tally.Learned+tally.Replaced+tally.Cued+tally.Refused == 0 {
		return tally, err
	}
	if err != nil {
		tally.Failure = sdk.Wording(err, caller.Lang).In(caller.Lang)
	}
	left, err := e.Queue.Read()
	tally.Waiting = len(left)
	return tally, err
}

// readAll goes on past a batch that nothing bears out, which stays, and stops at one that the model fails on.
func (e *Extractor) readAll(ctx context.Context, caller sdk.Caller, tally *api.Learned) error {
	var passedOver []string
	for cueCalls := 0; cueCalls < e.Settings.DailyCalls; {
		turns, err := e.Queue.Read()
		if err != nil {
			return err
		}
		turns = slices.DeleteFunc(turns, func(turn waiting.Turn) bool { return slices.Contains(passedOver, turn.ID) })
		turns = firstTurns(turns, mostTurns)
		if len(turns) == 0 {
			cueCalls++
		}
		switch err := e.read(ctx, caller, turns, tally); {
		case errors.Is(err, errNothingToRead):
			return nil
		case errors.Is(err, errUnfounded):
			for _, turn := range turns {
				passedOver = append(passedOver, turn.ID)
			}
		case err != nil:
			return err
		}
	}
	return nil
}

var (
	errNothingToRead = errors.New("no turn waits, and no memory lacks cues")
	errUnfounded     = errors.New("none of the model's quotes is in the messages")
)

// read makes one call, for some turns or else for cues alone, and adds what came of it to tally.
func (e *Extractor) read(ctx context.Context, caller sdk.Caller, turns []waiting.Turn, tally *api.Learned) error {
	b, err := e.prepare(ctx, turns)
	switch {
	case err != nil:
		return err
	case len(turns) > 0 && len(b.turns) == 0:
		return nil
	case len(b.turns)+len(b.memories)+len(b.withheld) == 0:
		return errNothingToRead
	}
	var answer reply
	if len(b.turns)+len(b.memories) > 0 {
		if answer, err = e.ask(ctx, caller, b, tally); err != nil {
			return err
		}
	}
	return e.apply(ctx, b, answer, tally)
}

// prepare first drops the turns that repeat what has been made P0.
func (e *Extractor) prepare(ctx context.Context, turns []waiting.Turn) (batch, error) {
	var dropped []string
	b, err := access.Read(ctx, e.Scrubber.Store, e.Owner, func(view *access.View) (batch, error) {
		var kept []waiting.Turn
		dropped = nil
		for _, turn := range turns {
			sealed, err := view.Tx.SealedWithin(e.Owner.Home(), turn.Words())
			if err != nil {
				return batch{}, err
			}
			if len(sealed) > 0 {
				dropped = append(dropped, turn.ID)
			} else {
				kept = append(kept, turn)
			}
		}
		return gather(view, e.Searcher, kept)
	})
	if err != nil || len(dropped) == 0 {
		return b, err
	}
	return b, e.Queue.Revise(ctx, func(turn *waiting.Turn) bool { return !slices.Contains(dropped, turn.ID) })
}

func (e *Extractor) ask(ctx context.Context, caller sdk.Caller, b batch, tally *api.Learned) (reply, error) {
	prompt := promptFor(b, e.Scrubber.Store.Now().Location())
	request := sdk.Completion{System: instructionsUnder(e.Settings), Prompt: prompt, MaxTokens: replyTokens, Model: e.Settings.Model, Dir: caller.Dir}
	said, err := sdk.Complete.Call(ctx, e.Host, caller, request)
	tally.ModelCalls++
	tally.Characters += utf8.RuneCountInString(request.System + prompt + said.Text)
	slog.Debug("the model was asked to learn", "turns", len(b.turns), "memories", len(b.memories), "failed", err != nil)
	if err != nil {
		return reply{}, err
	}
	if said.Truncated {
		return reply{}, nonsense(lang.T("the model's answer was cut short", "模型的回答被截断了"))
	}
	return parseReply(said.Text, b.hasMemory)
}

// apply lets the turns go last. After a crash they are read again, beside the memories that were made of them.
func (e *Extractor) apply(ctx context.Context, b batch, answer reply, tally *api.Learned) error {
	secondLooks := map[string][]string{}
	var disputed []string
	unfounded := 0
	for _, proposed := range answer.Facts {
		if bool(proposed.Rule) && !e.Settings.Preferences {
			continue
		}
		result, err := e.keep(ctx, b, proposed)
		if err != nil {
			return err
		}
		result.addTo(tally)
		secondLooks[result.turn] = append(secondLooks[result.turn], result.unseen...)
		if result.refusal != "" && result.refusal != api.Outdated {
			disputed = append(disputed, proposed.Replaces...)
		}
		if result.refusal == api.NoQuote {
			unfounded++
		}
	}
	if err := e.withdraw(ctx, b, answer.Wrong); err != nil {
		return err
	}
	cued, err := e.giveCues(ctx, b, answer)
	tally.Cued += cued
	switch {
	case err != nil || len(b.turns) == 0:
		return err
	case unfounded > 0 && unfounded == len(answer.Facts):
		return errUnfounded
	}
	return e.letGo(ctx, b, secondLooks, slices.DeleteFunc(disputed, func(id string) bool { return !b.hasMemory(id) }))
}

func (o outcome) addTo(tally *api.Learned) {
	tally.Replaced += o.replaced
	if o.learned != nil {
		tally.Learned++
		tally.Facts = append(tally.Facts, *o.learned)
	}
	if o.refusal != "" {
		slog.Debug("a proposed fact was refused", "reason", sdk.Label(o.refusal))
		tally.Refused++
		tally.Refusals = append(tally.Refusals, api.Refusal{Reason: o.refusal})
	}
}

// letGo takes a batch's turns out of the queue, but for those that need a second look.
// The memories that a refused fact would have replaced stay in doubt.
func (e *Extractor) letGo(ctx context.Context, b batch, secondLooks map[string][]string, disputed []string) error {
	err := e.Queue.Revise(ctx, func(turn *waiting.Turn) bool {
		if !b.hasTurn(turn.ID) {
			return true
		}
		turn.SecondLook = secondLooks[turn.ID]
		return len(turn.SecondLook) > 0
	})
	if err != nil {
		return err
	}
	return e.Conversations.Update(ctx, e.Owner, func(state *conversation.State) {
		state.Doubt.Dispute(disputed)
		// A turn joins the queue before its doubt is noted, so with none there, no doubt is of an unread one.
		if left, err := e.Queue.Read(); err == nil && len(left) == 0 {
			state.Doubt.Settle()
		}
	})
}
