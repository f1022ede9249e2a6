package brief

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ganglion/kit/check/report"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
)

func TestBriefStaysBounded(t *testing.T) {
	r := &record.Record{Run: api.Run{Goal: strings.Repeat("目", 2000), Verify: strings.Repeat("v", 2000)}}
	for i := range 1000 {
		r.History = append(r.History, api.Attempt{
			Iteration: i + 1,
			Result:    api.Discard,
			Reason:    api.NoGain,
			Summary:   fmt.Sprint(i, strings.Repeat("改", 200)),
			Files:     []string{strings.Repeat("f", 500)},
		})
	}
	failure := report.Failure{Name: "test", Message: strings.Repeat("错", 1500)}
	failing := report.Report{Outcomes: []report.Outcome{{Tool: report.Pytest, Failures: slices.Repeat([]report.Failure{failure}, 500)}}}
	brief := Write(r, failing, slices.Repeat([]string{strings.Repeat("课", 360)}, 50))
	if size := utf8.RuneCountInString(brief); size > 12_000 || !strings.Contains(brief, "#1000 ") {
		t.Errorf("the brief has %d characters", size)
	}
}
