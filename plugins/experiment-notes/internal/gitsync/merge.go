package gitsync

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
)

// merger gives the store and a checkout each what the other has.
type merger struct {
	tx       *store.Tx
	checkout checkout
	onRemote map[string]bool // The ids of the notes in the checkout.

	received, sent int
}

// merge takes in the remote's ledger first, so that no note which it deletes is received or sent.
func (m *merger) merge(ctx context.Context, agent string) error {
	theirs, err := durable.ReadLines[ledger.Entry](m.checkout.path(ledger.File))
	if err != nil {
		return err
	}
	if err := m.tx.Ledger.Merge(theirs); err != nil {
		return err
	}
	if err := m.tx.EraseDeleted(ctx); err != nil {
		return err
	}
	for _, file := range []string{store.Experiments, store.Lessons} {
		if err := m.receive(file); err != nil {
			return err
		}
	}
	if err := m.sendNotes(agent); err != nil {
		return err
	}
	return m.sendEntries(theirs)
}

// receive takes one of the remote's files in, and takes deleted notes out of it. A line that is no note stays there.
func (m *merger) receive(file string) error {
	content, err := durable.Read(m.checkout.path(file))
	if err != nil || len(content) == 0 {
		return err
	}
	var kept []byte
	var received []api.Record
	var tombstones []ledger.Entry
	for line := range bytes.Lines(content) {
		record, ok := store.Decode(line, file)
		if ok && m.tx.Ledger.IsDeleted(record.ID) {
			// Ours may be under an alias that other machines cannot read. This one tells nothing that the remote's history does not.
			tombstones = append(tombstones, ledger.NewEntry(record.ID, ledger.Deleted))
			continue
		}
		kept = append(kept, line...)
		if !ok || m.onRemote[record.ID] {
			continue
		}
		m.onRemote[record.ID] = true
		has, err := m.tx.Has(record.ID)
		if err != nil {
			return err
		}
		if !has {
			received = append(received, store.Redacted(record))
		}
	}
	m.received += len(received)
	return errors.Join(
		m.tx.Append(file, received...),
		durable.Write(m.checkout.path(file), kept),
		durable.AppendLines(m.checkout.path(ledger.File), tombstones...),
	)
}

// sendNotes adds the agent's notes to the checkout. An automatic note is shared from then on.
func (m *merger) sendNotes(agent string) error {
	sending := map[string][]api.Record{}
	var sharing []string
	_, err := m.tx.Each(agent, func(note api.Note) {
		if note.Withheld {
			return
		}
		if note.Agent != "" && !note.Shared {
			sharing = append(sharing, note.ID)
		}
		if !m.onRemote[note.ID] {
			m.onRemote[note.ID] = true
			file := store.FileOf(note.Record)
			sending[file] = append(sending[file], store.Redacted(note.Record))
			m.sent++
		}
	})
	if err != nil {
		return err
	}
	err = m.tx.Ledger.Mark(ledger.Shared, sharing...)
	for file, records := range sending {
		err = errors.Join(err, durable.AppendLines(m.checkout.path(file), records...))
	}
	return err
}

// sendEntries adds the tombstones that the remote lacks, and the entries of the notes that it has.
func (m *merger) sendEntries(theirs []ledger.Entry) error {
	ours, err := m.tx.Ledger.Entries()
	if err != nil {
		return err
	}
	ours = slices.DeleteFunc(ours, func(entry ledger.Entry) bool { return !m.onRemote[entry.Note] && entry.Kind != ledger.Deleted })
	return durable.AppendLines(m.checkout.path(ledger.File), ledger.Missing(theirs, ours)...)
}
