// Package scrub makes Ganglion's copies of a memory's words follow it when it is forgotten, sealed or corrected: in other
// memories, summaries, the history and the conversations, and in the other plugins.
//
// Work inside the store returns an Aftermath, and Write tells the other plugins of it once the store's lock is released.
package scrub

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ganglion/kit/erasure"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
)

// replyMargin is the time kept for the reply, when a plugin is slow to erase.
const replyMargin = 300 * time.Millisecond

// Scrubber serves one agent.
type Scrubber struct {
	Store         *store.Store
	Conversations *conversation.Folder
	Queue         *waiting.Queue
	Host          sdk.Host
}

// Aftermath is what remains to do, and to say, after a change is committed.
type Aftermath struct {
	erasures []sdk.Erasure // What the other plugins have yet to hear of.
	left     sdk.Leftovers // Where the words stay.
}

// And gives the aftermath of two changes.
func (a Aftermath) And(next Aftermath) Aftermath {
	return Aftermath{erasures: slices.Concat(a.erasures, next.erasures), left: joined(a.left, next.left)}
}

func joined(a, b sdk.Leftovers) sdk.Leftovers {
	return sdk.Leftovers{
		Erased:   slices.Concat(a.Erased, b.Erased),
		Places:   slices.Concat(a.Places, b.Places),
		Failures: slices.Concat(a.Failures, b.Failures),
	}
}

// Work is a change inside the store. It is run again if it meets a stale index, and only its last run counts.
type Work[T any] func(*access.View) (T, Aftermath, error)

// Write runs work with the store locked, and then has the other plugins erase their copies. That comes after the lock,
// since a plugin may call this one back. It gives work's result, and all that is left anywhere.
func Write[T any](ctx context.Context, s *Scrubber, caller sdk.Caller, work Work[T]) (T, sdk.Leftovers, error) {
	var after Aftermath
	result, err := access.Write(ctx, s.Store, caller, func(view *access.View) (result T, err error) {
		result, after, err = work(view)
		return result, err
	})
	if err != nil {
		return result, sdk.Leftovers{}, err
	}
	return result, joined(after.left, s.announce(ctx, caller, after.erasures)), nil
}

func (s *Scrubber) announce(ctx context.Context, caller sdk.Caller, erasures []sdk.Erasure) (left sdk.Leftovers) {
	if deadline, ok := ctx.Deadline(); ok && len(erasures) > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-replyMargin))
		defer cancel()
	}
	for _, gone := range erasures {
		theirs, err := sdk.Erase.Call(ctx, s.Host, caller, gone)
		if err != nil {
			theirs.Failures = []string{sdk.Explain(err, caller.Lang).Message}
		}
		if !caller.OwnerInPrivate() {
			theirs = sdk.Leftovers{Failures: theirs.Failures}
		}
		left = joined(left, theirs)
	}
	return left
}

// DropWaiting takes phrases out of the sentences and turns that wait to be stored at the caller's home.
func (s *Scrubber) DropWaiting(ctx context.Context, caller sdk.Caller, phrases erasure.Phrases) error {
	err := s.Conversations.UpdateAll(ctx, func(state *conversation.State) {
		if state.Caller.Home() == caller.Home() {
			dropPoints(state, phrases)
		}
	})
	return errors.Join(err, s.dropTurns(ctx, caller, phrases))
}

func (s *Scrubber) dropTurns(ctx context.Context, caller sdk.Caller, phrases erasure.Phrases, ids ...string) error {
	if !caller.Owner {
		return nil
	}
	return s.Queue.Erase(ctx, phrases, ids...)
}

func dropPoints(state *conversation.State, phrases erasure.Phrases) {
	state.Points = slices.DeleteFunc(state.Points, func(p conversation.Point) bool { return quotes(p.Text, phrases) })
	state.Last = nil // An answer can hold them in any wording.
}

// committed is a change that is on disk, and whose words have yet to leave the conversations and the other plugins.
type committed struct {
	gone   sdk.Erasure
	places []string // Where the words stay.
	// forgotten means that the words no longer count as the owner's own, either.
	forgotten bool
}

// passOn takes a change's words out of the conversations, and gives what Write must do for it.
func (s *Scrubber) passOn(ctx context.Context, view *access.View, change committed) Aftermath {
	after := Aftermath{left: sdk.Leftovers{Places: change.places}}
	phrases := erasure.All(change.gone)
	err := s.Conversations.UpdateAll(ctx, func(state *conversation.State) {
		state.RenameIDs(view.Tx.Resolve)
		if state.Caller.Home() != view.Caller.Home() {
			return
		}
		dropPoints(state, phrases)
		if change.forgotten {
			s.Conversations.DropHeard(state, strings.Join(phrases, " "))
		}
	})
	if err := errors.Join(err, s.dropTurns(ctx, view.Caller, phrases, change.gone.IDs...)); err != nil {
		after.left.Failures = []string{sdk.Explain(err, view.Caller.Lang).Message}
	}
	// The other plugins keep the owner's words only.
	if view.Caller.Owner && len(phrases)+len(change.gone.IDs) > 0 {
		after.erasures = []sdk.Erasure{change.gone}
	}
	return after
}
