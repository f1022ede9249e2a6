package extract

import (
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name:   "learning replies",
	Sample: "Sure {\n```json\n" + `{"facts": [{"text": "a", "quote": "b", "cues": "c", "core": "true"}], "cues": {"m_1": null}}` + "\n```",
	Parse:  func(_ testing.TB, text string) { _, _ = parseReply(text, batch{}.hasMemory) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
