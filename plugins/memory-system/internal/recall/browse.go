package recall

import (
	"context"
	"math"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

const (
	// browsedHits is how far down a ranking can be paged.
	browsedHits    = 200
	explainedWords = 8
)

// filter is the part of a BrowseInput that selects.
type filter struct {
	why access.Purpose
	// mayFit goes by the index, where tags are hashed, and fits by the record.
	mayFit func(search.Ref) bool
	fits   func(stored.Entry) bool
}

func filterOf(tx *store.Tx, in api.BrowseInput) filter {
	tag := stored.BareTag(in.Tag)
	mayBeTagged := mayHaveTag(tx, tag)
	f := filter{why: access.Browsing}
	if in.Privacy == api.P0 {
		f.why = access.Asked
	}
	f.mayFit = func(ref search.Ref) bool {
		label := stored.Label(ref.Label)
		return (in.Tier == "" || in.Tier == label.Tier()) &&
			(in.Type == "" || in.Type == label.Type()) &&
			(in.Privacy == "" || in.Privacy == label.Privacy()) &&
			(tag == "" || mayBeTagged(ref))
	}
	f.fits = func(entry stored.Entry) bool { return tag == "" || tx.Unseal(entry).HasTag(tag) }
	return f
}

// Browse implements api.Browse.
func (s *Searcher) Browse(ctx context.Context, caller sdk.Caller, in api.BrowseInput) (api.Page, error) {
	text := strings.TrimSpace(in.Query)
	return ReadByMeaning(ctx, s, caller, text, func(view *access.View, meaning vector.Vector) (api.Page, error) {
		f := filterOf(view.Tx, in)
		if text == "" {
			return browseNewest(view, f, in)
		}
		ranked, err := s.Rank(view, Query{Text: text, Limit: browsedHits, Why: f.why, Vector: meaning, Only: f.mayFit})
		hits := slices.DeleteFunc(ranked.Hits, func(hit Hit) bool { return !f.fits(hit.entry) })
		page := api.Page{Total: len(hits), Results: []api.Explained{}}
		for _, hit := range pageOf(hits, in) {
			page.Results = append(page.Results, api.Explained{Memory: hit.Memory, Why: explain(ranked.ranking, hit)})
		}
		return page, err
	})
}

func pageOf[T any](all []T, in api.BrowseInput) []T {
	return all[min(in.Offset, len(all)):min(in.Offset+in.Limit, len(all))]
}

func browseNewest(view *access.View, f filter, in api.BrowseInput) (api.Page, error) {
	wanted, err := newestFitting(view, f, in.Offset+in.Limit)
	if err != nil {
		return api.Page{}, err
	}
	page := api.Page{Total: wanted.Offered(), Results: []api.Explained{}}
	for _, ref := range pageOf(wanted.InOrder(), in) {
		entry, err := view.Tx.Load(ref)
		if err != nil {
			return page, err
		}
		if memory, ok := view.Show(entry, f.why); ok && f.fits(entry) {
			page.Results = append(page.Results, api.Explained{Memory: memory})
		}
	}
	return page, nil
}

func newestFitting(view *access.View, f filter, limit int) (*list.Latest, error) {
	sees := view.Sees(f.why)
	want := func(ref search.Ref) bool {
		return !stored.Label(ref.Label).Has(stored.IsSuperseded) && sees(ref.Facets) && f.mayFit(ref)
	}
	wanted := &list.Latest{Limit: limit}
	if f.why == access.Asked { // Only the record knows its author.
		return wanted, view.Tx.Scan(want, func(entry stored.Entry) {
			if f.fits(entry) && view.MayRead(entry, f.why) {
				wanted.Offer(entry.Ref)
			}
		})
	}
	for ref := range view.Tx.Refs() {
		if want(ref) {
			wanted.Offer(ref)
		}
	}
	return wanted, nil
}

func explain(ranking search.Ranking, hit Hit) *api.Why {
	why := &api.Why{Words: []api.Word{}, Boosts: []string{}, Meaning: math.Round(hit.closeness*100) / 100}
	shared := ranking.Shared(hit.Text + " " + strings.Join(hit.Tags, " "))
	for _, word := range shared[:min(len(shared), explainedWords)] {
		why.Words = append(why.Words, api.Word{Text: word.Text, Memories: word.Spread})
	}
	reasons := ranking.ReasonsFor(hit.Speaker, hit.entry.Ref)
	for _, boost := range []struct {
		name  string
		holds bool
	}{
		{"hot", hit.Tier == api.Hot},
		{"dormant", hit.Tier != api.Hot && hit.Status == api.Dormant},
		{"speaker", reasons.Speaker},
		{"period", reasons.Period},
		{"conversation", hit.Session != ""},
	} {
		if boost.holds {
			why.Boosts = append(why.Boosts, boost.name)
		}
	}
	return why
}
