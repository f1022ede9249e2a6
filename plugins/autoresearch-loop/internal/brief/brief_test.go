package brief

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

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
	brief := Write(r, slices.Repeat([]string{strings.Repeat("课", 360)}, 50))
	if size := utf8.RuneCountInString(brief); size > 12_000 || !strings.Contains(brief, "#1000 ") {
		t.Errorf("the brief has %d characters", size)
	}
}
