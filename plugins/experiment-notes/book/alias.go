package book

import (
	"context"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
)

// A line with no id is known by a hash of it, which gives nothing away while the line stands.
// Once it is erased that hash would confirm a guess, so the ledger keeps the hash's digest under the key instead.

const (
	aliasPrefix = "gone_"
	keyWait     = 5 * time.Second
)

func idFromContent(line []byte) string {
	return fmt.Sprintf("exp_%012x", xxhash.Sum64(trimmed(line))>>16)
}

// deletedAlias gives the name under which the ledger has a note's tombstone, if that is not its id.
func (b *Book) deletedAlias(id string) string {
	if !b.ledger.hasAliases {
		return ""
	}
	for _, sum := range b.ring.Sums(id) {
		if b.ledger.notes[aliasPrefix+sum].deleted {
			return aliasPrefix + sum
		}
	}
	return ""
}

// disguise writes the ledger again, with aliases in the place of some ids.
func (b *Book) disguise(ids map[string]bool) (err error) {
	if len(ids) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), keyWait)
	defer cancel()
	if b.ring, err = b.keys.Ensure(ctx); err != nil {
		return err
	}
	entries, err := b.Entries()
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if ids[entry.Note] {
			entries[i].Note = aliasPrefix + b.ring.Sum(entry.Note)
		}
	}
	if err := durable.WriteLines(b.ledger.path, entries); err != nil {
		return err
	}
	return b.ledger.refresh()
}
