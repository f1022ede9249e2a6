package search

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"sort"
	"sync"

	"github.com/edsrzf/mmap-go"

	"ganglion/kit/text/words"
)

// A segment indexes some whole files, and never changes. Its bytes are:
//
//	magic, then the sizes of the next three parts as uint32
//	header:   JSON
//	rows:     one fixed row for each document, in file order
//	terms:    (term, offset into postings), sorted by term
//	postings: for each term a count, then (gap between documents, frequency) as varints
//	CRC-32C of all the above
const (
	magic         = "GANGIDX1"
	preambleSize  = len(magic) + 12
	termSize      = 8
	segmentSuffix = ".seg"
)

var (
	order         = binary.LittleEndian
	castagnoli    = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })
	errBadSegment = errors.New("damaged index segment")
)

type header struct {
	Format  string   `json:"format"`
	Sources []source `json:"sources"`
}

// source is one file's part of a segment.
type source struct {
	File
	Hash      uint64 `json:"hash"`
	CheckedAt int64  `json:"checked_at"` // When the content was last seen to match Hash.
	First     int    `json:"first"`
	Count     int    `json:"count"`
	Damaged   bool   `json:"damaged,omitempty"`
	live      bool   // False once the file has changed, or another segment serves it.
}

// The fields of a row, as byte offsets.
const (
	rowOffset  = 0
	rowSize    = 4
	rowCRC     = 8
	rowMinute  = 12
	rowScope   = 16
	rowSpeaker = 20
	rowLabel   = 24
	rowLength  = 28
	rowTraits  = 30
	rowBytes   = 32
)

// What the ranker knows about a document beside its terms.
const (
	traitContinues = 1 << iota // It follows the previous document in one conversation.
	traitAsks
	traitTellsTime
)

type row []byte

func (r row) uint32(field int) uint32 { return order.Uint32(r[field:]) }
func (r row) length() int             { return int(order.Uint16(r[rowLength:])) }

type segment struct {
	header
	rows, terms, postings []byte

	stored  File // Zero for a segment that is only in memory.
	mapping mmap.MMap
	view    viewCache
}

func (s *segment) size() int       { return len(s.rows) / rowBytes }
func (s *segment) row(doc int) row { return s.rows[doc*rowBytes:][:rowBytes] }

func parseSegment(data []byte) (*segment, error) {
	if len(data) < preambleSize+crc32.Size || string(data[:len(magic)]) != magic {
		return nil, errBadSegment
	}
	body := data[preambleSize : len(data)-crc32.Size]
	var parts [3][]byte
	for i := range parts {
		size := int(order.Uint32(data[len(magic)+4*i:]))
		if size > len(body) {
			return nil, errBadSegment
		}
		parts[i] = body[:size]
		body = body[size:]
	}
	s := &segment{rows: parts[1], terms: parts[2], postings: body}
	return s, json.Unmarshal(parts[0], &s.header)
}

func openSegment(path string) (*segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	s, err := parseSegment(mapping)
	if err == nil {
		// Read through the file, so that pages which no query needs stay out of our memory.
		sum := crc32.New(castagnoli())
		end := len(mapping) - crc32.Size
		_, err = io.CopyN(sum, file, int64(end))
		if err == nil && sum.Sum32() != order.Uint32(mapping[end:]) {
			err = errBadSegment
		}
	}
	if err != nil {
		_ = mapping.Unmap()
		return nil, err
	}
	s.mapping = mapping
	return s, nil
}

func (s *segment) close() {
	if s.mapping != nil {
		_ = s.mapping.Unmap()
	}
}

// liveBytes is the size of the files that the segment still serves, and of all that it indexed.
func (s *segment) liveBytes() (live, all int64) {
	for _, source := range s.Sources {
		all += source.Size
		if source.live {
			live += source.Size
		}
	}
	return live, all
}

func (s *segment) sourceOf(doc int) *source {
	return &s.Sources[sort.Search(len(s.Sources), func(i int) bool { return s.Sources[i].First+s.Sources[i].Count > doc })]
}

// postingList walks the documents that hold one term.
type postingList struct {
	data []byte
	left int
	doc  int
}

func (s *segment) lookup(term words.Term) postingList {
	count := len(s.terms) / termSize
	at := sort.Search(count, func(i int) bool { return words.Term(order.Uint32(s.terms[i*termSize:])) >= term })
	if at == count || words.Term(order.Uint32(s.terms[at*termSize:])) != term {
		return postingList{}
	}
	return s.postingsAt(at)
}

// postingsAt gives the list of the term at a place in the table of terms.
func (s *segment) postingsAt(at int) postingList {
	data := s.postings[order.Uint32(s.terms[at*termSize+4:]):]
	docs, size := binary.Uvarint(data)
	return postingList{data: data[size:], left: int(docs)}
}

// next advances to the next document and returns the term's frequency in it.
// The low bit of the gap says whether a frequency above 1 follows.
func (p *postingList) next() int {
	gap := uint64(p.data[0])
	size := 1
	if gap >= 0x80 {
		gap, size = binary.Uvarint(p.data)
	}
	frequency := 1
	if gap&1 != 0 {
		frequency = int(p.data[size])
		size++
	}
	p.data = p.data[size:]
	p.left--
	p.doc += int(gap >> 1)
	return frequency
}
