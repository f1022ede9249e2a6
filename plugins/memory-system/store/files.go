package store

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ganglion/kit/durable"
	"ganglion/kit/search"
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

// shelf is where new lines go: a file of the hot tier, or a day's files in a folder.
type shelf struct{ dir, name string }

func (s *Store) shelfFor(record Record, tier api.Tier) shelf {
	day := record.Time.In(s.zone).Format(time.DateOnly)
	switch tier {
	case api.Hot:
		return shelf{hotDir, hotFile(record.Category())}
	case api.Cold:
		return shelf{coldDir, day}
	}
	return shelf{warmDir, day}
}

// change replaces a piece of a file, or with no line removes it.
type change struct {
	ref  search.Ref
	line []byte
}

// TopicsPath is the page of topics. A batch that takes words out deletes it, since a topic is a memory's word.
func (s *Store) TopicsPath() string { return s.path("TOPICS.md") }

func (s *Store) writeFiles(added map[shelf][]byte, edits map[string][]change) (touched []string, err error) {
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for to, lines := range added {
		for name, chunk := range s.spread(to, lines) {
			touched = append(touched, name)
			writes.Go(func() error { return s.appendTo(name, chunk) })
		}
	}
	if err := writes.Wait(); err != nil {
		return nil, err
	}
	for name, changes := range edits {
		writes.Go(func() error { return s.rewrite(name, changes) })
	}
	return slices.AppendSeq(touched, maps.Keys(edits)), writes.Wait()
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
func (s *Store) rewrite(name string, edits []change) error {
	content, err := os.ReadFile(s.path(name))
	if err != nil {
		return err
	}
	slices.SortFunc(edits, func(a, b change) int { return cmp.Compare(a.ref.Offset, b.ref.Offset) })
	var out []byte
	copied := 0
	for _, change := range edits {
		if _, err := change.ref.In(content); err != nil {
			return err
		}
		start, end := change.ref.Offset, change.ref.Offset+change.ref.Size
		if change.line == nil {
			start, end = withItsLine(content, start, end)
			start = max(start, copied)
		}
		out, copied = append(append(out, content[copied:start]...), change.line...), end
	}
	out = append(out, content[copied:]...)
	if bytes.Equal(out, fileHeader(name)) && !durable.IsLink(s.path(name)) {
		return durable.Remove(s.path(name))
	}
	return durable.Write(s.path(name), out)
}

// withItsLine widens a piece to its whole line, unless a formatter has put another on that line.
func withItsLine(content []byte, start, end int) (int, int) {
	lineStart := bytes.LastIndexByte(content[:start], '\n') + 1
	rest, _, hasEnd := bytes.Cut(content[end:], []byte("\n"))
	lead := bytes.TrimPrefix(content[lineStart:start], []byte(byteOrderMark))
	if len(bytes.TrimSpace(lead))+len(bytes.TrimSpace(rest)) > 0 {
		return start, end
	}
	if hasEnd {
		end++
	}
	return start - len(lead), end + len(rest)
}

// HotCount is the number of records in the hot tier's own files.
func (s *Store) HotCount() (count int) {
	for _, category := range categories[1:] {
		count += s.index.Count(hotFile(category))
	}
	return count
}
