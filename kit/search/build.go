package search

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
)

// Doc is one searchable piece of a file.
type Doc struct {
	Offset, Size int      // Where its bytes are in the file.
	Text         string   // What Search matches.
	Keys         []string // What Lookup matches, exactly.
	Time         time.Time
	Speaker      string
	// Thread names the conversation that the document is a turn of. Adjacent turns lend each other score.
	Thread string
	// Damaged marks a piece that could not be read. It is not indexed, and its file is among Index.Damaged.
	Damaged bool
	Facets
}

// Facets are the owner's own numbers for a document, by which a View filters and weighs without reading it.
type Facets struct {
	Scope, Label uint32
}

// builder gathers files into the bytes of one segment.
type builder struct {
	header      header
	cutter      *words.Cutter
	rows        []byte
	occurrences []uint64 // Term in the high half, document in the low.
	tokens      []words.Token
}

func keyTerm(key string) words.Term { return words.TermOf("\x00" + key) }

func (b *builder) add(file File, checkedAt time.Time, content []byte, docs []Doc) {
	first := len(b.rows) / rowBytes
	pieces := len(docs)
	docs = slices.DeleteFunc(docs, func(doc Doc) bool { return doc.Damaged })
	b.header.Sources = append(b.header.Sources, source{
		File:      file,
		Hash:      xxhash.Sum64(content),
		CheckedAt: checkedAt.UnixNano(),
		First:     first,
		Count:     len(docs),
		Damaged:   len(docs) < pieces,
	})
	for i, doc := range docs {
		id := uint64(first + i)
		b.tokens = b.cutter.Cut(b.tokens[:0], doc.Text)
		for _, token := range b.tokens {
			b.occurrences = append(b.occurrences, uint64(token.Term)<<32|id)
		}
		for _, key := range doc.Keys {
			b.occurrences = append(b.occurrences, uint64(keyTerm(key))<<32|id)
		}
		var r [rowBytes]byte
		order.PutUint32(r[rowOffset:], uint32(doc.Offset))
		order.PutUint32(r[rowSize:], uint32(doc.Size))
		order.PutUint32(r[rowCRC:], crc32.Checksum(content[doc.Offset:][:doc.Size], castagnoli()))
		order.PutUint32(r[rowMinute:], minuteOf(doc.Time))
		order.PutUint32(r[rowScope:], doc.Scope)
		order.PutUint32(r[rowLabel:], doc.Label)
		order.PutUint16(r[rowLength:], uint16(min(len(b.tokens), math.MaxUint16)))
		if i > 0 && doc.Thread != "" && doc.Thread == docs[i-1].Thread && doc.Scope == docs[i-1].Scope {
			r[rowTraits] |= traitContinues
		}
		if speech.AwaitsAnswer(doc.Text) {
			r[rowTraits] |= traitAsks
		}
		if tellsTime(b.tokens) {
			r[rowTraits] |= traitTellsTime
		}
		b.tokens = b.cutter.Cut(b.tokens[:0], doc.Speaker)
		order.PutUint32(r[rowSpeaker:], uint32(nameTerm(b.tokens)))
		b.rows = append(b.rows, r[:]...)
	}
}

// addLive copies what segments have of the files that they still serve, which is far quicker than reading those again.
func (b *builder) addLive(segments ...*segment) {
	const gone = -1
	var live []claim
	moved := map[*segment][]int{}
	for _, s := range segments {
		moved[s] = slices.Repeat([]int{gone}, s.size())
		for i := range s.Sources {
			if s.Sources[i].live {
				live = append(live, claim{s, &s.Sources[i]})
			}
		}
	}
	slices.SortFunc(live, func(a, c claim) int { return strings.Compare(a.source.Name, c.source.Name) })
	for _, held := range live {
		source := *held.source
		first := len(b.rows) / rowBytes
		for i := range source.Count {
			moved[held.segment][source.First+i] = first + i
		}
		b.rows = append(b.rows, held.segment.rows[source.First*rowBytes:][:source.Count*rowBytes]...)
		source.First = first
		b.header.Sources = append(b.header.Sources, source)
	}
	for s, places := range moved {
		for at := range len(s.terms) / termSize {
			term := uint64(order.Uint32(s.terms[at*termSize:]))
			for list := s.postingsAt(at); list.left > 0; {
				for frequency := list.next(); frequency > 0 && places[list.doc] != gone; frequency-- {
					b.occurrences = append(b.occurrences, term<<32|uint64(places[list.doc]))
				}
			}
		}
	}
}

func minuteOf(t time.Time) uint32 { return uint32(min(max(t.Unix()/60, 0), math.MaxUint32)) }

// nameTerm is the term by which a query would name a speaker: the first word, or pair of characters.
func nameTerm(name []words.Token) words.Term {
	for _, token := range name {
		if token.Kind != words.Character {
			return token.Term
		}
	}
	return 0
}

// finish returns the segment, and its bytes for storing.
func (b *builder) finish() (*segment, []byte) {
	slices.Sort(b.occurrences)
	var terms, postings, list []byte
	for rest := b.occurrences; len(rest) > 0; {
		term := rest[0] >> 32
		docs := uint64(0)
		previous := uint32(0)
		list = list[:0]
		for ; len(rest) > 0 && rest[0]>>32 == term; docs++ {
			frequency := 1
			for frequency < len(rest) && rest[frequency] == rest[0] {
				frequency++
			}
			gap := uint64(uint32(rest[0])-previous) << 1
			if frequency == 1 {
				list = binary.AppendUvarint(list, gap)
			} else {
				list = binary.AppendUvarint(list, gap|1)
				list = append(list, byte(min(frequency, math.MaxUint8)))
			}
			previous = uint32(rest[0])
			rest = rest[frequency:]
		}
		terms = order.AppendUint32(terms, uint32(term))
		terms = order.AppendUint32(terms, uint32(len(postings)))
		postings = binary.AppendUvarint(postings, docs)
		postings = append(postings, list...)
	}
	head, _ := json.Marshal(b.header) // Strings and integers always encode.
	preamble := []byte(magic)
	for _, part := range [][]byte{head, b.rows, terms} {
		preamble = order.AppendUint32(preamble, uint32(len(part)))
	}
	data := slices.Concat(preamble, head, b.rows, terms, postings, make([]byte, crc32.Size))
	end := len(data) - crc32.Size
	order.PutUint32(data[end:], crc32.Checksum(data[:end], castagnoli()))
	return &segment{header: b.header, rows: b.rows, terms: terms, postings: postings}, data
}
