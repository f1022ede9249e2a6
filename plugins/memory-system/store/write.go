package store

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ganglion/internal/durable"
	"ganglion/internal/search"
	"ganglion/plugins/memory-system/api"
)

const (
	// partBytes is where a day goes on in a new file, which bounds what one save has to index again.
	partBytes = 64 << 10
	// HotRecords fit in the hot tier: with three header lines in each of its five files, that is 100 lines.
	HotRecords = 85
	// parallelWrites lets the file system commit many days' files together.
	parallelWrites = 16
)

// Batch is a set of changes. Commit applies additions before removals, so a
// crash never leaves a moved record in no place. See finishMoves for two.
type Batch struct {
	store    *Store
	added    map[shelf][]byte
	edits    map[string][]edit
	events   []Event
	moves    []move
	retired  bool     // Some text must leave the index's files too.
	sealing  []string // The ids of records that are becoming P0.
	outdated []string // The texts whose vectors must go.
	err      error
}

// shelf is where new lines go: a file of the hot tier, or a day's files in a folder.
type shelf struct{ dir, name string }

// edit replaces a line, or with no line removes it.
type edit struct {
	ref  search.Ref
	line []byte
}

// Begin starts a batch. Use it inside Write.
func (s *Store) Begin() *Batch {
	return &Batch{store: s, added: map[shelf][]byte{}, edits: map[string][]edit{}}
}

func (b *Batch) encode(record Record) []byte {
	var err error
	if record.Privacy != api.P0 {
		record.Sealed = nil
	} else if record.Text != "" {
		record.Sealed, err = b.store.seal(record.Text)
	}
	record.Time = record.Time.In(b.store.zone)
	line, encodeErr := encodeLine(record)
	b.err = cmp.Or(b.err, err, encodeErr)
	return line
}

// Add puts a record in a tier.
func (b *Batch) Add(record Record, tier api.Tier) {
	to := shelf{warmDir, record.Time.In(b.store.zone).Format(time.DateOnly)}
	switch tier {
	case api.Hot:
		to = shelf{hotDir, hotFile(record.Category())}
	case api.Cold:
		to.dir = coldDir
	}
	b.added[to] = append(append(b.added[to], b.encode(record)...), '\n')
}

// Replace gives an entry new content, and moves it if the tier differs.
func (b *Batch) Replace(old Entry, record Record, tier api.Tier) {
	if record.Privacy == api.P0 && old.Privacy != api.P0 {
		b.retired, b.sealing = true, append(b.sealing, record.ID)
	}
	b.outdate(old.Record, record.embedded())
	change := edit{ref: old.Ref}
	if tier == old.Tier {
		change.line = b.encode(record)
	} else {
		b.Add(record, tier)
		b.moves = append(b.moves, move{record.ID, tier})
	}
	b.edits[old.Ref.File.Name] = append(b.edits[old.Ref.File.Name], change)
}

// Retire has Commit clear the index's files of the words that the batch takes out.
func (b *Batch) Retire() { b.retired = true }

// Remove takes an entry's line out.
func (b *Batch) Remove(old Entry) {
	b.outdate(old.Record, "")
	b.edits[old.Ref.File.Name] = append(b.edits[old.Ref.File.Name], edit{ref: old.Ref})
}

// Commit writes the batch, and its events to the history. All is on disk when it returns.
func (b *Batch) Commit() error {
	if b.err != nil || len(b.added)+len(b.edits)+len(b.events) == 0 {
		return b.err
	}
	s := b.store
	if len(b.sealing) > 0 {
		if err := s.sealHistory(b.sealing); err != nil {
			return err
		}
	}
	if err := s.vectors.Erase(b.outdated...); err != nil {
		return err
	}
	if len(b.moves) > 0 {
		if err := durable.WriteLines(s.path(movesFile), b.moves); err != nil {
			return err
		}
	}
	touched, err := b.writeFiles()
	if err == nil && len(b.moves) > 0 {
		err = durable.Remove(s.path(movesFile))
	}
	if err == nil {
		err = durable.AppendLines(s.path(historyFile), b.events...)
	}
	if err != nil {
		s.sweep = sweeper{}
		return err
	}
	s.index.Update(touched...)
	s.generation = search.Stat(s.path(historyFile))
	if !b.retired {
		return nil
	}
	files, err := s.list()
	if err != nil {
		return err
	}
	s.index.Purge(files)
	return durable.RemoveLeftovers(s.dir)
}

func (b *Batch) writeFiles() (touched []string, err error) {
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for to, lines := range b.added {
		for name, chunk := range b.store.spread(to, lines) {
			touched = append(touched, name)
			writes.Go(func() error { return b.store.appendTo(name, chunk) })
		}
	}
	clear(b.added)
	if err := writes.Wait(); err != nil {
		return nil, err
	}
	for name, edits := range b.edits {
		writes.Go(func() error { return b.store.rewrite(name, edits) })
	}
	return slices.AppendSeq(touched, maps.Keys(b.edits)), writes.Wait()
}

// spread shares lines out among a shelf's files, going on from the last one.
func (s *Store) spread(to shelf, lines []byte) map[string][]byte {
	if to.dir == hotDir {
		return map[string][]byte{to.name: lines}
	}
	part, used := 1, 0
	for n := 1; ; n++ {
		file, ok := s.index.Indexed(partName(to.dir, to.name, n))
		if !ok {
			break
		}
		part, used = n, int(file.Size)
	}
	chunks := map[string][]byte{}
	for ; len(lines) > 0; part, used = part+1, 0 {
		if used < partBytes {
			end := min(partBytes-used, len(lines)) - 1
			end += bytes.IndexByte(lines[end:], '\n') + 1
			chunks[partName(to.dir, to.name, part)], lines = lines[:end], lines[end:]
		}
	}
	return chunks
}

func (s *Store) appendTo(name string, lines []byte) error {
	content, err := durable.Read(s.path(name))
	if err != nil {
		return err
	}
	if version := versionOf(content); version != versionLine {
		return newerFormat(s.path(name), version)
	}
	if len(content) == 0 {
		lines = append(fileHeader(name), lines...)
	}
	return durable.Append(s.path(name), lines)
}

// rewrite changes the named lines, and leaves every other byte as it is.
func (s *Store) rewrite(name string, edits []edit) error {
	content, err := os.ReadFile(s.path(name))
	if err != nil {
		return err
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.ref.Offset, b.ref.Offset) })
	var out []byte
	copied := 0
	for _, change := range edits {
		if _, err := change.ref.In(content); err != nil {
			return err
		}
		start, end := change.ref.Offset, change.ref.Offset+change.ref.Size
		if change.line == nil {
			start = len(bytes.TrimRight(content[:start], " \t"))
			end += bytes.IndexByte(content[end:], '\n') + 1
		}
		out, copied = append(append(out, content[copied:start]...), change.line...), end
	}
	out = append(out, content[copied:]...)
	if bytes.Equal(out, fileHeader(name)) {
		return durable.Remove(s.path(name))
	}
	return durable.Write(s.path(name), out)
}

// HotCount is the number of records in the hot tier's own files.
func (s *Store) HotCount() (count int) {
	for _, category := range categories[1:] {
		count += s.index.Count(hotFile(category))
	}
	return count
}
