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

var piLine = words.NewPattern(`(?im)^\W*\{.*(?:"metricName"\s*:|"run"\s*:.*"status"\s*:|"status"\s*:.*"segment"\s*:).*\}\s*$|\A\s*\[\s*\{[^{]*"metricName"\s*:`)

// IsPi reports whether a text is the start of pi's log.
func IsPi(text string) bool { return piLine.In(text) }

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

// Pi reads .auto/log.jsonl. Each segment has a baseline and a metric of its own, and so is a run.
func Pi(f *importer.File, zone *time.Location) []Log {
	logs, segment := []Log{{Metric: "metric", FirstIsBaseline: true}}, json.Number("")
	for line, record := range importer.Records[piRecord](f) {
		log := &logs[len(logs)-1]
		switch kind := plain(record.Type); {
		case kind == "hook":
			f.Remark(lang.T("Lines about hooks have no counterpart.", "关于钩子的行没有对应项。"))
			continue
		case kind == "config":
			next := Log{Goal: cleaned(record.Name), Metric: cleaned(cmp.Or(record.MetricName, "metric")), Direction: directionOf(cmp.Or(record.BestDirection, "lower"), ""), FirstIsBaseline: true, start: line}
			if unit := cleaned(record.MetricUnit); unit != "" && !strings.HasSuffix(next.Metric, unit) {
				next.Metric = fmt.Sprintf("%s (%s)", next.Metric, unit)
			}
			logs, segment = append(logs, next), ""
			continue
		case record.Segment != nil && segment != "" && *record.Segment != segment:
			logs = append(logs, Log{Goal: log.Goal, Metric: log.Metric, Direction: log.Direction, FirstIsBaseline: true, start: line - 1})
			log = &logs[len(logs)-1]
		}
		segment = *cmp.Or(record.Segment, &segment)
		row := Row{Status: record.Status, Commit: record.Commit, Description: record.Description}
		var err, timeErr error
		if scores(row.Status) {
			row.Metric, err = figure(importer.Scalar(record.Metric), 0)
		}
		if written := importer.Scalar(record.Timestamp); written != "" {
			row.Time, timeErr = when.ParseStamp(written, zone)
		}
		if err = cmp.Or(err, timeErr); err != nil {
			f.Fail(line, err)
		} else {
			log.add(f, line, row)
		}
	}
	f.Remark(lang.T("Secondary metrics, confidence and asi have no counterpart.", "次要指标、confidence 和 asi 没有对应项。"))
	return logs
}
