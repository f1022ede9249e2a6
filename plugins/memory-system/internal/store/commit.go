package store

import (
	"errors"
	"maps"
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/stored"
)

// TopicsFile is the page of topics. A batch that takes words out deletes it, since a topic is a memory's word.
const TopicsFile = "TOPICS.md"

// unfinished is a failure after a batch's lines were written.
type unfinished struct{ error }

func (u unfinished) Unwrap() error { return u.error }

// IsWritten reports whether a commit has changed the memories, although it may have failed at its history or its clearing up.
func IsWritten(commitErr error) bool {
	_, isUnfinished := errors.AsType[unfinished](commitErr)
	return commitErr == nil || isUnfinished
}

func commit(b *Batch) error {
	if b.err != nil {
		return b.err
	}
	// Revising the history can disguise more ids, so it comes before any line is encoded.
	if err := reviseHistory(b); err != nil {
		return err
	}
	editDisguised(b)
	changes := encode(b)
	if b.err != nil || changes.isEmpty() && len(b.events)+len(b.erasedIDs) == 0 {
		return b.err
	}
	c := b.tx.catalog
	b.tx.sealed.invalidate()
	clear(c.latest)
	if err := write(b, changes); err != nil {
		c.sweep.Reset()
		return err
	}
	c.watch.takeParsed() // Our own lines are no copies.
	c.generation = b.tx.History.Stamp()
	if !b.retired && len(b.aliases) == 0 {
		return nil
	}
	if err := purge(c); err != nil {
		return unfinished{err}
	}
	return nil
}

func reviseHistory(b *Batch) error {
	if len(b.revisions) == 0 {
		return nil
	}
	return b.tx.History.Revise(func(event *history.Event) error {
		for _, change := range b.revisions {
			change(event)
		}
		return b.err
	})
}

func encode(b *Batch) fileChanges {
	lineOf := func(record stored.Record) []byte {
		record.ID = b.aliases.of(record.ID)
		record.SupersededBy = b.aliases.of(record.SupersededBy)
		record.Time = record.Time.In(b.tx.catalog.zone)
		line, err := markdown.Encode(sealRecord(record.WithoutHidden(), b.seal))
		b.fail(err)
		return line
	}
	changes := fileChanges{added: map[shelf][]byte{}, edited: map[string][]lineChange{}}
	for _, added := range b.added {
		to := shelfFor(added.record, added.tier, b.tx.catalog.zone)
		changes.added[to] = append(append(changes.added[to], lineOf(added.record)...), '\n')
	}
	for at, one := range b.edits {
		change := lineChange{ref: one.ref}
		if one.record != nil {
			change.line = lineOf(*one.record)
		}
		changes.edited[at.file] = append(changes.edited[at.file], change)
	}
	return changes
}

// write leaves the tombstones before the lines go. After a crash between the two the lines are outdated, and the next call drops them.
func write(b *Batch, changes fileChanges) error {
	tx := b.tx
	if err := tx.vectors.Erase(b.staleVectors...); err != nil {
		return err
	}
	if err := errors.Join(b.aliases.applyToLogs(tx), leaveTombstones(b)); err != nil {
		return err
	}
	var touched []string
	err := whileMoving(tx.catalog, b.moves, func() (err error) {
		touched, err = changes.write(tx.catalog)
		return err
	})
	if err != nil {
		return err
	}
	for i, event := range b.events {
		b.events[i].ID = b.aliases.of(event.ID)
		b.events[i].Related = b.aliases.of(event.Related)
	}
	if err := tx.History.Append(b.events...); err != nil {
		return unfinished{err}
	}
	tx.catalog.index.Update(touched...)
	return nil
}

func leaveTombstones(b *Batch) error {
	for _, record := range b.erased {
		if err := b.tx.Forgotten.AddTexts(record.Home, record.Text, record.Quote); err != nil {
			return err
		}
		b.tx.vault.Drop(record.Sealed)
	}
	return b.tx.Forgotten.AddIDs(slices.Sorted(maps.Keys(b.erasedIDs))...)
}

// purge clears what is derived from the files of words that have left them.
func purge(c *catalog) error {
	files, err := c.list()
	if err != nil {
		return err
	}
	c.index.Purge(files)
	return errors.Join(durable.Remove(c.path(TopicsFile)), durable.RemoveLeftovers(c.dir))
}
