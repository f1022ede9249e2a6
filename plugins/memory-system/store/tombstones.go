package store

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"ganglion/internal/durable"
	"ganglion/internal/search"
	"ganglion/internal/words"
)

// tombstone remembers that a text was forgotten, without the text.
type tombstone struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	SHA256  string    `json:"sha256"` // Of the home, a line feed and the canonical text.
}

type tombstones struct {
	path   string
	stamp  search.File
	hashes map[string]bool
}

func tombstoneHash(home, text string) string {
	sum := sha256.Sum256([]byte(home + "\n" + words.Canonical(text)))
	return hex.EncodeToString(sum[:])
}

func (t *tombstones) refresh() error {
	stamp := search.Stat(t.path)
	if stamp == t.stamp {
		return nil
	}
	stones, err := durable.ReadLines[tombstone](t.path)
	if err != nil {
		return err
	}
	t.stamp, t.hashes = stamp, make(map[string]bool, len(stones))
	for _, stone := range stones {
		t.hashes[stone.SHA256] = true
	}
	return nil
}

func (t *tombstones) has(home, text string) bool {
	return len(t.hashes) > 0 && t.hashes[tombstoneHash(home, text)]
}

// Forgot reports whether a home has had this text forgotten.
func (s *Store) Forgot(home, text string) bool { return s.tombstones.has(home, text) }

// Bury leaves tombstones, which keep an import or an automatic save from bringing texts back.
func (s *Store) Bury(home string, texts ...string) error { return s.tombstones.add(home, texts) }

func (t *tombstones) add(home string, texts []string) error {
	var stones []tombstone
	for _, text := range texts {
		if text != "" && !t.has(home, text) {
			stones = append(stones, tombstone{1, time.Now().Truncate(time.Second), tombstoneHash(home, text)})
		}
	}
	if err := durable.AppendLines(t.path, stones...); err != nil {
		return err
	}
	return t.refresh()
}

// Erase adds to a batch the removal of entries, which must be unsealed, and at
// once buries their texts and takes their earlier texts out of the history.
// Their lines go last, so a forget that a crash cut short can be repeated.
// holds picks out other records' earlier texts that must go too.
func (b *Batch) Erase(entries []Entry, holds func(text string) bool) error {
	s := b.store
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
		b.Remove(entry)
		if err := s.Bury(entry.Home, entry.Text); err != nil {
			return err
		}
	}
	b.retired = true
	return s.reviseHistory(func(event *Event) error {
		earlier := s.Earlier(*event)
		if !slices.Contains(ids, event.ID) && (event.Home != entries[0].Home || !holds(earlier)) {
			return nil
		}
		event.Before, event.BeforeSealed = "", nil
		return s.Bury(event.Home, earlier)
	})
}
