package extract

import (
	"iter"
	"slices"
	"unicode/utf8"

	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/plugins/memory-system/internal/waiting"
)

// What one prompt holds. A reply has about 250 characters for each fact and each memory's cues, and must fit a model's output.
const (
	mostTurns      = 20
	turnCharacters = 12_000
	// memoryCharacters is room for about 120 memories. Of a larger store, the likeliest to change are shown.
	memoryCharacters = 8_000
	mostUncued       = 30
	hitsPerTurn      = 5
	// mostLoaded is more memories than can fit.
	mostLoaded = 400
)

// batch is what one prompt is made of.
type batch struct {
	turns    []waiting.Turn
	memories []stored.Entry
	// isPartial means that some memories did not fit.
	isPartial bool
	// withheld are the ids of the memories that lack cues and hold a secret, which no model is shown.
	withheld []string
}

func (b batch) hasMemory(id string) bool {
	return slices.ContainsFunc(b.memories, func(entry stored.Entry) bool { return entry.ID == id })
}

func (b batch) hasTurn(id string) bool {
	return slices.ContainsFunc(b.turns, func(turn waiting.Turn) bool { return turn.ID == id })
}

// askedAbout gives the ids of the memories whose cues the prompt asks for.
func (b batch) askedAbout() (ids []string) {
	for _, entry := range slices.Backward(b.memories) {
		if entry.LacksCues() && len(ids) < mostUncued {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// firstTurns gives as many turns as one prompt holds.
func firstTurns(turns []waiting.Turn, most int) []waiting.Turn {
	size := 0
	for i, turn := range turns {
		size += utf8.RuneCountInString(turn.Words())
		if i == most || i > 0 && size > turnCharacters {
			return turns[:i]
		}
	}
	return turns
}

// gatherer fills a batch with memories, the likeliest to matter first.
type gatherer struct {
	batch
	view *access.View
	room int
}

func gather(view *access.View, searcher *recall.Searcher, turns []waiting.Turn) (batch, error) {
	g := gatherer{batch: batch{turns: turns}, view: view, room: memoryCharacters}
	for _, turn := range turns {
		if err := g.addNamed(append([]string{turn.Saved}, turn.SecondLook...)); err != nil {
			return batch{}, err
		}
	}
	for _, turn := range turns {
		ranked, err := searcher.Rank(view, recall.Query{Text: turn.Text, Limit: hitsPerTurn, Why: access.Injecting})
		if err != nil {
			return batch{}, err
		}
		for _, hit := range ranked.Hits {
			g.add(hit.Entry())
		}
	}
	var err error
	if len(turns) > 0 {
		err = g.addLikeliest()
	} else {
		err = g.addNewest(view.Tx.UnreviewedRefs(), mostUncued)
	}
	slices.SortStableFunc(g.memories, func(a, b stored.Entry) int { return a.Time.Compare(b.Time) })
	return g.batch, err
}

func (g *gatherer) addNamed(ids []string) error {
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		entries, err := g.view.Tx.ByID(id)
		if err != nil {
			return err
		}
		g.add(entries...)
	}
	return nil
}

// addLikeliest goes by kind, for a change that shares no word with its memory: the profile, then what has one value, then the newest.
func (g *gatherer) addLikeliest() error {
	for _, refs := range []iter.Seq[search.Ref]{g.view.Tx.ProfileRefs(), g.view.Tx.ChangeableRefs(), g.view.Tx.ForModelRefs()} {
		if err := g.addNewest(refs, mostLoaded); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) addNewest(refs iter.Seq[search.Ref], most int) error {
	newest := list.Latest{Limit: most}
	scope := stored.ScopeOf(g.view.Caller.Home())
	for ref := range refs {
		if ref.Scope == scope && !stored.Label(ref.Label).Has(stored.IsSuperseded) {
			newest.Offer(ref)
		}
	}
	entries, err := g.view.Tx.LoadAll(newest.InOrder())
	g.add(entries...)
	g.isPartial = g.isPartial || newest.Offered() > most
	return err
}

func (g *gatherer) add(entries ...stored.Entry) {
	for _, entry := range entries {
		if !entry.IsForModel() || entry.Outdated || entry.Tier == api.Workspace || g.hasMemory(entry.ID) {
			continue
		}
		size := utf8.RuneCountInString(memoryLine(entry, g.view.Tx.Zone())) + 1
		if size > g.room {
			g.isPartial = true
			continue
		}
		if redact.HasSecret(entry.Text) {
			g.withheld = append(g.withheld, entry.ID)
			continue
		}
		g.room -= size
		g.memories = append(g.memories, entry)
	}
}

// unseenAbout gives the ids of the memories that a new fact may make untrue, and that its prompt had no room for.
// The fact's cues find those that share no word with its turn.
func (b batch) unseenAbout(view *access.View, searcher *recall.Searcher, record stored.Record) (ids []string, _ error) {
	const fewestShared, most = 2, 5
	if !b.isPartial {
		return nil, nil
	}
	text := record.Text + " " + record.CueText()
	ranked, err := searcher.Rank(view, recall.Query{Text: text, Limit: 2 * most, Why: access.Injecting})
	for _, hit := range ranked.Hits {
		entry := hit.Entry()
		// A memory with no cues is a few words, and one of those is all that it can share.
		needed := min(fewestShared, 1+len(entry.Cues))
		isAbout := len(words.SubjectOf(entry.Text+" "+entry.CueText()).Within(words.SubjectOf(text))) >= needed
		if isAbout && entry.IsForModel() && entry.Time.Before(b.turns[0].Time) && !b.hasMemory(entry.ID) && len(ids) < most {
			ids = append(ids, entry.ID)
		}
	}
	return ids, err
}
