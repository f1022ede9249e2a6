package notes

import (
	"context"
	"strings"

	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// searchCloseness is how close in meaning a note must be to stand in for one that holds the text.
const searchCloseness = 0.4

// sense is a query's vector. Get it outside the book.
func (s *service) sense(ctx context.Context, caller sdk.Caller, query string) vector.Vector {
	return s.book.Corpus().Cache.Ask(ctx, s.host, caller, strings.TrimSpace(query))
}

func (s *service) rank(ctx context.Context, caller sdk.Caller, query book.Query) (found api.Notes, err error) {
	err = s.book.Read(ctx, func() (err error) {
		found.Results, _, err = s.book.RankBy(caller.Agent, query)
		return err
	})
	return found, err
}

func (s *service) similar(ctx context.Context, caller sdk.Caller, in api.SimilarInput) (api.Notes, error) {
	return s.rank(ctx, caller, book.Query{Text: in.Task, Sense: s.sense(ctx, caller, in.Task), Limit: in.Limit})
}

// search turns to meaning only when no note holds the text, since scripts count on its literal matches.
func (s *service) search(ctx context.Context, caller sdk.Caller, in api.SearchInput) (found api.Notes, err error) {
	err = s.book.Read(ctx, func() (err error) {
		found, err = s.holding(caller, in)
		return err
	})
	if err != nil || len(found.Results) > 0 {
		return found, err
	}
	sense := s.sense(ctx, caller, in.Query)
	if sense == nil {
		return found, nil
	}
	near, err := s.rank(ctx, caller, book.Query{Sense: sense, Limit: in.Limit, MinCloseness: searchCloseness})
	found.Results, found.ByMeaning = near.Results, len(near.Results) > 0
	return found, err
}

func (s *service) onEmbed(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) (sdk.Coverage, error) {
	return s.book.Corpus().CatchUp(ctx, s.host, caller, in, lang.T("notes", "笔记"))
}
