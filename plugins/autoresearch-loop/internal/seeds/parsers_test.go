package seeds

import (
	"testing"

	"ganglion/kit/check/weaken"
	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name: "seeds in code", Sample: "SEED = 42\ntorch.manual_seed(1337)\nrng := rand.New(rand.NewPCG(1, 2))\n",
	Parse: func(_ testing.TB, text string) {
		Fixes(text)
		OnlyMoved([]weaken.File{{Name: "train.py", Before: text, After: Vary(text, 7)}})
	},
}}

func FuzzParsers(f *testing.F) { parsers.Fuzz(f) }

func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
