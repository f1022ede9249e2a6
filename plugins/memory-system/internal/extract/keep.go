package extract

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/kit/erasure"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/receipt"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// mostReplaced keeps one fact from emptying a store.
	mostReplaced    = 5
	factCharacters  = 1000
	quoteCharacters = 500
)

// outcome is what came of one proposed fact.
type outcome struct {
	refusal  api.Reason
	learned  *api.Memory // Nil if it was known.
	replaced int
	turn     string
	unseen   []string // See batch.unseenAbout.
}

// keep checks a fact and stores it. Each enters the store by itself, so that a person's own request never waits for a whole batch.
func (e *Extractor) keep(ctx context.Context, b batch, proposed fact) (outcome, error) {
	result, _, err := scrub.Write(ctx, e.Scrubber, e.Owner, func(view *access.View) (outcome, scrub.Aftermath, error) {
		// They are read again inside, where a forget cannot come between.
		turns, err := e.Queue.Read()
		if err != nil {
			return outcome{}, scrub.Aftermath{}, err
		}
		turns = slices.DeleteFunc(turns, func(turn waiting.Turn) bool { return !b.hasTurn(turn.ID) })
		draft, turn, refusal, err := judge(view, b, turns, proposed)
		if err != nil || refusal != "" {
			return outcome{refusal: refusal}, scrub.Aftermath{}, err
		}
		return e.store(ctx, view, b, draft, turn)
	})
	return result, err
}

// judge gives the draft of a fact and the turn that bears it out, or else the reason to refuse it.
func judge(view *access.View, b batch, turns []waiting.Turn, proposed fact) (save.Draft, waiting.Turn, api.Reason, error) {
	replaced, err := replaceable(view, proposed, turns)
	if err != nil {
		return save.Draft{}, waiting.Turn{}, "", err
	}
	claim := claimOf(proposed, b, replaced)
	proof, refusal := receipt.Of(turns).Check(claim)
	if refusal == "" {
		refusal, err = whyNot(view, claim, proof.Turn, replaced)
	}
	return draftOf(proposed, claim, proof, replaced), proof.Turn, refusal, err
}

// replaceable gives those of the memories that a fact names which learning may retire. A typed line is its author's to change.
func replaceable(view *access.View, proposed fact, turns []waiting.Turn) (entries []stored.Entry, _ error) {
	for _, id := range words.List(proposed.Replaces...) {
		lines, err := view.Tx.ByID(id)
		// A value that changed twice in one batch has had its first change stored by now.
		if err == nil && len(lines) > 0 && lines[0].SupersededBy != "" {
			lines, err = view.Tx.ByID(lines[0].SupersededBy)
			lines = slices.DeleteFunc(lines, func(next stored.Entry) bool { return !receipt.Of(turns).Precedes(next.Quote, proposed.Quote) })
		}
		if err != nil {
			return nil, err
		}
		if len(lines) == 0 || slices.ContainsFunc(entries, func(entry stored.Entry) bool { return entry.ID == lines[0].ID }) {
			continue
		}
		if lines[0].IsForModel() && lines[0].Origin != stored.OriginHand && len(entries) < mostReplaced {
			entries = append(entries, lines[0])
		}
	}
	return entries, nil
}

func claimOf(proposed fact, b batch, replaced []stored.Entry) receipt.Claim {
	claim := receipt.Claim{Text: lang.Clip(strings.TrimSpace(proposed.Text), factCharacters), Quote: strings.TrimSpace(proposed.Quote)}
	if day, err := when.Parse(proposed.Date, time.UTC); err == nil {
		claim.Date = day.Format(time.DateOnly)
	}
	subject := words.SubjectOf(inFirstPerson(claim.Text))
	for _, entry := range b.memories {
		if len(subject.Within(words.SubjectOf(entry.Text))) > 0 {
			claim.Known = append(claim.Known, entry.Text)
		}
	}
	for _, entry := range replaced {
		claim.Known = append(claim.Known, entry.Text)
	}
	return claim
}

// whyNot holds a fact that was said against what the person has done since.
func whyNot(view *access.View, claim receipt.Claim, turn waiting.Turn, replaced []stored.Entry) (api.Reason, error) {
	home := view.Caller.Home()
	if slices.ContainsFunc(replaced, func(old stored.Entry) bool { return old.Time.After(turn.Time) && !isMadeOf(old, turn) }) {
		return api.Outdated, nil
	}
	if view.Tx.Forgotten.HasText(home, claim.Text) || len(scrub.ForgottenIn(view, claim.Text, claim.Quote, inFirstPerson(claim.Text))) > 0 {
		return api.WasForgotten, nil
	}
	sealed, err := view.Tx.SealedWithin(home, claim.Text+"\n"+inFirstPerson(claim.Text))
	if err != nil || len(sealed) > 0 {
		return api.HoldsSecret, err
	}
	twins, err := view.Tx.ByText(home, claim.Text)
	if err != nil {
		return "", err
	}
	saved, err := view.Tx.ByID(turn.Saved)
	isWithdrawn := func(entry stored.Entry) bool { return entry.Status == api.Superseded && entry.SupersededBy == "" }
	if slices.ContainsFunc(slices.Concat(twins, saved), isWithdrawn) {
		return api.WasForgotten, err
	}
	return "", err
}

var firstPerson = strings.NewReplacer("用户", "我", "the user's", "my", "the user is", "i am", "the user has", "i have", "the user", "i")

// inFirstPerson words a fact as the person would have, and so as they may have had it forgotten.
func inFirstPerson(text string) string { return firstPerson.Replace(words.Fold(text)) }

// isMadeOf reports whether code made a memory of a turn's words.
func isMadeOf(entry stored.Entry, turn waiting.Turn) bool {
	return entry.ID == turn.Saved || entry.Origin == stored.OriginAuto && erasure.Of(entry.Text).In(turn.Text)
}

func draftOf(proposed fact, claim receipt.Claim, proof receipt.Proof, replaced []stored.Entry) save.Draft {
	draft := save.Draft{
		Text:      claim.Text,
		WrittenBy: sdk.Person, // Their quote has borne it out.
		Origin:    stored.OriginLearned,
		Privacy:   api.P1,
		Quote:     lang.Clip(claim.Quote, quoteCharacters),
		Source:    proof.Source,
		Cues:      stored.UsableCues(proposed.Cues),
		SaidAt:    proof.Turn.Time,
		Replaces:  replaced,
	}
	isRule, isCore := bool(proposed.Rule), bool(proposed.Core)
	// A new value takes the old one's place in the profile.
	for _, old := range replaced {
		isRule = isRule || old.Standing()
		isCore = isCore || old.Core != nil && *old.Core
		draft.Important = draft.Important || old.Important && !old.IsUnasked()
	}
	if isCore {
		draft.Core = new(true)
	}
	if isRule {
		draft.Tags = []string{api.TagPreference}
	}
	if claim.Date == "" {
		return draft.Dated(proof.Turn.Time)
	}
	if !when.NamesAnniversary(claim.Text) {
		draft.Tags = append(draft.Tags, api.TagDate+receipt.DayOf(claim, proof))
	}
	return draft
}

func (e *Extractor) store(ctx context.Context, view *access.View, b batch, draft save.Draft, turn waiting.Turn) (outcome, scrub.Aftermath, error) {
	known, isKnown, err := knownAs(view, b, draft, turn)
	if err != nil {
		return outcome{}, scrub.Aftermath{}, err
	}
	if isKnown {
		draft.Replaces = slices.DeleteFunc(draft.Replaces, func(old stored.Entry) bool { return old.ID == known.ID })
		err := addTo(ctx, view, known, draft)
		e.tellOfRetired(ctx, known.ID, draft.Replaces, turn)
		return outcome{replaced: len(draft.Replaces)}, scrub.Aftermath{}, err
	}
	saved, after, err := e.Saver.Keep(ctx, view, draft)
	if err != nil {
		return outcome{}, after, err
	}
	e.tellOfRetired(ctx, saved.ID, draft.Replaces, turn)
	result := outcome{learned: &saved.Memory, replaced: len(draft.Replaces), turn: turn.ID}
	if len(draft.Replaces) == 0 && turn.SecondLook == nil {
		// The fact is stored, so a search that fails only costs the second look.
		result.unseen, _ = b.unseenAbout(view, e.Searcher, stored.Record{Text: draft.Text, Cues: draft.Cues})
	}
	return result, after, nil
}

// knownAs gives the memory that says what a draft does: in the same words, or as made of the same turn and with nothing less.
func knownAs(view *access.View, b batch, draft save.Draft, turn waiting.Turn) (stored.Entry, bool, error) {
	candidates, err := view.Tx.ByText(view.Caller.Home(), draft.Text)
	if err != nil {
		return stored.Entry{}, false, err
	}
	subject := words.SubjectOf(inFirstPerson(draft.Text))
	for _, shown := range b.memories {
		isOfTurn := isMadeOf(shown, turn) || shown.Origin == stored.OriginLearned && shown.Quote == draft.Quote
		isReplaced := slices.ContainsFunc(draft.Replaces, func(old stored.Entry) bool { return old.ID == shown.ID })
		if !isOfTurn || isReplaced || len(subject) == 0 || len(subject.Without(words.SubjectOf(inFirstPerson(shown.Text)))) > 0 {
			continue
		}
		present, err := view.Tx.ByID(shown.ID)
		if err != nil {
			return stored.Entry{}, false, err
		}
		candidates = append(candidates, present...)
	}
	at := slices.IndexFunc(candidates, func(entry stored.Entry) bool { return entry.IsForModel() })
	if at < 0 {
		return stored.Entry{}, false, nil
	}
	return candidates[at], true, nil
}

// addTo gives a known memory what the draft has beside its text, and has it retire what the draft would have.
func addTo(ctx context.Context, view *access.View, known stored.Entry, draft save.Draft) error {
	changes := view.Tx.Begin()
	record := known.Record
	if record.LacksCues() {
		record.Cues = draft.Cues
	}
	if record.Core == nil && record.Origin != stored.OriginHand {
		record.Core = draft.Core
	}
	if !record.Equal(known.Record) {
		changes.Replace(known, record, known.Tier)
	}
	for _, old := range draft.Replaces {
		changes.Supersede(old, known.ID, view.EventFrom(history.Supersede, stored.OriginLearned))
	}
	return changes.Commit(ctx)
}

// tellOfRetired has the model tell the owner of a rule or an allergy that no longer applies.
func (e *Extractor) tellOfRetired(ctx context.Context, successor string, replaced []stored.Entry, turn waiting.Turn) {
	mustTell := func(old stored.Entry) bool { return (old.Standing() || old.IsVital()) && !isMadeOf(old, turn) }
	if !slices.ContainsFunc(replaced, mustTell) {
		return
	}
	// If that cannot be written, what was learned lately still shows it.
	_ = e.Conversations.Update(ctx, e.Owner, func(state *conversation.State) {
		state.Notify(conversation.Notice{Intent: conversation.Retired, IDs: []string{successor}})
	})
}
