package recall

import (
	"slices"

	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

const (
	mostDated = 8
	// datedCharacters is how much of a query is read for the days that it asks about.
	datedCharacters = 500
)

// withDated adds the memories that are about a day which the query names, whatever their words.
// A plan that is over has only its 明天 in common with a question about tomorrow, and is left out.
func withDated(view *access.View, query Query, ranked Ranked) (Ranked, error) {
	now := view.Tx.Now()
	var refs []search.Ref
	looksAhead := false
	for _, mention := range when.Find(lang.Clip(query.Text, datedCharacters), now) {
		if mention.Precision == when.Day {
			refs = append(refs, view.Tx.DatedRefs(mention.From)...)
			looksAhead = looksAhead || mention.Cycle == when.Once && mention.To.After(now)
		}
	}
	if looksAhead {
		ranked.Hits = slices.DeleteFunc(ranked.Hits, func(hit Hit) bool { return hit.entry.IsOver(now) && !hit.entry.Lasts() })
	}
	if len(refs) == 0 {
		return ranked, nil
	}
	dated, err := loadDated(view, query, refs)
	for _, hit := range dated {
		ranked.Hits = ranked.placed(hit)
	}
	ranked.Hits = ranked.Hits[:min(len(ranked.Hits), query.Limit)]
	return ranked, err
}

func loadDated(view *access.View, query Query, refs []search.Ref) (hits []Hit, _ error) {
	sees := view.Sees(query.Why)
	refs = slices.DeleteFunc(refs, func(ref search.Ref) bool {
		return stored.Label(ref.Label).Has(stored.IsSuperseded) || !sees(ref.Facets) || query.Only != nil && !query.Only(ref)
	})
	slices.SortFunc(refs, search.Newest)
	for _, ref := range refs[:min(len(refs), mostDated)] {
		entry, err := view.Tx.Load(ref)
		if err != nil {
			return nil, err
		}
		// Finding a masked memory by its day would give the day away.
		if memory, ok := view.Show(entry, query.Why); ok && !view.SeesMasked(entry) {
			hits = append(hits, Hit{Memory: memory, entry: entry, isOnTheDay: true})
		}
	}
	return hits, nil
}

// placed puts a dated hit before the first that has little in common with the query, unless it stands higher already.
func (r Ranked) placed(dated Hit) []Hit {
	at := slices.IndexFunc(r.Hits, func(hit Hit) bool {
		return hit.isSame(dated) || !hit.isOnTheDay && r.bearingOn(hit).Strength() < impersonalBar
	})
	if at < 0 {
		return append(r.Hits, dated)
	}
	dated.Score = r.Hits[at].Score
	later := slices.DeleteFunc(slices.Clone(r.Hits[at:]), dated.isSame)
	return slices.Concat(r.Hits[:at], []Hit{dated}, later)
}
