package markdown

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/sdktest"
)

// awkward is text made of what the format itself uses.
var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n", "\r", "\x00", "<br>", "<!-- {", "} -->", "&lt;", "&amp;",
		"&#13;", "&", "lt;", "]", "%5D", "- [id:", "记"}))
	return "a" + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "") + "z"
})

func TestALineGivesBackItsRecordAndNoPartOfOneGivesAny(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		record := stored.Record{ID: awkward.Draw(t, "id"), Text: awkward.Draw(t, "text"), Tags: []string{awkward.Draw(t, "tag")},
			Time: time.Unix(1e9, 0).UTC(), Type: api.Semantic, Privacy: api.P1, Home: "user:x"}
		line, err := Encode(record)
		entries, flaws := DecodeFile(search.File{Name: "daily/x.md"}, append(Header("x"), line...), time.UTC)
		if err != nil || bytes.ContainsAny(line, "\r\n") || len(flaws) > 0 || len(entries) != 1 || !entries[0].Equal(record) {
			t.Fatalf("%s gave %+v, %v, %v", line, entries, flaws, err)
		}
		torn := line[:rapid.IntRange(0, len(line)-1).Draw(t, "cut")]
		if entries, _ := DecodeFile(search.File{Name: "daily/x.md"}, torn, time.UTC); len(entries) > 0 {
			t.Fatalf("%q gave %+v", torn, entries)
		}
	})
}

func TestAnyFileParsesWithinItsBounds(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		content := append([]byte(awkward.Draw(t, "text")), rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")...)
		entries, _ := DecodeFile(search.File{Name: "x.md"}, content, time.UTC)
		for _, entry := range entries {
			if again, ok, _ := Decode(content[entry.Ref.Offset:][:entry.Ref.Size], entry.Ref.File, time.UTC); !ok || again.Text != entry.Text {
				t.Fatalf("%+v is not at its place", entry)
			}
		}
		end := 0
		Passages(content, func(offset, size int, _ string) {
			if offset < end || size <= 0 || offset+size > len(content) {
				t.Fatalf("a passage at %d+%d follows one that ends at %d", offset, size, end)
			}
			end = offset + size
		})
	})
}
