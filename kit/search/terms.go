package search

import (
	"cmp"
	"math"
	"slices"

	"ganglion/kit/text/words"
)

type weightedTerm struct {
	term       words.Term
	weight     float32
	everywhere bool
	character  bool
}

// chooseTerms weighs the query's terms, and notes each one's spread in result.
func (r *ranker) chooseTerms(result *Ranking, segments []*segment, countRepeats bool) {
	hasPair := false
	repeats := map[words.Term]float64{}
	for _, token := range result.tokens {
		repeats[token.Term]++
	}
	for _, token := range result.tokens {
		if _, seen := result.spread[token.Term]; seen {
			continue
		}
		spread, isName := 0, false
		for _, s := range segments {
			spread += s.spread(token.Term)
			isName = isName || s.view.speakers[token.Term]
		}
		result.spread[token.Term] = spread
		weight := tokenWeight(token) * rarity(spread, result.Docs)
		if countRepeats {
			weight *= float32(math.Sqrt(repeats[token.Term]))
		}
		if isName {
			r.names = append(r.names, token.Term)
			weight *= nameWeight
		}
		if spread > 0 {
			r.terms = append(r.terms, weightedTerm{
				term:       token.Term,
				weight:     weight,
				everywhere: spread > max(usualSpread, result.Docs/50),
				character:  token.Kind == words.Character,
			})
			hasPair = hasPair || token.Kind == words.Pair
		}
	}
	r.terms = slices.DeleteFunc(r.terms, func(t weightedTerm) bool { return hasPair && t.character && t.everywhere })
	slices.SortStableFunc(r.terms, func(a, b weightedTerm) int { return cmp.Compare(b.weight, a.weight) })
	r.terms = r.terms[:min(len(r.terms), maxQueryTerms)]
}

func rarity(spread, docs int) float32 {
	return float32(math.Log(1 + (float64(docs-spread)+0.5)/(float64(spread)+0.5)))
}

func tokenWeight(token words.Token) float32 {
	weight := float32(1)
	if token.Kind == words.LoosePair {
		weight = looseWeight
	}
	if token.Common {
		weight *= commonWeight
	}
	return weight
}
