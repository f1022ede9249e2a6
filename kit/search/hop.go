package search

import (
	"slices"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// One hop answers "my dentist's number" from "my dentist is Zhang" and "Zhang's number is …". A hop to
// any linked document loses recall, so it goes only to one that has a part of the query which the first lacks.
const (
	hopSeeds, hopCharacters = 2, 1000
	// hopShare is the part of the first document's score that the linked one gains.
	hopShare = 0.2
)

// place is a document in a segment.
type place struct {
	segment *segment
	doc     int
}

// hop gives what the best hits lend to the documents that they link to.
func (r *ranker) hop(result *Ranking, segments []*segment, textOf func(Hit) string) map[place]float32 {
	lent := map[place]float32{}
	for _, seed := range r.hits[:min(len(r.hits), hopSeeds)] {
		tokens := result.cutter.Cut(nil, lang.Clip(textOf(seed), hopCharacters))
		missing := slices.DeleteFunc(slices.Clone(result.tokens), func(t words.Token) bool {
			inSeed := slices.ContainsFunc(tokens, func(own words.Token) bool { return own.Term == t.Term })
			return inSeed || !isTelling(t) || result.spread[t.Term] == 0 || slices.Contains(r.names, t.Term)
		})
		if len(missing) == 0 {
			continue
		}
		linked := linkedTo(tokens, result, segments)
		for _, token := range missing {
			for _, s := range segments {
				for list := s.lookup(token.Term); list.left > 0 && len(linked) > 0; {
					list.next()
					if linked[place{s, list.doc}] {
						lent[place{s, list.doc}] += hopShare * float32(seed.Score) / float32(len(missing))
					}
				}
			}
		}
	}
	return lent
}

func linkedTo(tokens []words.Token, result *Ranking, segments []*segment) map[place]bool {
	linked := map[place]bool{}
	for _, token := range tokens {
		if _, asked := result.spread[token.Term]; !asked && isTelling(token) {
			for _, holder := range holders(segments, token.Term) {
				linked[holder] = true
			}
		}
	}
	return linked
}

func isTelling(token words.Token) bool {
	return !token.Common && (token.Kind == words.Word || token.Kind == words.Pair)
}

// holders gives the visible documents that hold a term, or none if they are too many to be linked by it.
func holders(segments []*segment, term words.Term) (found []place) {
	for _, s := range segments {
		for list := s.lookup(term); list.left > 0; {
			list.next()
			if s.view.slots[list.doc].weight > 0 {
				found = append(found, place{s, list.doc})
				if len(found) > linkSpread {
					return nil
				}
			}
		}
	}
	return found
}
