// Package recall ranks the memories that a caller may see against a query, and judges which of them bear on it.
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
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// spareHits makes up for hits that the record's own checks drop.
const spareHits = 5

// Searcher serves one agent.
type Searcher struct {
	Store *store.Store
	Host  sdk.Host
	// FollowLinks lets a search follow a shared name or thing to a memory that has the rest of the question.
	FollowLinks bool
}

// Query is what to rank by.
type Query struct {
	Text  string
	Limit int
	Why   access.Purpose
	// Vector, if set, ranks by meaning too. ReadByMeaning gives it.
	Vector vector.Vector
	// Only, if set, selects the records to rank.
	Only func(search.Ref) bool
}

// Hit is a ranked memory that the caller may see.
type Hit struct {
	api.Memory
	entry     stored.Entry
	closeness float64 // In meaning; 0 without vectors.
	// isOnTheDay means that it is about a day which the query names.
	isOnTheDay bool
	// sureness is how far it clears its bar, once it has been judged. 1 is just.
	sureness float64
}

// Entry is the hit's record.
func (h Hit) Entry() stored.Entry { return h.entry }

func (h Hit) isSame(other Hit) bool { return h.ID == other.ID && h.Text == other.Text }

// EntriesOf gives the records of some hits.
func EntriesOf(hits []Hit) []stored.Entry {
	entries := make([]stored.Entry, len(hits))
	for i, hit := range hits {
		entries[i] = hit.entry
	}
	return entries
}

// Ranked is the result of a query, best first.
type Ranked struct {
	Hits    []Hit
	ranking search.Ranking
}

// MemoriesOf gives hits as a caller is shown them.
func MemoriesOf(hits []Hit) []api.Memory {
	memories := make([]api.Memory, len(hits))
	for i, hit := range hits {
		memories[i] = hit.Memory
	}
	return memories
}

func bearingOf(ranking search.Ranking, memory api.Memory) search.Bearing {
	return ranking.Bearing(memory.Speaker + " " + memory.Text)
}

// bearingOn is bearingOf with a hit's cues, which say when it matters and not what it says.
func (r Ranked) bearingOn(hit Hit) search.Bearing {
	return r.ranking.Bearing(hit.Speaker + " " + hit.Text + ", " + hit.entry.CueText())
}

// ReadByMeaning is access.Read for work that ranks by a text's meaning. It gets the text's vector first, since that calls the host,
// which must not be done from inside the store. The vector is nil with no text, or no endpoint that answers.
func ReadByMeaning[T any](
	ctx context.Context, s *Searcher, caller sdk.Caller, text string, work func(*access.View, vector.Vector) (T, error),
) (T, error) {
	meaning := s.Store.Corpus().Cache.Ask(ctx, s.Host, caller, strings.TrimSpace(text))
	return access.Read(ctx, s.Store, caller, func(view *access.View) (T, error) { return work(view, meaning) })
}

// OnEmbed gets vectors for the memories that lack one.
func (s *Searcher) OnEmbed(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) (sdk.Coverage, error) {
	return s.Store.Corpus().CatchUp(ctx, s.Host, caller, in, lang.T("memories", "记忆"))
}

// Rank ranks what the caller may see for the query's purpose.
func (s *Searcher) Rank(view *access.View, query Query) (Ranked, error) {
	sources, err := sourcesFor(view, query)
	if err != nil {
		return Ranked{}, err
	}
	found, ranking := view.Tx.Search(search.Query{
		Text:   query.Text,
		Now:    view.Tx.Now(),
		Limit:  query.Limit + spareHits,
		View:   view.Weighted(query.Why),
		Only:   query.Only,
		TextOf: s.linkText(view, query.Why),
	}, sources)
	result := Ranked{ranking: ranking}
	for one, err := range found {
		if err != nil {
			return result, err
		}
		memory, ok := view.Show(one.Entry, query.Why)
		// With a vector, the store has left the spurious ones out of the keywords' part.
		if !ok || query.Vector == nil && sources.Spurious(ranking, one.Entry) {
			continue
		}
		memory.Score = math.Round(one.Score*1000) / 1000
		if hit := (Hit{Memory: memory, entry: one.Entry, closeness: one.Closeness}); !slices.ContainsFunc(result.Hits, hit.isSame) {
			result.Hits = append(result.Hits, hit)
		}
		if len(result.Hits) == query.Limit {
			break
		}
	}
	return withDated(view, query, result)
}

func sourcesFor(view *access.View, query Query) (store.Sources, error) {
	sources := store.Sources{Vector: query.Vector}
	// A hit on masked words alone would confirm a guess at them.
	sources.Spurious = func(ranking search.Ranking, entry stored.Entry) bool {
		if !view.SeesMasked(entry) {
			return false
		}
		memory, _ := view.Show(entry, query.Why)
		return bearingOf(ranking, memory).Shared == 0
	}
	if query.Why != access.Injecting && view.Caller.OwnerInPrivate() {
		sources.Workspace = view.Caller.Workspace
	}
	if query.Why != access.Asked {
		return sources, nil
	}
	for _, home := range slices.Compact(slices.Sorted(slices.Values(view.Homes()))) {
		sealed, err := view.Tx.SealedAt(home)
		if err != nil {
			return sources, err
		}
		sources.Sealed = append(sources.Sealed, sealed...)
	}
	sources.Sealed = slices.DeleteFunc(sources.Sealed, func(entry stored.Entry) bool { return !view.MayRead(entry, query.Why) })
	return sources, nil
}

// linkText lets a search follow a link from what the caller would be shown. P0 links nothing.
func (s *Searcher) linkText(view *access.View, why access.Purpose) func(search.Hit) string {
	if !s.FollowLinks {
		return nil
	}
	return func(hit search.Hit) string {
		if stored.Label(hit.Label).Privacy() == api.P0 {
			return ""
		}
		entry, err := view.Tx.Load(hit.Ref)
		if err != nil {
			return "" // The search reads it again, and says why.
		}
		memory, _ := view.Show(entry, why)
		return memory.Text
	}
}
