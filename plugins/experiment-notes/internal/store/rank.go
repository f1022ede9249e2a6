package store

import (
	"fmt"
	"time"

	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
)

// Scope is which notes a ranking covers.
type Scope int

// The scopes. Only the last holds a retired note.
const (
	AllExperiments Scope = iota
	Advice               // Lessons, and experiments with a fix or a lesson. A loop's notes are no general advice.
	Everything
)

// Query asks for the notes most like a text.
type Query struct {
	Text  string
	Scope Scope
	Limit int
	// Vector is the text's meaning, if known. With it, MinCloseness leaves out the notes that are farther in meaning.
	Vector       vector.Vector
	MinCloseness float64
}

// Rank gives the notes most like a text, by its words and by its meaning if the query has that.
func (tx *Tx) Rank(agent string, q Query) ([]api.Note, search.Ranking, error) {
	view := search.View{Key: fmt.Sprint(q.Scope), Weight: func(facets search.Facets) float32 {
		if q.Scope == Advice && facets.Label&advises != 0 || q.Scope == AllExperiments && isExperiment(facets) || q.Scope == Everything {
			return 1
		}
		return 0
	}}
	depth := 2*q.Limit + 10
	if q.Vector != nil {
		depth = max(depth, vector.Depth)
	}
	// The index does not know what is retired or another agent's, so ask for more until enough is left.
	for ; ; depth *= 8 {
		query := search.Query{Text: q.Text, Now: time.Now(), Limit: depth, View: view, Reports: true}
		ranking := search.Search(query, tx.index)
		hits, closeness := tx.vectors.Fuse(ranking.Hits, query, q.Vector, tx.index)
		var refs []search.Ref
		for _, hit := range hits {
			if closeness[hit.Ref] >= q.MinCloseness {
				refs = append(refs, hit.Ref)
			}
		}
		notes, err := tx.load(refs, agent, q.Limit, func(note api.Note) bool {
			return (!note.Retired || q.Scope == Everything) && !note.Withheld && (q.Scope != Advice || !note.IsOfLoop())
		})
		if err != nil || len(notes) == q.Limit || len(refs) < depth || depth > 5000 {
			return notes, ranking, err
		}
	}
}
