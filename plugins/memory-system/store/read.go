package store

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"

	"ganglion/internal/search"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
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
	line, err := s.index.Read(ref)
	if err != nil {
		return Entry{}, err
	}
	return s.entryAt(ref, line)
}

func (s *Store) entryAt(ref search.Ref, line []byte) (Entry, error) {
	record, ok, _ := decodeLine(line, ref.File, s.zone)
	if !ok {
		return Entry{}, search.ErrStale
	}
	return Entry{Record: record, Tier: tierOf(ref.File.Name), Ref: ref}, nil
}

// Unseal gives a P0 entry its text, or marks it as locked.
func (s *Store) Unseal(entry Entry) Entry {
	if entry.Sealed != nil && entry.Text == "" {
		text, ok := s.vault.open(entry.Sealed)
		entry.Text, entry.Locked = text, !ok
	}
	return entry
}

func (s *Store) find(key string, matches func(Entry) bool) ([]Entry, error) {
	var found []Entry
	for ref := range s.index.Lookup(key) {
		entry, err := s.Load(ref)
		if err != nil {
			return nil, err
		}
		if matches(entry) {
			found = append(found, entry)
		}
	}
	return found, nil
}

// ByID gives the records with an id: one, unless a crash or a hand has copied its line.
func (s *Store) ByID(id string) ([]Entry, error) {
	return s.find(idKey(id), func(e Entry) bool { return e.ID == id })
}

// SupersededBy gives the records that one replaced.
func (s *Store) SupersededBy(id string) ([]Entry, error) {
	return s.find(successorKey(id), func(e Entry) bool { return e.SupersededBy == id })
}

// SealedAt gives a home's P0 records, unsealed.
func (s *Store) SealedAt(home string) ([]Entry, error) {
	entries, err := s.find(sealedKey(home), func(e Entry) bool { return e.Home == home && e.Privacy == api.P0 })
	for i := range entries {
		entries[i] = s.Unseal(entries[i])
	}
	return entries, err
}

// findAt also looks through the home's P0 records, whose keys are in no index.
func (s *Store) findAt(home, key string, matches func(Entry) bool) ([]Entry, error) {
	open, err := s.find(key, func(e Entry) bool { return e.Home == home && matches(e) })
	if err != nil {
		return nil, err
	}
	sealed, err := s.SealedAt(home)
	return append(open, slices.DeleteFunc(sealed, func(e Entry) bool { return e.Locked || !matches(e) })...), err
}

// ByText gives a home's records that say the same as text.
func (s *Store) ByText(home, text string) ([]Entry, error) {
	canonical := words.Canonical(text)
	return s.findAt(home, textKey(home, canonical), func(e Entry) bool { return words.Canonical(e.Text) == canonical })
}

// BySlot gives a home's records that fill a slot.
func (s *Store) BySlot(home, slot string) ([]Entry, error) {
	return s.findAt(home, slotKey(home, slot), func(e Entry) bool { return e.Slot() == slot })
}

// Scan visits the records that want selects, reading each file once. P0 records come sealed.
func (s *Store) Scan(want func(search.Ref) bool, visit func(Entry)) error {
	var name string
	var content []byte
	for ref := range s.index.All() {
		if !want(ref) {
			continue
		}
		if ref.File.Name != name {
			var err error
			name = ref.File.Name
			if content, err = os.ReadFile(s.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		line, err := ref.In(content)
		if err != nil {
			line, err = s.index.Read(ref) // Tells the index that it is behind.
		}
		if err != nil {
			return err
		}
		entry, err := s.entryAt(ref, line)
		if err != nil {
			return err
		}
		visit(entry)
	}
	return nil
}

// Check is the result of reading every file past the index.
type Check struct {
	Files, Repaired int
	Flaws           []Flaw
}

// Verify compares the index with the files, rebuilds what differs, and names what cannot be read.
func (s *Store) Verify() (Check, error) {
	files, err := s.list()
	if err != nil {
		return Check{}, err
	}
	s.index.Sync(files)
	check := Check{Files: len(files), Repaired: s.index.Discarded}
	for _, file := range files {
		content, err := []byte(nil), s.index.Unreadable[file.Name]
		if err == nil {
			content, err = os.ReadFile(s.path(file.Name))
		}
		if err != nil {
			check.Flaws = append(check.Flaws, Flaw{File: file.Name, Cause: lang.Plain(err.Error())})
			continue
		}
		if !s.index.Covers(file.Name, content) {
			s.index.Update(file.Name)
			check.Repaired++
		}
		entries, flaws := decodeFile(file, content, s.zone)
		check.Flaws = append(check.Flaws, flaws...)
		if slices.ContainsFunc(entries, func(e Entry) bool { return s.Unseal(e).Locked }) {
			check.Flaws = append(check.Flaws, Flaw{File: file.Name, Cause: lang.T("holds P0 memories that the key in %s does not open", "其中的 P0 记忆无法用 %s 中的密钥打开", s.vault.path)})
		}
	}
	return check, nil
}
