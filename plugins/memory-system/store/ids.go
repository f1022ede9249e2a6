package store

import (
	"bytes"
	"crypto/rand"
	"encoding/base32"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/text/jsontext"
)

// The id of a typed line or an imported memory is a hash of its text, so that it is the same each time that text is read.
// That gives nothing away while the text stands beside it. Once it does not, the id gives way to an alias: its digest under the key.

const idLength = 10

// NewID returns an id that is short enough to type in a chat.
func NewID() string { return "m_" + strings.ToLower(rand.Text()[:idLength]) }

// IsGuessable reports whether an id is a hash of a text.
func IsGuessable(id string) bool {
	prefix, hash, _ := strings.Cut(id, "_")
	isOurs := prefix == "h" && len(hash) == 10 || prefix == "m" && (len(hash) == 12 || len(hash) == 16)
	return isOurs && strings.Trim(hash, "0123456789abcdef") == ""
}

func aliasUnder(ring digest.Ring, id string) string {
	sum, _ := hex.DecodeString(ring.Sum("id " + id)) // It is hex.
	return "m_" + strings.ToLower(base32.StdEncoding.EncodeToString(sum)[:idLength])
}

// names gives an id, and the aliases that it may have given way to.
func (s *Store) names(id string) []string {
	names := []string{id}
	for i := 0; i < len(s.ring) && IsGuessable(id); i++ {
		names = append(names, aliasUnder(s.ring[i:], id))
	}
	return names
}

// Alias gives the id that stands for another.
func (s *Store) Alias(id string) (string, error) {
	if err := s.ensureKey(); err != nil {
		return "", err
	}
	return aliasUnder(s.ring, id), nil
}

// Resolve gives an id as the store now writes it.
func (s *Store) Resolve(id string) string {
	for _, alias := range s.names(id)[1:] {
		if copies, _ := s.withID(alias); len(copies) > 0 || s.tombstones.ids[alias] { // An error comes up again when it is read.
			return alias
		}
	}
	return id
}

// Disguise has the batch replace a guessable id wherever the store holds it, and gives the id to use from now on.
func (b *Batch) Disguise(id string) string {
	if !IsGuessable(id) {
		return id
	}
	alias, err := b.store.Alias(id)
	b.fail(err)
	b.renamed[id] = alias
	return alias
}

// renameRecords takes into the batch the records that have a disguised id, or that point to one.
func (b *Batch) renameRecords() {
	for id := range b.renamed {
		own, err := b.store.find(idKey(id), func(e Entry) bool { return e.ID == id && e.Origin != OriginHand })
		b.fail(err)
		earlier, err := b.store.find(successorKey(id), func(e Entry) bool { return e.SupersededBy == id })
		b.fail(err)
		for _, entry := range slices.Concat(own, earlier) {
			if !b.Touches(entry) {
				b.edit(entry, &entry.Record)
			}
		}
	}
}

func (b *Batch) renaming(id string) string {
	if alias, ok := b.renamed[id]; ok {
		return alias
	}
	return id
}

// renameInLogs covers a sync tool's copies of the logs too.
func (b *Batch) renameInLogs() error {
	if len(b.renamed) == 0 {
		return nil
	}
	err := b.store.uses.flush()
	logs, _ := fs.Glob(os.DirFS(b.store.dir), "*.jsonl") // The pattern is sound.
	for _, name := range logs {
		err = errors.Join(err, b.renameIn(b.store.path(name)))
	}
	return err
}

func (b *Batch) renameIn(path string) error {
	content, err := durable.Read(path)
	if err != nil || !b.mayBeNamedIn(content) {
		return err
	}
	var renamed []byte
	for line := range bytes.Lines(content) {
		renamed = append(renamed, jsontext.Map(line, func(_, value string) string { return b.renaming(value) })...)
	}
	return durable.Write(path, renamed)
}

func (b *Batch) mayBeNamedIn(content []byte) bool {
	for id := range b.renamed {
		if bytes.Contains(content, []byte(id)) {
			return true
		}
	}
	return false
}
