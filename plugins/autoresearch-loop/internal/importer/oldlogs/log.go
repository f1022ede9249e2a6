// Package oldlogs reads the histories that other autoresearch tools keep.
package oldlogs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/kit/check/metric"
	"ganglion/kit/importer"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// MaxRows bounds one run, which every command on loops reads whole.
	MaxRows        = 10_000
	maxDescription = 2000

	// Baseline is the result of a row that is no attempt.
	Baseline api.Result = "baseline"
)

// Log is one run of another tool.
type Log struct {
	// Name tells it from every other run, where the tool gives it one.
	Name      string    `json:"name,omitempty"`
	Goal      string    `json:"goal,omitempty"`
	Verify    string    `json:"verify,omitempty"`
	Scope     string    `json:"scope,omitempty"`
	Metric    string    `json:"metric,omitempty"`
	Direction string    `json:"direction,omitempty"`
	Stopped   bool      `json:"stopped,omitempty"`
	Started   time.Time `json:"started,omitzero"`
	Ended     time.Time `json:"ended,omitzero"`
	// FirstIsBaseline is for a tool that logs its baseline as a keep.
	FirstIsBaseline bool  `json:"first_is_baseline,omitempty"`
	Rows            []Row `json:"rows"`

	start int // The line of its header.
}

// Row is an attempt as it was logged.
type Row struct {
	Result      api.Result `json:"result"`
	Status      string     `json:"status"` // The tool's own word.
	Metric      *float64   `json:"metric,omitempty"`
	Commit      string     `json:"commit,omitempty"`
	Description string     `json:"description,omitempty"`
	Time        time.Time  `json:"time,omitzero"`
}

var results = map[string]api.Result{
	"baseline": Baseline, "keep": api.Keep, "kept": api.Keep, "keep reworked": api.Keep, "success": api.Keep,
	"discard": api.Discard, "discarded": api.Discard, "failure": api.Discard, "checks failed": api.Discard,
	"crash": api.Crash, "crashed": api.Crash, "metric error": api.Crash, "no op": api.Rejected, "hook blocked": api.Rejected,
}

var notLetters = words.NewPattern(`[^\pL\d]+`)

// plain is a name without its case and punctuation.
func plain(name string) string {
	return strings.TrimSpace(notLetters().ReplaceAllString(words.Fold(name), " "))
}

func cleaned(text string) string {
	return lang.Clip(lang.OneLine(redact.Secrets(text)), maxDescription)
}

// hasFigure reports whether a row with this status has a figure. A crash is logged as 0, which would read as the best.
func hasFigure(status string) bool {
	result := results[plain(status)]
	return result == Baseline || result == api.Keep || result == api.Discard
}

// add takes a row in, or reports its line.
func (l *Log) add(f *importer.File, line int, row Row) {
	row.Result = results[plain(row.Status)]
	switch {
	case row.Result == "":
		f.Leave(line, lang.T("the status %q is not one such as keep, discard or crash",
			"状态 %q 不是 keep、discard、crash 之类", lang.Clip(row.Status, 40)))
		return
	case len(l.Rows) == MaxRows:
		f.Leave(line, lang.T("a run can have %d rows", "一次迭代最多 %d 行", MaxRows))
		return
	case !hasFigure(row.Status):
		row.Metric = nil
	}
	row.Status = plain(row.Status)
	row.Commit = strings.Trim(cleaned(row.Commit), "-")
	row.Description = cleaned(row.Description)
	// After a line that could not be read, the first row may be only the first gain.
	if len(l.Rows) == 0 && l.FirstIsBaseline && !strings.Contains(plain(row.Description), string(Baseline)) {
		l.FirstIsBaseline = !slices.ContainsFunc(f.Unread, func(unread sdk.Unread) bool { return unread.Line > l.start && unread.Line < line })
	}
	l.Rows = append(l.Rows, row)
}

var (
	lower  = words.NewPattern(`^(?:lower|min)`)
	higher = words.NewPattern(`^(?:higher|max)`)
)

func directionOf(stated, name string) string {
	stated = plain(stated)
	switch {
	case lower.In(stated):
		return metric.Min
	case higher.In(stated):
		return metric.Max
	}
	return metric.DirectionOf(name, "", "")
}

// keys tells rows apart by what a spreadsheet leaves as it is. Rows that read the same are numbered.
func keys(rows []Row) []string {
	all := make([]string, len(rows))
	met := map[string]int{}
	for i, row := range rows {
		key := words.Canonical(row.Commit + " " + row.Description)
		met[key]++
		all[i] = fmt.Sprint(key, " ", met[key])
	}
	return all
}

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}

// IsSameRun holds for a log that has grown, or was copied or mended. Two runs from one baseline share only that row.
func (l Log) IsSameRun(other Log) bool {
	if l.Name != "" || other.Name != "" {
		return l.Name == other.Name
	}
	have := setOf(keys(l.Rows))
	shared := len(slices.DeleteFunc(keys(other.Rows), func(key string) bool { return !have[key] }))
	return plain(l.Metric) == plain(other.Metric) && 2*shared > min(len(l.Rows), len(other.Rows))
}

// Merged adds the rows of newer that l lacks, each after the row that it follows there.
func (l Log) Merged(newer Log) (merged Log, added int) {
	have := keys(l.Rows)
	known := setOf(have)
	newKeys := keys(newer.Rows)
	after := map[string][]Row{} // By the key of the known row that they follow, or "" at the start.
	last := ""
	for i, row := range newer.Rows {
		if known[newKeys[i]] {
			last = newKeys[i]
		} else {
			after[last] = append(after[last], row)
			added++
		}
	}
	merged = newer
	merged.Rows = after[""]
	for i, row := range l.Rows {
		merged.Rows = append(merged.Rows, row)
		merged.Rows = append(merged.Rows, after[have[i]]...)
	}
	return merged, added
}
