package scrub

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/workspace"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// maxPlaces is how many places may be named before no more memories are.
const maxPlaces = 10

var (
	// longNumber is a token such as an account's or a door's number, which gives a text away by itself.
	longNumber  = words.NewPattern(`[A-Za-z]*\d{6,}[A-Za-z\d]*`)
	compactDate = words.NewPattern(`^(?:19|20)\d\d[01]\d(?:[0-3]\d)?$`)
)

// wordsOf gives what to look for in copies. Words that are not telling would match there by chance, so they are left out.
func wordsOf(entries []stored.Entry, named string) sdk.Erasure {
	found := sdk.Erasure{Words: []string{named}}
	for _, entry := range entries {
		found.Texts = append(found.Texts, entry.Text)
		found.Words = append(found.Words, entry.Quote)
		if entry.Privacy == api.P0 {
			numbers := slices.DeleteFunc(longNumber().FindAllString(entry.Text, -1), compactDate.In)
			found.Words = slices.Concat(found.Words, redact.Values(entry.Text), numbers)
		}
	}
	isSlight := func(text string) bool { return !words.IsTelling(words.Canonical(text)) }
	found.Texts = slices.DeleteFunc(found.Texts, isSlight)
	found.Words = slices.DeleteFunc(found.Words, isSlight)
	return found
}

// quotes reports whether a line of a summary holds a phrase, or is the clipped start of one.
func quotes(line string, phrases erasure.Phrases) bool {
	if phrases.In(line) {
		return true
	}
	start, endsInEllipsis := strings.CutSuffix(line, "…")
	isClipped := endsInEllipsis && utf8.RuneCountInString(line) == conversation.PointLength
	return isClipped && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, words.Canonical(start)) })
}

// startOf is as much of a phrase as a clipped line is sure to have, in whole words.
func startOf(phrase string) string {
	const sure = conversation.PointLength / 2
	runes := []rune(phrase)
	if len(runes) <= sure {
		return phrase
	}
	return strings.TrimRightFunc(string(runes[:sure]), func(r rune) bool { return r > ' ' && r < utf8.RuneSelf })
}

// trimSummaries takes phrases out of the summaries at the caller's home, other than those with the spared ids.
func trimSummaries(view *access.View, batch *store.Batch, phrases erasure.Phrases, spared ...string) error {
	isSummary := func(facets search.Facets) bool { return stored.Label(facets.Label).Has(stored.IsSummary) }
	for _, phrase := range phrases {
		for summary, err := range view.Tx.Holding(startOf(phrase), view.Caller.Home(), api.P0, isSummary) {
			if err != nil {
				return err
			}
			if view.AtHome(summary) && !summary.Locked && !slices.Contains(spared, summary.ID) && !batch.Touches(summary) {
				trimSummary(batch, summary, phrases)
			}
		}
	}
	return nil
}

// trimSummary erases a summary of which only the heading would be left.
func trimSummary(batch *store.Batch, summary stored.Entry, phrases erasure.Phrases) {
	lines := strings.Split(summary.Text, "\n")
	heading := lines[0]
	kept := slices.DeleteFunc(lines[1:], func(line string) bool { return quotes(line, phrases) })
	switch {
	case len(kept) == len(lines)-1:
	case len(kept) > 0:
		record := summary.Record
		record.Text = heading + "\n" + strings.Join(kept, "\n")
		batch.Retire()
		batch.Replace(summary, record, summary.Tier)
	default:
		batch.Erase(summary.ID)
	}
}

// trimHidden takes phrases out of the quotes and cues of the other memories at the caller's home. Two facts can come of one sentence.
func trimHidden(view *access.View, batch *store.Batch, phrases erasure.Phrases) error {
	for _, phrase := range phrases {
		holders, err := view.Tx.HidingPhrase(view.Caller.Home(), phrase)
		if err != nil {
			return err
		}
		for _, entry := range holders {
			if batch.Touches(entry) {
				continue
			}
			record := entry.Record
			record.Cues = slices.DeleteFunc(slices.Clone(record.Cues), phrases.In)
			if phrases.In(record.Quote) {
				record.Quote = ""
			}
			batch.Retire()
			batch.Replace(entry, record, entry.Tier)
		}
	}
	return nil
}

// trimCopies takes phrases out of summaries, quotes and cues.
func trimCopies(view *access.View, batch *store.Batch, phrases erasure.Phrases, spared ...string) error {
	if err := trimSummaries(view, batch, phrases, spared...); err != nil {
		return err
	}
	return trimHidden(view, batch, phrases)
}

// supersededHolding gives the superseded records, from a level up, that hold any of the phrases.
func supersededHolding(view *access.View, phrases erasure.Phrases, lowest api.Privacy) (all []stored.Entry, _ error) {
	isSuperseded := func(label stored.Label) bool { return label.Has(stored.IsSuperseded) }
	for _, phrase := range phrases {
		found, err := view.Holding(access.Holders{Phrase: phrase, Lowest: lowest, Kind: isSuperseded})
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// isRemains reports whether a torn line is of what goes. Whose it was is lost, so only the owner's words reach one that has another id.
func isRemains(caller sdk.Caller, id, text string, gone sdk.Erasure, entries []stored.Entry) bool {
	const shortestStart = 4
	start := words.Canonical(text)
	startsSo := func(entry stored.Entry) bool { return strings.HasPrefix(words.Canonical(entry.Text), start) }
	isCutShort := utf8.RuneCountInString(start) >= shortestStart && slices.ContainsFunc(entries, startsSo)
	return slices.Contains(gone.IDs, id) || caller.Owner && (isCutShort || erasure.All(gone).In(text))
}

// appendOthers adds to places the ids of the memories, from a level up, that hold the words too.
// They say something else as well, so they stay.
func appendOthers(places []string, view *access.View, gone sdk.Erasure, lowest api.Privacy) ([]string, error) {
	isNoSummary := func(label stored.Label) bool { return !label.Has(stored.IsSummary) }
	for _, phrase := range erasure.All(gone) {
		others, err := view.Holding(access.Holders{Phrase: phrase, Lowest: lowest, Kind: isNoSummary, Limit: maxPlaces + len(gone.IDs)})
		if err != nil {
			return places, err
		}
		for _, other := range others {
			if !slices.Contains(gone.IDs, other.ID) && !slices.Contains(places, other.ID) && len(places) < maxPlaces {
				places = append(places, other.ID)
			}
		}
	}
	return places, nil
}

// filesHolding names the files that hold the phrases and are not ours to change, and gives the passages of OpenClaw's that do.
func filesHolding(view *access.View, phrases erasure.Phrases) (paths, passages []string) {
	if !view.Caller.OwnerInPrivate() || len(phrases) == 0 {
		return nil, nil
	}
	if view.Caller.Workspace != "" {
		paths, passages = workspace.Mentions(view.Caller.Workspace, phrases)
	}
	return append(paths, view.Tx.Inspect().Strays(phrases)...), passages
}
