package store

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
)

// passageBytes is where a long paragraph is cut.
const passageBytes = 1500

// workspaceFormat changes with what parse leaves out.
const workspaceFormat = indexFormat + ".1"

// workspace indexes OpenClaw's own memory files, and never writes to them.
type workspace struct {
	root  string
	zone  *time.Location
	index *search.Index
	sweep sweeper
}

func (s *Store) workspaceAt(root string) *workspace {
	if s.workspace != nil && s.workspace.root != root {
		s.workspace.index.Close()
		s.workspace = nil
	}
	if s.workspace == nil {
		w := &workspace{root: root, zone: s.zone}
		dir := s.path(fmt.Sprintf(".index/workspace-%016x", xxhash.Sum64String(root)))
		w.index = search.New(search.Options{Root: root, Dir: dir, Format: workspaceFormat, Parse: w.parse})
		s.workspace = w
	}
	if w := s.workspace; w.sweep.due() {
		w.index.Purge(w.files()) // The user may have taken out what we named as left over.
	}
	return s.workspace
}

func (w *workspace) files() []search.File {
	files, _ := w.sweep.list(w.root, "memory") // A folder of OpenClaw's that we cannot list must not fail a search of ours.
	listFile(w.root, "MEMORY.md", &files)
	return files
}

// Passages cuts Markdown into list items and paragraphs, and yields each with the heading above it.
func Passages(content []byte, yield func(offset, size int, heading string)) {
	start, offset, heading := -1, 0, ""
	flush := func() {
		for start >= 0 && start < offset {
			end := min(start+passageBytes, offset)
			for end < offset && !utf8.RuneStart(content[end]) {
				end++
			}
			yield(start, end-start, heading)
			start = end
		}
		start = -1
	}
	for raw := range bytes.Lines(content) {
		line := strings.TrimSpace(strings.TrimPrefix(string(raw), byteOrderMark))
		text := unbullet(line)
		if text != line || text == "" || offset-start+len(raw) > passageBytes || strings.HasPrefix(strings.TrimLeft(line, "0123456789"), ". ") {
			flush()
		}
		if text == "" && strings.HasPrefix(line, "#") {
			heading = strings.TrimLeft(line, "# ")
		} else if text != "" && start < 0 {
			start = offset
		}
		offset += len(raw)
	}
	flush()
}

// PassageText is a passage without its bullet.
func PassageText(passage []byte) string {
	text := strings.ToValidUTF8(strings.TrimPrefix(string(passage), byteOrderMark), "\uFFFD")
	return unbullet(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

func (w *workspace) entry(file search.File, passage []byte) Entry {
	return Entry{Record: typedRecord("w_", PassageText(passage), OriginWorkspace, file, w.zone), Tier: api.Workspace}
}

func (w *workspace) parse(file search.File, content []byte) (docs []search.Doc) {
	// An old tool's records are raw JSON, with P0 among them. They are found once they are imported.
	recordsStart, recordsEnd, _ := OldRecords(string(content))
	Passages(content, func(offset, size int, heading string) {
		if offset+size > recordsStart && offset < recordsEnd {
			return
		}
		entry := w.entry(file, content[offset:][:size])
		docs = append(docs, search.Doc{Offset: offset, Size: size, Text: entry.Text + " " + heading, Keys: []string{idKey(entry.ID)}, Time: entry.Time, Facets: entry.Facets()})
	})
	return docs
}

func (w *workspace) load(ref search.Ref) (Entry, error) {
	passage, err := w.index.Read(ref)
	entry := w.entry(ref.File, passage)
	entry.Ref = ref
	return entry, err
}

// WorkspaceByID gives the passage with an id, unless it was forgotten or imported.
func (s *Store) WorkspaceByID(root, id string) ([]Entry, error) {
	for ref := range s.workspaceAt(root).index.Lookup(idKey(id)) {
		entry, err := s.Load(ref)
		if err != nil || entry.ID == id && !s.isHidden(entry) {
			return []Entry{entry}, err
		}
	}
	return nil, nil
}

// Mentions finds phrases in OpenClaw's files, those that it puts in every prompt and our backups of MEMORY.md too.
// It returns the files' paths, and the passages that hold one.
func Mentions(root string, phrases erasure.Phrases) (paths, found []string) {
	files := (&workspace{root: root}).files()
	backups, _ := fs.Glob(os.DirFS(root), "MEMORY.md.*.bak") // The pattern is sound.
	for _, name := range append(backups, "USER.md", "DREAMS.md") {
		listFile(root, name, &files)
	}
	for _, file := range files {
		path := filepath.Join(root, filepath.FromSlash(file.Name))
		if file.Size > search.MaxFileBytes || !phrases.InFile(path) {
			continue
		}
		paths = append(paths, path)
		content, _ := durable.ReadText(path) // It was just read.
		Passages(content, func(offset, size int, _ string) {
			if passage := PassageText(content[offset:][:size]); phrases.In(passage) {
				found = append(found, passage)
			}
		})
	}
	return paths, found
}

// WorkspaceFlaws names OpenClaw's memory files that a search has to leave out.
func (s *Store) WorkspaceFlaws(root string) (flaws []Flaw) {
	w := s.workspaceAt(root)
	for _, file := range w.files() {
		path := filepath.Join(root, filepath.FromSlash(file.Name))
		if err := w.index.Unreadable[file.Name]; err != nil {
			flaws = append(flaws, Flaw{File: path, Cause: lang.Plain(err.Error())})
		} else if content, _ := os.ReadFile(path); !isText(content) {
			flaws = append(flaws, Flaw{File: path, Cause: notText()})
		}
	}
	return flaws
}
