// Package inject builds what is attached to a turn: what was done without the model, the profile,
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
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/profile"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// besideProfile is the most that is attached to a turn apart from the profile, in characters.
	besideProfile = 2000
	injectedHits  = 12
	countedHits   = 1000
	// noticeText is how much of a memory a notice quotes.
	noticeText = 80
)

// Injector serves one agent.
type Injector struct {
	Searcher      *recall.Searcher
	Conversations *conversation.Folder
	Profiles      *profile.Profiles
	Queue         *waiting.Queue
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
		state := i.Conversations.Read(caller)
		query := recall.Query{Text: subject, Limit: injectedHits, Why: access.Injecting, Vector: meaning}
		found, err := i.gather(view, state, query)
		if err != nil {
			return sdk.Attachment{}, err
		}
		if !in.DryRun && (len(state.Notices) > 0 || len(found.profile.Unapplied) != state.Unapplied) {
			// If this fails, the model hears the notices twice.
			_ = i.Conversations.Update(ctx, caller, func(state *conversation.State) {
				state.Notices = nil
				state.Unapplied = len(found.profile.Unapplied)
			})
		}
		return sdk.Attachment{Context: found.within(room).fenced()}, nil
	})
}

// Attach implements api.Attach. What it gives is for the owner's eyes only, as a turn of their direct chat is.
func (i *Injector) Attach(ctx context.Context, caller sdk.Caller, in api.AttachInput) (sdk.Attachment, error) {
	caller.Audience = sdk.Direct
	return i.OnPrompt(ctx, caller, sdk.Prompt{Text: in.Text, Budget: i.Characters, DryRun: true})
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

// material is all that a turn could be given.
type material struct {
	told, receipts, later []string
	profile               profile.Selection
	relevant              []recall.Hit
	runnersUp             int
}

func (i *Injector) gather(view *access.View, state *conversation.State, query recall.Query) (found material, err error) {
	if found.told, err = noticeLines(view, state.Notices); err != nil {
		return found, err
	}
	if found.profile, err = i.Profiles.Of(view); err != nil {
		return found, err
	}
	if len(found.profile.Unapplied) > state.Unapplied {
		found.told = slices.Insert(found.told, 0, unappliedLine(found.profile.Unapplied))
	}
	if found.relevant, err = i.Searcher.Bearing(view, query); err != nil {
		return found, err
	}
	if len(found.relevant) == injectedHits {
		found.runnersUp = countRunnersUp(view, query.Text)
	}
	ofNamed, err := i.Searcher.OfNamed(view, query)
	if err != nil {
		return found, err
	}
	found.relevant = append(ofNamed, found.relevant...)
	found.later = i.laterLines(view, state.Doubt, found.relevant, query.Text)
	if phrase.Parse(query.Text).Intent == phrase.Source {
		found.receipts, err = i.receiptLines(view, state, found.relevant)
	}
	slog.Debug("memories were chosen for a turn", "notices", len(found.told), "profile", len(found.profile.Results), "relevant", len(found.relevant))
	return found, err
}

// within gives the profile its room first. A fact of the profile's that bears on the message stands among the relevant ones.
func (m material) within(room int) *block {
	own := min(room, m.profile.Characters+profileHeadings)
	rest := &block{room: min(room-own, roomIn(besideProfile))}
	rest.section("Done without you since this person's last turn:", m.told, rest.room/3)
	rest.section("They ask how you know. Tell them, with their words and the date:", m.receipts, rest.room/2)
	rest.section("They have said this lately. It may change the memories below:", m.later, rest.room/3)
	relevant := withoutRules(m.relevant, m.profile.Results)
	shown := rest.section("Relevant:", relevantLines(relevant), rest.room)

	var rules, about []string
	for _, memory := range m.profile.Results {
		isShown := slices.ContainsFunc(shown, func(line string) bool { return strings.Contains(line, " "+memory.ID+"] ") })
		if stored.HasTag(memory.Tags, api.TagPreference) {
			rules = append(rules, profile.Line(memory))
		} else if !isShown {
			about = append(about, profile.Line(memory))
		}
	}
	slices.Reverse(rules) // Where two disagree, the newer counts.
	b := &block{room: own}
	b.section(rulesHeading, rules, own)
	b.section(aboutHeading, about, own)
	b.lines = append(b.lines, rest.lines...)
	b.leftOut += rest.leftOut + m.runnersUp + len(m.profile.LeftOut) + m.profile.More
	return b
}

const (
	rulesHeading    = "Standing preferences:"
	aboutHeading    = "About them:"
	profileHeadings = len(rulesHeading+aboutHeading) + 2
)

func withoutRules(hits []recall.Hit, inProfile []api.Memory) []recall.Hit {
	return slices.DeleteFunc(slices.Clone(hits), func(hit recall.Hit) bool {
		return slices.ContainsFunc(inProfile, func(m api.Memory) bool { return m.Text == hit.Text && stored.HasTag(m.Tags, api.TagPreference) })
	})
}

func unappliedLine(unapplied []api.Memory) string {
	newest := lang.Clip(lang.OneLine(unapplied[len(unapplied)-1].Text), noticeText)
	return fmt.Sprintf(`- Their profile is full: %d rules or allergies do not fit, and are not attached to every turn, such as "%s". `+
		`Tell them so, and that "my profile" shows it.`, len(unapplied), newest)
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
	return slices.Compact(lines), nil
}

// relevantLines gives each text once.
func relevantLines(hits []recall.Hit) (lines []string) {
	var shown []string
	for _, hit := range hits {
		text := lang.OneLine(hit.Text)
		if hit.Speaker != "" {
			text = lang.OneLine(hit.Speaker) + ": " + text
		}
		text = hit.Attribution().English + text
		if slices.Contains(shown, text) {
			continue
		}
		shown = append(shown, text)
		if hit.Expired {
			text = "(expired: its day is over) " + text
		}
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
