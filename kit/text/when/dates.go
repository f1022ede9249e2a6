// Package when reads a time as a person or a spreadsheet wrote it.
package when

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var chineseMarks = strings.NewReplacer("年", "-", "月", "-", "日", " ", "：", ":")

// Parse reads text in zone, unless it names its own. It refuses a date such as 01/02/2026, whose order is unknown.
func Parse(text string, zone *time.Location) (time.Time, error) {
	if parsed, err := time.Parse(time.RFC3339Nano, text); err == nil && inRange(parsed) {
		return parsed, nil
	}
	spelled := lang.OneLine(chineseMarks.Replace(text))
	_, err := dateparse.ParseStrict(spelled)
	var parsed time.Time
	if err == nil {
		parsed, err = dateparse.ParseIn(spelled, zone)
	}
	if err != nil || !inRange(parsed) {
		return parsed, sdk.Fail(sdk.InvalidInput, lang.T("the time %q is unclear", "无法确定时间 %q", lang.Clip(text, 40)),
			lang.T("Write it like 2026-05-02 or 2026-05-02T09:15:00+08:00.", "请写成 2026-05-02 或 2026-05-02T09:15:00+08:00 的形式。"))
	}
	return parsed, nil
}

func inRange(t time.Time) bool { return t.Year() >= 1000 && t.Year() <= 9000 }

// InName is the day that a file's name starts with, or else the fallback.
func InName(path string, zone *time.Location, fallback time.Time) time.Time {
	base := filepath.Base(path)
	if day, err := time.ParseInLocation(time.DateOnly, base[:min(len(base), len(time.DateOnly))], zone); err == nil {
		return day
	}
	return fallback
}
