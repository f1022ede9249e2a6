package store

import (
	"iter"
	"slices"
	"strconv"
	"time"

	"ganglion/kit/erasure"
	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/stored"
)

// More keys of the index. stored.IndexFormat changes with them.
const (
	profileKey    = "profile"
	learnedKey    = "learned"
	forModelKey   = "for model"
	changeableKey = "changeable"
	unreviewedKey = "unreviewed"
)

func dayKey(day string) string { return "day " + day }

// quoteKeys lets a forget find the words of a quote, which a search must not: a quote can hold an old value.
func quoteKeys(quote string) (keys []string) {
	for _, token := range new(words.Cutter).Cut(nil, quote) {
		if token.Kind == words.Word || token.Kind == words.Character {
			keys = append(keys, "quote "+strconv.Itoa(int(token.Term)))
		}
	}
	return keys
}

// lookupKeys gives those keys for a record that is not P0.
func lookupKeys(record stored.Record) []string {
	var keys []string
	if record.Quote != "" {
		keys = quoteKeys(record.Quote)
	}
	for _, day := range slices.Concat(record.Days(), record.Anniversaries()) {
		keys = append(keys, dayKey(day))
	}
	if record.InProfile() {
		keys = append(keys, profileKey)
	}
	if record.IsUnasked() && !record.IsSummary() {
		keys = append(keys, learnedKey)
	}
	if record.IsForModel() {
		keys = append(keys, forModelKey)
	}
	if record.LacksCues() && !record.Reviewed {
		keys = append(keys, unreviewedKey)
	}
	return keys
}

// ProfileRefs yields the records of every home that belong in a profile.
func (tx *Tx) ProfileRefs() iter.Seq[search.Ref] { return tx.catalog.index.Lookup(profileKey) }

// LearnedRefs yields the statements that were saved unasked.
func (tx *Tx) LearnedRefs() iter.Seq[search.Ref] { return tx.catalog.index.Lookup(learnedKey) }

// ForModelRefs yields the records that learning may show to the model.
func (tx *Tx) ForModelRefs() iter.Seq[search.Ref] { return tx.catalog.index.Lookup(forModelKey) }

// ChangeableRefs yields the records that give the one value of something, such as an address.
func (tx *Tx) ChangeableRefs() iter.Seq[search.Ref] { return tx.catalog.index.Lookup(changeableKey) }

// UnreviewedRefs yields the records for the model that lack cues, and that no model has been asked about.
func (tx *Tx) UnreviewedRefs() iter.Seq[search.Ref] { return tx.catalog.index.Lookup(unreviewedKey) }

// DatedRefs gives the records that are about a day, or about that day of every year.
func (tx *Tx) DatedRefs(day time.Time) []search.Ref {
	refs := slices.Collect(tx.catalog.index.Lookup(dayKey(day.Format(time.DateOnly))))
	for _, yearly := range when.AnniversariesOn(day) {
		refs = slices.AppendSeq(refs, tx.catalog.index.Lookup(dayKey(yearly.Key())))
	}
	return refs
}

// HidingPhrase gives a home's records whose quote or cues hold a canonical phrase.
func (tx *Tx) HidingPhrase(home, phrase string) (found []stored.Entry, _ error) {
	refs := tx.catalog.index.Holding(phrase)
	if keys := quoteKeys(phrase); len(keys) > 0 {
		rarest := slices.MinFunc(keys, func(a, b string) int { return tx.catalog.count(a) - tx.catalog.count(b) })
		refs = slices.AppendSeq(refs, tx.catalog.index.Lookup(rarest))
	}
	phrases := erasure.Phrases{phrase}
	for _, ref := range refs {
		if !stored.Label(ref.Label).Has(stored.HasHidden) {
			continue
		}
		entry, err := tx.Load(ref)
		if err != nil {
			return nil, err
		}
		if entry.Home == home && !entry.Outdated && (phrases.In(entry.Quote) || phrases.In(entry.CueText())) {
			found = append(found, entry)
		}
	}
	return found, nil
}

// SealedWithin gives the canonical texts of a home's P0 records that stand in a text, and the numbers of that text that stand in one.
func (tx *Tx) SealedWithin(home, text string) (phrases erasure.Phrases, _ error) {
	all, err := tx.sealed.currentAt(home)
	if len(all) == 0 {
		return nil, err
	}
	canonical := words.Canonical(text)
	codes := slices.DeleteFunc(codeLike().FindAllString(canonical, -1), func(code string) bool { return !words.IsTelling(code) })
	for _, one := range all {
		if words.Contains(canonical, one.canonical) {
			phrases = append(phrases, one.canonical)
		}
		for _, code := range codes {
			if words.Contains(one.canonical, code) {
				phrases = append(phrases, code)
			}
		}
	}
	return phrases, nil
}

var codeLike = words.NewPattern(`[a-z]*\d[a-z\d]*`)
