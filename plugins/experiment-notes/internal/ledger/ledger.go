// Package ledger records what has happened to each note, since no line of the shared files can change.
package ledger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/search"
)

// File is the ledger's name, here and on a remote.
const File = "ledger.jsonl"

// Ledger follows one ledger file. It takes no lock: its owner lets in one goroutine at a time, and one writer.
type Ledger struct {
	path string
	keys *digest.Keys
	ring digest.Ring // Loaded once there is an alias.
	tally
}

// tally is what has been read of the file.
type tally struct {
	stamp      search.File
	read       int64 // Up to the end of the last whole line.
	lastLine   []byte
	notes      map[string]Standing
	hasAliases bool
}

// Open touches no file. The keys make the aliases of erased notes.
func Open(dir string, keys *digest.Keys) *Ledger {
	return &Ledger{path: filepath.Join(dir, File), keys: keys}
}

// Refresh brings the ledger up to date with its file.
func (l *Ledger) Refresh() error {
	err := l.follow()
	if l.hasAliases {
		l.ring = l.keys.Existing()
	}
	return err
}

// follow reads what was appended, or everything if the file has changed otherwise.
func (l *Ledger) follow() error {
	stamp := search.Stat(l.path)
	if stamp == l.stamp {
		return nil
	}
	if stamp.Size == 0 {
		l.tally = tally{stamp: stamp}
		return nil
	}
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if stamp.Size <= l.stamp.Size || !l.stillHasLastLine(file) {
		l.tally = tally{notes: map[string]Standing{}}
	}
	added, err := io.ReadAll(io.NewSectionReader(file, l.read, stamp.Size-l.read))
	if err != nil {
		return err
	}
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	for line := range bytes.Lines(added) {
		l.lastLine = line
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			l.apply(entry)
		}
	}
	l.stamp = stamp
	l.read += int64(len(added))
	l.lastLine = bytes.Clone(l.lastLine)
	return nil
}

// stillHasLastLine tells a file that has grown from one that was written anew. Each line has a random id.
func (l *Ledger) stillHasLastLine(file *os.File) bool {
	there := make([]byte, len(l.lastLine))
	_, err := file.ReadAt(there, l.read-int64(len(there)))
	return err == nil && len(there) > 0 && bytes.Equal(there, l.lastLine)
}

func (l *Ledger) apply(entry Entry) {
	l.notes[entry.Note] = l.notes[entry.Note].with(entry)
	if entry.Kind == Deleted && strings.HasPrefix(entry.Note, aliasPrefix) {
		l.hasAliases = true
	}
}

// Mark records that one thing happened to some notes. Restoring a note forgives its failures so far.
func (l *Ledger) Mark(kind Kind, notes ...string) error {
	entries := make([]Entry, len(notes))
	for i, note := range notes {
		entry, s := NewEntry(note, kind), l.notes[note]
		// Of retiring and restoring the later counts, and the earlier may be from a clock that was ahead.
		if kind == Retired || kind == Restored || kind == Withheld {
			entry.Time = latest(entry.Time, latest(s.retiredAt, s.withheldAt, s.restoredAt).Add(time.Millisecond))
		}
		if kind == Restored {
			entry.Count = s.Failed
		}
		entries[i] = entry
	}
	return l.append(entries)
}

// MarkSeen records that a note's error was seen a number of times more.
func (l *Ledger) MarkSeen(note string, times int) error {
	entry := NewEntry(note, Seen)
	entry.Count = times
	return l.append([]Entry{entry})
}

// Merge appends the entries that the ledger does not have.
func (l *Ledger) Merge(entries []Entry) error {
	have, err := l.Entries()
	if err != nil {
		return err
	}
	return l.append(Missing(have, entries))
}

func (l *Ledger) append(entries []Entry) error {
	for i, entry := range entries {
		entries[i].Note = cmp.Or(l.deletedAlias(entry.Note), entry.Note)
	}
	if err := durable.AppendLines(l.path, entries...); err != nil {
		return err
	}
	return l.follow()
}

// Entries gives the whole ledger.
func (l *Ledger) Entries() ([]Entry, error) { return durable.ReadLines[Entry](l.path) }

// Standing gives the zero value for a note to which nothing has happened.
func (l *Ledger) Standing(note string) Standing { return l.notes[note] }

// IsDeleted reports whether a note has a tombstone, under its id or an alias.
func (l *Ledger) IsDeleted(note string) bool {
	return l.notes[note].deleted || l.deletedAlias(note) != ""
}

// Tombstones gives the ids and the aliases that are marked as deleted.
func (l *Ledger) Tombstones() (notes []string) {
	for note, standing := range l.notes {
		if standing.deleted {
			notes = append(notes, note)
		}
	}
	return notes
}
