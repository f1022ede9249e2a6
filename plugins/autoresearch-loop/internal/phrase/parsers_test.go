package phrase

import (
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name:   "loop phrases",
	Sample: "自动迭代 在 ~/app 里 优化性能 `make test` 最多 10 次 --scope src/** ",
	Parse:  func(_ testing.TB, text string) { Parse(text) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
