package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"ganglion/internal/words"
)

// The weights were chosen on the sets that bench/ measures; docs/figures.md gives the results.
const (
	saturation = 0.6 // BM25's k1.
	lengthNorm = 0.4 // BM25's b.

	// The share of a term's score that a turn lends to those around it.
	shareTwoBack = 0.2
	shareBack    = 0.55
	shareNext    = 0.6
	shareAnswer  = 0.8 // In place of shareNext, when the turn asks a question.
	shareTwoNext = 0.4
	shareThread  = 0.4 // To every turn of the conversation.

	looseWeight  = 0.5
	commonWeight = 0.7
	nameWeight   = 0.6 // A speaker's name in the text is mostly someone else addressing them.

	speakerBoost = 1.6
	periodBoost  = 2.5
	whenBoost    = 1.3
	openerBoost  = 1.15 // People open a conversation with their news.
	askPenalty   = 0.9
)

const (
	// maxQueryTerms keeps the rarest terms of a long query.
	maxQueryTerms = 128
	// reportLag is how long after a date people still talk about it.
	reportLag = 7 * 24 * 60
)

// Query asks for the best documents for some words.
type Query struct {
	Text  string
	Now   time.Time // In the user's zone, for the dates that Text names.
	Limit int
	View  View
	// Only, if set, narrows the hits without changing their scores.
	Only func(Ref) bool
}

// Hit is a ranked document.
type Hit struct {
	Ref
	Index *Index // The one to Read it from.
	Score float64
}

// Ranking is the answer to a query.
type Ranking struct {
	Hits []Hit
	// NamesSpeaker reports whether the query names the speaker of some document.
	NamesSpeaker bool

	cutter *words.Cutter
	tokens []words.Token
	spread map[words.Term]int // How many visible documents hold each term.
	docs   int
}

type weightedTerm struct {
	term   words.Term
	weight float32
}

// ranker scores one query, a segment at a time.
type ranker struct {
	terms     []weightedTerm
	names     []words.Term
	avgLength float32
	periods   []period
	asksWhen  bool
	limit     int
	only      func(Ref) bool
	hits      []Hit
	floor     float32 // What a document must reach to be among the hits.
	*scratch
}

// scratch is reused from query to query.
type scratch struct {
	scores, term, threads []float32
	touched               []int32
}

// Search ranks the documents of one or more indexes as one collection.
func Search(query Query, indexes ...*Index) Ranking {
	cutter := &indexes[0].cutters[0]
	result := Ranking{cutter: cutter, tokens: cutter.Cut(nil, query.Text), spread: map[words.Term]int{}}
	length := 0
	var segments []*segment
	for _, x := range indexes {
		for _, s := range x.segments {
			seen := s.seenBy(query.View)
			result.docs, length, segments = result.docs+seen.docs, length+seen.length, append(segments, s)
		}
	}
	folded := words.Fold(query.Text)
	r := ranker{
		avgLength: max(float32(length)/float32(max(result.docs, 1)), 1),
		periods:   periodsIn(folded, query.Now), asksWhen: asksWhen(folded),
		limit: query.Limit, only: query.Only, scratch: &indexes[0].scratch,
	}
	for _, token := range result.tokens {
		if _, seen := result.spread[token.Term]; seen {
			continue
		}
		spread, isName := 0, false
		for _, s := range segments {
			spread, isName = spread+s.spread(token.Term), isName || s.view.speakers[token.Term]
		}
		result.spread[token.Term] = spread
		weight := tokenWeight(token)
		if isName {
			r.names, weight = append(r.names, token.Term), weight*nameWeight
		}
		if spread > 0 {
			r.terms = append(r.terms, weightedTerm{token.Term, weight * rarity(spread, result.docs)})
		}
	}
	slices.SortStableFunc(r.terms, func(a, b weightedTerm) int { return cmp.Compare(b.weight, a.weight) })
	r.terms = r.terms[:min(len(r.terms), maxQueryTerms)]
	for _, x := range indexes {
		for _, s := range x.segments {
			if s.view.docs > 0 && r.limit > 0 {
				r.score(s)
				r.collect(x, s)
			}
		}
	}
	r.trim()
	result.Hits, result.NamesSpeaker = r.hits, len(r.names) > 0
	return result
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

func zeroed[T any](slice []T, size int) []T {
	slice = slices.Grow(slice[:0], size)[:size]
	clear(slice)
	return slice
}

// score is BM25 in which a turn of a conversation also gets, for each term,
// a share of the best score that the turns around it have for that term.
func (r *ranker) score(s *segment) {
	size, weights, threads := s.size(), s.view.weights, s.view.threads
	r.scores, r.threads, r.term = zeroed(r.scores, size), zeroed(r.threads, size), zeroed(r.term, size)
	fixed, perToken := float32(saturation*(1-lengthNorm)), saturation*lengthNorm/r.avgLength
	for _, term := range r.terms {
		lastThread := int32(-1)
		r.touched = r.touched[:0]
		for list := s.lookup(term.term); list.left > 0; {
			frequency := float32(list.next())
			doc := list.doc
			if weights[doc] == 0 {
				continue
			}
			row := s.row(doc)
			score := term.weight * frequency * (saturation + 1) / (frequency + fixed + perToken*float32(row.length()))
			thread := threads[doc]
			if thread != lastThread {
				r.threads[thread], lastThread = r.threads[thread]+term.weight, thread
			}
			if !s.view.threaded {
				r.scores[doc] += score
				continue
			}
			next := float32(shareNext)
			if row[rowTraits]&traitAsks != 0 {
				next = shareAnswer
			}
			for i, share := range [...]float32{shareTwoBack, shareBack, 1, next, shareTwoNext} {
				if near := doc + i - 2; near >= 0 && near < size && threads[near] == thread {
					if r.term[near] == 0 {
						r.touched = append(r.touched, int32(near))
					}
					r.term[near] = max(r.term[near], share*score)
				}
			}
		}
		for _, doc := range r.touched {
			r.scores[doc] += r.term[doc]
			r.term[doc] = 0
		}
	}
}

func (r *ranker) collect(x *Index, s *segment) {
	threads := s.view.threads
	for doc, score := range r.scores {
		score += shareThread * r.threads[threads[doc]]
		weight := s.view.weights[doc]
		if weight == 0 || r.periods == nil && score*weight*mostBoost <= r.floor {
			continue
		}
		row := s.row(doc)
		if near := r.nearness(row.uint32(rowMinute)); near > 0 {
			score = (score + near) * (1 + (periodBoost-1)*near)
		}
		opens := doc+1 < len(threads) && threads[doc+1] == int32(doc)
		if score *= weight * r.boost(row, opens); score > 0 && score >= r.floor {
			r.offer(Hit{s.ref(s.sourceOf(doc), doc), x, float64(score)})
		}
	}
}

func (r *ranker) offer(hit Hit) {
	if r.only != nil && !r.only(hit.Ref) {
		return
	}
	if r.hits = append(r.hits, hit); len(r.hits) >= 2*r.limit+16 {
		r.trim()
	}
}

// mostBoost is above anything that boost returns.
const mostBoost = speakerBoost * whenBoost * openerBoost * 1.01

func (r *ranker) boost(row row, opensThread bool) float32 {
	boost, traits := float32(1), row[rowTraits]
	if slices.Contains(r.names, words.Term(row.uint32(rowSpeaker))) {
		boost *= speakerBoost
	}
	if r.asksWhen && traits&traitTellsTime != 0 {
		boost *= whenBoost
	}
	if opensThread {
		boost *= openerBoost
	}
	if traits&traitAsks != 0 && (opensThread || traits&traitContinues != 0) {
		boost *= askPenalty
	}
	return boost
}

// nearness is 1 within a period that the query names, and less in the days after.
func (r *ranker) nearness(minute uint32) (near float32) {
	for _, p := range r.periods {
		if minute >= p.from && minute < p.to {
			return 1
		}
		if minute >= p.to && minute < p.to+reportLag {
			near = 0.6
		}
	}
	return near
}

// trim keeps the best hits. Of equals the newer wins, so the order does not depend on how files fall into segments.
func (r *ranker) trim() {
	slices.SortFunc(r.hits, func(a, b Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return Newest(a.Ref, b.Ref)
	})
	if len(r.hits) >= r.limit && r.limit > 0 {
		r.hits = r.hits[:r.limit]
		r.floor = float32(r.hits[r.limit-1].Score)
	}
}

// Newest orders documents by time, latest first, and then by place.
func Newest(a, b Ref) int {
	return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.File.Name, a.File.Name), cmp.Compare(b.Offset, a.Offset))
}
