package report

import (
	"strconv"
	"strings"
	"time"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/lang"
)

// TableHeader is the first line of a table. The importer knows our own tables by it.
const TableHeader = "iteration\ttime\tcommit\tmetric\tresult\treason\tverify_runs\tfiles\tsummary\n"

// Table gives a run's baseline and attempts as TSV.
func Table(r api.Run) api.Table {
	baseline := api.Attempt{Time: r.StartedAt, Commit: r.Base, Metric: r.Baseline, Result: "baseline"}
	if r.Imported != nil {
		baseline.Reason = api.AsLogged
	}
	var table strings.Builder
	table.WriteString(TableHeader)
	table.WriteString(row(baseline))
	for _, attempt := range r.History {
		table.WriteString(row(attempt))
	}
	return api.Table{Text: table.String()}
}

func row(attempt api.Attempt) string {
	value := "" // A crash has none, and 0 would read as the best.
	if attempt.Metric != nil {
		value = strconv.FormatFloat(*attempt.Metric, 'f', -1, 64)
	}
	cells := []string{
		strconv.Itoa(attempt.Iteration),
		attempt.Time.Format(time.RFC3339),
		cell(attempt.Commit),
		value,
		string(attempt.Result),
		string(attempt.Reason),
		strconv.Itoa(attempt.VerifyRuns),
		cell(strings.Join(attempt.Files, " ")),
		cell(attempt.Summary),
	}
	return strings.Join(cells, "\t") + "\n"
}

// cell keeps text on its line, and from being read as a formula by a spreadsheet.
func cell(text string) string {
	text = lang.OneLine(text)
	if text != "" && strings.Contains(`=+-@"`, text[:1]) {
		return "'" + text
	}
	return text
}
