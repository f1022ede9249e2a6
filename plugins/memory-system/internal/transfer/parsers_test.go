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

func TestACommaOnALineOfItsOwnIsNoEntry(t *testing.T) {
	var lines []int
	err := readEntries(strings.NewReader("{\"text\": \"茶\"}\n,\n{\"text\": \"tea\"},\n ,\n"), func(e entry) error {
		lines = append(lines, e.line)
		_, _, err := parseMemory(e.json)
		return err
	})
	sdktest.NoError(t, err)
	sdktest.Equal(t, lines, []int{1, 3})
}
