package inject

import (
	"fmt"
	"slices"
	"time"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/receipt"
	"ganglion/sdk/lang"
)

const (
	mostLaterWords  = 3
	laterCharacters = 160
	mostReceipts    = 4
)

// laterLines gives what the owner has said that may change the relevant memories, and that no model has read yet.
// In a new session, the model would otherwise have the old value alone.
func (i *Injector) laterLines(view *access.View, doubt conversation.Doubt, relevant []recall.Hit, message string) (lines []string) {
	doubted := slices.DeleteFunc(slices.Clone(relevant), func(hit recall.Hit) bool { return !doubt.Covers(hit.Memory) || hit.Entry().IsSummary() })
	if len(doubted) == 0 || !view.Caller.OwnerInPrivate() {
		return nil
	}
	subjects := make([]words.Subject, len(doubted))
	for at, hit := range doubted {
		subjects[at] = words.SubjectOf(hit.Text)
	}
	turns, _ := i.Queue.LatestChanges() // The memories still have their dates.
	for _, turn := range turns {
		own := speech.Own(turn.Text)
		said := words.SubjectOf(own)
		isLater := func(hit recall.Hit) bool { return !turn.Time.Before(hit.Time) && turn.Saved != hit.ID }
		isShared := func(subject words.Subject) bool { return len(said.Within(subject)) > 0 }
		mayChange := slices.ContainsFunc(subjects, isShared) && !speech.IsQuestion(own) || speech.TellsOfChange(own)
		if mayChange && turn.Text != message && slices.ContainsFunc(doubted, isLater) {
			lines = append(lines, fmt.Sprintf("- [%s] %s", turn.Time.Format(time.DateOnly), lang.Clip(lang.OneLine(own), laterCharacters)))
		}
		if len(lines) == mostLaterWords {
			break
		}
	}
	return lines
}

// receiptLines says how the memories are known that a person may be asking about: those that bear on their question,
// or on the exchange before it, or that code has just shown. With none of those, the latest that were learned.
func (i *Injector) receiptLines(view *access.View, state *conversation.State, relevant []recall.Hit) (lines []string, _ error) {
	entries := recall.EntriesOf(relevant)
	for _, notice := range state.Notices[max(0, len(state.Notices)-1):] {
		for _, id := range notice.IDs {
			named, err := view.Tx.ByID(id)
			if err != nil {
				return nil, err
			}
			entries = append(entries, named...)
		}
	}
	if last := state.LastIn(view.Caller.Session, view.Tx.Now()); last != nil && len(entries) == 0 {
		hits, err := i.Searcher.Bearing(view, recall.Query{Text: last.Text + "\n" + last.Answer, Limit: mostReceipts, Why: access.Injecting})
		if err != nil {
			return nil, err
		}
		entries = recall.EntriesOf(hits)
	}
	receipts, err := receipt.For(view, access.Injecting, entries[:min(len(entries), mostReceipts)]...)
	if err == nil && len(receipts.Results) == 0 {
		receipts, err = receipt.Lately(view, mostReceipts)
	}
	for _, one := range receipts.Results {
		if one.Status != api.Superseded {
			lines = append(lines, fmt.Sprintf("- %s %s: %s", one.ID, lang.OneLine(one.Text), one.HowKnown().In(view.Caller.Lang)))
		}
	}
	return lines, err
}
