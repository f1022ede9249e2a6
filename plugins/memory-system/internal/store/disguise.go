package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/text/jsontext"
	"ganglion/plugins/memory-system/internal/stored"
)

// aliases holds what stands for each guessable id that a batch replaces. See stored.IsGuessable.
type aliases map[string]string

// Disguise replaces a guessable id wherever the store holds it, and gives the id to use from now on.
func (b *Batch) Disguise(id string) string {
	if !stored.IsGuessable(id) {
		return id
	}
	alias, err := b.tx.Keys.Alias(id)
	b.fail(err)
	b.aliases[id] = alias
	return alias
}

// editDisguised takes into a batch the records that have a disguised id, or that point to one.
func editDisguised(b *Batch) {
	for id := range b.aliases {
		own, err := b.tx.catalog.find(idKey(id), func(e stored.Entry) bool { return e.ID == id && e.Origin != stored.OriginHand })
		b.fail(err)
		earlier, err := b.tx.SupersededBy(id)
		b.fail(err)
		for _, entry := range slices.Concat(own, earlier) {
			if !b.Touches(entry) {
				b.edit(entry.Ref, &entry.Record)
			}
		}
	}
}

// of gives the id to write for one.
func (a aliases) of(id string) string {
	if alias, ok := a[id]; ok {
		return alias
	}
	return id
}

// applyToLogs covers a sync tool's copies of the logs too.
func (a aliases) applyToLogs(tx *Tx) error {
	if len(a) == 0 {
		return nil
	}
	err := tx.Uses.Flush()
	logs, _ := fs.Glob(os.DirFS(tx.Dir()), "*.jsonl") // The pattern is sound.
	for _, name := range logs {
		err = errors.Join(err, a.applyTo(tx.catalog.path(name)))
	}
	return err
}

func (a aliases) applyTo(path string) error {
	content, err := durable.Read(path)
	if err != nil || !a.mayBeIn(content) {
		return err
	}
	var renamed []byte
	for line := range bytes.Lines(content) {
		renamed = append(renamed, jsontext.Map(line, func(_, value string) string { return a.of(value) })...)
	}
	return durable.Write(path, renamed)
}

func (a aliases) mayBeIn(content []byte) bool {
	for id := range a {
		if bytes.Contains(content, []byte(id)) {
			return true
		}
	}
	return false
}
