package store

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
)

// tombstone remembers that a text or an id was forgotten. Version 1 had a bare SHA256, which anyone could test a guess against.
type tombstone struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	ID      string    `json:"id,omitempty"`
	Digest  string    `json:"digest,omitempty"` // Of textHash, under the key that Key names.
	Key     string    `json:"key,omitempty"`
	SHA256  string    `json:"sha256,omitempty"`
}

const tombstoneVersion = 2

type tombstones struct {
	path  string
	stamp search.File
	texts map[string]bool // Digests, and bare hashes until those are upgraded.
	ids   map[string]bool
	keys  map[string]bool
	bare  bool
}

func textHash(home, text string) string {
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
	*t = tombstones{path: t.path, stamp: stamp}
	t.take(stones)
	return nil
}

func (t *tombstones) take(stones []tombstone) {
	if t.ids == nil {
		t.texts, t.ids, t.keys = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	for _, stone := range stones {
		switch {
		case stone.ID != "":
			t.ids[stone.ID] = true
		case stone.SHA256 != "":
			t.texts[stone.SHA256], t.bare = true, true
		case stone.Digest != "":
			t.texts[stone.Digest], t.keys[stone.Key] = true, true
		}
	}
}

// append is for a writer, who has just refreshed.
func (t *tombstones) append(stones []tombstone) error {
	if err := durable.AppendLines(t.path, stones...); err != nil {
		return err
	}
	t.take(stones)
	t.stamp = search.Stat(t.path)
	return nil
}

func (s *Store) hasStone(t *tombstones, home, text string) bool {
	if len(t.texts) == 0 {
		return false
	}
	hash := textHash(home, text)
	return t.texts[hash] || slices.ContainsFunc(s.ring.Sums(hash), func(sum string) bool { return t.texts[sum] })
}

func (s *Store) stoneFor(hash string, at time.Time) tombstone {
	return tombstone{Version: tombstoneVersion, Time: at.Truncate(time.Second), Digest: s.ring.Sum(hash), Key: s.ring.ID()}
}

func (s *Store) addStones(t *tombstones, home string, texts []string) error {
	var stones []tombstone
	for _, text := range texts {
		if text == "" || s.hasStone(t, home, text) {
			continue
		}
		if err := s.ensureKey(); err != nil {
			return err
		}
		stones = append(stones, s.stoneFor(textHash(home, text), time.Now()))
	}
	return t.append(stones)
}

// Forgot reports whether a home has had this text forgotten.
func (s *Store) Forgot(home, text string) bool { return s.hasStone(&s.tombstones, home, text) }

// Bury leaves tombstones, which keep an import or an automatic save from bringing texts back.
func (s *Store) Bury(home string, texts ...string) error {
	return s.addStones(&s.tombstones, home, texts)
}

// Buried reports whether the memory with an id was forgotten.
func (s *Store) Buried(id string) bool {
	return len(s.tombstones.ids) > 0 && slices.ContainsFunc(s.names(id), func(name string) bool { return s.tombstones.ids[name] })
}

// LostKeys reports whether some tombstones were made under a key that is not here, and so no longer know their texts.
func (s *Store) LostKeys() bool {
	for id := range s.tombstones.keys {
		if !s.ring.Has(id) {
			return true
		}
	}
	return false
}

// EraseOne is Erase, but for a line that someone copied within its file and gave other words. That is another memory, and gets an id of its own.
func (b *Batch) EraseOne(entry Entry) {
	lines, err := b.store.Copies(entry.ID)
	b.fail(err)
	for _, line := range lines {
		line = b.store.Unseal(line)
		if line.Ref.File.Name == entry.Ref.File.Name && line.Text != entry.Text && !line.Outdated && !line.Locked && !b.Touches(line) {
			line.ID = NewID()
			b.edit(line, &line.Record)
		}
	}
	b.Erase(entry.ID)
}

// Erase adds to a batch the removal of a memory, with every copy of its line and its earlier texts.
func (b *Batch) Erase(id string) {
	lines, err := b.store.Copies(id)
	b.fail(err)
	b.Retire()
	if len(b.buriedIDs) == 0 {
		b.EraseEarlier(func(event Event, _ string) bool { return b.buriedIDs[event.ID] })
	}
	b.buriedIDs[id] = true
	b.buriedIDs[b.Disguise(id)] = true
	for _, line := range lines {
		if edit := b.edits[placeOf(line.Ref)]; edit.record != nil && edit.record.ID != line.ID {
			continue
		}
		line = b.store.Unseal(line)
		b.Remove(line)
		b.buried = append(b.buried, line.Record)
	}
}

// bury goes before the lines do. After a crash between the two they are outdated, and the next call drops them.
func (b *Batch) bury() error {
	for _, record := range b.buried {
		if err := b.store.Bury(record.Home, record.Text); err != nil {
			return err
		}
		b.store.vault.opened.Delete(string(record.Sealed))
	}
	var stones []tombstone
	for _, id := range slices.Sorted(maps.Keys(b.buriedIDs)) {
		if !IsGuessable(id) && !b.store.tombstones.ids[id] {
			stones = append(stones, tombstone{Version: tombstoneVersion, Time: time.Now().Truncate(time.Second), ID: id})
		}
	}
	return b.store.tombstones.append(stones)
}
