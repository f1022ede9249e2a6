package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/signature"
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
	if err != nil || len(found.Results) > 0 || in.Retired {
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

// holding gives the notes that hold a text literally, after those on the error that it is, if it is one.
// With no text it lists the experiments that are in use.
func holding(tx *store.Tx, caller sdk.Caller, in api.SearchInput) (found api.Notes, err error) {
	isShown := func(note api.Note) bool {
		if in.Retired && !note.Retired {
			return false
		}
		isSought := in.Query != "" || in.Retired
		note.Retired = note.Retired && !isSought
		return isListed(note, caller) && (note.Source == "" || isSought)
	}
	var literal []api.Note
	query := words.Fold(in.Query)
	found.Unreadable, err = tx.Each(caller.Agent, func(note api.Note) {
		command, failure, fix := note.Parts()
		texts := append([]string{note.Task, command, failure, fix, note.Lesson}, note.Tags...)
		if note.Attempt != nil {
			texts = append(texts, note.Attempt.Description)
		}
		if isShown(note) && strings.Contains(words.Fold(strings.Join(texts, " ")), query) {
			literal = keepLast(literal, note, in.Limit)
		}
	})
	slices.Reverse(literal)
	var pasted []api.Note
	if err == nil && (len(literal) == 0 || strings.Contains(strings.TrimSpace(in.Query), "\n")) {
		pasted, err = onPastedError(tx, caller.Agent, redact.Secrets(in.Query))
	}
	found.Results = []api.Note{}
	for _, note := range slices.Concat(pasted, literal) {
		isRepeat := slices.ContainsFunc(found.Results, func(other api.Note) bool { return other.ID == note.ID })
		if isShown(note) && len(found.Results) < in.Limit && (len(pasted) == 0 || !isRepeat) {
			found.Results = append(found.Results, note)
		}
	}
	return found, err
}

// onPastedError gives the notes with the same error, else those that share one of its lines. A paste does not say which command printed it.
func onPastedError(tx *store.Tx, agent, pasted string) ([]api.Note, error) {
	const candidates = 30
	sig := signature.Of("", pasted)
	if len(sig.Lines) == 0 {
		return nil, nil
	}
	same, sameErr := tx.OnError(agent, sig)
	quoted, quotedErr := tx.Quoting(agent, sig.Excerpt)
	alike, _, err := tx.Rank(agent, store.Query{Text: sig.Excerpt, Scope: store.Everything, Limit: candidates})
	alike = slices.DeleteFunc(alike, func(note api.Note) bool {
		command, failure, _ := note.Parts()
		lines := signature.Of(command, sig.Excerpt).Lines
		isShared := func(line string) bool { return slices.Contains(lines, line) }
		return !slices.ContainsFunc(signature.Of(command, failure).Lines, isShared) && !signature.HoldsFragment(pasted, failure) &&
			!signature.QuotedIn(note.Lesson, sig)
	})
	return slices.Concat(same, quoted, alike), errors.Join(sameErr, quotedErr, err)
}
