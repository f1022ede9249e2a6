package search

import "iter"

// Seen is a document that a view shows, for a ranker outside this package. It lasts until the index next changes.
type Seen struct {
	segment *segment
	doc     int
}

// Visible yields the documents that a view shows.
func (x *Index) Visible(view View) iter.Seq[Seen] {
	return func(yield func(Seen) bool) {
		for _, s := range x.segments {
			for doc, slot := range s.seenBy(view).slots {
				if slot.weight > 0 && !yield(Seen{s, doc}) {
					return
				}
			}
		}
	}
}

// Ref locates the document.
func (d Seen) Ref() Ref { return d.segment.ref(d.segment.sourceOf(d.doc), d.doc) }

// Weight is what the view multiplies its score by.
func (d Seen) Weight() float32 { return d.segment.view.slots[d.doc].weight }

// Turn gives the visible turn of the same conversation just before (-1) or after (1) this one.
func (d Seen) Turn(step int) (Seen, bool) {
	other := Seen{d.segment, d.doc + step}
	return other, d.segment.view.slots[d.doc].links>>(2+step)&1 != 0 && other.Weight() > 0
}

// Fingerprint is its Ref's.
func (d Seen) Fingerprint() uint64 {
	r := d.segment.row(d.doc)
	return fingerprint(r.uint32(rowCRC), r.uint32(rowSize), r.uint32(rowMinute), r.uint32(rowScope))
}

// Fingerprint stands for a document's bytes, time and scope, wherever it is, without reading it. It is never 0.
func (r Ref) Fingerprint() uint64 {
	return fingerprint(r.crc, uint32(r.Size), minuteOf(r.Time), r.Scope)
}

func fingerprint(crc, size, minute, scope uint32) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return ((uint64(scope)<<32|uint64(minute))*odd+(uint64(size)<<32|uint64(crc)))*odd>>1 | 1<<63
}
