package oldlogs

import (
	"encoding/csv"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/kit/importer"
	"ganglion/sdk/sdktest"
)

// A table gives the same rows as the tool wrote it and as a spreadsheet saved it, and a part of it merges with the whole to the whole.
func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		table := [][]string{{"commit", "val_bpb", "status", "description"}}
		var want []Row
		for range rapid.IntRange(1, 8).Draw(t, "rows") {
			value := float64(rapid.IntRange(0, 99999).Draw(t, "value")) / 100
			status := rapid.SampledFrom([]string{"keep", "discard", "crash"}).Draw(t, "status")
			row := Row{Status: status, Commit: "c" + strconv.Itoa(len(want)%2), Metric: &value}
			row.Description = rapid.StringMatching(`[a茶][a-c",;|]{0,6}`).Draw(t, "description")
			row.Result = results[row.Status]
			if row.Status == "crash" {
				row.Metric = nil
			}
			want = append(want, row)
			table = append(table, []string{row.Commit, strconv.FormatFloat(value, 'f', 2, 64), row.Status, row.Description})
		}
		var written, saved strings.Builder
		writer := csv.NewWriter(&saved)
		writer.Comma = rapid.SampledFrom([]rune("\t,;")).Draw(t, "separator")
		mark := rapid.SampledFrom([]string{".", ","}).Draw(t, "mark")
		for _, cells := range table {
			written.WriteString(strings.Join(cells, "\t") + "\n")
			_ = writer.Write([]string{cells[3], strings.ToUpper(cells[2]), strings.Replace(cells[1], ".", mark, 1), cells[0]})
		}
		writer.Flush()
		for _, text := range []string{written.String(), saved.String()} {
			f := &importer.File{Text: text}
			log := Table(f, time.UTC)[0]
			part := log
			part.Rows = want[:rapid.IntRange(1, len(want)).Draw(t, "earlier")]
			merged, added := part.Merged(log)
			if len(f.Unread) > 0 || !part.IsSameRun(log) || added != len(want)-len(part.Rows) || !reflect.DeepEqual(merged.Rows, want) {
				t.Fatalf("%q gives %+v, with %d added and %v unread", text, merged.Rows, added, f.Unread)
			}
		}
	})
}
