package search

import (
	"math"

	"ganglion/kit/text/words"
)

// How much a shared term loses by being in every document: a word or a pair, and a character alone.
const (
	wordFading      = 0.8
	characterFading = 1.5
)

// Evidence says how much of a query a text with its cues holds. Bearing asks that each cover the other, which a list of cues
// never does; and one cue, such as 大巴 for car sickness, is enough in a sentence. So this is the shared subject matter,
// over the root of all that the query has. It is 1 for a query of one word that the text alone has.
func (r Ranking) Evidence(text string) float64 {
	has := map[words.Term]bool{}
	for _, token := range r.cutter.Cut(nil, text) {
		has[token.Term] = true
	}
	inPair := map[int]float64{}
	for _, token := range r.tokens {
		if token.Kind == words.Pair && has[token.Term] {
			inPair[token.At] = max(inPair[token.At], r.rareness(token.Term, wordFading))
			inPair[token.At+1] = max(inPair[token.At+1], r.rareness(token.Term, wordFading))
		}
	}
	var shared, all float64
	seen := map[words.Term]bool{}
	for _, token := range r.tokens {
		if token.Kind != words.Word && token.Kind != words.Character || seen[token.Term] {
			continue
		}
		seen[token.Term] = true
		mass := massOf(token)
		all += mass
		switch credit, isInPair := inPair[token.At]; {
		case !has[token.Term]:
		case token.Kind == words.Word:
			shared += mass * r.rareness(token.Term, wordFading)
		case isInPair:
			shared += mass * credit
		default:
			shared += mass * strayMass * r.rareness(token.Term, characterFading)
		}
	}
	return shared / math.Sqrt(max(all, 1))
}

func massOf(token words.Token) float64 {
	mass := 1.0
	if token.Kind == words.Character {
		mass = characterMass
	}
	if token.Common {
		mass *= commonMass
	}
	return mass
}

// rareness is 1 for a term that one document has, and falls by fading for one that all have.
func (r Ranking) rareness(term words.Term, fading float64) float64 {
	return max(0, 1-fading*math.Log(float64(max(r.spread[term], 1)))/math.Log(float64(max(r.Docs, smallStore))))
}
