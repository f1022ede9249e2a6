package store

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/signature"
)

// maxOnOneError bounds the work for an error that was logged by hand a great many times.
const maxOnOneError = 20

// maxOnOneSubject of the newest notes on a command are compared with part of an error.
const maxOnOneSubject = 50

// note gives a record its standing, and reports whether an agent may see it.
func (tx *Tx) note(line []byte, ref search.Ref, agent string) (api.Note, bool) {
	record, ok := Decode(line, ref.File.Of)
	standing := tx.Ledger.Standing(record.ID)
	note := api.Note{
		Record:   record,
		Count:    1 + standing.Repeats,
		Helped:   standing.Helped,
		Failed:   standing.Failed,
		Retired:  standing.IsRetired(),
		Shared:   standing.Shared,
		Withheld: standing.IsWithheld(),
	}
	isAnothers := record.Agent != "" && record.Agent != agent && !standing.Shared
	return note, ok && !tx.Ledger.IsDeleted(record.ID) && !isAnothers && !tx.isReplaced(record.ID)
}

// isReplaced reads the note that the index names, since any word of any note can have the same hash as the key.
func (tx *Tx) isReplaced(id string) bool {
	for ref := range tx.index.Lookup(replacesKey + id) {
		line, _ := tx.index.Read(ref) // If the file has changed, the note shows this once.
		if record, _ := Decode(line, ref.File.Of); record.Replaces == id {
			return true
		}
	}
	return false
}

func (tx *Tx) load(refs []search.Ref, agent string, limit int, want func(api.Note) bool) ([]api.Note, error) {
	notes := []api.Note{}
	for _, ref := range refs {
		line, err := tx.index.Read(ref)
		if err != nil {
			return nil, err
		}
		if note, ok := tx.note(line, ref, agent); ok && want(note) {
			notes = append(notes, note)
			if len(notes) == limit {
				break
			}
		}
	}
	return notes, nil
}

// ByID gives the note with an id, if the agent may see it.
func (tx *Tx) ByID(agent, id string) (note api.Note, found bool, err error) {
	notes, err := tx.load(slices.Collect(tx.index.Lookup(idKey+id)), agent, 1, func(note api.Note) bool { return note.ID == id })
	if len(notes) == 0 {
		return note, false, err
	}
	return notes[0], true, nil
}

// OnError gives the notes on an error, the most helpful and then the newest first.
func (tx *Tx) OnError(agent string, sig signature.Signature) ([]api.Note, error) {
	refs := slices.SortedFunc(tx.index.Lookup(errorKey+sig.Key), func(a, b search.Ref) int {
		return cmp.Or(cmp.Compare(b.Label&advises, a.Label&advises), search.Newest(a, b))
	})
	// Keys are hashed, so each record is checked. Those that read the same are checked once.
	checked := map[[2]string]bool{}
	notes, err := tx.load(refs, agent, maxOnOneError, func(note api.Note) bool {
		command, failure, _ := note.Parts()
		same, known := checked[[2]string{command, failure}]
		if !known {
			same = signature.Of(command, failure).Key == sig.Key
			checked[[2]string{command, failure}] = same
		}
		return same
	})
	slices.SortStableFunc(notes, MostHelpful)
	return notes, err
}

// HasSubject reports whether any note may have a fix for a command.
func (tx *Tx) HasSubject(line string) bool {
	for range tx.index.Lookup(subjectKey + subjectOf(line)) {
		return true
	}
	return false
}

// OnPartOf gives the notes on a command whose error may be this one, with more or less of it cut off.
func (tx *Tx) OnPartOf(agent, line string, sig signature.Signature, output string) ([]api.Note, error) {
	refs := slices.SortedFunc(tx.index.Lookup(subjectKey+subjectOf(line)), search.Newest)
	notes, err := tx.load(refs[:min(len(refs), maxOnOneSubject)], agent, maxOnOneError, func(note api.Note) bool {
		command, failure, _ := note.Parts()
		if strings.HasPrefix(failure, signature.FragmentMark) {
			return subjectOf(command) == subjectOf(line) && signature.HoldsFragment(output, failure)
		}
		return subjectOf(command) == subjectOf(line) && signature.Of(command, failure).Overlaps(sig)
	})
	slices.SortStableFunc(notes, MostHelpful)
	return notes, err
}

// MostHelpful orders notes by how much more often they helped than failed.
func MostHelpful(a, b api.Note) int { return (b.Helped - b.Failed) - (a.Helped - a.Failed) }

// Quoting gives the notes, logged by hand, whose error stands literally in printed.
func (tx *Tx) Quoting(agent, printed string) ([]api.Note, error) {
	terms := quoteTerms(new(words.Cutter), printed)
	var refs []search.Ref
	for from := range terms {
		for to := from + 1; to <= min(from+quoteKeyTerms, len(terms)); to++ {
			for ref := range tx.index.Lookup(quoteKey(terms[from:to])) {
				if len(refs) == 10*maxOnOneError {
					break
				}
				refs = append(refs, ref)
			}
		}
	}
	slices.SortFunc(refs, search.Newest)
	printed = words.Canonical(printed)
	return tx.load(slices.Compact(refs), agent, maxOnOneError, func(note api.Note) bool {
		_, quote, _ := note.Parts()
		return note.Agent == "" && words.Contains(printed, words.Canonical(quote))
	})
}

// Each visits the agent's notes in the files' order, and returns how many lines are no notes.
// It visits the retired and the withheld too. A withheld one must reach no model and no remote.
func (tx *Tx) Each(agent string, visit func(api.Note)) (unreadable int, err error) {
	refs := slices.SortedStableFunc(tx.index.All(), func(a, b search.Ref) int { return strings.Compare(a.File.Name, b.File.Name) })
	var content []byte
	for i, ref := range refs {
		if i == 0 || ref.File.Name != refs[i-1].File.Name {
			content, err = tx.index.Content(ref.File)
			if err != nil {
				return 0, search.ErrStale
			}
		}
		line, err := ref.In(content)
		if err != nil {
			return 0, err
		}
		if note, ok := tx.note(line, ref, agent); ok {
			visit(note)
		} else if ref.Label&isUnreadable != 0 {
			unreadable++
		}
	}
	return unreadable, nil
}

// Has reports whether the files hold a record with this id, whoever may see it.
func (tx *Tx) Has(id string) (bool, error) {
	for ref := range tx.index.Lookup(idKey + id) {
		line, err := tx.index.Read(ref)
		if record, _ := Decode(line, ref.File.Of); err != nil || record.ID == id {
			return err == nil, err
		}
	}
	return false, nil
}
