package store

import (
	"iter"
	"path/filepath"
	"slices"

	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
)

// Sources says what a search covers beside the store's open records.
type Sources struct {
	Workspace string  // OpenClaw's memory files in this folder.
	Sealed    []Entry // Unsealed P0 records, indexed in memory for this search only.
	// Sense is the query's vector, if it has one.
	Sense vector.Vector
	// Spurious picks the P2 records whose keyword score must not reach a ranking by meaning.
	Spurious func(search.Ranking, Entry) bool
}

// Found is a ranked record.
type Found struct {
	Entry
	Score     float64
	Closeness float64 // In meaning; 0 without vectors.
}

// Search ranks records, and reads each as it is asked for. The ranking tells how much a text bears on the query.
func (s *Store) Search(query search.Query, sources Sources) (iter.Seq2[Found, error], search.Ranking) {
	indexes := []*search.Index{s.index}
	if sources.Workspace != "" {
		indexes = append(indexes, s.workspaceAt(sources.Workspace).index)
	}
	var sealed *search.Index
	if len(sources.Sealed) > 0 {
		docs := make([]search.Doc, len(sources.Sealed))
		for i, entry := range sources.Sealed {
			docs[i] = search.Doc{Text: entry.Text, Time: entry.Time, Facets: entry.Facets()}
		}
		sealed = search.InMemory(docs)
		indexes = append(indexes, sealed)
	}
	ranking, closeness := s.rank(query, sources, indexes)
	return func(yield func(Found, error) bool) {
		for _, hit := range ranking.Hits {
			var entry Entry
			var err error
			if hit.Index == sealed {
				entry = sources.Sealed[hit.Offset]
			} else {
				entry, err = s.Load(hit.Ref)
			}
			hidden := entry.Tier == api.Workspace && s.isHidden(entry)
			if !hidden && !yield(Found{entry, hit.Score, closeness[hit.Ref]}, err) {
				return
			}
		}
	}, ranking
}

func (s *Store) rank(query search.Query, sources Sources, indexes []*search.Index) (search.Ranking, vector.Closeness) {
	if sources.Sense == nil {
		return search.Search(query, indexes...), nil
	}
	deeper := query
	deeper.Limit = max(query.Limit, vector.Depth)
	ranking := search.Search(deeper, indexes...)
	hits := slices.DeleteFunc(ranking.Hits, func(hit search.Hit) bool {
		if Label(hit.Label).Privacy() != api.P2 {
			return false
		}
		entry, err := s.Load(hit.Ref)
		return err == nil && sources.Spurious(ranking, entry) // An error comes up again when the hit is read.
	})
	var closeness vector.Closeness
	ranking.Hits, closeness = s.vectors.Fuse(hits, query, sources.Sense, s.index)
	return ranking, closeness
}

// WorkspacePath is where a workspace entry's file is.
func (s *Store) WorkspacePath(entry Entry) string {
	return filepath.Join(s.workspace.root, filepath.FromSlash(entry.Ref.File.Name))
}
