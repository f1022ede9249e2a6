package recall

import (
	"slices"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/household"
	"ganglion/plugins/memory-system/internal/stored"
)

const (
	// lookedOver is how many hits are read to find those of one person, since the index does not know authors.
	lookedOver   = 100
	mostOfPerson = 4
)

// OfNamed gives what the people whom a message names have said of its subject. Their "我" holds no name to search for.
func (s *Searcher) OfNamed(view *access.View, query Query) (hits []Hit, _ error) {
	persons, names := household.Named(view, query.Text)
	if len(persons) == 0 {
		return nil, nil
	}
	// A member can take a topic for a name, so a name says only whose memories to look at, and is not the subject.
	query.Text = words.Fold(query.Text)
	for _, name := range names {
		query.Text = words.Blank(query.Text, name)
	}
	query.Limit = lookedOver
	if view.Caller.Owner {
		query.Only = func(ref search.Ref) bool { return !stored.Label(ref.Label).Has(stored.IsByOwner) }
	}
	ranked, err := s.Rank(view.HearingOthers(), query)
	for _, hit := range ranked.Hits {
		// The vector is that of the whole message, name and all.
		holdsName := slices.ContainsFunc(names, func(name string) bool { return words.Contains(words.Fold(hit.Text), name) })
		bears := ranked.bearingOn(hit).Strength() >= questionBar/2 || hit.closeness >= QuestionCloseness && !holdsName || hit.isOnTheDay
		// With no ByName, the caller may not know whose it is.
		if bears && hit.ByName != "" && slices.Contains(persons, hit.entry.By()) && len(hits) < mostOfPerson*len(persons) {
			hits = append(hits, hit)
		}
	}
	return hits, err
}
