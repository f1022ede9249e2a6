package store

import (
	"slices"
	"strings"
	"sync"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
)

// Unseal gives a P0 entry its text and tags, or marks it as locked.
func (s *Store) Unseal(entry Entry) Entry {
	if entry.Sealed == nil || entry.Text != "" {
		return entry
	}
	text, ok := s.vault.open(entry.Sealed)
	entry.Text, entry.Locked = text, !ok
	if entry.SealedTags == nil {
		return entry
	}
	if tags, ok := s.vault.open(entry.SealedTags); ok {
		entry.Tags = strings.Split(tags, "\n")
	}
	return entry
}

// sealRecord gives a record as it is written. One that is still sealed stays as it is.
func (b *Batch) sealRecord(record Record) Record {
	switch {
	case record.Privacy != api.P0:
		record.Sealed, record.SealedTags = nil, nil
	case record.Text != "":
		record.Sealed, record.SealedTags = b.seal(record.Text), nil
		if slices.ContainsFunc(record.Tags, isPrivateTag) {
			record.SealedTags = b.seal(strings.Join(record.Tags, "\n"))
			record.Tags = slices.DeleteFunc(slices.Clone(record.Tags), isPrivateTag)
		}
	}
	return record
}

// isPrivateTag holds for all but the classes that the index sorts by.
func isPrivateTag(tag string) bool {
	return tag != api.TagPreference && tag != api.TagTaste && tag != api.TagSummary
}

// sealedCache stands in, in memory only, for the index that P0 records do not have.
type sealedCache struct {
	homes map[string]sealedSet                   // Good until the files may have changed.
	known map[string]map[search.Ref]*sealedEntry // By home. Good for as long as a Ref is.
}

type sealedEntry struct {
	Entry
	canonical, slot string
}

type sealedSet []*sealedEntry

// where gives the readable entries that a test picks.
func (set sealedSet) where(picks func(*sealedEntry) bool) (entries []Entry) {
	for _, one := range set {
		if !one.Locked && picks(one) {
			entries = append(entries, one.Entry)
		}
	}
	return entries
}

// SealedAt gives a home's P0 records, unsealed.
func (s *Store) SealedAt(home string) ([]Entry, error) {
	set, err := s.sealedAt(home)
	entries := make([]Entry, len(set))
	for i, one := range set {
		entries[i] = one.Entry
	}
	return entries, err
}

func (s *Store) sealedAt(home string) (sealedSet, error) {
	if set, ok := s.sealed.homes[home]; ok {
		return set, nil
	}
	all, err := s.unsealAll(home)
	if err != nil {
		return nil, err
	}
	set := make(sealedSet, 0, len(all))
	for _, one := range all {
		if one.Entry, err = s.judged(one.Entry); err != nil {
			return nil, err
		}
		if !one.Outdated {
			set = append(set, one)
		}
	}
	if s.sealed.homes == nil {
		s.sealed.homes = map[string]sealedSet{}
	}
	s.sealed.homes[home] = set
	return set, nil
}

// unsealAll reads and opens only the records that it has not met.
func (s *Store) unsealAll(home string) (all sealedSet, _ error) {
	var fresh []Entry
	for ref := range s.index.Lookup(sealedKey(home)) {
		if one, ok := s.sealed.known[home][ref]; ok && !one.Locked {
			all = append(all, one)
			continue
		}
		entry, err := s.read(ref)
		if err != nil {
			return nil, err
		}
		if entry.Home == home && entry.Privacy == api.P0 {
			fresh = append(fresh, entry)
		}
	}
	s.openAhead(fresh)
	for _, entry := range fresh {
		entry = s.Unseal(entry)
		all = append(all, &sealedEntry{entry, words.Canonical(entry.Text), entry.Slot()})
	}
	slices.SortFunc(all, func(a, b *sealedEntry) int { return search.Newest(a.Ref, b.Ref) })
	if s.sealed.known == nil {
		s.sealed.known = map[string]map[search.Ref]*sealedEntry{}
	}
	s.sealed.known[home] = make(map[search.Ref]*sealedEntry, len(all))
	for _, one := range all {
		s.sealed.known[home][one.Ref] = one
	}
	return all, nil
}

// openAhead fills the vault's memory on two cores.
func (s *Store) openAhead(entries []Entry) {
	const worthIt = 64
	if len(entries) < worthIt || s.vault.load() != nil {
		return
	}
	var opening sync.WaitGroup
	for half := range slices.Chunk(entries, (len(entries)+1)/2) {
		opening.Go(func() {
			for _, entry := range half {
				s.vault.tryOpen(entry.Sealed)
			}
		})
	}
	opening.Wait()
}
