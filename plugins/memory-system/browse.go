package memory

import (
	"math"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
)

const (
	// browsedHits is how far down a ranking can be paged.
	browsedHits    = 200
	explainedWords = 8
)

func (v *visit) browse(in api.BrowseInput) (api.Page, error) {
	why := browsing
	if in.Privacy == api.P0 {
		why = asked
	}
	in.Query, in.Tag = strings.TrimSpace(in.Query), bareTag(in.Tag)
	hasTag := v.hasTag(in.Tag)
	mayFit := func(ref search.Ref) bool {
		label := store.Label(ref.Label)
		return (in.Tier == "" || in.Tier == tierOf(label)) && (in.Type == "" || in.Type == label.Type()) && (in.Privacy == "" || in.Privacy == label.Privacy()) && (hasTag == nil || hasTag(ref))
	}
	// Tags are hashed in the index.
	fits := func(entry store.Entry) bool { return in.Tag == "" || v.store.Unseal(entry).HasTag(in.Tag) }
	if in.Query == "" {
		return v.browseNewest(in, why, mayFit, fits)
	}
	found, err := v.recall(in.Query, browsedHits, why, mayFit)
	hits := slices.DeleteFunc(found.hits, func(h hit) bool { return !fits(h.entry) })
	page := api.Page{Total: len(hits), Results: []api.Explained{}}
	for _, h := range pageOf(hits, in) {
		page.Results = append(page.Results, api.Explained{Memory: h.Memory, Why: explain(found.ranking, h)})
	}
	return page, err
}

func pageOf[T any](all []T, in api.BrowseInput) []T {
	return all[min(in.Offset, len(all)):min(in.Offset+in.Limit, len(all))]
}

func tierOf(label store.Label) api.Tier {
	switch {
	case label.Has(store.IsWorkspace):
		return api.Workspace
	case label.Has(store.IsHot):
		return api.Hot
	case label.Has(store.IsCold):
		return api.Cold
	}
	return api.Warm
}

func (v *visit) browseNewest(in api.BrowseInput, why purpose, mayFit func(search.Ref) bool, fits func(store.Entry) bool) (api.Page, error) {
	sees := v.sees(why)
	want := func(ref search.Ref) bool {
		return !store.Label(ref.Label).Has(store.IsSuperseded) && sees(ref.Facets) && mayFit(ref)
	}
	wanted := latest{limit: in.Offset + in.Limit}
	var err error
	if why == asked { // Only the record knows its author.
		err = v.store.Scan(want, func(entry store.Entry) {
			if fits(entry) && v.mayRead(entry, why) {
				wanted.offer(entry.Ref)
			}
		})
	} else {
		for ref := range v.store.Refs() {
			if want(ref) {
				wanted.offer(ref)
			}
		}
	}
	page := api.Page{Total: wanted.offered, Results: []api.Explained{}}
	for _, ref := range pageOf(wanted.inOrder(), in) {
		entry, err := v.store.Load(ref)
		if err != nil {
			return page, err
		}
		if memory, ok := v.show(entry, why); ok && fits(entry) {
			page.Results = append(page.Results, api.Explained{Memory: memory})
		}
	}
	return page, err
}

func explain(ranking search.Ranking, h hit) *api.Why {
	why := &api.Why{Words: []api.Word{}, Boosts: []string{}, Meaning: math.Round(h.closeness*100) / 100}
	shared := ranking.Shared(h.Text + " " + strings.Join(h.Tags, " "))
	for _, word := range shared[:min(len(shared), explainedWords)] {
		why.Words = append(why.Words, api.Word{Text: word.Text, Memories: word.Spread})
	}
	reasons := ranking.ReasonsFor(h.Speaker, h.entry.Ref)
	for _, boost := range []struct {
		name  string
		holds bool
	}{{"hot", h.Tier == api.Hot}, {"dormant", h.Tier != api.Hot && h.Status == api.Dormant}, {"speaker", reasons.Speaker}, {"period", reasons.Period}, {"conversation", h.Session != ""}} {
		if boost.holds {
			why.Boosts = append(why.Boosts, boost.name)
		}
	}
	return why
}
