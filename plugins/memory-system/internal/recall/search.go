package recall

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxPassages is the most that OpenClaw's own search is given.
const maxPassages = 100

// Search implements api.Search. Its best hit counts as used, if that answers the query.
func (s *Searcher) Search(ctx context.Context, caller sdk.Caller, in api.SearchInput) (api.Memories, error) {
	text := strings.TrimSpace(in.Query)
	tag := stored.BareTag(in.Tag)
	switch {
	case text == "" && tag == "":
		return api.Memories{}, sdk.Fail(sdk.InvalidInput,
			lang.T("there is nothing to search for", "没有给出要搜索的内容"),
			lang.T("Give a query, a tag or both.", "请提供查询词或标签。"))
	case text == "":
		return access.Read(ctx, s.Store, caller, func(view *access.View) (api.Memories, error) { return list.Tagged(view, tag, in.Limit) })
	}
	var used []Hit
	found, err := ReadByMeaning(ctx, s, caller, text, func(view *access.View, meaning vector.Vector) (api.Memories, error) {
		ranked, err := s.Rank(view, Query{Text: text, Limit: in.Limit, Why: access.Asked, Vector: meaning, Only: mayHaveTag(view.Tx, tag)})
		ranked.Hits = slices.DeleteFunc(ranked.Hits, func(hit Hit) bool { return tag != "" && !stored.HasTag(hit.Tags, tag) })
		used = ranked.answersAmong(1)
		return api.Memories{Results: MemoriesOf(ranked.Hits)}, err
	})
	s.Use(ctx, caller, used)
	return found, err
}

// mayHaveTag selects on the index, which has no tags of P0 records. With no tag it is nil.
func mayHaveTag(tx *store.Tx, tag string) func(search.Ref) bool {
	if tag == "" {
		return nil
	}
	type place struct {
		file   string
		offset int
	}
	tagged := map[place]bool{}
	for ref := range tx.Tagged(tag) {
		tagged[place{ref.File.Name, ref.Offset}] = true
	}
	return func(ref search.Ref) bool {
		return stored.Label(ref.Label).Privacy() == api.P0 || tagged[place{ref.File.Name, ref.Offset}]
	}
}

// Use records that memories answered a request, and enters the store to bring back any that were archived or dormant.
// A failure here must not cost the answer, and the next cleanup makes up for it.
func (s *Searcher) Use(ctx context.Context, caller sdk.Caller, hits []Hit) {
	for _, hit := range hits {
		if hit.Tier == api.Workspace || caller.Incognito || hit.entry.Home != caller.Home() {
			continue
		}
		s.Store.Uses().Note(hit.ID)
		if hit.Origin == stored.OriginHand || hit.Tier != api.Cold && hit.Status != api.Dormant {
			continue
		}
		if err := s.restore(ctx, caller, hit.ID); err != nil {
			slog.Debug("a memory that was used stays archived or dormant", "error", err)
		}
	}
}

func (s *Searcher) restore(ctx context.Context, caller sdk.Caller, id string) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		view := access.RightsOf(caller).In(tx)
		entry, err := view.ByID(id)
		if err != nil || entry.Status == api.Superseded {
			return err
		}
		batch := tx.Begin()
		batch.Revive(entry, entry.Record, view.Event(history.Restore))
		return batch.Commit(ctx)
	})
}

// OnSearch joins OpenClaw's own memory search, which a model runs unasked, so P0 stays out.
func (s *Searcher) OnSearch(ctx context.Context, caller sdk.Caller, in sdk.Lookup) (sdk.Passages, error) {
	return ReadByMeaning(ctx, s, caller, in.Query, func(view *access.View, meaning vector.Vector) (found sdk.Passages, _ error) {
		if in.ID != "" {
			return passagesByID(view, in.ID)
		}
		ranked, err := s.Rank(view, Query{Text: in.Query, Limit: min(max(in.Limit, 1), maxPassages), Why: access.Browsing, Vector: meaning})
		for _, hit := range ranked.Hits {
			score := max(ranked.bearingOn(hit).Strength(), hit.closeness)
			found.Passages = append(found.Passages, passageOf(hit.Memory, min(score, 1)))
		}
		return found, err
	})
}

func passagesByID(view *access.View, id string) (found sdk.Passages, _ error) {
	entries, err := view.Tx.ByID(id)
	if err == nil && len(entries) == 0 && view.Caller.OwnerInPrivate() && view.Caller.Workspace != "" {
		entries, err = view.Tx.PassageByID(view.Caller.Workspace, id)
	}
	for _, memory := range view.ShowAll(entries, access.Browsing) {
		if memory.Status != api.Superseded {
			found.Passages = append(found.Passages, passageOf(memory, 1))
		}
	}
	return found, err
}

func passageOf(memory api.Memory, score float64) sdk.Passage {
	return sdk.Passage{ID: memory.ID, Text: memory.Attribution().English + memory.Text, Score: score, Time: memory.Time}
}
