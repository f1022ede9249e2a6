package store

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/stored"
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

func shelfFor(record stored.Record, tier api.Tier, zone *time.Location) shelf {
	day := record.Time.In(zone).Format(time.DateOnly)
	switch tier {
	case api.Hot:
		return shelf{dir: markdown.HotDir, name: markdown.HotFile(record.Category())}
	case api.Cold:
		return shelf{dir: markdown.ColdDir, name: day}
	}
	return shelf{dir: markdown.WarmDir, name: day}
}

// lineChange replaces a piece of a file, or with no line removes it.
type lineChange struct {
	ref  search.Ref
	line []byte
}

// fileChanges is a batch as bytes.
type fileChanges struct {
	added  map[shelf][]byte
	edited map[string][]lineChange // By the file's name.
}

func (f fileChanges) isEmpty() bool { return len(f.added)+len(f.edited) == 0 }

// write applies additions before removals, so a crash never leaves a moved record in no place. See finishMoves for two.
func (f fileChanges) write(c *catalog) (touched []string, _ error) {
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for to, lines := range f.added {
		for name, chunk := range spread(c.index, to, lines) {
			touched = append(touched, name)
			writes.Go(func() error { return appendTo(c.path(name), name, chunk) })
		}
	}
	if err := writes.Wait(); err != nil {
		return nil, err
	}
	for name, changes := range f.edited {
		touched = append(touched, name)
		writes.Go(func() error { return rewrite(c.path(name), name, changes) })
	}
	return touched, writes.Wait()
}

// spread shares lines out among a shelf's files, going on from the last one.
func spread(index *search.Index, to shelf, lines []byte) map[string][]byte {
	if to.dir == markdown.HotDir {
		return map[string][]byte{to.name: lines}
	}
	part, used := lastPart(index, to)
	chunks := map[string][]byte{}
	for len(lines) > 0 {
		if used < partBytes {
			end := min(partBytes-used, len(lines)) - 1
			end += bytes.IndexByte(lines[end:], '\n') + 1
			chunks[markdown.DayFile(to.dir, to.name, part)] = lines[:end]
			lines = lines[end:]
		}
		part++
		used = 0
	}
	return chunks
}

func lastPart(index *search.Index, day shelf) (part, size int) {
	for n := 1; ; n++ {
		file, ok := index.Indexed(markdown.DayFile(day.dir, day.name, n))
		if !ok {
			return max(n-1, 1), size
		}
		size = int(file.Size)
	}
}

func appendTo(path, name string, lines []byte) error {
	content, err := durable.Read(path)
	if err != nil {
		return err
	}
	if err := markdown.CheckVersion(path, content); err != nil {
		return err
	}
	if len(content) == 0 {
		lines = append(markdown.Header(name), lines...)
	}
	return durable.Append(path, lines)
}

// rewrite changes the named lines, and leaves every other byte as it is.
func rewrite(path, name string, changes []lineChange) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	slices.SortFunc(changes, func(a, b lineChange) int { return cmp.Compare(a.ref.Offset, b.ref.Offset) })
	var out []byte
	copied := 0
	for _, change := range changes {
		if _, err := change.ref.In(content); err != nil {
			return err
		}
		start := change.ref.Offset
		end := start + change.ref.Size
		if change.line == nil {
			start, end = markdown.WithItsLine(content, start, end)
			start = max(start, copied)
		}
		out = append(out, content[copied:start]...)
		out = append(out, change.line...)
		copied = end
	}
	out = append(out, content[copied:]...)
	if bytes.Equal(out, markdown.Header(name)) && !durable.IsLink(path) {
		return durable.Remove(path)
	}
	return durable.Write(path, out)
}
