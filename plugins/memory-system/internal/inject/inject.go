// Package inject builds what is attached to a turn: what was done without the model, the standing preferences,
// and the memories that bear on the message.
package inject

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// preferenceBudget is the standing preferences' part of a turn, in characters.
	preferenceBudget = 300
	maxPreferences   = 30
	injectedHits     = 12
	countedHits      = 1000
	// noticeText is how much of a memory a notice quotes.
	noticeText = 80
)

// Injector serves one agent.
type Injector struct {
	Searcher      *recall.Searcher
	Conversations *conversation.Folder
	// Characters is the most that is attached to one turn.
	Characters int
}

// OnPrompt gives a turn's attachment.
func (i *Injector) OnPrompt(ctx context.Context, caller sdk.Caller, in sdk.Prompt) (sdk.Attachment, error) {
	subject := subjectOf(in)
	room := roomIn(min(in.Budget, i.Characters))
	if reason := whyNothing(caller, subject, room); reason != "" {
		slog.Debug("no memory is attached", "reason", reason)
		return sdk.Attachment{}, nil
	}
	return recall.ReadByMeaning(ctx, i.Searcher, caller, subject, func(view *access.View, meaning vector.Vector) (sdk.Attachment, error) {
		notices := i.Conversations.Read(caller).Notices
		query := recall.Query{Text: subject, Limit: injectedHits, Why: access.Injecting, Vector: meaning}
		filled, err := i.fill(view, room, notices, query)
		if err != nil {
			return sdk.Attachment{}, err
		}
		if len(notices) > 0 && !in.DryRun {
			// If this fails, the model hears the notices twice.
			_ = i.Conversations.Update(ctx, caller, func(state *conversation.State) { state.Notices = nil })
		}
		return sdk.Attachment{Context: filled.fenced()}, nil
	})
}

// subjectOf is what a turn is about: the person's words, or else the message that they pass on.
func subjectOf(in sdk.Prompt) string {
	if words.HasSubstance(in.Text) {
		return in.Text
	}
	return in.Quoted
}

func whyNothing(caller sdk.Caller, subject string, room int) sdk.Label {
	switch {
	case caller.Audience == sdk.Background:
		return "the turn is in the background"
	case !words.HasSubstance(subject):
		return "the message is small talk"
	case room <= 0:
		return "there is no room"
	}
	return ""
}

func (i *Injector) fill(view *access.View, room int, notices []conversation.Notice, query recall.Query) (*block, error) {
	told, err := noticeLines(view, notices)
	if err != nil {
		return nil, err
	}
	preferences, err := preferenceLines(view)
	if err != nil {
		return nil, err
	}
	ranked, err := i.Searcher.Rank(view, query)
	if err != nil {
		return nil, err
	}
	relevant := ranked.Relevant(query.Text)

	b := &block{room: room}
	b.section("Done without you since this person's last turn:", told, room/3)
	preferences = b.section("Standing preferences:", preferences, preferenceBudget)
	b.section("Relevant:", relevantLines(relevant, preferences), b.room)
	if len(relevant) == injectedHits {
		b.leftOut += countRunnersUp(view, query.Text)
	}
	slog.Debug("memories were chosen for a turn",
		"notices", len(told), "preferences", len(preferences), "ranked", len(ranked.Hits), "relevant", len(relevant), "left_out", b.leftOut)
	return b, nil
}

// noticeLines quotes a memory only if that could be injected now.
func noticeLines(view *access.View, notices []conversation.Notice) (lines []string, _ error) {
	for _, notice := range notices {
		var named []string
		for _, id := range notice.IDs {
			entries, err := view.Tx.ByID(id)
			if err != nil {
				return nil, err
			}
			if shown := view.ShowAll(entries, access.Injecting); len(shown) > 0 && shown[0].Status != api.Superseded {
				id += ` "` + shown[0].Attribution().English + lang.Clip(lang.OneLine(shown[0].Text), noticeText) + `"`
			}
			named = append(named, id)
		}
		lines = append(lines, "- "+notice.Describe(strings.Join(named, ", ")))
	}
	slices.Reverse(lines) // The latest matters most, if not all fit.
	return lines, nil
}

// preferenceLines gives only the caller's own, latest first: someone else's shared preference does not say how to treat them.
func preferenceLines(view *access.View) (lines []string, _ error) {
	sees := view.Sees(access.Injecting)
	var entries []stored.Entry
	for _, ref := range slices.SortedFunc(view.Tx.StandingRefs(), search.Newest) {
		if stored.Label(ref.Label).Has(stored.IsSuperseded|stored.IsCold) || !sees(ref.Facets) {
			continue
		}
		entry, err := view.Tx.Load(ref)
		if err != nil {
			return nil, err
		}
		if entry.Standing() && entry.By() == view.Caller.Person() {
			entries = append(entries, entry)
		}
		if len(entries) == maxPreferences {
			break
		}
	}
	for _, memory := range view.ShowAll(entries, access.Injecting) {
		lines = append(lines, "- "+lang.OneLine(memory.Text))
	}
	return lines, nil
}

// relevantLines gives each text once, and none that stands among the preferences.
func relevantLines(hits []recall.Hit, preferences []string) (lines []string) {
	shown := slices.Clone(preferences)
	for _, hit := range hits {
		text := lang.OneLine(hit.Text)
		if hit.Speaker != "" {
			text = lang.OneLine(hit.Speaker) + ": " + text
		}
		text = hit.Attribution().English + text
		if slices.Contains(shown, "- "+text) {
			continue
		}
		shown = append(shown, "- "+text)
		lines = append(lines, fmt.Sprintf("- [%s %s] %s", hit.Time.Format(time.DateOnly), lang.OneLine(hit.ID), text+hit.Days()))
	}
	return lines
}

// countRunnersUp counts the memories past the last attached that score at least half as well as the best.
func countRunnersUp(view *access.View, message string) (count int) {
	query := search.Query{Text: message, Now: view.Tx.Now(), Limit: countedHits, View: view.Weighted(access.Injecting)}
	_, ranking := view.Tx.Search(query, store.Sources{})
	for i, hit := range ranking.Hits {
		if i >= injectedHits && hit.Score >= ranking.Hits[0].Score/2 {
			count++
		}
	}
	return count
}
