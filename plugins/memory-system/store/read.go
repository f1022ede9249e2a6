package store

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
)

// Refs yields every record's place and label, without reading it.
func (s *Store) Refs() iter.Seq[search.Ref] { return s.index.All() }

// Tagged yields the records that may have a tag.
func (s *Store) Tagged(tag string) iter.Seq[search.Ref] { return s.index.Lookup(tagKey(tag)) }

// StandingRefs yields the standing preferences of every home.
func (s *Store) StandingRefs() iter.Seq[search.Ref] { return s.index.Lookup(standingKey) }

// CountAt is the number of records that a home has.
func (s *Store) CountAt(home string) (count int) {
	for range s.index.Lookup(homeKey(home)) {
		count++
	}
	return count
}

// Load reads one record. A P0 record comes sealed.
func (s *Store) Load(ref search.Ref) (Entry, error) {
	if Label(ref.Label).Has(IsWorkspace) {
		return s.workspace.load(ref)
	}
	entry, err := s.read(ref)
	if err != nil {
		return entry, err
	}
	return s.judged(entry)
}

func (s *Store) read(ref search.Ref) (Entry, error) {
	piece, err := s.index.Read(ref)
	if err != nil {
		return Entry{}, err
	}
	return s.entryAt(ref, piece)
}

func (s *Store) entryAt(ref search.Ref, piece []byte) (Entry, error) {
	record, ok, _ := decodePiece(piece, ref.File, s.zone)
	if !ok {
		return Entry{}, search.ErrStale
	}
	return Entry{Record: record, Tier: tierOf(ref.File.Name), Ref: ref}, nil
}

func (s *Store) find(key string, matches func(Entry) bool) ([]Entry, error) {
	var found []Entry
	for ref := range s.index.Lookup(key) {
		entry, err := s.Load(ref)
		if err != nil {
			return nil, err
		}
		if !entry.Outdated && matches(entry) {
			found = append(found, entry)
		}
	}
	return found, nil
}

// ByID gives the records with an id: one, unless a crash or a hand has copied its line.
func (s *Store) ByID(id string) ([]Entry, error) {
	lines, err := s.Copies(id)
	return slices.DeleteFunc(lines, func(line Entry) bool { return line.Outdated }), err
}

// Reload finds an entry that was read in an earlier turn, unless it has changed since.
func (s *Store) Reload(was Entry) (now Entry, found bool, err error) {
	lines, err := s.ByID(was.ID)
	for _, line := range lines {
		if was.Sealed != nil && was.Text != "" {
			line = s.Unseal(line)
		}
		// Of two copies in one file, the one that is still in its place is meant.
		if line.Ref.File.Name == was.Ref.File.Name && line.Equal(was.Record) && (!found || line.Ref.Offset == was.Ref.Offset) {
			now, found = line, true
		}
	}
	return now, found, err
}

// SupersededBy gives the records that one replaced.
func (s *Store) SupersededBy(id string) ([]Entry, error) {
	return s.find(successorKey(id), func(e Entry) bool { return e.SupersededBy == id })
}

// ByText gives a home's records that say the same as text.
func (s *Store) ByText(home, text string) ([]Entry, error) {
	canonical := words.Canonical(text)
	open, err := s.find(textKey(home, canonical), func(e Entry) bool { return e.Home == home && words.Canonical(e.Text) == canonical })
	sealed, sealedErr := s.sealedAt(home)
	same := sealed.where(func(one *sealedEntry) bool { return one.canonical == canonical })
	return append(open, same...), errors.Join(err, sealedErr)
}

// BySlot gives a home's records that fill a slot.
func (s *Store) BySlot(home, slot string) ([]Entry, error) {
	open, err := s.find(slotKey(home, slot), func(e Entry) bool { return e.Home == home && e.Slot() == slot })
	sealed, sealedErr := s.sealedAt(home)
	same := sealed.where(func(one *sealedEntry) bool { return one.slot == slot })
	return append(open, same...), errors.Join(err, sealedErr)
}

// sealedHolding is the P0 part of Holding.
func (s *Store) sealedHolding(phrase, home string, lowest api.Privacy) ([]Entry, error) {
	if lowest != api.P0 {
		return nil, nil
	}
	sealed, err := s.sealedAt(home)
	return sealed.where(func(one *sealedEntry) bool { return strings.Contains(one.canonical, phrase) }), err
}

// Holding yields the records from a level up that want selects and that may hold a canonical phrase: a home's P0 ones, unsealed,
// and then everyone's others, newest first. Check each, since the index knows the words and not their order.
func (s *Store) Holding(phrase, home string, lowest api.Privacy, want func(search.Facets) bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		sealed, err := s.sealedHolding(phrase, home, lowest)
		if err != nil {
			yield(Entry{}, err)
			return
		}
		for _, entry := range sealed {
			if want(entry.Ref.Facets) && !yield(entry, nil) {
				return
			}
		}
		refs := s.index.Holding(phrase)
		if len(refs) == 0 {
			refs = slices.Collect(s.index.Lookup(textKey(home, phrase))) // A text of stop words alone has no terms.
		}
		for _, ref := range refs {
			if Label(ref.Label).Privacy() < lowest || !want(ref.Facets) {
				continue
			}
			if entry, err := s.Load(ref); !entry.Outdated && !yield(entry, err) {
				return
			}
		}
	}
}

// Scan visits the records that want selects, reading each file once. P0 records come sealed.
func (s *Store) Scan(want func(search.Ref) bool, visit func(Entry)) error {
	return s.scanFiles(s.index.Files(), want, visit)
}

func (s *Store) scanFiles(files []search.File, want func(search.Ref) bool, visit func(Entry)) error {
	for _, file := range files {
		content := sync.OnceValues(func() ([]byte, error) { return durable.Read(s.path(file.Name)) })
		for ref := range s.index.InFile(file.Name) {
			if !want(ref) {
				continue
			}
			entry, err := s.loadFrom(content, ref)
			if err != nil {
				return err
			}
			if !entry.Outdated {
				visit(entry)
			}
		}
	}
	return nil
}

func (s *Store) loadFrom(read func() ([]byte, error), ref search.Ref) (Entry, error) {
	content, err := read()
	if err != nil {
		return Entry{}, err
	}
	piece, err := ref.In(content)
	if err != nil {
		return s.Load(ref) // Tells the index that it is behind.
	}
	entry, err := s.entryAt(ref, piece)
	if err != nil {
		return entry, err
	}
	return s.judged(entry)
}
