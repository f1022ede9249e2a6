package vector

import (
	"math"
	"math/bits"
)

// centreSample is how many rows the centre is taken from.
const centreSample = 512

// signs has one bit for each dimension of each row: whether it is above the rows' centre. Vectors that differ
// in few bits are near each other, and comparing bits is quick enough for every row. The centre is needed
// because many models put all texts on one side of zero.
type signs struct {
	centre  []float32
	sampled int // The number of rows when the centre was taken.
	words   int // For each row.
	bits    []uint64
}

func newSigns(dimensions, rows int, read func(at int) (row, bool)) signs {
	s := signs{centre: make([]float32, dimensions), sampled: rows, words: (dimensions + 63) / 64}
	s.bits = make([]uint64, 0, rows*s.words)
	var count float32
	for at := 0; at < rows; at += 1 + rows/centreSample {
		if r, ok := read(at); ok && r.scale() != 0 {
			count++
			for i, b := range r[rowVector:] {
				s.centre[i] += (float32(int8(b))*r.scale() - s.centre[i]) / count
			}
		}
	}
	return s
}

// outgrown reports whether the centre was taken from too small a part of the rows that there are now.
func (s *signs) outgrown() bool { return len(s.bits) > (4*s.sampled+shortlist)*s.words }

func (s *signs) grow() { s.bits = append(s.bits, make([]uint64, s.words)...) }

func (s *signs) set(at int32, r row) {
	scale := r.scale()
	values := r[rowVector:]
	for w := range s.words {
		var word uint64
		chunk := values[w*64 : min(w*64+64, len(values))]
		for i, centre := range s.centre[w*64:][:len(chunk)] {
			word = word<<1 | above(float32(int8(chunk[i]))*scale, centre)
		}
		s.bits[int(at)*s.words+w] = word
	}
}

// above takes the sign bit, since a branch here would be mispredicted half of the time.
func above(value, centre float32) uint64 { return uint64(math.Float32bits(centre-value) >> 31) }

func (s *signs) of(vector Vector) []uint64 {
	words := make([]uint64, s.words)
	for i, value := range vector {
		words[i/64] = words[i/64]<<1 | above(value, s.centre[i])
	}
	return words
}

func (s *signs) distance(at int32, query []uint64) (differing int) {
	for i, word := range s.bits[int(at)*s.words:][:len(query)] {
		differing += bits.OnesCount64(word ^ query[i])
	}
	return differing
}
