// Package search ranks text in plain files, with no model. The files are the
// truth: the index follows them, holds none of their text, and can be deleted.
//
// You list the files and parse each into documents. [Index.Sync] reads only those that changed, keeps the index on disk
// if you name a folder, and replaces what is damaged there. [Search] ranks Chinese and English by words, speakers and dates.
//
// It watches no file, so call Sync before a search. It takes no lock, so share an Index through a [Gate]. It knows nothing
// of who may see what, so give each query a [View]. The hashed terms of deleted text stay on disk until [Index.Purge].
package search

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/text/words"
)

// MaxFileBytes is the size past which a file is not indexed.
const MaxFileBytes = 64 << 20

// ErrStale means that a file changed after it was indexed. Sync, and ask again.
var ErrStale = errors.New("the file changed after it was indexed")

// File is a file under the index's root, as it was when listed.
type File struct {
	Name     string `json:"name"` // With forward slashes.
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // In Unix nanoseconds.
	// Of and Start are set for a slice of a longer file. See Slices.
	Of    string `json:"of,omitempty"`
	Start int64  `json:"start,omitempty"`
}

// FileOf describes a file from its directory entry.
func FileOf(name string, info fs.FileInfo) File {
	return File{Name: name, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// Stat describes a file by size and time alone. A missing one is the zero File.
func Stat(path string) File {
	info, err := os.Stat(path)
	if err != nil {
		return File{}
	}
	return FileOf("", info)
}

// Options says what an index covers.
type Options struct {
	Root string // Where the files are.
	Dir  string // Where segments are kept; with none, they stay in memory.
	// Format changes whenever Parse would give other documents, so that old segments are discarded.
	Format string
	// Parse runs concurrently with itself.
	Parse func(file File, content []byte) []Doc
}

// Index is for one goroutine at a time. Several processes may share its folder without a lock.
type Index struct {
	options  Options
	segments []*segment
	claims   map[string]claim // By file name.
	cutters  [builders]words.Cutter
	scratch  scratch

	// Unreadable holds the files that the last Sync had to leave out, with the cause.
	Unreadable map[string]error
	// Discarded counts the damaged or outdated segments that were found and replaced.
	Discarded int
}

// claim is the part of a segment that serves a file.
type claim struct {
	segment *segment
	source  *source
}

// New returns an empty index. Sync fills it.
func New(options Options) *Index {
	options.Format = termsVersion + "/" + options.Format
	return &Index{options: options, claims: map[string]claim{}, Unreadable: map[string]error{}}
}

// termsVersion changes with the words package's cutting and with the traits.
const termsVersion = "1"

// Close releases the segments. The index is empty afterwards.
func (x *Index) Close() {
	for _, s := range x.segments {
		s.close()
	}
	x.segments = nil
	clear(x.claims)
}

// Ref locates a document.
type Ref struct {
	File         File
	Offset, Size int
	Time         time.Time // To the minute.
	Facets
	crc uint32
}

func (s *segment) ref(source *source, doc int) Ref {
	r := s.row(doc)
	return Ref{
		File:   source.File,
		Offset: int(r.uint32(rowOffset)),
		Size:   int(r.uint32(rowSize)),
		Time:   time.Unix(int64(r.uint32(rowMinute))*60, 0),
		Facets: r.facets(),
		crc:    r.uint32(rowCRC),
	}
}

func (r row) facets() Facets { return Facets{r.uint32(rowScope), r.uint32(rowLabel)} }

// In returns the document's bytes within its file's content.
func (r Ref) In(content []byte) ([]byte, error) {
	if r.Offset+r.Size > len(content) {
		return nil, ErrStale
	}
	return r.verified(content[r.Offset:][:r.Size])
}

// Over makes a Ref that was not from an index good for In, for as long as its bytes are as they are in content.
func (r Ref) Over(content []byte) Ref {
	r.crc = crc32.Checksum(content[r.Offset:][:r.Size], castagnoli())
	return r
}

func (r Ref) verified(piece []byte) ([]byte, error) {
	if crc32.Checksum(piece, castagnoli()) != r.crc {
		return nil, ErrStale
	}
	return piece, nil
}

// Read returns exactly the bytes that were indexed, or ErrStale.
func (x *Index) Read(ref Ref) ([]byte, error) {
	piece, err := x.readAt(ref.File, int64(ref.Offset), int64(ref.Size))
	if err == nil {
		piece, err = ref.verified(piece)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) || errors.Is(err, ErrStale) {
		if held, ok := x.claims[ref.File.Name]; ok {
			held.source.CheckedAt = 0 // An edit can leave size and time as they were.
		}
		return nil, ErrStale
	}
	return piece, err
}

func (x *Index) readAt(file File, offset, size int64) ([]byte, error) {
	handle, err := os.Open(x.path(cmp.Or(file.Of, file.Name)))
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	piece := make([]byte, size)
	_, err = handle.ReadAt(piece, file.Start+offset)
	return piece, err
}

// Content reads a file, or a slice of one.
func (x *Index) Content(file File) ([]byte, error) {
	if file.Of != "" {
		return x.readAt(file, 0, file.Size)
	}
	return os.ReadFile(x.path(file.Name))
}

func (x *Index) path(name string) string {
	return filepath.Join(x.options.Root, filepath.FromSlash(name))
}

// Lookup yields the documents that have a key. Keys are hashed, so check what you read.
func (x *Index) Lookup(key string) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		term := keyTerm(key)
		for _, s := range x.segments {
			for list := s.lookup(term); list.left > 0; {
				list.next()
				if source := s.sourceOf(list.doc); source.live && !yield(s.ref(source, list.doc)) {
					return
				}
			}
		}
	}
}

// Damaged names the files of which all or a part could not be read.
func (x *Index) Damaged() []string {
	names := slices.Collect(maps.Keys(x.Unreadable))
	for name, held := range x.claims {
		if held.source.Damaged {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Files gives the files that are indexed, by name.
func (x *Index) Files() []File {
	files := make([]File, 0, len(x.claims))
	for _, name := range slices.Sorted(maps.Keys(x.claims)) {
		files = append(files, x.claims[name].source.File)
	}
	return files
}

// InFile yields the documents of one file, in order.
func (x *Index) InFile(name string) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		held := x.claims[name]
		for i := range x.Count(name) {
			if !yield(held.segment.ref(held.source, held.source.First+i)) {
				return
			}
		}
	}
}

// All yields every document, file by file.
func (x *Index) All() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, s := range x.segments {
			for i := range s.Sources {
				source := &s.Sources[i]
				for doc := source.First; source.live && doc < source.First+source.Count; doc++ {
					if !yield(s.ref(source, doc)) {
						return
					}
				}
			}
		}
	}
}

// Count is the number of documents in a file.
func (x *Index) Count(name string) int {
	if held, ok := x.claims[name]; ok {
		return held.source.Count
	}
	return 0
}

// Covers reports whether this is the content that the index has for a file.
func (x *Index) Covers(name string, content []byte) bool {
	held, ok := x.claims[name]
	return ok && held.source.Hash == xxhash.Sum64(content)
}

// InMemory indexes documents that are in no file. A hit's Offset is its place in docs.
func InMemory(docs []Doc) *Index {
	x := New(Options{})
	for i := range docs {
		docs[i].Offset = i
		docs[i].Size = 0
	}
	b := builder{cutter: &x.cutters[0]}
	b.add(File{}, time.Time{}, make([]byte, len(docs)), docs)
	s, _ := b.finish()
	x.segments = append(x.segments, s)
	x.serve(s, &s.Sources[0])
	return x
}

// Indexed returns a file as the index last saw it.
func (x *Index) Indexed(name string) (File, bool) {
	held, ok := x.claims[name]
	if !ok {
		return File{}, false
	}
	return held.source.File, true
}
