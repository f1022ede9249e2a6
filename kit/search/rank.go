package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
)

// The weights were chosen on the sets that bench/ measures; docs/figures.md gives the results.
const (
	saturation = 0.6 // BM25's k1.
	lengthNorm = 0.4 // BM25's b.

	reportSaturation = 1.6
	reportLengthNorm = 0.8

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
	// usualSpread is how many documents, and 2% of all, hold a term that is everywhere. Such a term
	// costs much and tells little: it lends nothing, and a lone character yields to the query's pairs.
	usualSpread = 1000
	// reportLag is how long after a date people still talk about it.
	reportLag = 7 * 24 * 60
)

// Query asks for the best documents for some words.
type Query struct {
	Text  string
	Now   time.Time // In the user's zone, for the dates that Text names.
	Limit int
	View  View
	// Reports is for comparing whole reports, where length and repetition say more than in remarks.
	Reports bool
	// OwnWords ranks each document by its own words alone, with nothing lent by its conversation or its date.
	OwnWords bool
	// TextOf, if set, reads a hit, so that the search can follow one link from the best.
	TextOf func(Hit) string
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
	Docs int // How many the view shows.
	// NamesSpeaker reports whether the query names the speaker of some document.
	NamesSpeaker bool

	cutter  *words.Cutter
	tokens  []words.Token
	periods []period
	spread  map[words.Term]int // How many visible documents hold each term.
}

// ranker scores one query, a segment at a time.
type ranker struct {
	terms     []weightedTerm
	names     []words.Term
	avgLength float32
	k1, b     float32
	periods   []period
	asksWhen  bool
	ownWords  bool
	limit     int
	only      func(Ref) bool
	hits      []Hit
	floor     float32 // What a document must reach to be among the hits.
	*scratch
}

// scratch is reused from query to query.
type scratch struct {
	scores  []float32 // With two places of padding at either end.
	threads []float32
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
			result.Docs += seen.docs
			length += seen.length
			segments = append(segments, s)
		}
	}
	folded := words.Fold(query.Text)
	r := ranker{
		avgLength: max(float32(length)/float32(max(result.Docs, 1)), 1),
		periods:   periodsIn(folded, query.Now),
		asksWhen:  asksWhen(folded),
		ownWords:  query.OwnWords,
		k1:        saturation,
		b:         lengthNorm,
		limit:     query.Limit,
		only:      query.Only,
		scratch:   &indexes[0].scratch,
	}
	if r.ownWords {
		r.periods = nil
	}
	if query.Reports {
		r.k1 = reportSaturation
		r.b = reportLengthNorm
	}
	r.chooseTerms(&result, segments, query.Reports)
	r.rank(indexes, nil)
	if query.TextOf != nil {
		if lent := r.hop(&result, segments, query.TextOf); len(lent) > 0 {
			r.rank(indexes, lent)
		}
	}
	result.Hits = r.hits
	result.NamesSpeaker = len(r.names) > 0
	result.periods = r.periods
	return result
}

func (r *ranker) rank(indexes []*Index, lent map[place]float32) {
	r.hits = nil
	r.floor = 0
	for _, x := range indexes {
		for _, s := range x.segments {
			if s.view.docs == 0 || r.limit <= 0 {
				continue
			}
			r.score(s)
			for to, score := range lent {
				if to.segment == s {
					r.scores[to.doc+2] += score
				}
			}
			r.collect(x, s)
		}
	}
	r.trim()
}

func zeroed[T any](slice []T, size int) []T {
	slice = slices.Grow(slice[:0], size)[:size]
	clear(slice)
	return slice
}

// shares gives, for each value of slot.links, what a document lends to the five places around it.
var shares = func() (table [32][5]float32) {
	for links := range table {
		table[links] = [5]float32{shareTwoBack, shareBack, 1, shareNext, shareTwoNext}
		if links&linkAsks != 0 {
			table[links][3] = shareAnswer
		}
		for i := range 5 {
			if i != 2 && links>>i&1 == 0 {
				table[links][i] = 0
			}
		}
	}
	return table
}()

// score is BM25 in which a turn of a conversation has, for each term, the best
// of its own score and its shares of the scores of the turns around it.
func (r *ranker) score(s *segment) {
	slots := s.view.slots
	r.scores = zeroed(r.scores, len(slots)+4)
	r.threads = zeroed(r.threads, len(slots))
	fixed, perToken := r.k1*(1-r.b), r.k1*r.b/r.avgLength
	for _, term := range r.terms {
		lastThread := int32(-1)
		lastDoc := 0
		var given [10]float32 // What this term has given the five places around lastDoc, then zeros.
		for list := s.lookup(term.term); list.left > 0; {
			frequency := float32(list.next())
			slot := slots[list.doc]
			if slot.weight == 0 {
				continue
			}
			score := term.weight * frequency * (r.k1 + 1) / (frequency + fixed + perToken*float32(slot.length))
			if slot.thread != lastThread && !r.ownWords {
				r.threads[slot.thread] += term.weight
				lastThread = slot.thread
			}
			if slot.links == 0 || term.everywhere || r.ownWords {
				r.scores[list.doc+2] += score
				continue
			}
			around := (*[5]float32)(r.scores[list.doc:])
			before := (*[5]float32)(given[min(list.doc-lastDoc, 5):])
			for i, share := range &shares[slot.links&31] {
				best := share * score
				if best > before[i] {
					around[i] += best - before[i]
				} else {
					best = before[i]
				}
				given[i] = best
			}
			lastDoc = list.doc
		}
	}
}

func (r *ranker) collect(x *Index, s *segment) {
	scores := r.scores[2:]
	threads := r.threads
	mostBoost := r.mostBoost()
	for doc, slot := range s.view.slots {
		score := scores[doc] + shareThread*threads[slot.thread]
		if r.periods == nil && score*slot.weight*mostBoost <= r.floor || slot.weight == 0 {
			continue
		}
		row := s.row(doc)
		if near := r.nearness(row.uint32(rowMinute), score > 0); near > 0 {
			score = (score + near) * (1 + (periodBoost-1)*near)
		}
		if score*slot.weight*mostBoost <= r.floor {
			continue
		}
		score *= slot.weight * r.boost(row, slot, doc)
		if score >= r.floor {
			r.offer(Hit{Ref: s.ref(s.sourceOf(doc), doc), Index: x, Score: float64(score)})
		}
	}
}

func (r *ranker) offer(hit Hit) {
	if r.only != nil && !r.only(hit.Ref) {
		return
	}
	r.hits = append(r.hits, hit)
	if len(r.hits) >= 2*r.limit+16 {
		r.trim()
	}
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
