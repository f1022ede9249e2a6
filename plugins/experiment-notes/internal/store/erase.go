package store

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/erasure"
	"ganglion/kit/search"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
)

// Holding gives the records that hold a phrase, whoever may see them, the deleted and the replaced ones too.
func (tx *Tx) Holding(phrases erasure.Phrases) (records []api.Record, _ error) {
	met := map[string]bool{}
	for _, phrase := range phrases {
		for _, ref := range tx.index.Holding(phrase) {
			line, err := tx.index.Read(ref)
			if err != nil {
				return nil, err
			}
			if record, ok := Decode(line, ref.File.Of); ok && !met[record.ID] && phrases.In(strings.Join(record.Texts(), "\n")) {
				met[record.ID] = true
				records = append(records, record)
			}
		}
	}
	return records, nil
}

// Delete gives notes a tombstone and erases their lines. The notes that they replaced go too, or they would show again.
func (tx *Tx) Delete(ctx context.Context, ids ...string) error {
	ids = slices.Clone(ids)
	for i := 0; i < len(ids); i++ {
		records, _, err := tx.linesOf(ids[i])
		if err != nil {
			return err
		}
		for _, record := range records {
			if record.Replaces != "" && !slices.Contains(ids, record.Replaces) {
				ids = append(ids, record.Replaces)
			}
		}
	}
	if err := tx.Ledger.Mark(ledger.Deleted, slices.DeleteFunc(slices.Clone(ids), tx.Ledger.IsDeleted)...); err != nil {
		return err
	}
	return tx.erase(ctx, ids)
}

// EraseDeleted erases the lines that still stand of deleted notes, as after a sync or a restore.
func (tx *Tx) EraseDeleted(ctx context.Context) error {
	ids := tx.Ledger.Tombstones()
	hashed, err := tx.hashedIDs()
	if err != nil {
		return err
	}
	for id := range hashed {
		if tx.Ledger.IsDeleted(id) && !slices.Contains(ids, id) { // Its tombstone is under an alias.
			ids = append(ids, id)
		}
	}
	return tx.erase(ctx, ids)
}

// hashedIDs gives the ids that are hashes of their lines.
func (tx *Tx) hashedIDs() (map[string]bool, error) {
	ids := map[string]bool{}
	for ref := range tx.index.Lookup(hashedIDKey) {
		line, err := tx.index.Read(ref)
		if err != nil {
			return nil, err
		}
		if record, _ := Decode(line, ref.File.Of); record.ID == idFromContent(line) {
			ids[record.ID] = true
		}
	}
	return ids, nil
}

func (tx *Tx) linesOf(id string) (records []api.Record, refs []search.Ref, _ error) {
	for ref := range tx.index.Lookup(idKey + id) {
		line, err := tx.index.Read(ref)
		if err != nil {
			return nil, nil, err
		}
		if record, _ := Decode(line, ref.File.Of); record.ID == id {
			records = append(records, record)
			refs = append(refs, ref)
		}
	}
	return records, refs, nil
}

func (tx *Tx) erase(ctx context.Context, ids []string) error {
	var lines []search.Ref
	var texts []string
	for _, id := range ids {
		records, refs, err := tx.linesOf(id)
		if err != nil {
			return err
		}
		lines = append(lines, refs...)
		for _, record := range records {
			texts = append(texts, embedded(record))
		}
	}
	hashed, err := tx.hashedIDs()
	if err != nil {
		return err
	}
	maps.DeleteFunc(hashed, func(id string, _ bool) bool { return !slices.Contains(ids, id) })
	if err := errors.Join(tx.Ledger.Disguise(ctx, hashed), tx.vectors.Erase(texts...)); err != nil {
		return err
	}
	return tx.blank(lines)
}

// EraseTorn erases the lines that are no notes and hold a phrase.
func (tx *Tx) EraseTorn(phrases erasure.Phrases) error {
	var torn []search.Ref
	for ref := range tx.index.Lookup(unreadableKey) {
		line, err := tx.index.Read(ref)
		if err != nil {
			return err
		}
		if ref.Label&isUnreadable != 0 && phrases.InTorn(line) {
			torn = append(torn, ref)
		}
	}
	return tx.blank(torn)
}

// blank writes spaces over lines, which every reader passes over. expnote.py takes no lock, so a
// file that was written anew could lose a line that it appends meanwhile. This way no byte moves.
func (tx *Tx) blank(lines []search.Ref) error {
	if len(lines) == 0 {
		return nil
	}
	for _, ref := range lines {
		if err := tx.blankOne(ref); err != nil {
			return err
		}
	}
	files, err := filesIn(tx.shared)
	if err != nil {
		return err
	}
	tx.index.Recheck()
	tx.index.Purge(files)
	return nil
}

func (tx *Tx) blankOne(ref search.Ref) error {
	line, err := tx.index.Read(ref)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(tx.shared, ref.File.Of), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(bytes.Repeat([]byte(" "), len(bytes.TrimRight(line, "\r\n"))), ref.File.Start+int64(ref.Offset))
	return errors.Join(err, file.Sync(), file.Close())
}
