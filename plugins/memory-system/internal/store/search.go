package store

import (
	"iter"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/workspace"
	"ganglion/plugins/memory-system/internal/stored"
)

// Sources says what a search covers beside the store's open records.
type Sources struct {
	Workspace string         // OpenClaw's memory files in this folder.
	Sealed    []stored.Entry // Unsealed P0 records, which are indexed in memory only.
	// Vector is the query's, if it has one.
	Vector vector.Vector
	// Spurious picks the P2 records whose keyword score must not reach a ranking by meaning.
	Spurious func(search.Ranking, stored.Entry) bool
}

// Found is a ranked record.
type Found struct {
	stored.Entry
	Score     float64
	Closeness float64 // In meaning; 0 without vectors.
}

// Search ranks records, and reads each as it is asked for. The ranking tells how much a text bears on the query.
func (tx *Tx) Search(query search.Query, sources Sources) (iter.Seq2[Found, error], search.Ranking) {
	indexes := []*search.Index{tx.catalog.index}
	if sources.Workspace != "" {
		indexes = append(indexes, tx.Workspace(sources.Workspace).Index())
	}
	var sealed *search.Index
	if len(sources.Sealed) > 0 {
		sealed = tx.sealed.indexOf(sources.Sealed)
		indexes = append(indexes, sealed)
	}
	ranking, closeness := rank(tx, query, sources, indexes)
	return func(yield func(Found, error) bool) {
		for _, hit := range ranking.Hits {
			found := Found{Score: hit.Score, Closeness: closeness[hit.Ref]}
			var err error
			if hit.Index == sealed {
				found.Entry = sources.Sealed[hit.Offset]
			} else {
				found.Entry, err = tx.Load(hit.Ref)
			}
			if !isHiddenPassage(tx, found.Entry) && !yield(found, err) {
				return
			}
		}
	}, ranking
}

func rank(tx *Tx, query search.Query, sources Sources, indexes []*search.Index) (search.Ranking, vector.Closeness) {
	if sources.Vector == nil {
		return search.Search(query, indexes...), nil
	}
	deeper := query
	deeper.Limit = max(query.Limit, vector.Depth)
	ranking := search.Search(deeper, indexes...)
	hits := slices.DeleteFunc(ranking.Hits, func(hit search.Hit) bool {
		if stored.Label(hit.Label).Privacy() != api.P2 {
			return false
		}
		entry, err := tx.Load(hit.Ref)
		return err == nil && sources.Spurious(ranking, entry) // An error comes up again when the hit is read.
	})
	var closeness vector.Closeness
	ranking.Hits, closeness = tx.vectors.Fuse(hits, query, sources.Vector, tx.catalog.index)
	return ranking, closeness
}

// Holding yields the records from a level up that want selects and that may hold a canonical phrase: a home's P0 ones, unsealed,
// and then everyone's others, newest first. Check each, since the index knows the words and not their order.
func (tx *Tx) Holding(phrase, home string, lowest api.Privacy, want func(search.Facets) bool) iter.Seq2[stored.Entry, error] {
	return func(yield func(stored.Entry, error) bool) {
		sealed, err := sealedHolding(tx, phrase, home, lowest)
		if err != nil {
			yield(stored.Entry{}, err)
			return
		}
		for _, entry := range sealed {
			if want(entry.Ref.Facets) && !yield(entry, nil) {
				return
			}
		}
		refs := tx.catalog.index.Holding(phrase)
		if len(refs) == 0 {
			refs = slices.Collect(tx.catalog.index.Lookup(textKey(home, phrase))) // A text of stop words alone has no terms.
		}
		for _, ref := range refs {
			if stored.Label(ref.Label).Privacy() < lowest || !want(ref.Facets) {
				continue
			}
			entry, err := tx.Load(ref)
			if !entry.Outdated && !yield(entry, err) {
				return
			}
		}
	}
}

func sealedHolding(tx *Tx, phrase, home string, lowest api.Privacy) ([]stored.Entry, error) {
	if lowest != api.P0 {
		return nil, nil
	}
	return tx.sealed.where(home, func(one *sealedEntry) bool { return !one.Locked && strings.Contains(one.canonical, phrase) })
}

// Workspace gives OpenClaw's memory files under a folder, indexed.
func (tx *Tx) Workspace(root string) *workspace.Workspace {
	if tx.workspace != nil && tx.workspace.Root() != root {
		tx.workspace.Close()
		tx.workspace = nil
	}
	if tx.workspace == nil {
		tx.workspace = workspace.Open(root, tx.catalog.path(indexDir), tx.catalog.zone)
	}
	tx.workspace.Refresh()
	return tx.workspace
}

// PassageByID gives the passage of a workspace that has an id, unless it was forgotten or imported.
func (tx *Tx) PassageByID(root, id string) ([]stored.Entry, error) {
	for ref := range tx.Workspace(root).WithID(id) {
		entry, err := tx.Load(ref)
		if err != nil || entry.ID == id && !isHiddenPassage(tx, entry) {
			return []stored.Entry{entry}, err
		}
	}
	return nil, nil
}

// isHiddenPassage reports whether an entry is a passage of the workspace that was forgotten, or imported. Its file still has it.
func isHiddenPassage(tx *Tx, entry stored.Entry) bool {
	if entry.Tier != api.Workspace {
		return false
	}
	return tx.Forgotten.HasText(entry.Home, entry.Text) || tx.Imported.HasText(entry.Home, entry.Text)
}
