package ledger

import (
	"context"
	"time"

	"ganglion/kit/durable"
)

// A line with no id is known by a hash of it, which gives nothing away while the line stands.
// Once it is erased that hash would confirm a guess, so the ledger keeps the hash's digest under the key instead.

const (
	aliasPrefix = "gone_"
	keyWait     = 5 * time.Second
)

// deletedAlias gives the name under which the ledger has a note's tombstone, if that is not its id.
func (l *Ledger) deletedAlias(id string) string {
	if !l.hasAliases {
		return ""
	}
	for _, sum := range l.ring.Sums(id) {
		if l.notes[aliasPrefix+sum].deleted {
			return aliasPrefix + sum
		}
	}
	return ""
}

// Disguise writes the ledger again, with aliases in the place of some ids.
func (l *Ledger) Disguise(ctx context.Context, ids map[string]bool) (err error) {
	if len(ids) == 0 {
		return nil
	}
	// The tombstones are written by now, so the erasing goes on if the caller gives up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keyWait)
	defer cancel()
	l.ring, err = l.keys.Ensure(ctx)
	if err != nil {
		return err
	}
	entries, err := l.Entries()
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if ids[entry.Note] {
			entries[i].Note = aliasPrefix + l.ring.Sum(entry.Note)
		}
	}
	if err := durable.WriteLines(l.path, entries); err != nil {
		return err
	}
	return l.follow()
}
