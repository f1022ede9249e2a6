package metric

import (
	"io"
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name:   "metrics",
	Sample: "METRIC t=1.5e3 ms\nBenchmarkX-2 10 41.5 ns/op\n",
	Parse: func(_ testing.TB, text string) {
		output := Output{Spec: Spec{Name: "t"}}
		_, _ = io.WriteString(&output, text)
		_, _ = output.Read(output.Lines())
		Names(output.Lines())
	},
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
