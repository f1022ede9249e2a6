package metric

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// The names of what the benchmark tools measure. Each result is converted to its name's unit.
const (
	GoTime        = "ns/op"
	iterationTime = "ns/iter" // cargo bench, criterion, pytest-benchmark
	commandTime   = "mean_ms" // hyperfine
	operationRate = "ops/sec" // Vitest, Benchmark.js
	requestRate   = "Requests/sec"
	latency       = "latency_ms"
)

var (
	goBenchmark    = words.NewPattern(`^(Benchmark\S*?)(?:-\d+)?\s+\d+\s+(\S+\s+\S+.*)$`)
	cargoBenchmark = words.NewPattern(`^test (\S+) +\.\.\. bench: +([\d,.]+ ns)/iter`)
	criterionTime  = words.NewPattern(`^(.*?) *time: +\[\S+ \pL+ (\S+ \pL+) \S+ \pL+\]$`)
	hyperfineName  = words.NewPattern(`^Benchmark #?\d+: (.+)$`)
	hyperfineTime  = words.NewPattern(`^Time \((?:mean|abs) [^)]*\): +(\S+ \pL+)`)
	benchmarkJS    = words.NewPattern(`^(.+) x ([\d,.]+) ops/sec ±`)
	wrkRate        = words.NewPattern(`^Requests/sec: +([\d.]+)$`)
	wrkLatency     = words.NewPattern(`^Latency +([\d.]+\pL+) +[\d.]+\pL+ `)
	failedRequests = words.NewPattern(`^(?:Non-2xx or 3xx responses|Socket errors): `)

	pytestHeader = words.NewPattern(`^Name \(time in (\w+)\) +(.+)$`)
	pytestRatio  = words.NewPattern(` \((?:[\d.>]+|inf)\)`)
	vitestHeader = words.NewPattern(`^name +hz +min +max `)
	vitestRow    = words.NewPattern(`^(?:[·✓] )?(.+?) +([\d,]+\.\d+)(?: +[\d,.]+){7} +±`)
	columnGap    = words.NewPattern(` {2,}`)
)

// result is one number that a benchmark tool gave.
type result struct {
	name, unit string
	value      float64
}

// benchmarks gives every tool's results. A tool's main unit comes first.
func benchmarks(lines []string) []result {
	return slices.Concat(goResults(lines), rustResults(lines), pytestResults(lines), hyperfineResults(lines), scriptResults(lines), wrkResults(lines))
}

// converted gives no result for text that is no number in such a unit.
func converted(name, text, unit, metric string) []result {
	reading, isNumber := parse(text)
	value, fits := reading.In(unit)
	if !isNumber || !fits {
		return nil
	}
	return []result{{name: name, unit: metric, value: value}}
}

func goResults(lines []string) (results []result) {
	for _, line := range lines {
		if match := goBenchmark().FindStringSubmatch(line); match != nil {
			for pair := range slices.Chunk(strings.Fields(match[2]), 2) {
				results = append(results, converted(match[1], pair[0], "", pair[len(pair)-1])...)
			}
		}
	}
	return results
}

func rustResults(lines []string) (results []result) {
	for i, line := range lines {
		if match := cargoBenchmark().FindStringSubmatch(line); match != nil {
			results = append(results, converted(match[1], match[2], "ns", iterationTime)...)
		} else if match := criterionTime().FindStringSubmatch(line); match != nil {
			name := match[1]
			if name == "" && i > 0 {
				name = lines[i-1] // A long name has its own line.
			}
			results = append(results, converted(name, match[2], "ns", iterationTime)...)
		}
	}
	return results
}

// pytestResults takes the median, or the mean where the table has no such column.
func pytestResults(lines []string) (results []result) {
	unit := ""
	var columns []string
	for _, line := range lines {
		if match := pytestHeader().FindStringSubmatch(line); match != nil {
			unit = match[1]
			columns = columnGap().Split(match[2], -1)
			continue
		}
		if line == "" {
			columns = nil
		}
		wanted := slices.Index(columns, "Median")
		if wanted < 0 {
			wanted = slices.Index(columns, "Mean")
		}
		if wanted < 0 {
			continue
		}
		cells := strings.Fields(pytestRatio().ReplaceAllString(line, ""))
		if nameCells := len(cells) - len(columns); nameCells > 0 {
			results = append(results, converted(strings.Join(cells[:nameCells], " "), cells[nameCells+wanted]+unit, "ns", iterationTime)...)
		}
	}
	return results
}

func hyperfineResults(lines []string) (results []result) {
	name := ""
	for _, line := range lines {
		if match := hyperfineName().FindStringSubmatch(line); match != nil {
			name = match[1]
		} else if match := hyperfineTime().FindStringSubmatch(line); match != nil {
			results = append(results, converted(name, match[1], "ms", commandTime)...)
		}
	}
	return results
}

func scriptResults(lines []string) (results []result) {
	inTable := false
	for _, line := range lines {
		inTable = inTable || vitestHeader.In(line)
		match := benchmarkJS().FindStringSubmatch(line)
		if match == nil && inTable {
			match = vitestRow().FindStringSubmatch(line)
		}
		if match != nil {
			results = append(results, converted(match[1], match[2], "", operationRate)...)
		}
	}
	return results
}

func wrkResults(lines []string) []result {
	var rates, latencies []result
	for _, line := range lines {
		if match := wrkRate().FindStringSubmatch(line); match != nil {
			rates = append(rates, converted("wrk", match[1], "", requestRate)...)
		} else if match := wrkLatency().FindStringSubmatch(line); match != nil {
			latencies = append(latencies, converted("wrk", match[1], "ms", latency)...)
		}
	}
	return append(rates, latencies...)
}
