package when_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/kit/text/when"
	"ganglion/sdk/sdktest"
)

func TestParseReadsWhatPeopleAndToolsWrite(t *testing.T) {
	table, err := os.ReadFile("testdata/spellings.tsv")
	sdktest.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		text, want, isRow := strings.Cut(strings.TrimSpace(line), "\t")
		got := "refused"
		if parsed, err := when.Parse(text, shanghai); err == nil {
			got = parsed.Format(time.RFC3339Nano)
		}
		if isRow && got != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestParseReadsBackWhatGoWrites(t *testing.T) {
	withOffset := []string{
		time.RFC3339, time.RFC1123Z, time.RubyDate, "2006-01-02 15:04:05.999999999 -0700 MST", "Mon Jan 02 2006 15:04:05 GMT-0700 (MST)",
	}
	local := []string{time.DateTime, time.ANSIC, "2006/1/2 3:04:05 PM", "2006年1月2日 15:04:05", "Monday, January 2, 2006 at 3:04:05pm", "20060102150405"}
	sdktest.Property(t, func(t *rapid.T) {
		at := time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "seconds"), 0)
		check := func(text string) {
			if got, err := when.Parse(text, shanghai); err != nil || !got.Equal(at) {
				t.Fatalf("%q gave %v, %v", text, got, err)
			}
		}
		elsewhere := time.FixedZone("XYZ", 900*rapid.IntRange(-48, 56).Draw(t, "quarter hours"))
		for _, layout := range withOffset {
			check(at.In(elsewhere).Format(layout))
		}
		for _, layout := range local {
			check(at.In(shanghai).Format(layout))
		}
	})
}
