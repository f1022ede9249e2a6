// Package workspace indexes and searches OpenClaw's own memory files. It never writes to them.
package workspace

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/listing"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

// indexFormat changes with what parse leaves out.
const indexFormat = stored.IndexFormat + ".1"

// Workspace is the memory files under one folder. It is for one goroutine at a time.
type Workspace struct {
	root  string
	zone  *time.Location
	index *search.Index
	sweep listing.Sweeper
}

// Open keeps the index in a folder of its own under indexDir.
func Open(root, indexDir string, zone *time.Location) *Workspace {
	w := &Workspace{root: root, zone: zone}
	dir := filepath.Join(indexDir, fmt.Sprintf("workspace-%016x", xxhash.Sum64String(root)))
	w.index = search.New(search.Options{Root: root, Dir: dir, Format: indexFormat, Parse: w.parse})
	return w
}

// Root is the workspace's folder.
func (w *Workspace) Root() string { return w.root }

// Index is for a search.
func (w *Workspace) Index() *search.Index { return w.index }

// Close releases the index.
func (w *Workspace) Close() { w.index.Close() }

// Invalidate makes the next Refresh look at the files, whenever it comes.
func (w *Workspace) Invalidate() { w.sweep.Reset() }

// Refresh brings the index up to date, if a look at the files is due.
func (w *Workspace) Refresh() {
	if w.sweep.Due() {
		w.index.Purge(filesUnder(w.root, &w.sweep)) // The user may have taken out what we named as left over.
	}
}

func filesUnder(root string, sweep *listing.Sweeper) []search.File {
	files, _ := sweep.List(root, "memory") // A folder of OpenClaw's that we cannot list must not fail a search of ours.
	return listing.AppendFile(files, root, "MEMORY.md")
}

func pathOf(root string, file search.File) string {
	return filepath.Join(root, filepath.FromSlash(file.Name))
}

func idKey(id string) string { return "id " + id }

func (w *Workspace) entry(file search.File, passage []byte) stored.Entry {
	return stored.Entry{Record: markdown.PassageRecord(passage, file, w.zone), Tier: api.Workspace}
}

func (w *Workspace) parse(file search.File, content []byte) (docs []search.Doc) {
	// An old tool's records are raw JSON, with P0 among them. They are found once they are imported.
	recordsStart, recordsEnd, _ := markdown.OldRecords(string(content))
	markdown.Passages(content, func(offset, size int, heading string) {
		if offset+size > recordsStart && offset < recordsEnd {
			return
		}
		entry := w.entry(file, content[offset:][:size])
		docs = append(docs, search.Doc{
			Offset: offset,
			Size:   size,
			Text:   entry.Text + " " + heading,
			Keys:   []string{idKey(entry.ID)},
			Time:   entry.Time,
			Facets: entry.Facets(),
		})
	})
	return docs
}

// WithID yields the passages that may have an id.
func (w *Workspace) WithID(id string) iter.Seq[search.Ref] { return w.index.Lookup(idKey(id)) }

// Load reads one passage.
func (w *Workspace) Load(ref search.Ref) (stored.Entry, error) {
	passage, err := w.index.Read(ref)
	entry := w.entry(ref.File, passage)
	entry.Ref = ref
	entry.Path = pathOf(w.root, ref.File)
	return entry, err
}

// Flaws names the files that a search has to leave out.
func (w *Workspace) Flaws() (flaws []markdown.Flaw) {
	for _, file := range filesUnder(w.root, &w.sweep) {
		path := pathOf(w.root, file)
		if err := w.index.Unreadable[file.Name]; err != nil {
			flaws = append(flaws, markdown.Flaw{File: path, Cause: lang.Plain(err.Error())})
		} else if content, _ := os.ReadFile(path); !markdown.IsText(content) {
			flaws = append(flaws, markdown.Flaw{File: path, Cause: markdown.NotText()})
		}
	}
	return flaws
}

// Mentions finds phrases in OpenClaw's files, those that it puts in every prompt and our backups of MEMORY.md too.
// It returns the files' paths, and the passages that hold one.
func Mentions(root string, phrases erasure.Phrases) (paths, passages []string) {
	files := filesUnder(root, new(listing.Sweeper))
	backups, _ := fs.Glob(os.DirFS(root), "MEMORY.md.*.bak") // The pattern is sound.
	for _, name := range append(backups, "USER.md", "DREAMS.md") {
		files = listing.AppendFile(files, root, name)
	}
	for _, file := range files {
		path := pathOf(root, file)
		if file.Size > search.MaxFileBytes || !phrases.InFile(path) {
			continue
		}
		paths = append(paths, path)
		content, _ := durable.ReadText(path) // It was just read.
		markdown.Passages(content, func(offset, size int, _ string) {
			if passage := markdown.PassageText(content[offset:][:size]); phrases.In(passage) {
				passages = append(passages, passage)
			}
		})
	}
	return paths, passages
}
