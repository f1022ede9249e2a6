package phrase

import (
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{
	{
		Name:   "memory phrases",
		Sample: "帮我记一下：明天下午三点体检，然后 forget my old address. ",
		Parse: func(t testing.TB, text string) {
			if Parse(text).Intent != "" && !passes(text) {
				t.Errorf("%q is a phrase, and does not pass the gate", text)
			}
		},
	},
	{Name: "picks", Sample: "第一个和 2, ", Parse: func(_ testing.TB, text string) { ParsePick(text) }},
}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
