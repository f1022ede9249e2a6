package catalog

import (
	"context"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
)

// searchCloseness is how close in meaning a note must be to stand in for one that holds the text.
const searchCloseness = 0.4

// Searcher finds experiments by their words and, where the host has an endpoint, by their meaning.
type Searcher struct {
	Notes *store.Store
	Host  sdk.Host
}

// Similar implements api.Similar.
func (s Searcher) Similar(ctx context.Context, caller sdk.Caller, in api.SimilarInput) (api.Notes, error) {
	return s.rank(ctx, caller, store.Query{Text: in.Task, Vector: s.embedQuery(ctx, caller, in.Task), Limit: in.Limit})
}

// Search implements api.Search. It turns to meaning only when no note holds the text, since scripts count on its literal matches.
func (s Searcher) Search(ctx context.Context, caller sdk.Caller, in api.SearchInput) (found api.Notes, err error) {
	err = s.Notes.Read(ctx, func(tx *store.Tx) (err error) {
		found, err = holding(tx, caller, in)
		return err
	})
	if err != nil || len(found.Results) > 0 {
		return found, err
	}
	meaning := s.embedQuery(ctx, caller, in.Query)
	if meaning == nil {
		return found, nil
	}
	near, err := s.rank(ctx, caller, store.Query{Vector: meaning, Limit: in.Limit, MinCloseness: searchCloseness})
	found.Results = near.Results
	found.ByMeaning = len(near.Results) > 0
	return found, err
}

// embedQuery may call the host, so it comes before the store is entered.
func (s Searcher) embedQuery(ctx context.Context, caller sdk.Caller, query string) vector.Vector {
	return s.Notes.Corpus().Cache.Ask(ctx, s.Host, caller, strings.TrimSpace(query))
}

func (s Searcher) rank(ctx context.Context, caller sdk.Caller, query store.Query) (found api.Notes, err error) {
	err = s.Notes.Read(ctx, func(tx *store.Tx) (err error) {
		found.Results, _, err = tx.Rank(caller.Agent, query)
		return err
	})
	return found, err
}

// holding gives the experiments that hold a text literally.
func holding(tx *store.Tx, caller sdk.Caller, in api.SearchInput) (found api.Notes, err error) {
	found.Results = []api.Note{}
	query := words.Fold(in.Query)
	found.Unreadable, err = tx.Each(caller.Agent, func(note api.Note) {
		command, failure, fix := note.Parts()
		texts := append([]string{note.Task, command, failure, fix, note.Lesson}, note.Tags...)
		if note.Attempt != nil {
			texts = append(texts, note.Attempt.Description)
		}
		if note.Source == "" && isListed(note, caller) && strings.Contains(words.Fold(strings.Join(texts, " ")), query) {
			found.Results = keepLast(found.Results, note, in.Limit)
		}
	})
	slices.Reverse(found.Results)
	return found, err
}
