package search

import (
	"math"

	"ganglion/kit/text/words"
)

// Bearing says how much a text has to do with a query. Unlike a score, it means
// the same in a store of one memory as in one of 100,000.
type Bearing struct {
	// Shared is the subject matter in both. A telling word, or two such characters, count 1.
	Shared float64
	// OfQuery and OfText are the parts of each that the other covers, from 0 to 1.
	OfQuery, OfText float64
}

// Strength folds the three into one number: about 1 when each text covers the other, and 0 when they share nothing.
func (b Bearing) Strength() float64 {
	return math.Pow(b.OfQuery, 0.75) * math.Pow(max(b.OfText, 0.1), 0.25) * math.Pow(min(b.Shared, 3), 0.3)
}

const (
	characterMass = 0.5
	commonMass    = 0.2
	// strayMass is the credit for a character that both sides have, in different words.
	strayMass = 0.45
	// smallStore is the size below which a term's spread says little about how usual it is.
	smallStore = 300
)

// Bearing compares the query with a text, usually a hit's.
func (r Ranking) Bearing(text string) Bearing {
	tokens := r.cutter.Cut(nil, text)
	shared, queryMass := r.covered(r.tokens, tokens)
	sharedInText, textMass := r.covered(tokens, r.tokens)
	if shared == 0 {
		return Bearing{}
	}
	return Bearing{Shared: shared, OfQuery: shared / queryMass, OfText: sharedInText / textMass}
}

// covered weighs one side's distinct words and characters: those that the other side has, and all.
func (r Ranking) covered(side, other []words.Token) (shared, all float64) {
	inOther := make(map[words.Term]bool, len(other))
	for _, token := range other {
		inOther[token.Term] = true
	}
	paired := map[int]bool{}
	pairShared := map[int]bool{}
	for _, token := range side {
		if token.Kind == words.Pair {
			paired[token.At] = true
			paired[token.At+1] = true
			if inOther[token.Term] {
				pairShared[token.At] = true
				pairShared[token.At+1] = true
			}
		}
	}
	seen := make(map[words.Term]bool, len(side))
	for _, token := range side {
		if token.Kind != words.Word && token.Kind != words.Character || seen[token.Term] {
			continue
		}
		seen[token.Term] = true
		mass, credit := massOf(token), 1.0
		if token.Kind == words.Word {
			mass *= r.rareness(token.Term, wordFading)
		} else if paired[token.At] && !pairShared[token.At] {
			credit = strayMass
		}
		all += mass
		if inOther[token.Term] {
			shared += mass * credit
		}
	}
	return shared, all
}
