// Package tombstone remembers texts and ids in a form that tells nothing to someone who lacks the key folder.
package tombstone

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/store/keyring"
	"ganglion/plugins/memory-system/internal/stored"
)

// version 1 had a bare SHA256, which anyone could test a guess against.
const version = 2

// stone is a line of the file, for one text or one id.
type stone struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	ID      string    `json:"id,omitempty"`
	Digest  string    `json:"digest,omitempty"` // Of textHash, under the key that Key names.
	Key     string    `json:"key,omitempty"`
	Hint    string    `json:"hint,omitempty"` // For Within.
	SHA256  string    `json:"sha256,omitempty"`
}

// Set is a file of tombstones. To change it, hold the store's lock and have refreshed it.
type Set struct {
	path string
	keys *keyring.Keyring

	stamp   search.File
	texts   map[string]bool // Digests, and bare hashes until those are upgraded.
	ids     map[string]bool
	keyIDs  map[string]bool
	hints   hints
	hasBare bool
}

// Open touches no file.
func Open(path string, keys *keyring.Keyring) *Set {
	return &Set{path: path, keys: keys, texts: map[string]bool{}, ids: map[string]bool{}, keyIDs: map[string]bool{}, hints: hints{}}
}

// Refresh reads the file again, if it has changed.
func (s *Set) Refresh() error {
	stamp := search.Stat(s.path)
	if stamp == s.stamp {
		return nil
	}
	stones, err := durable.ReadLines[stone](s.path)
	if err != nil {
		return err
	}
	*s = *Open(s.path, s.keys)
	s.stamp = stamp
	s.take(stones)
	return nil
}

func (s *Set) take(stones []stone) {
	for _, one := range stones {
		switch {
		case one.ID != "":
			s.ids[one.ID] = true
		case one.SHA256 != "":
			s.texts[one.SHA256] = true
			s.hasBare = true
		case one.Digest != "":
			s.texts[one.Digest] = true
			s.keyIDs[one.Key] = true
		}
		s.hints.add(one.Hint)
	}
}

func (s *Set) append(stones []stone) error {
	if err := durable.AppendLines(s.path, stones...); err != nil {
		return err
	}
	s.take(stones)
	s.stamp = search.Stat(s.path)
	return nil
}

func textHash(home, text string) string {
	sum := sha256.Sum256([]byte(home + "\n" + words.Canonical(text)))
	return hex.EncodeToString(sum[:])
}

func stoneFor(ring digest.Ring, hash string, at time.Time) stone {
	return stone{Version: version, Time: at.Truncate(time.Second), Digest: ring.Sum(hash), Key: ring.ID()}
}

// HasText reports whether a home's text is in the set, however it is spaced or cased.
func (s *Set) HasText(home, text string) bool {
	if len(s.texts) == 0 {
		return false
	}
	hash := textHash(home, text)
	return s.texts[hash] || slices.ContainsFunc(s.keys.Existing().Sums(hash), func(sum string) bool { return s.texts[sum] })
}

// AddTexts adds a home's texts. They are on disk when it returns.
func (s *Set) AddTexts(home string, texts ...string) error {
	var stones []stone
	for _, text := range texts {
		if text == "" || s.HasText(home, text) {
			continue
		}
		ring, err := s.keys.Ensure()
		if err != nil {
			return err
		}
		one := stoneFor(ring, textHash(home, text), time.Now())
		one.Hint = hintFor(ring, text)
		stones = append(stones, one)
	}
	return s.append(stones)
}

// HasID reports whether an id, or its alias, is in the set.
func (s *Set) HasID(id string) bool {
	return len(s.ids) > 0 && slices.ContainsFunc(s.keys.Names(id), func(name string) bool { return s.ids[name] })
}

// AddIDs adds ids. It leaves out one that is a hash of its text, whose alias must be added in its place.
func (s *Set) AddIDs(ids ...string) error {
	var stones []stone
	for _, id := range ids {
		if !stored.IsGuessable(id) && !s.ids[id] {
			stones = append(stones, stone{Version: version, Time: time.Now().Truncate(time.Second), ID: id})
		}
	}
	return s.append(stones)
}

// LostKeys reports whether some tombstones were made under a key that is not here, and so no longer know their texts.
func (s *Set) LostKeys() bool {
	for id := range s.keyIDs {
		if !s.keys.Existing().Has(id) {
			return true
		}
	}
	return false
}

// Upgrade takes the digest of each bare hash, which keeps it working without knowing its text.
func (s *Set) Upgrade() error {
	if !s.hasBare {
		return nil
	}
	stones, readErr := durable.ReadLines[stone](s.path)
	ring, keyErr := s.keys.Ensure()
	if err := errors.Join(readErr, keyErr); err != nil {
		return err
	}
	for i, one := range stones {
		if one.SHA256 != "" {
			stones[i] = stoneFor(ring, one.SHA256, one.Time)
		}
	}
	if err := durable.WriteLines(s.path, stones); err != nil {
		return err
	}
	return s.Refresh()
}
