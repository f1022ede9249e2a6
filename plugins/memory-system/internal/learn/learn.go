// Package learn saves what is worth keeping though nobody said "remember". It observes, so no turn waits for it.
//
// Each way of learning has a file, and ends in drafts: noticed.go for a sentence that a pattern is sure of, summary.go for a
// session's main points, and identity.go for the agent's first set-up. keep.go stores the drafts. All else needs a model:
// queue.go leaves the turns for package extract, and doubt.go notes what they may have changed meanwhile.
package learn

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
)

// Settings switches each way of learning.
type Settings struct {
	Enabled             bool
	BootstrapComplete   bool
	PreferenceSet       bool
	ImportantEvent      bool
	ConversationSummary bool
	// Learning has the owner's turns wait for the model.
	Learning bool
}

// Learner serves one agent.
type Learner struct {
	Conversations *conversation.Folder
	Saver         *save.Saver
	Scrubber      *scrub.Scrubber
	Searcher      *recall.Searcher
	Queue         *waiting.Queue
	Settings      Settings
	// HasModel reports whether this host can reach one.
	HasModel func(context.Context) bool
}

// listensTo reports whether anything of a caller's may be saved unasked. People in a group have not agreed to that.
func (l *Learner) listensTo(caller sdk.Caller) bool {
	return l.Settings.Enabled && caller.Audience == sdk.Direct && caller.Author() == sdk.Person && access.MayKeep(caller)
}

// summarizes reports whether a caller's sentences are gathered for a summary. Where a model reads them, they are not.
func (l *Learner) summarizes(ctx context.Context, caller sdk.Caller) bool {
	return l.Settings.ConversationSummary && caller.Session != "" && (!l.queuesFor(caller) || !l.HasModel(ctx))
}

// OnHeard takes from an ordinary message what is worth keeping, and lets a numbered list lapse. It writes the conversation once at most.
func (l *Learner) OnHeard(ctx context.Context, caller sdk.Caller, message sdk.Message) (none sdk.None, _ error) {
	// The verdict may be another plugin's, or the deciding hook may have failed, so the message is read again.
	intent := phrase.Parse(message.Text).Intent
	if message.Intent == string(phrase.Forget) || intent != "" && intent != phrase.Recall {
		slog.Debug("a message is not overheard, since it is a request to the memory")
		return none, nil
	}
	heard := l.overhear(ctx, caller, message, intent == "")
	queueErr := errors.Join(l.enqueue(ctx, heard.turn), l.doubtAtHome(ctx, caller, message.Text))
	// The owner's words are noted even where nothing is saved unasked, since they bear out what a model saves.
	isOwners := caller.Owner && caller.Author() == sdk.Person
	if !l.listensTo(caller) && !isOwners && heard.doubt == nil && l.Conversations.Read(caller).List == nil {
		slog.Debug("a message is not overheard, since nothing is saved unasked for its sender there")
		return none, nil
	}
	var identity []save.Draft
	due := 0
	err := l.Conversations.Update(ctx, caller, func(state *conversation.State) {
		heard.noteIn(state, caller)
		if isOwners {
			l.Conversations.Hear(ctx, state, heard.own+"\n"+heard.turn.Kept)
		}
		if l.listensTo(caller) && l.Settings.BootstrapComplete && caller.Owner {
			identity = followSetUp(state, caller)
		}
		due = len(state.DuePoints())
	})
	slog.Debug("a message was overheard", "saves_unasked", l.listensTo(caller), "noticed", len(heard.noticed), "due", due)
	if err == nil && due+len(identity) > 0 {
		err = l.keepDue(ctx, caller, identity...)
	}
	return none, errors.Join(queueErr, err)
}

// overheard is what a message gives, worked out before the conversation is locked.
type overheard struct {
	text, own  string
	noticed    []conversation.Point
	forSummary bool
	turn       waiting.Turn
	doubt      func(*conversation.Doubt)
}

func (l *Learner) overhear(ctx context.Context, caller sdk.Caller, message sdk.Message, isOrdinary bool) overheard {
	heard := overheard{text: message.Text, own: speech.Own(message.Text)}
	if isOrdinary {
		heard.doubt = l.doubtFrom(ctx, caller, message.Text)
	}
	last := l.Conversations.Read(caller).LastIn(caller.Session, l.Scrubber.Store.Now())
	if mayBeBareSecret(message.Text, last) {
		slog.Debug("a message is not kept, since it may be a secret with no label")
		return overheard{text: message.Text, doubt: heard.doubt}
	}
	if isOrdinary && l.listensTo(caller) {
		heard.noticed = noticedIn(message.Text, l.Settings)
		heard.forSummary = len(heard.noticed) == 0 && l.summarizes(ctx, caller)
	}
	if l.queuesFor(caller) && words.HasSubstance(message.Text) {
		heard.turn = l.turnOf(ctx, caller, message, last)
		heard.turn.MayChange = heard.doubt != nil
	}
	return heard
}

func (h overheard) noteIn(state *conversation.State, caller sdk.Caller) {
	state.LeaveList(h.text)
	state.Points = append(state.Points, h.noticed...)
	if h.forSummary {
		state.Points = withSummaryPoint(state.Points, caller.Session, h.own)
	}
	if h.doubt != nil {
		h.doubt(&state.Doubt)
	}
	if !words.HasSubstance(h.text) {
		return
	}
	state.Last = nil
	// One that had to be masked or cut cannot be kept from here.
	if h.turn.Text == h.text {
		state.Last = &conversation.Exchange{Time: h.turn.Time, Session: caller.Session, Text: h.text}
	}
}

// OnSessionEnd stores the session's summaries. People can share a session, so each gets one of their own words, at their own home.
func (l *Learner) OnSessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (none sdk.None, _ error) {
	if end.Reason == "shutdown" || end.Reason == "restart" {
		slog.Debug("no summary is made, since the conversation goes on after a restart")
		return none, nil
	}
	var people []sdk.Caller
	err := l.Conversations.UpdateAll(ctx, func(state *conversation.State) {
		if end.Reason == "deleted" {
			state.Points = slices.DeleteFunc(state.Points, func(p conversation.Point) bool { return !p.Due && p.Session == caller.Session })
		}
		if state.Last != nil && state.Last.Session == caller.Session && end.Reason != "compaction" {
			state.Last = nil
		}
		makeDue(state.Points, caller.Session)
		if len(state.DuePoints()) > 0 {
			people = append(people, state.Caller)
		}
	})
	if end.Reason == "deleted" {
		err = errors.Join(err, l.dropSession(ctx, caller.Session))
	}
	slog.Debug("a session has ended", "people_with_points", len(people))
	for _, person := range people {
		err = errors.Join(err, l.keepDue(ctx, person))
	}
	return none, err
}
