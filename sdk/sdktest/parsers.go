package sdktest

import (
	"fmt"
	"strings"
	"testing"
)

// A Parser reads text that someone else wrote. Repeating its Sample gives a longer text of the same kind.
type Parser struct {
	Name, Sample string
	Parse        func(t testing.TB, text string)
}

// Parsers are those of one package. `scripts/prove fuzz` finds them by these names:
//
//	func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
//	func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
type Parsers []Parser

// Fuzz starts from each sample as it is, cut short and as Windows saves it, and from bytes that are no text.
func (all Parsers) Fuzz(f *testing.F) {
	const noText = "\x00\xff\xfe{\"[<\x1b\xc3"
	for i, p := range all {
		for _, text := range []string{p.Sample, p.Sample[:len(p.Sample)/2], "\ufeff" + strings.ReplaceAll(p.Sample, "\n", "\r\n"), noText} {
			f.Add(uint8(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) { all[int(which)%len(all)].Parse(t, text) })
}

// Growth gives each parser 10 KB and then 100 KB. Time and bytes should grow tenfold at most.
func (all Parsers) Growth(b *testing.B) {
	for _, p := range all {
		for _, kilobytes := range []int{10, 100} {
			text := strings.Repeat(p.Sample, kilobytes*1000/len(p.Sample))
			b.Run(fmt.Sprintf("%s/%dKB", strings.ReplaceAll(p.Name, "/", " "), kilobytes), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					p.Parse(b, text)
				}
			})
		}
	}
}
