package memory

import (
	"context"
	"math"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/text/speech"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// How strongly a memory must bear on a message. docs/figures.md gives what these cost and save.
const (
	// questionBar is for a question about its sender.
	questionBar = 0.15
	// personalBar is for any other message about its sender, or about someone in the store, and for an important memory.
	personalBar = 0.26
	// impersonalBar is for the rest, which mostly share a word by chance.
	impersonalBar = 0.4
	// chatterBar is for a turn of an imported conversation, which nobody chose to keep, unless the message looks back.
	chatterBar = 0.5
	// answerBar is for answering in place of the model.
	answerBar = 0.6
	// judged is how many of the best hits decide whether anything bears on a message.
	judged = 5
	// spareHits makes up for hits that the record's own checks drop.
	spareHits = 5
)

// hit is a ranked memory that the caller may see.
type hit struct {
	api.Memory
	entry     store.Entry
	closeness float64 // In meaning; 0 without vectors.
}

type recollection struct {
	hits    []hit
	ranking search.Ranking
}

func (r recollection) bearing(h hit) search.Bearing {
	return r.ranking.Bearing(h.Speaker + " " + h.Text)
}

// recall ranks what the caller may see for a purpose.
func (v *visit) recall(query string, limit int, why purpose, only func(search.Ref) bool) (recollection, error) {
	// A hit on masked words alone would confirm a guess at them.
	spurious := func(ranking search.Ranking, entry store.Entry) bool {
		if !v.masked(entry) {
			return false
		}
		memory, _ := v.show(entry, why)
		return recollection{ranking: ranking}.bearing(hit{Memory: memory}).Shared == 0
	}
	sources := store.Sources{Sense: v.sense, Spurious: spurious}
	if why != injecting && v.caller.OwnerInPrivate() {
		sources.Workspace = v.caller.Workspace
	}
	if why == asked {
		sealed, err := v.store.SealedAt(v.caller.Home())
		if err != nil {
			return recollection{}, err
		}
		sources.Sealed = slices.DeleteFunc(sealed, func(e store.Entry) bool { return !v.mayRead(e, why) })
	}
	found, ranking := v.store.Search(search.Query{Text: query, Now: v.now, Limit: limit + spareHits, View: v.view(why), Only: only, TextOf: v.linkText(why)}, sources)
	result := recollection{ranking: ranking}
	for one, err := range found {
		if err != nil {
			return result, err
		}
		memory, ok := v.show(one.Entry, why)
		next := hit{memory, one.Entry, one.Closeness}
		next.Score = math.Round(one.Score*1000) / 1000
		if !ok || v.sense == nil && spurious(ranking, one.Entry) {
			continue
		}
		if !slices.ContainsFunc(result.hits, func(h hit) bool { return h.ID == next.ID && h.Text == next.Text }) {
			result.hits = append(result.hits, next)
		}
		if len(result.hits) == limit {
			break
		}
	}
	return result, nil
}

// barFor gives the strength, or else the closeness, that a hit needs to be attached to a message.
func (r recollection) barFor(message string) func(hit) (strength, closeness float64) {
	personal := facts.IsPersonal(message)
	looksBack := r.ranking.NamesSpeaker || personal && facts.LooksBack(message)
	bar := impersonalBar
	if personal && speech.IsQuestion(message) {
		bar = questionBar
	} else if personal || looksBack {
		bar = personalBar
	}
	closeness := otherCloseness
	if bar == questionBar || looksBack {
		closeness = questionCloseness
	}
	return func(h hit) (float64, float64) {
		switch {
		case h.Session != "" && !looksBack:
			return chatterBar, chatterCloseness
		case h.Important:
			return min(bar, personalBar), closeness
		}
		// The more memories there are, the more share a word by chance.
		return bar * (1 + 0.3*math.Log10(min(max(float64(r.ranking.Docs)/100, 1), 10))), closeness
	}
}

// relevant gives the hits worth attaching to a message: none unless one clears its bar.
func (r recollection) relevant(message string) []hit {
	bar := r.barFor(message)
	var kept []hit
	cleared := false
	for i, h := range r.hits {
		if i == judged && !cleared {
			break
		}
		strength := r.bearing(h).Strength()
		strengthBar, closenessBar := bar(h)
		clears := strength >= strengthBar || h.closeness >= closenessBar
		cleared = cleared || clears
		// A turn of a conversation can be the answer without sharing a word with the question.
		if clears || h.Score >= r.hits[0].Score/2 && (strength >= personalBar/2 || h.Session != "") {
			kept = append(kept, h)
		}
	}
	if !cleared {
		return nil
	}
	return kept
}

// answers gives the hits that can stand as the answer to a question.
func (r recollection) answers() []hit {
	return slices.DeleteFunc(slices.Clone(r.hits[:min(len(r.hits), judged)]), func(h hit) bool {
		bearing := r.bearing(h)
		return h.Unconfirmed || bearing.OfQuery < answerBar || bearing.Strength() < personalBar || h.Score < r.hits[0].Score/2
	})
}

func memoriesOf(hits []hit) []api.Memory {
	memories := make([]api.Memory, len(hits))
	for i, h := range hits {
		memories[i] = h.Memory
	}
	return memories
}

func (s *service) search(ctx context.Context, caller sdk.Caller, in api.SearchInput) (api.Memories, error) {
	v := s.visit(ctx, caller)
	in.Query, in.Tag = strings.TrimSpace(in.Query), bareTag(in.Tag)
	switch {
	case in.Query == "" && in.Tag == "":
		return api.Memories{}, sdk.Fail(sdk.InvalidInput, lang.T("there is nothing to search for", "没有给出要搜索的内容"), lang.T("Give a query, a tag or both.", "请提供查询词或标签。"))
	case in.Query == "":
		return within(v, (*store.Store).Read, (*visit).tagged, in)
	}
	var used []hit
	found, err := within(v.ponder(in.Query), (*store.Store).Read, func(v *visit, in api.SearchInput) (api.Memories, error) {
		result, err := v.recall(in.Query, in.Limit, asked, v.hasTag(in.Tag))
		result.hits = slices.DeleteFunc(result.hits, func(h hit) bool { return in.Tag != "" && !(store.Record{Tags: h.Tags}).HasTag(in.Tag) })
		used = recollection{result.hits[:min(len(result.hits), 1)], result.ranking}.answers()
		return api.Memories{Results: memoriesOf(result.hits)}, err
	}, in)
	v.use(used)
	return found, err
}

func (v *visit) hasTag(tag string) func(search.Ref) bool {
	if tag == "" {
		return nil
	}
	type place struct {
		file   string
		offset int
	}
	tagged := map[place]bool{}
	for ref := range v.store.Tagged(tag) {
		tagged[place{ref.File.Name, ref.Offset}] = true
	}
	return func(ref search.Ref) bool {
		return store.Label(ref.Label).Privacy() == api.P0 || tagged[place{ref.File.Name, ref.Offset}]
	}
}

// use records that memories answered a request, and brings back any that were archived or dormant.
// Call it outside the store. A failure here must not cost the answer, and the next cleanup makes up for it.
func (v *visit) use(hits []hit) {
	for _, h := range hits {
		if h.Tier == api.Workspace || v.caller.Incognito || !v.atHome(h.entry) {
			continue
		}
		v.store.Used(h.ID)
		if h.Origin != store.OriginHand && (h.Tier == api.Cold || h.Status == api.Dormant) {
			_, _ = within(v, (*store.Store).Write, (*visit).restoreByID, h.ID)
		}
	}
}

func (v *visit) restoreByID(id string) (sdk.None, error) {
	entry, err := v.byID(id)
	if err != nil || entry.Status == api.Superseded {
		return sdk.None{}, err
	}
	batch := v.store.Begin()
	v.revive(batch, entry, entry.Record, v.event(store.ActionRestore, string(v.caller.Via)))
	return sdk.None{}, v.commit(batch)
}

// revive puts a record back among the current ones, out of the cold tier.
func (v *visit) revive(batch *store.Batch, old store.Entry, record store.Record, event store.Event) store.Entry {
	record.Status, record.SupersededBy = "", ""
	tier := old.Tier
	if tier == api.Cold || !mayBeHot(record) {
		tier = v.tierFor(record)
	}
	record = batch.Replace(old, record, tier)
	batch.Log(record, event)
	return store.Entry{Record: record, Tier: tier}
}

// onSearch joins OpenClaw's own memory search, which a model runs unasked, so P0 stays out.
func (v *visit) onSearch(in sdk.Lookup) (sdk.Passages, error) {
	var passages sdk.Passages
	if in.ID != "" {
		entries, err := v.store.ByID(in.ID)
		if err == nil && len(entries) == 0 && v.caller.OwnerInPrivate() && v.caller.Workspace != "" {
			entries, err = v.store.WorkspaceByID(v.caller.Workspace, in.ID)
		}
		for _, memory := range v.showAll(entries, browsing) {
			if memory.Status != api.Superseded {
				passages.Passages = append(passages.Passages, sdk.Passage{ID: memory.ID, Text: memory.Attribution().English + memory.Text, Score: 1, Time: memory.Time})
			}
		}
		return passages, err
	}
	result, err := v.recall(in.Query, min(max(in.Limit, 1), 100), browsing, nil)
	for _, h := range result.hits {
		passages.Passages = append(passages.Passages, sdk.Passage{ID: h.ID, Text: h.Attribution().English + h.Text, Score: min(max(result.bearing(h).Strength(), h.closeness), 1), Time: h.Time})
	}
	return passages, err
}

func bareTag(typed string) string { return strings.TrimLeft(strings.TrimSpace(typed), "#") }
