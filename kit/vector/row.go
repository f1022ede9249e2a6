package vector

import (
	"hash/crc32"
	"math"
	"slices"
	"sync"
)

// Vector is a text's place in the model's space, at length 1. It is nil when there is none.
type Vector []float32

func unit(raw []float32) Vector {
	var squares float64
	for _, value := range raw {
		squares += float64(value) * float64(value)
	}
	if squares == 0 {
		return nil
	}
	vector := make(Vector, len(raw))
	length := math.Sqrt(squares)
	for i, value := range raw {
		vector[i] = float32(float64(value) / length)
	}
	return vector
}

// row is a document's vector at a byte for each dimension. Its fields, as byte offsets:
type row []byte

const (
	rowCRC         = 0 // CRC-32C of the rest.
	rowFingerprint = 4
	rowContent     = 12
	rowScale       = 28 // What a byte is multiplied by. 0 marks a text that gets no vector.
	rowVector      = 32
)

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

func newRow(fingerprint uint64, text content, vector Vector, dimensions int) row {
	r := make(row, rowVector+dimensions)
	copy(r[rowContent:], text[:])
	if len(vector) == dimensions {
		scale := max(slices.Max(vector), -slices.Min(vector)) / math.MaxInt8
		order.PutUint32(r[rowScale:], math.Float32bits(scale))
		for i, value := range vector {
			r[rowVector+i] = byte(int8(math.Round(float64(value / scale))))
		}
	}
	return r.of(fingerprint)
}

// of gives the row to a document.
func (r row) of(fingerprint uint64) row {
	order.PutUint64(r[rowFingerprint:], fingerprint)
	order.PutUint32(r[rowCRC:], r.checksum())
	return r
}

func (r row) checksum() uint32    { return crc32.Checksum(r[rowFingerprint:], castagnoli()) }
func (r row) fingerprint() uint64 { return order.Uint64(r[rowFingerprint:]) }
func (r row) content() content    { return content(r[rowContent:]) }
func (r row) scale() float32      { return math.Float32frombits(order.Uint32(r[rowScale:])) }
func (r row) intact() bool        { return r.fingerprint() != 0 && order.Uint32(r[rowCRC:]) == r.checksum() }
func (r row) blank() bool         { return !slices.ContainsFunc(r, func(b byte) bool { return b != 0 }) }

// similarity is the cosine of the angle to a vector of the same dimensions.
func (r row) similarity(vector Vector) float64 {
	var sum float32
	for i, b := range r[rowVector:][:len(vector)] {
		sum += float32(int8(b)) * vector[i]
	}
	return float64(sum * r.scale())
}
