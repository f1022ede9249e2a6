package metric

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/sdk/lang"
)

// fromBenchmarks reads Go's benchmark lines, for a name such as ns/op, BenchmarkParse or BenchmarkParse:allocs/op.
func (s Spec) fromBenchmarks(lines []string) (Reading, error) {
	wanted := ""
	unit := s.Name
	if strings.HasPrefix(s.Name, "Benchmark") {
		wanted, unit, _ = strings.Cut(s.Name, ":")
	}
	unit = cmp.Or(unit, GoTime)
	values := benchmarkValues(lines, wanted, unit)
	names := slices.Sorted(maps.Keys(values))
	switch {
	case s.Pattern != nil || len(names) == 0:
		return Reading{}, s.unreadable(lang.T("it is not printed", "输出中没有它"))
	case len(names) == 1:
		return Reading{Value: judge.Median(values[names[0]]), Unit: unit + " of " + names[0]}, nil
	}
	var sum, sumOfLogs float64
	for _, name := range names {
		median := judge.Median(values[name])
		sum += median
		sumOfLogs += math.Log(median)
	}
	// Only times get a geometric mean. A count can be zero, which would hide every other benchmark in one.
	combined := sum
	if unit == GoTime && !math.IsNaN(sumOfLogs) {
		combined = math.Exp(sumOfLogs / float64(len(names)))
	}
	// Dropping a slow benchmark is no gain, so the set is part of the unit.
	set := xxhash.Sum64String(strings.Join(names, " ")) >> 48
	return Reading{Value: combined, Unit: fmt.Sprintf("%s of %d benchmarks (%04x)", unit, len(names), set)}, nil
}

// benchmarkValues gives each benchmark's values in a unit. With wanted, it gives only that one's and its sub-benchmarks'.
func benchmarkValues(lines []string, wanted, unit string) map[string][]float64 {
	values := map[string][]float64{}
	for _, line := range lines {
		match := benchmark().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := match[1]
		if wanted != "" && name != wanted && !strings.HasPrefix(name, wanted+"/") {
			continue
		}
		fields := strings.Fields(match[2])
		at := slices.Index(fields, unit)
		if at < 1 {
			continue
		}
		if reading, ok := parse(fields[at-1]); ok {
			values[name] = append(values[name], reading.Value)
		}
	}
	return values
}
