// Package metric reads a number from what a command printed, and says which way it is better. Where either has two readings, it says so.
package metric

import (
	"regexp"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxLineBytes of a line are read.
const maxLineBytes = 16 << 10

var (
	// progress marks a step in a series, as training prints one.
	progress = words.NewPattern(`(?i)\b(?:epoch|step|iter|iteration|round|batch)s?\b\W{0,4}\d|第 ?\d+ ?[轮步]|(?:^|[ \[])\d+/\d+[ \]]`)
	final    = words.NewPattern(`(?i)\bfinal\b|最终`)
)

// Spec says which number to read.
type Spec struct {
	Name    string
	Pattern *regexp.Regexp // Its first group is the number.
}

// sighting is one place at which a metric is printed.
type sighting struct {
	line int
	text string // The number and its unit.
	// qualifier is the word before its name, as in "val loss".
	qualifier string
	// label is what a pattern's match says besides the number.
	label string
}

// Read gives the one value that plain text shows, or the last of a series.
func (s Spec) Read(printed string) (Reading, error) {
	lines := split(printed)
	if s.Pattern != nil {
		return s.settle(matches(s.Pattern, lines), lines)
	}
	if declared := declaredAs(s.Name, lines); len(declared) > 0 {
		return s.settle(declared, lines)
	}
	if slices.ContainsFunc(lines, failedRequests.In) {
		return Reading{}, s.unreadable(lang.T("some requests failed, and an error is quick to serve", "有请求失败，而出错的响应本来就快"))
	}
	if reading, found := fromBenchmarks(s.Name, lines); found {
		return reading, nil
	}
	return s.settle(labelledAs(s.Name, lines), lines)
}

func split(printed string) []string {
	lines := strings.Split(printed, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line[:min(len(line), maxLineBytes)])
	}
	return lines
}

func (s Spec) settle(sightings []sighting, lines []string) (Reading, error) {
	if len(sightings) == 0 {
		return Reading{}, s.unreadable(lang.T("it is not printed", "输出中没有它"))
	}
	last := sightings[len(sightings)-1]
	reading, ok := parse(last.text)
	if !ok {
		return Reading{}, s.unreadable(lang.T("%q is not a number", "%q 不是数字", lang.Clip(last.text, 40)))
	}
	other := slices.IndexFunc(sightings, func(earlier sighting) bool {
		value, _ := parse(earlier.text)
		return value != reading
	})
	if other >= 0 && !isSeries(sightings, lines) {
		return Reading{}, s.unreadable(lang.T("it is printed as both %s and %s", "同时输出了 %s 和 %s", sightings[other].text, last.text))
	}
	reading.Label = last.label
	return reading, nil
}

// isSeries reports whether a step lies between each value and the next, and all are of one thing. A final value may follow.
func isSeries(sightings []sighting, lines []string) bool {
	if count := len(sightings); final.In(lines[sightings[count-1].line]) && sightings[count-1].line > sightings[count-2].line {
		sightings = sightings[:count-1]
	}
	for i, next := range sightings[1:] {
		previous := sightings[i]
		if next.qualifier != previous.qualifier || !slices.ContainsFunc(lines[previous.line+1:next.line+1], progress.In) {
			return false
		}
	}
	return true
}

func (s Spec) unreadable(why lang.Text) error {
	return sdk.Fail(sdk.InvalidInput, lang.T("the metric %s cannot be read: ", "无法读取指标 %s：", s.Name).Then(why),
		lang.T("Have the command print one line such as `METRIC name=41.5`, or give a pattern.",
			"请让命令输出一行形如 `METRIC name=41.5` 的内容，或给出 pattern。"))
}
