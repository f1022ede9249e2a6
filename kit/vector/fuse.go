package vector

import (
	"cmp"
	"context"
	"os"
	"slices"

	"ganglion/kit/search"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The weights were chosen on the sets that bench/ measures; docs/figures.md gives the results.
const (
	// Depth is how many keyword hits Fuse should be given, at least.
	Depth = 100
	// shortlist is how many documents the scan of signs leaves for an exact comparison.
	shortlist = 1000
	// baselineSample is how many documents show what is usual for a query.
	baselineSample = 256
	// perDeviation is what standing out by one standard deviation adds, where the best keyword hit has 1.
	perDeviation = 0.15
	// faint is the closeness under which a document is no hit without a keyword.
	faint = 0.2
	// The share of its closeness that a turn of a conversation lends to the one before, and to the one after.
	shareBack, shareNext = 0.6, 0.8
)

// Ask gives a query's vector, or nil if the search must do with keywords. It calls the host, so call it outside the store.
func (c *Cache) Ask(ctx context.Context, host sdk.Host, caller sdk.Caller, query string) Vector {
	if c.path == "" || query == "" || search.Stat(c.path).Size == 0 {
		return nil
	}
	answer, err := sdk.Embed.Call(ctx, host, caller, sdk.Texts{Texts: []string{lang.Clip(query, maxCharacters)}, Query: true})
	if err != nil { // doctor tells of an endpoint that fails.
		return nil
	}
	return unit(answer.Vectors[0])
}

// Closeness says how near in meaning hits are to the query: 0 for a text like any other, and 1 for the query itself.
type Closeness map[search.Ref]float64

// candidate is a document that has a vector.
type candidate struct {
	search.Seen
	at        int32
	distance  int32
	closeness float64
}

// Fuse ranks a query's keyword hits, best first, together with the documents of x that are nearest its vector.
// It keeps to the query's view, filter and limit. With no vectors to compare, the hits stay as they are.
func (c *Cache) Fuse(hits []search.Hit, query search.Query, vector Vector, x *search.Index) ([]search.Hit, Closeness) {
	unfused := hits[:min(len(hits), query.Limit)]
	if vector == nil {
		return unfused, nil
	}
	file := c.open(os.O_RDONLY)
	if file == nil {
		return unfused, nil
	}
	defer func() { _ = file.Close() }()
	if len(vector) != c.dimensions {
		c.trusted = false
		return unfused, nil
	}
	f := fusion{Cache: c, file: file, buffer: make(row, c.rowSize()), query: query, vector: vector, own: Closeness{}}
	nearest := f.nearest(x)
	if len(nearest) == 0 {
		return unfused, nil
	}
	fused := f.merge(hits, f.lend(nearest), x)
	return fused[:min(len(fused), query.Limit)], f.own
}

type fusion struct {
	*Cache
	file   *os.File
	buffer row
	query  search.Query
	vector Vector
	usual  baseline
	own    Closeness
}

func (f *fusion) similarity(fingerprint uint64) (float64, bool) {
	at, has := f.rowOf[fingerprint]
	if !has || !f.hasVector[at] {
		return 0, false
	}
	if !f.read(f.file, at, f.buffer) || f.buffer.fingerprint() != fingerprint {
		f.stamp = stamp{} // The next call loads the file again, and finds the row missing.
		return 0, false
	}
	return f.buffer.similarity(f.vector), true
}

func (f *fusion) admits(doc search.Seen) bool { return f.query.Only == nil || f.query.Only(doc.Ref()) }

// nearest gives the closest documents, best first, and measures what is usual among those that the view shows.
func (f *fusion) nearest(x *search.Index) []candidate {
	var near []candidate
	var sample []uint64
	signs := f.signs.of(f.vector)
	farthest := int32(f.dimensions + 1)
	trim := func() {
		slices.SortFunc(near, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.at, b.at)) })
		if len(near) >= shortlist {
			near = near[:shortlist]
			farthest = near[shortlist-1].distance
		}
	}
	visible, stride := 0, 1
	for doc := range x.Visible(f.query.View) {
		at, has := f.rowOf[doc.Fingerprint()]
		if !has || !f.hasVector[at] {
			continue
		}
		visible++
		if visible&(stride-1) == 0 {
			sample = append(sample, doc.Fingerprint())
			if len(sample) == 2*baselineSample {
				sample = everyOther(sample)
				stride = 2 * stride
			}
		}
		if distance := int32(f.signs.distance(at, signs)); distance < farthest && f.admits(doc) {
			near = append(near, candidate{Seen: doc, at: at, distance: distance})
			if len(near) == 2*shortlist {
				trim()
			}
		}
	}
	trim()
	f.measureBaseline(sample)
	for i := range near {
		if similarity, ok := f.similarity(near[i].Fingerprint()); ok {
			near[i].closeness = f.usual.closeness(similarity)
		}
	}
	slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(b.closeness, a.closeness) })
	return near[:min(len(near), max(f.query.Limit, Depth))]
}

func everyOther(sample []uint64) []uint64 {
	for i := range len(sample) / 2 {
		sample[i] = sample[2*i+1]
	}
	return sample[:len(sample)/2]
}

func (f *fusion) measureBaseline(sample []uint64) {
	for i := range yardsticks {
		sample = append(sample, uint64(i+1))
	}
	var similarities []float64
	for _, fingerprint := range sample {
		if similarity, ok := f.similarity(fingerprint); ok {
			similarities = append(similarities, similarity)
		}
	}
	f.usual = baselineOf(similarities)
}

// lend gives each near document, and the turns around it, the best of its own closeness and its shares of theirs.
func (f *fusion) lend(nearest []candidate) Closeness {
	best := Closeness{}
	give := func(doc search.Seen, closeness float64) {
		if ref := doc.Ref(); closeness >= faint {
			best[ref] = max(best[ref], closeness)
		}
	}
	for _, near := range nearest {
		give(near.Seen, near.closeness)
		for step, share := range map[int]float64{-1: shareBack, 1: shareNext} {
			if turn, ok := near.Turn(step); ok && f.admits(turn) {
				give(turn, share*near.closeness)
			}
		}
	}
	return best
}

func (f *fusion) merge(hits []search.Hit, near Closeness, x *search.Index) []search.Hit {
	fused := slices.Clone(hits)
	byKeyword := map[search.Ref]bool{}
	for i, hit := range hits {
		fused[i].Score = hit.Score / hits[0].Score
		byKeyword[hit.Ref] = true
	}
	for ref := range near {
		if !byKeyword[ref] {
			fused = append(fused, search.Hit{Ref: ref, Index: x})
		}
	}
	var unembedded []*search.Hit
	var best float64
	for i := range fused {
		hit := &fused[i]
		similarity, ok := f.similarity(hit.Fingerprint())
		if !ok || hit.Index != x {
			unembedded = append(unembedded, hit)
			continue
		}
		f.own[hit.Ref] = f.usual.closeness(similarity)
		added := perDeviation * f.usual.deviations(max(f.own[hit.Ref], near[hit.Ref])) * float64(f.query.View.Weight(hit.Facets))
		hit.Score += added
		best = max(best, added)
	}
	// What has no vector, being new or private, must not sink for that: its meaning is taken to be as good as its words.
	for _, hit := range unembedded {
		hit.Score *= 1 + best
	}
	fused = slices.DeleteFunc(fused, func(hit search.Hit) bool { return hit.Score == 0 })
	slices.SortFunc(fused, func(a, b search.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), search.Newest(a.Ref, b.Ref)) })
	return fused
}
