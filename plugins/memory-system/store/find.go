package store

import (
	"iter"
	"path/filepath"

	"ganglion/internal/search"
	"ganglion/plugins/memory-system/api"
)

// Sources says what a search covers beside the store's open records.
type Sources struct {
	Workspace string  // OpenClaw's memory files in this folder.
	Sealed    []Entry // Unsealed P0 records, indexed in memory for this search only.
}

// Found is a ranked record.
type Found struct {
	Entry
	Score float64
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
	ranking := search.Search(query, indexes...)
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
			if !hidden && !yield(Found{entry, hit.Score}, err) {
				return
			}
		}
	}, ranking
}

// WorkspacePath is where a workspace entry's file is.
func (s *Store) WorkspacePath(entry Entry) string {
	return filepath.Join(s.workspace.root, filepath.FromSlash(entry.Ref.File.Name))
}
