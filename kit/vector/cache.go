// Package vector ranks the documents of a search.Index by their embeddings, beside their words.
//
// [Corpus.CatchUp] fills a [Cache] through the host and repairs it, and [Cache.Fuse] joins the nearest documents with a keyword
// ranking. The cache can be deleted. With no endpoint, or one that fails, the keyword ranking stays as it is.
//
// It does nothing on its own: call CatchUp from sdk.OnEmbed, and [Cache.Erase] when a text must go at once.
// What Corpus.Text gives is sent to the endpoint, so leave out there what must not be.
package vector

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
)

// A cache is one file for one model: a header, and then rows of one size.
//
//	header: magic, the dimensions as uint32, and a number that changes with every write
//	row:    see row. One of zeros is free
const (
	magic         = "GANGVEC1"
	generationAt  = len(magic) + 4
	headerSize    = generationAt + 8
	suffix        = ".vec"
	maxDimensions = 8192
)

var order = binary.LittleEndian

// content stands for a text.
type content [16]byte

func contentOf(text string) content {
	sum := sha256.Sum256([]byte(text))
	return content(sum[:])
}

// Cache belongs to a store. Search it inside the store's Read, and change it inside its Write, which keeps other processes out.
type Cache struct {
	dir  string
	path string // "" when there is no endpoint.
	loaded
	// trusted means that this process has seen the endpoint give the vectors that the file holds.
	trusted bool
}

// loaded is what is kept in memory of the file: all but the vectors, which are read as they are needed.
type loaded struct {
	stamp      stamp
	dimensions int
	rowOf      map[uint64]int32 // By the document's fingerprint.
	contents   []content        // By row.
	hasVector  []bool
	free       []int32
	damaged    []int32
	signs      signs
}

type stamp struct {
	generation uint64
	size       int64
}

// Open touches no file. The embedder is sdk.Env's.
func Open(dir, embedder string) *Cache {
	c := &Cache{dir: dir}
	if embedder != "" {
		c.path = filepath.Join(dir, fmt.Sprintf("%016x%s", xxhash.Sum64String(embedder), suffix))
	}
	return c
}

func (c *Cache) rowSize() int { return rowVector + c.dimensions }

func (c *Cache) offset(at int32) int64 { return int64(headerSize) + int64(at)*int64(c.rowSize()) }

// open catches up with what other processes have written. A file that is missing or is no cache gives nil.
func (c *Cache) open(flag int) *os.File {
	file, err := os.OpenFile(c.path, flag, 0)
	if err != nil {
		c.loaded = loaded{}
		return nil
	}
	var header [headerSize]byte
	_, readErr := io.ReadFull(file, header[:])
	info, statErr := file.Stat()
	dimensions := int(order.Uint32(header[len(magic):]))
	if readErr != nil || statErr != nil || string(header[:len(magic)]) != magic || dimensions == 0 || dimensions > maxDimensions {
		_ = file.Close()
		c.loaded = loaded{}
		return nil
	}
	if now := (stamp{order.Uint64(header[generationAt:]), info.Size()}); now != c.stamp || c.signs.outgrown() {
		c.loaded = loaded{stamp: now, dimensions: dimensions}
		c.load(file)
	}
	return file
}

func (c *Cache) refresh() {
	if file := c.open(os.O_RDONLY); file != nil {
		_ = file.Close()
	}
}

func (c *Cache) load(file *os.File) {
	count := (int(c.stamp.size) - headerSize) / c.rowSize()
	c.rowOf = make(map[uint64]int32, count)
	c.contents = make([]content, 0, count)
	c.hasVector = make([]bool, 0, count)
	r := make(row, c.rowSize())
	c.signs = newSigns(c.dimensions, count, func(at int) (row, bool) { return r, c.read(file, int32(at), r) })
	reader := bufio.NewReaderSize(file, 1<<18)
	for at := range int32(count) {
		if _, err := io.ReadFull(reader, r); err != nil {
			return
		}
		c.grow()
		_, repeated := c.rowOf[r.fingerprint()]
		switch {
		case r.intact() && !repeated:
			c.hold(at, r)
		case r.blank():
			c.free = append(c.free, at)
		default:
			c.damaged = append(c.damaged, at)
		}
	}
}

func (c *Cache) grow() int32 {
	c.contents = append(c.contents, content{})
	c.hasVector = append(c.hasVector, false)
	c.signs.grow()
	return int32(len(c.contents) - 1)
}

func (c *Cache) hold(at int32, r row) {
	c.rowOf[r.fingerprint()] = at
	c.contents[at] = r.content()
	c.hasVector[at] = r.scale() != 0
	c.signs.set(at, r)
}

func (c *Cache) read(file *os.File, at int32, into row) bool {
	_, err := file.ReadAt(into, c.offset(at))
	return err == nil && into.intact()
}

// reset starts an empty file.
func (c *Cache) reset(dimensions int) error {
	if dimensions > maxDimensions {
		return fmt.Errorf("vectors of %d dimensions are past the limit of %d", dimensions, maxDimensions)
	}
	return durable.WriteCache(c.path, order.AppendUint64(order.AppendUint32([]byte(magic), uint32(dimensions)), rand.Uint64()))
}

// change runs an edit of the file, if there is one, and then tells other processes.
func (c *Cache) change(edit func(*os.File) error) error {
	file := c.open(os.O_RDWR)
	if file == nil {
		return durable.Remove(c.path)
	}
	err := edit(file)
	c.stamp = stamp{rand.Uint64(), max(c.stamp.size, c.offset(int32(len(c.contents))))}
	_, stampErr := file.WriteAt(order.AppendUint64(nil, c.stamp.generation), int64(generationAt))
	if err = errors.Join(err, stampErr, file.Close()); err != nil {
		c.stamp = stamp{}
	}
	return err
}

// put adds the rows of documents that have none.
func (c *Cache) put(rows []row) error {
	return c.change(func(file *os.File) error {
		for _, r := range rows {
			if _, has := c.rowOf[r.fingerprint()]; has || len(r) != c.rowSize() {
				continue
			}
			var at int32
			if last := len(c.free) - 1; last >= 0 {
				at = c.free[last]
				c.free = c.free[:last]
			} else {
				at = c.grow()
			}
			if _, err := file.WriteAt(r, c.offset(at)); err != nil {
				return err
			}
			c.hold(at, r)
		}
		return nil
	})
}

// drop writes zeros over the rows that isUnwanted picks, and over damaged ones.
func (c *Cache) drop(isUnwanted func(fingerprint uint64, text content) bool) error {
	return c.change(func(file *os.File) error {
		rows := c.damaged
		for fingerprint, at := range c.rowOf {
			if isUnwanted(fingerprint, c.contents[at]) {
				rows = append(rows, at)
				delete(c.rowOf, fingerprint)
			}
		}
		zeros := make(row, c.rowSize())
		for _, at := range rows {
			if _, err := file.WriteAt(zeros, c.offset(at)); err != nil {
				return err
			}
			c.contents[at] = content{}
			c.hasVector[at] = false
		}
		c.free = append(c.free, rows...)
		c.damaged = nil
		return file.Sync()
	})
}

// Erase removes the vectors of these texts, also when the endpoint is off or another.
func (c *Cache) Erase(texts ...string) error {
	if len(texts) == 0 {
		return nil
	}
	if err := c.removeOtherModels(); err != nil || c.path == "" {
		return err
	}
	erased := map[content]bool{}
	for _, text := range texts {
		erased[contentOf(text)] = true
	}
	c.stamp = stamp{} // A writer that crashed has told nobody of its last rows.
	return c.drop(func(_ uint64, text content) bool { return erased[text] })
}

func (c *Cache) removeOtherModels() (err error) {
	entries, _ := os.ReadDir(c.dir) // There is often no folder.
	for _, entry := range entries {
		if path := filepath.Join(c.dir, entry.Name()); path != c.path && strings.HasSuffix(path, suffix) {
			err = cmp.Or(err, durable.Remove(path))
		}
	}
	return err
}
