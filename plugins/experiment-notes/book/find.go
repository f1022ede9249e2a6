package book

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/signature"
	"ganglion/sdk/lang"
)

// maxOnOneError bounds the work for an error that was logged by hand a great many times.
const maxOnOneError = 20

// note gives a record its standing, and reports whether an agent may see it.
func (b *Book) note(line []byte, ref search.Ref, agent string) (api.Note, bool) {
	record, ok := Decode(line, ref.File.Of)
	standing := b.ledger.notes[record.ID]
	note := api.Note{Record: record, Count: 1 + standing.repeats, Helped: standing.helped, Failed: standing.failed, Retired: standing.retired(), Shared: standing.shared}
	note.Withheld = standing.withheld()
	isAnothers := record.Agent != "" && record.Agent != agent && !standing.shared
	return note, ok && !b.IsDeleted(record.ID) && !isAnothers && !b.isReplaced(record.ID)
}

// isReplaced reads the note that the index names, since any word of any note can have the same hash as the key.
func (b *Book) isReplaced(id string) bool {
	for ref := range b.index.Lookup("replaces " + id) {
		line, _ := b.index.Read(ref) // If the file has changed, the note shows this once.
		if record, _ := Decode(line, ref.File.Of); record.Replaces == id {
			return true
		}
	}
	return false
}

func (b *Book) load(refs []search.Ref, agent string, limit int, want func(api.Note) bool) ([]api.Note, error) {
	notes := []api.Note{}
	for _, ref := range refs {
		line, err := b.index.Read(ref)
		if err != nil {
			return nil, err
		}
		if note, ok := b.note(line, ref, agent); ok && want(note) {
			if notes = append(notes, note); len(notes) == limit {
				break
			}
		}
	}
	return notes, nil
}

// ByID gives the note with an id, if the agent may see it.
func (b *Book) ByID(agent, id string) ([]api.Note, error) {
	return b.load(slices.Collect(b.index.Lookup("id "+id)), agent, 1, func(note api.Note) bool { return note.ID == id })
}

// OnError gives the notes on an error, the most helpful and then the newest first.
func (b *Book) OnError(agent string, sig signature.Signature) ([]api.Note, error) {
	refs := slices.SortedFunc(b.index.Lookup("error "+sig.Key), func(a, c search.Ref) int {
		return cmp.Or(cmp.Compare(c.Label&advises, a.Label&advises), search.Newest(a, c))
	})
	// Keys are hashed, so each record is checked. Those that read the same are checked once.
	checked := map[[2]string]bool{}
	notes, err := b.load(refs, agent, maxOnOneError, func(note api.Note) bool {
		command, failure, _ := note.Parts()
		same, known := checked[[2]string{command, failure}]
		if !known {
			same = signature.Of(command, failure).Key == sig.Key
			checked[[2]string{command, failure}] = same
		}
		return same
	})
	slices.SortStableFunc(notes, func(a, c api.Note) int { return (c.Helped - c.Failed) - (a.Helped - a.Failed) })
	return notes, err
}

// A note logged by hand may quote only a part of an error. It is indexed by the first terms of its quotation.
const (
	quoteKeyTerms = 8
	maxQuoteTerms = 100
)

func quoteTerms(cutter *words.Cutter, text string) (terms []words.Term) {
	for _, token := range cutter.Cut(nil, lang.Clip(text, 1000)) {
		if (token.Kind == words.Word || token.Kind == words.Character) && len(terms) < maxQuoteTerms {
			terms = append(terms, token.Term)
		}
	}
	return terms
}

func quoteKey(terms []words.Term) string {
	key := []byte("quote ")
	for _, term := range terms {
		key = binary.LittleEndian.AppendUint32(key, uint32(term))
	}
	return string(key)
}

// Quoting gives the notes, logged by hand, whose error stands literally in printed.
func (b *Book) Quoting(agent, printed string) ([]api.Note, error) {
	terms := quoteTerms(new(words.Cutter), printed)
	var refs []search.Ref
	for from := range terms {
		for to := from + 1; to <= min(from+quoteKeyTerms, len(terms)); to++ {
			for ref := range b.index.Lookup(quoteKey(terms[from:to])) {
				if len(refs) == 10*maxOnOneError {
					break
				}
				refs = append(refs, ref)
			}
		}
	}
	slices.SortFunc(refs, search.Newest)
	printed = words.Canonical(printed)
	return b.load(slices.Compact(refs), agent, maxOnOneError, func(note api.Note) bool {
		_, quote, _ := note.Parts()
		return note.Agent == "" && words.Contains(printed, words.Canonical(quote))
	})
}

// Scope is which notes a ranking covers.
type Scope int

// The scopes. Neither holds a retired note.
const (
	AllExperiments Scope = iota
	Advice               // Lessons, and experiments with a fix or a lesson.
)

// Query asks for the notes most like a text.
type Query struct {
	Text  string
	Scope Scope
	Limit int
	// Sense is the text's vector, if it has one. With it, MinCloseness leaves out the notes that are farther in meaning.
	Sense        vector.Vector
	MinCloseness float64
}

// Rank gives the notes most like a text, by its words.
func (b *Book) Rank(agent, text string, scope Scope, limit int) ([]api.Note, search.Ranking, error) {
	return b.RankBy(agent, Query{Text: text, Scope: scope, Limit: limit})
}

// RankBy is Rank with the text's meaning too.
func (b *Book) RankBy(agent string, q Query) ([]api.Note, search.Ranking, error) {
	view := search.View{Key: fmt.Sprint(q.Scope), Weight: func(facets search.Facets) float32 {
		if q.Scope == Advice && facets.Label&advises != 0 || q.Scope == AllExperiments && isExperiment(facets) {
			return 1
		}
		return 0
	}}
	depth := 2*q.Limit + 10
	if q.Sense != nil {
		depth = max(depth, vector.Depth)
	}
	// The index does not know what is retired or another agent's, so ask for more until enough is left.
	for ; ; depth *= 8 {
		query := search.Query{Text: q.Text, Now: time.Now(), Limit: depth, View: view, Reports: true}
		ranking := search.Search(query, b.index)
		hits, closeness := b.vectors.Fuse(ranking.Hits, query, q.Sense, b.index)
		var refs []search.Ref
		for _, hit := range hits {
			if closeness[hit.Ref] >= q.MinCloseness {
				refs = append(refs, hit.Ref)
			}
		}
		notes, err := b.load(refs, agent, q.Limit, func(note api.Note) bool { return !note.Retired && !note.Withheld })
		if err != nil || len(notes) == q.Limit || len(refs) < depth || depth > 5000 {
			return notes, ranking, err
		}
	}
}

// Each visits the agent's notes in the files' order, and returns how many lines are no notes.
func (b *Book) Each(agent string, visit func(api.Note)) (unreadable int, err error) {
	refs := slices.SortedStableFunc(b.index.All(), func(a, c search.Ref) int { return strings.Compare(a.File.Name, c.File.Name) })
	var content []byte
	for i, ref := range refs {
		if i == 0 || ref.File.Name != refs[i-1].File.Name {
			if content, err = b.index.Content(ref.File); err != nil {
				return 0, search.ErrStale
			}
		}
		line, err := ref.In(content)
		if err != nil {
			return 0, err
		}
		if note, ok := b.note(line, ref, agent); ok {
			visit(note)
		} else if ref.Label&isUnreadable != 0 {
			unreadable++
		}
	}
	return unreadable, nil
}

// Has reports whether the files hold a record with this id, whoever may see it.
func (b *Book) Has(id string) (bool, error) {
	for ref := range b.index.Lookup("id " + id) {
		line, err := b.index.Read(ref)
		if record, _ := Decode(line, ref.File.Of); err != nil || record.ID == id {
			return err == nil, err
		}
	}
	return false, nil
}
