// Package learn saves what is worth keeping though nobody said "remember". It observes, so no turn waits for it.
//
// Each way of learning has a file, and ends in drafts: noticed.go for a sentence that a pattern is sure of, summary.go for a
// session's main points, and identity.go for the agent's first set-up. keep.go stores the drafts, whoever wrote them.
package learn

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"ganglion/kit/text/speech"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/sdk"
)

// Settings switches each way of learning.
type Settings struct {
	Enabled             bool
	BootstrapComplete   bool
	PreferenceSet       bool
	ImportantEvent      bool
	ConversationSummary bool
}

// Learner serves one agent.
type Learner struct {
	Conversations *conversation.Folder
	Saver         *save.Saver
	Scrubber      *scrub.Scrubber
	Settings      Settings
}

// listensTo reports whether anything of a caller's may be saved unasked. People in a group have not agreed to that.
func (l *Learner) listensTo(caller sdk.Caller) bool {
	return l.Settings.Enabled && caller.Audience == sdk.Direct && caller.Author() == sdk.Person && access.MayKeep(caller)
}

// OnHeard takes from an ordinary message what is worth keeping, and lets a numbered list lapse. It writes the conversation once at most.
func (l *Learner) OnHeard(ctx context.Context, caller sdk.Caller, message sdk.Message) (none sdk.None, _ error) {
	// The verdict may be another plugin's, or the deciding hook may have failed, so the message is read again.
	if message.Intent == string(phrase.Forget) || phrase.Parse(message.Text).Intent != "" {
		slog.Debug("a message is not overheard, since it is a request to the memory")
		return none, nil
	}
	listens := l.listensTo(caller)
	// The owner's words are noted even where nothing is saved unasked, since they bear out what a model saves.
	if isOwners := caller.Owner && caller.Author() == sdk.Person; !listens && !isOwners {
		slog.Debug("a message is not overheard, since nothing is saved unasked for its sender there")
		return none, l.leaveList(ctx, caller, message.Text)
	}
	own := speech.Own(message.Text)
	var noticed []conversation.Point
	if listens {
		noticed = noticedIn(message.Text, l.Settings)
	}
	var identity []save.Draft
	due := 0
	err := l.Conversations.Update(ctx, caller, func(state *conversation.State) {
		state.LeaveList(message.Text)
		l.Conversations.Hear(ctx, state, own)
		state.Points = append(state.Points, noticed...)
		if listens && l.Settings.ConversationSummary && caller.Session != "" && len(noticed) == 0 {
			state.Points = withSummaryPoint(state.Points, caller.Session, own)
		}
		if listens && l.Settings.BootstrapComplete && caller.Owner {
			identity = followSetUp(state, caller)
		}
		due = len(state.DuePoints())
	})
	slog.Debug("a message was overheard", "saves_unasked", listens, "noticed", len(noticed), "due", due)
	if err != nil || due+len(identity) == 0 {
		return none, err
	}
	return none, l.keepDue(ctx, caller, identity...)
}

// leaveList takes no lock and writes nothing for the many who have no list.
func (l *Learner) leaveList(ctx context.Context, caller sdk.Caller, message string) error {
	if l.Conversations.Read(caller).List == nil {
		return nil
	}
	return l.Conversations.Update(ctx, caller, func(state *conversation.State) { state.LeaveList(message) })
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
		makeDue(state.Points, caller.Session)
		if len(state.DuePoints()) > 0 {
			people = append(people, state.Caller)
		}
	})
	slog.Debug("a session has ended", "people_with_points", len(people))
	for _, person := range people {
		err = errors.Join(err, l.keepDue(ctx, person))
	}
	return none, err
}
