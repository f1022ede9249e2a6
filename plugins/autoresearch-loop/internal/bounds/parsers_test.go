package bounds

import (
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name: "bounds", Sample: "lower val_bpb, keep peak_vram_mb under 40GB，显存不超过 24 G. ",
	Parse: func(_ testing.TB, text string) {
		In(text, "val_bpb", []Printed{{Name: "peak_vram_mb"}})
		Without(text)
	},
}}

func FuzzParsers(f *testing.F) { parsers.Fuzz(f) }

func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
