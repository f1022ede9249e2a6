package oldlogs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const (
	piLine  = `^\W*\{.*(?:"metricName"\s*:|"run"\s*:.*"status"\s*:|"status"\s*:.*"segment"\s*:).*\}\s*$`
	piArray = `\A\s*\[\s*\{[^{]*"metricName"\s*:`
)

var piStart = words.NewPattern(`(?im)` + piLine + `|` + piArray)

// IsPi reports whether a text is the start of pi's log.
func IsPi(text string) bool { return piStart.In(text) }

type piRecord struct {
	Type          string `json:"type"`
	Name          string `json:"name"`
	MetricName    string `json:"metricName"`
	MetricUnit    string `json:"metricUnit"`
	BestDirection string `json:"bestDirection"`

	Commit      string          `json:"commit"`
	Metric      json.RawMessage `json:"metric"`
	Status      string          `json:"status"`
	Description string          `json:"description"`
	Timestamp   json.RawMessage `json:"timestamp"`
	Segment     *json.Number    `json:"segment"`
}

// header gives the empty log that a config record opens.
func (r piRecord) header(line int) Log {
	name := cleaned(cmp.Or(r.MetricName, "metric"))
	if unit := cleaned(r.MetricUnit); unit != "" && !strings.HasSuffix(name, unit) {
		name = fmt.Sprintf("%s (%s)", name, unit)
	}
	direction := directionOf(cmp.Or(r.BestDirection, "lower"), "")
	return Log{Goal: cleaned(r.Name), Metric: name, Direction: direction, FirstIsBaseline: true, start: line}
}

func (r piRecord) row(zone *time.Location) (row Row, err error) {
	row = Row{Status: r.Status, Commit: r.Commit, Description: r.Description}
	if hasFigure(row.Status) {
		row.Metric, err = figure(importer.Scalar(r.Metric), 0)
	}
	if written := importer.Scalar(r.Timestamp); err == nil && written != "" {
		row.Time, err = when.ParseStamp(written, zone)
	}
	return row, err
}

// Pi reads .auto/log.jsonl. Each segment has a baseline and a metric of its own, and so is a run.
func Pi(f *importer.File, zone *time.Location) []Log {
	logs := []Log{{Metric: "metric", FirstIsBaseline: true}}
	var segment json.Number
	for line, record := range importer.Records[piRecord](f) {
		switch plain(record.Type) {
		case "hook":
			f.Remark(lang.T("Lines about hooks have no counterpart.", "关于钩子的行没有对应项。"))
			continue
		case "config":
			logs = append(logs, record.header(line))
			segment = ""
			continue
		}
		if record.Segment != nil {
			if segment != "" && *record.Segment != segment {
				last := logs[len(logs)-1]
				logs = append(logs, Log{Goal: last.Goal, Metric: last.Metric, Direction: last.Direction, FirstIsBaseline: true, start: line - 1})
			}
			segment = *record.Segment
		}
		row, err := record.row(zone)
		if err != nil {
			f.Fail(line, err)
			continue
		}
		logs[len(logs)-1].add(f, line, row)
	}
	f.Remark(lang.T("Secondary metrics, confidence and asi have no counterpart.", "次要指标、confidence 和 asi 没有对应项。"))
	return logs
}
