package book

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
)

// Kind is what happened to a note.
type Kind string

// The kinds.
const (
	Seen     Kind = "seen"
	Helped   Kind = "helped"
	Failed   Kind = "failed"
	Retired  Kind = "retired"
	Restored Kind = "restored"
	Shared   Kind = "shared"
	Deleted  Kind = "deleted"
	// Withheld is for a note that holds forgotten words and is not ours to erase. It is neither offered nor synced.
	Withheld Kind = "withheld"
)

// retiringLosses is by how many a note's failures must pass its successes.
const retiringLosses = 2

// Entry is a line of the ledger. Entries add up the same in any order, so two ledgers merge by their union.
type Entry struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Note    string    `json:"note"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Count   int       `json:"count,omitempty"` // For Seen, if not 1. For Restored, the failures that it forgives.
}

type standing struct {
	repeats, helped, failed, forgiven int
	shared, deleted                   bool
	retiredAt, restoredAt, usedAt     time.Time
	withheldAt                        time.Time
}

func (s standing) retired() bool {
	return s.retiredAt.After(s.restoredAt) || s.failed-s.forgiven-s.helped >= retiringLosses
}

func (s standing) withheld() bool { return s.withheldAt.After(s.restoredAt) }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

type ledger struct {
	path       string
	stamp      search.File
	read       int64 // Up to the end of the last whole line.
	lastLine   []byte
	notes      map[string]standing
	hasAliases bool
}

// refresh reads what was appended, or everything if the file has changed otherwise.
func (l *ledger) refresh() error {
	stamp := search.Stat(l.path)
	if stamp == l.stamp {
		return nil
	}
	if stamp.Size == 0 {
		*l = ledger{path: l.path, stamp: stamp}
		return nil
	}
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if stamp.Size <= l.stamp.Size || !l.stillHasLastLine(file) {
		*l = ledger{path: l.path, notes: map[string]standing{}}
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
func (l *ledger) stillHasLastLine(file *os.File) bool {
	there := make([]byte, len(l.lastLine))
	_, err := file.ReadAt(there, l.read-int64(len(there)))
	return err == nil && len(there) > 0 && bytes.Equal(there, l.lastLine)
}

func (l *ledger) apply(entry Entry) {
	s := l.notes[entry.Note]
	switch entry.Kind {
	case Seen:
		s.repeats, s.usedAt = s.repeats+max(entry.Count, 1), later(s.usedAt, entry.Time)
	case Helped:
		s.helped, s.usedAt = s.helped+1, later(s.usedAt, entry.Time)
	case Failed:
		s.failed++
	case Retired:
		s.retiredAt = later(s.retiredAt, entry.Time)
	case Restored:
		s.restoredAt, s.usedAt, s.forgiven = later(s.restoredAt, entry.Time), later(s.usedAt, entry.Time), max(s.forgiven, entry.Count)
	case Withheld:
		s.withheldAt = later(s.withheldAt, entry.Time)
	case Shared:
		s.shared = true
	case Deleted:
		s.deleted = true
		l.hasAliases = l.hasAliases || strings.HasPrefix(entry.Note, aliasPrefix)
	}
	l.notes[entry.Note] = s
}

// Mark records what happened to some notes.
func (b *Book) Mark(kind Kind, count int, notes ...string) error {
	entries := make([]Entry, len(notes))
	for i, note := range notes {
		entries[i] = Entry{1, newID(""), note, kind, time.Now().UTC(), count}
		// Of retiring and restoring the later counts, and the earlier may be from a clock that was ahead.
		if s := b.ledger.notes[note]; kind == Retired || kind == Restored || kind == Withheld {
			entries[i].Time = later(entries[i].Time, later(later(s.retiredAt, s.withheldAt), s.restoredAt).Add(time.Millisecond))
		}
	}
	return b.Merge(entries)
}

// Merge appends entries that the ledger does not have.
func (b *Book) Merge(entries []Entry) error {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		entries[i].Note = cmp.Or(b.deletedAlias(entry.Note), entry.Note)
	}
	if err := durable.AppendLines(b.ledger.path, entries...); err != nil {
		return err
	}
	return b.ledger.refresh()
}

// Entries gives the whole ledger.
func (b *Book) Entries() ([]Entry, error) { return durable.ReadLines[Entry](b.ledger.path) }

// IsDeleted reports whether a note has a tombstone.
func (b *Book) IsDeleted(id string) bool {
	return b.ledger.notes[id].deleted || b.deletedAlias(id) != ""
}

// LastUsed is when a note's error was last seen, or the note last helped.
func (b *Book) LastUsed(id string) time.Time { return b.ledger.notes[id].usedAt }

// IsShared reports whether an automatic note has been shared, as a sync does.
func (b *Book) IsShared(id string) bool { return b.ledger.notes[id].shared }

// Tombstone is an entry that deletes a note, for a ledger that is not ours.
func Tombstone(note string) Entry {
	return Entry{Version: 1, ID: newID(""), Note: note, Kind: Deleted, Time: time.Now().UTC()}
}
