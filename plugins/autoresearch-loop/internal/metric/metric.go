// Package metric reads a number from what a verify command printed.
package metric

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// GoTime is every Go benchmark's time, as one geometric mean.
	GoTime = "ns/op"

	maxLineBytes = 16 << 10
	maxLines     = 10_000
)

var (
	colour       = words.NewPattern(`\x1b\[[0-9;]*[A-Za-z]`)
	declared     = words.NewPattern(`^(?i:metric):?\s+([^\s=]+)\s*=\s*(.*)$`)
	number       = words.NewPattern(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([\pL%/]*)$`)
	benchmark    = words.NewPattern(`^(Benchmark\S*?)(?:-\d+)?\s+\d+\s+(\S+\s+\S+.*)$`)
	severalSigns = words.NewPattern(`\s[^\s=]+=`)
)

// Spec says which number to read. With neither field, Names lists those on offer.
type Spec struct {
	Name    string
	Pattern *regexp.Regexp // Its first group is the number.
}

// Reading is a number with what it was counted in. Readings in different units cannot be compared.
type Reading struct {
	Value float64
	Unit  string
}

// labelled gives the value of a line such as "val_bpb: 0.99".
func (s Spec) labelled(line string) (string, bool) {
	if s.Name == "" || len(line) < len(s.Name) || !strings.EqualFold(line[:len(s.Name)], s.Name) {
		return "", false
	}
	rest := strings.TrimSpace(line[len(s.Name):])
	value := strings.TrimLeft(rest, ":=：")
	return strings.TrimSpace(value), value != rest
}

type declaration struct{ name, value string }

// declarations gives the names and values on a METRIC line.
func declarations(line string) (pairs []declaration) {
	for match := declared().FindStringSubmatch(line); match != nil; {
		next := severalSigns().FindStringIndex(match[2])
		if next == nil {
			return append(pairs, declaration{name: match[1], value: match[2]})
		}
		pairs = append(pairs, declaration{name: match[1], value: strings.TrimSpace(match[2][:next[0]])})
		match = declared().FindStringSubmatch("METRIC" + match[2][next[0]:])
	}
	return pairs
}

// Names lists the metrics that the lines offer.
func Names(lines []string) (names []string) {
	for _, line := range lines {
		for _, pair := range declarations(line) {
			if !slices.Contains(names, pair.name) {
				names = append(names, pair.name)
			}
		}
	}
	if len(names) == 0 && slices.ContainsFunc(lines, benchmark.In) {
		return []string{GoTime}
	}
	return names
}

// Read gives the one value that the lines agree on.
func (s Spec) Read(lines []string) (Reading, error) {
	if len(lines) > maxLines {
		return Reading{}, s.unreadable(lang.T("more than %d lines look like it", "疑似该指标的行超过 %d 行", maxLines))
	}
	texts := s.texts(lines)
	if len(texts) == 0 {
		return s.fromBenchmarks(lines)
	}
	var first Reading
	for i, text := range texts {
		reading, ok := parse(text)
		switch {
		case !ok:
			return Reading{}, s.unreadable(lang.T("%q is not a number", "%q 不是数字", lang.Clip(text, 40)))
		case i == 0:
			first = reading
		case reading != first:
			return Reading{}, s.unreadable(lang.T("it is printed as both %s and %s", "同时输出了 %s 和 %s", texts[0], text))
		}
	}
	return first, nil
}

func (s Spec) texts(lines []string) []string {
	var found, labelled []string
	for _, line := range lines {
		if s.Pattern != nil {
			for _, match := range s.Pattern.FindAllStringSubmatch(line, -1) {
				found = append(found, match[min(1, len(match)-1)])
			}
			continue
		}
		for _, pair := range declarations(line) {
			if strings.EqualFold(pair.name, s.Name) {
				found = append(found, pair.value)
			}
		}
		if value, ok := s.labelled(line); ok {
			labelled = append(labelled, value)
		}
	}
	if len(found) == 0 {
		return labelled
	}
	return found
}

func parse(text string) (Reading, bool) {
	match := number().FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Reading{}, false
	}
	value, err := strconv.ParseFloat(match[1], 64)
	return Reading{Value: value, Unit: match[2]}, err == nil
}

func (s Spec) unreadable(why lang.Text) error {
	return sdk.Fail(sdk.InvalidInput, lang.T("the metric %s cannot be read: ", "无法读取指标 %s：", s.Name).Then(why),
		lang.T("Have the command print one line such as `METRIC name=41.5`, or give a pattern.",
			"请让命令输出一行形如 `METRIC name=41.5` 的内容，或给出 pattern。"))
}
