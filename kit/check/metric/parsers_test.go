package metric

import (
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name:   "metrics",
	Sample: "METRIC t=1.5e3 ms\nBenchmarkX-2 10 41.5 ns/op\n",
	Parse: func(_ testing.TB, text string) {
		_, _ = Spec{Name: "t"}.Read(text)
		Offered(text)
	},
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
