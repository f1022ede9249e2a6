package book

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/erasure"
	"ganglion/kit/search"
	"ganglion/plugins/experiment-notes/api"
)

// Holding gives the records that hold a phrase, whoever may see them, the deleted and the replaced ones too.
func (b *Book) Holding(phrases erasure.Phrases) (records []api.Record, _ error) {
	met := map[string]bool{}
	for _, phrase := range phrases {
		for _, ref := range b.index.Holding(phrase) {
			line, err := b.index.Read(ref)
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

// Delete gives notes a tombstone and erases their lines, with those of the notes that they replaced, which would show again otherwise.
func (b *Book) Delete(ids ...string) error {
	ids = slices.Clone(ids)
	for i := 0; i < len(ids); i++ {
		records, _, err := b.linesOf(ids[i])
		if err != nil {
			return err
		}
		for _, record := range records {
			if record.Replaces != "" && !slices.Contains(ids, record.Replaces) {
				ids = append(ids, record.Replaces)
			}
		}
	}
	if err := b.Mark(Deleted, 0, slices.DeleteFunc(slices.Clone(ids), b.IsDeleted)...); err != nil {
		return err
	}
	return b.erase(ids)
}

// EraseDeleted erases the lines that still stand of deleted notes, as after a sync or a restore.
func (b *Book) EraseDeleted() error {
	var ids []string
	for id, standing := range b.ledger.notes {
		if standing.deleted {
			ids = append(ids, id)
		}
	}
	hashed, err := b.hashedIDs()
	if err != nil {
		return err
	}
	for id := range hashed {
		if b.deletedAlias(id) != "" {
			ids = append(ids, id)
		}
	}
	return b.erase(ids)
}

// hashedIDs gives the ids that are hashes of their lines.
func (b *Book) hashedIDs() (map[string]bool, error) {
	ids := map[string]bool{}
	for ref := range b.index.Lookup(hashedIDKey) {
		line, err := b.index.Read(ref)
		if err != nil {
			return nil, err
		}
		if record, _ := Decode(line, ref.File.Of); record.ID == idFromContent(line) {
			ids[record.ID] = true
		}
	}
	return ids, nil
}

func (b *Book) linesOf(id string) (records []api.Record, refs []search.Ref, _ error) {
	for ref := range b.index.Lookup("id " + id) {
		line, err := b.index.Read(ref)
		if err != nil {
			return nil, nil, err
		}
		if record, _ := Decode(line, ref.File.Of); record.ID == id {
			records, refs = append(records, record), append(refs, ref)
		}
	}
	return records, refs, nil
}

func (b *Book) erase(ids []string) error {
	var lines []search.Ref
	var texts []string
	for _, id := range ids {
		records, refs, err := b.linesOf(id)
		if err != nil {
			return err
		}
		lines = append(lines, refs...)
		for _, record := range records {
			texts = append(texts, embedded(record))
		}
	}
	hashed, err := b.hashedIDs()
	if err != nil {
		return err
	}
	maps.DeleteFunc(hashed, func(id string, _ bool) bool { return !slices.Contains(ids, id) })
	if err := errors.Join(b.disguise(hashed), b.vectors.Erase(texts...)); err != nil {
		return err
	}
	return b.blank(lines)
}

// EraseTorn erases the lines that are no notes and hold a phrase.
func (b *Book) EraseTorn(phrases erasure.Phrases) error {
	var torn []search.Ref
	for ref := range b.index.Lookup(unreadableKey) {
		line, err := b.index.Read(ref)
		if err != nil {
			return err
		}
		if ref.Label&isUnreadable != 0 && phrases.InTorn(line) {
			torn = append(torn, ref)
		}
	}
	return b.blank(torn)
}

// blank writes spaces over lines, which every reader passes over. expnote.py takes no lock, so a
// file that was written anew could lose a line that it appends meanwhile. This way no byte moves.
func (b *Book) blank(lines []search.Ref) error {
	if len(lines) == 0 {
		return nil
	}
	for _, ref := range lines {
		if err := b.blankOne(ref); err != nil {
			return err
		}
	}
	files, err := b.list()
	if err != nil {
		return err
	}
	b.index.Recheck()
	b.index.Purge(files)
	return nil
}

func (b *Book) blankOne(ref search.Ref) error {
	line, err := b.index.Read(ref)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(b.shared, ref.File.Of), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(bytes.Repeat([]byte(" "), len(bytes.TrimRight(line, "\r\n"))), ref.File.Start+int64(ref.Offset))
	return errors.Join(err, file.Sync(), file.Close())
}
