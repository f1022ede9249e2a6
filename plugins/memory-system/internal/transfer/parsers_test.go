package transfer

import (
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

func readAll(_ testing.TB, text string) {
	_ = readEntries(strings.NewReader(text), func(e entry) error {
		if e.json != nil {
			_, _, _ = parseMemory(e.json)
		}
		return nil
	})
}

var parsers = sdktest.Parsers{
	{Name: "lists", Sample: "## 饮食\n1. [2025-03-10] - 不吃香菜\n   - and\n     so on\n", Parse: readAll},
	{Name: "documents", Sample: "{\n\"results\": [{\"memory\": \"茶\", \"created_at\": 1741600800}, \"x\"]}\n", Parse: readAll},
	{Name: "lines", Sample: "{\"text\": \"茶\", \"importance\": 0.5},\n", Parse: readAll},
}

func FuzzParsers(f *testing.F) { parsers.Fuzz(f) }

func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
