// Package metric reads a number from what a verify command printed.
package metric

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/run"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/judge"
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

// Output keeps the lines of one stream that could hold a metric, however much else is printed.
type Output struct {
	Spec
	Encoding string

	partial []byte
	lines   []string
}

func (o *Output) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			o.partial = append(o.partial, rest[:min(len(rest), maxLineBytes-len(o.partial))]...)
			break
		}
		o.partial, rest = append(o.partial, rest[:min(end, maxLineBytes-len(o.partial))]...), rest[end+1:]
		o.endLine()
	}
	return len(p), nil
}

func (o *Output) endLine() {
	line := run.Decode(string(o.partial), o.Encoding)
	o.partial = o.partial[:0]
	if strings.Contains(line, "\x1b") {
		line = colour().ReplaceAllString(line, "")
	}
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	_, named := o.labelled(line)
	if len(o.lines) <= maxLines && (named || declared.In(line) || benchmark.In(line) || o.Pattern != nil && o.Pattern.MatchString(line)) {
		o.lines = append(o.lines, line)
	}
}

// Lines ends the stream.
func (o *Output) Lines() []string {
	o.endLine()
	return o.lines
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

// declarations gives the names and values on a METRIC line.
func declarations(line string) (pairs [][2]string) {
	for match := declared().FindStringSubmatch(line); match != nil; {
		next := severalSigns().FindStringIndex(match[2])
		if next == nil {
			return append(pairs, [2]string{match[1], match[2]})
		}
		pairs = append(pairs, [2]string{match[1], strings.TrimSpace(match[2][:next[0]])})
		match = declared().FindStringSubmatch("METRIC" + match[2][next[0]:])
	}
	return pairs
}

// Names lists the metrics that the lines offer.
func Names(lines []string) (names []string) {
	for _, line := range lines {
		for _, pair := range declarations(line) {
			if !slices.Contains(names, pair[0]) {
				names = append(names, pair[0])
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
			if strings.EqualFold(pair[0], s.Name) {
				found = append(found, pair[1])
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
	return Reading{value, match[2]}, err == nil
}

// fromBenchmarks takes a name such as ns/op, BenchmarkParse or BenchmarkParse:allocs/op.
func (s Spec) fromBenchmarks(lines []string) (Reading, error) {
	wanted, unit := "", s.Name
	if strings.HasPrefix(s.Name, "Benchmark") {
		wanted, unit, _ = strings.Cut(s.Name, ":")
	}
	unit = cmp.Or(unit, GoTime)
	var names []string
	values := map[string][]float64{}
	for _, line := range lines {
		match := benchmark().FindStringSubmatch(line)
		if s.Pattern != nil || match == nil || wanted != "" && match[1] != wanted && !strings.HasPrefix(match[1], wanted+"/") {
			continue
		}
		fields := strings.Fields(match[2])
		at := slices.Index(fields, unit)
		if reading, ok := parse(fields[max(0, at-1)]); ok && at > 0 {
			names, values[match[1]] = append(names, match[1]), append(values[match[1]], reading.Value)
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); len(names) {
	case 0:
		return Reading{}, s.unreadable(lang.T("it is not printed", "输出中没有它"))
	case 1:
		return Reading{judge.Median(values[names[0]]), unit + " of " + names[0]}, nil
	}
	// A count can be zero, which would hide every other benchmark in a geometric mean.
	var sum, logs float64
	for _, name := range names {
		sum, logs = sum+judge.Median(values[name]), logs+math.Log(judge.Median(values[name]))
	}
	if unit == GoTime && !math.IsNaN(logs) {
		sum = math.Exp(logs / float64(len(names)))
	}
	// Dropping a slow benchmark is no gain, so the set is part of the unit.
	return Reading{sum, fmt.Sprintf("%s of %d benchmarks (%04x)", unit, len(names), xxhash.Sum64String(strings.Join(names, " "))>>48)}, nil
}

func (s Spec) unreadable(why lang.Text) error {
	return sdk.Fail(sdk.InvalidInput, lang.T("the metric %s cannot be read: ", "无法读取指标 %s：", s.Name).Then(why),
		lang.T("Have the command print one line such as `METRIC name=41.5`, or give a pattern.", "请让命令输出一行形如 `METRIC name=41.5` 的内容，或给出 pattern。"))
}
