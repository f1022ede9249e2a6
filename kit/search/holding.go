package search

import (
	"slices"

	"ganglion/kit/text/words"
)

// maxHeldTerms is enough to narrow any store down to a few documents.
const maxHeldTerms = 24

// Holding gives the documents that have the words and characters of a phrase, newest first. They may be in another order there,
// so check what you read. A phrase of stop words alone is in no index.
func (x *Index) Holding(phrase string) (refs []Ref) {
	var terms []words.Term
	for _, token := range x.cutters[0].Cut(nil, phrase) {
		isWhole := token.Kind == words.Word || token.Kind == words.Character
		if isWhole && len(terms) < maxHeldTerms && !slices.Contains(terms, token.Term) {
			terms = append(terms, token.Term)
		}
	}
	for _, s := range x.segments {
		for _, doc := range s.withAll(terms) {
			if source := s.sourceOf(doc); source.live {
				refs = append(refs, s.ref(source, doc))
			}
		}
	}
	slices.SortFunc(refs, Newest)
	return refs
}

func (s *segment) withAll(terms []words.Term) (docs []int) {
	for i, term := range terms {
		var both []int
		for list := s.lookup(term); list.left > 0; {
			list.next()
			if _, found := slices.BinarySearch(docs, list.doc); found || i == 0 {
				both = append(both, list.doc)
			}
		}
		docs = both
		if len(docs) == 0 {
			break
		}
	}
	return docs
}
