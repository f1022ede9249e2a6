package metric

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// fromBenchmarks reads a benchmark tool's results, for a name such as ns/op, BenchmarkParse or BenchmarkParse:allocs/op.
func fromBenchmarks(name string, lines []string) (Reading, bool) {
	results := selected(name, benchmarks(lines))
	if len(results) == 0 {
		return Reading{}, false
	}
	unit := results[0].unit
	values := map[string][]float64{}
	for _, result := range results {
		if result.unit == unit {
			values[result.name] = append(values[result.name], result.value)
		}
	}
	names := slices.Sorted(maps.Keys(values))
	if len(names) == 1 {
		return Reading{Value: Median(values[names[0]]), Unit: unit + " of " + names[0]}, true
	}
	var sum, sumOfLogs float64
	for _, name := range names {
		median := Median(values[name])
		sum += median
		sumOfLogs += math.Log(median)
	}
	// Only times and rates get a geometric mean. A count can be zero, which would hide every other benchmark in one.
	combined := sum
	if slices.Contains([]string{GoTime, iterationTime, commandTime, operationRate}, unit) && !math.IsNaN(sumOfLogs) {
		combined = math.Exp(sumOfLogs / float64(len(names)))
	}
	// Dropping a slow benchmark is no gain, so the set is part of the unit.
	set := xxhash.Sum64String(strings.Join(names, " ")) >> 48
	return Reading{Value: combined, Unit: fmt.Sprintf("%s of %d benchmarks (%04x)", unit, len(names), set)}, true
}

// selected gives the results in the unit that a name is, or those of the benchmark that it names and of its parts.
func selected(name string, results []result) []result {
	benchmark, unit := name, ""
	if strings.HasPrefix(name, "Benchmark") {
		benchmark, unit, _ = strings.Cut(name, ":")
	}
	return slices.DeleteFunc(results, func(r result) bool {
		isNamed := r.name == benchmark || strings.HasPrefix(r.name, benchmark+"/")
		return !strings.EqualFold(r.unit, name) && (!isNamed || unit != "" && r.unit != unit)
	})
}
