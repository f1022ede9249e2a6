package report

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

var (
	jestSummary = words.NewPattern(`^Tests: +(.*\d+ total)$`)
	jestFile    = words.NewPattern(`^ ?(?:FAIL|PASS) +(.+?)(?: \([\d.]+ m?s\))?$`)
	jestFailure = words.NewPattern(`^  ● (.+)$`)
	jestEnd     = words.NewPattern(`^(?:  ● |\S)`)

	vitestSummary = words.NewPattern(`^ +Tests  (?:(.*) \(\d+\)|no tests)$`)
	vitestErrors  = words.NewPattern(`^ +Errors  (\d+) errors?$`)
	vitestFailure = words.NewPattern(`^ FAIL  (.+?)( \[ .+ \])?$`)
	vitestEnd     = words.NewPattern(`^⎯`)

	nodeTotal    = words.NewPattern(`^[ℹ#] (tests|pass|fail|cancelled|skipped|todo) (\d+)$`)
	nodeLocation = words.NewPattern(`^test at (.+)$`)
	nodeFailure  = words.NewPattern(`^✖ (.+?)(?: \([\d.]+ms\))?$`)
	nodeEnd      = words.NewPattern(`^\S| {4}generatedMessage:`)
	tapFailure   = words.NewPattern(`^ *not ok \d+ - ([^#]+)$`)
	tapEnd       = words.NewPattern(`^ *(?:\.\.\.$|stack:)`)
	tapLocation  = words.NewPattern(`location: '(.+)'`)
	scriptFile   = words.NewPattern(`^\S+\.[cm]?[jt]s$|^/.+\.[cm]?[jt]s$`)
)

func readJest(lines []string, _ Source) (Outcome, bool) {
	outcome := Outcome{Tool: Jest}
	counts := map[string]int{}
	file := ""
	repeating := false // After many files, Jest prints the failures again.
	var blockers []Failure
	for i, line := range lines {
		if match := jestSummary().FindStringSubmatch(line); match != nil {
			tally(counts, match[1])
			repeating = false
		} else if line == "Summary of all failing tests" {
			repeating = true
		} else if match := jestFile().FindStringSubmatch(line); match != nil {
			file = match[1]
		} else if match := jestFailure().FindStringSubmatch(line); match != nil && !repeating && match[1] != "Console" {
			text := message(lines[i+1:], jestEnd)
			if match[1] == "Test suite failed to run" {
				blockers = append(blockers, Failure{Name: file, Message: text, Blocks: true})
			} else {
				outcome.Failures = append(outcome.Failures, Failure{Name: file + " › " + match[1], Message: text})
			}
		}
	}
	outcome.takeCounts(counts)
	outcome.Failures = append(outcome.Failures, blockers...)
	return outcome, len(counts) > 0
}

// takeCounts takes Jest's or Vitest's totals, which leave out the files that could not be loaded.
func (o *Outcome) takeCounts(counts map[string]int) {
	o.Passed = counts["passed"]
	o.Skipped = counts["skipped"] + counts["todo"]
	o.addUpTo(counts["failed"])
}

func readVitest(lines []string, _ Source) (Outcome, bool) {
	outcome := Outcome{Tool: Vitest}
	counts := map[string]int{}
	found := false
	var blockers []Failure
	for i, line := range lines {
		if match := vitestSummary().FindStringSubmatch(line); match != nil {
			found = true
			tally(counts, match[1])
		} else if vitestErrors.In(line) {
			blockers = append(blockers, Failure{Name: "an unhandled error", Blocks: true})
		} else if match := vitestFailure().FindStringSubmatch(line); match != nil {
			// Tests that fail alike are listed together, above one message.
			start := i + 1 + slices.IndexFunc(lines[i+1:min(len(lines), i+maxMessageLines)], isNoVitestFailure)
			failure := Failure{Name: match[1], Message: message(lines[max(start, i+1):], vitestEnd), Blocks: match[2] != ""}
			if failure.Blocks {
				blockers = append(blockers, failure)
			} else {
				outcome.Failures = append(outcome.Failures, failure)
			}
		}
	}
	outcome.takeCounts(counts)
	outcome.Failures = append(outcome.Failures, blockers...)
	return outcome, found
}

func isNoVitestFailure(line string) bool { return !vitestFailure.In(line) }

// readNodeTest reads the spec reporter, and TAP, which Node before 23 prints into a pipe.
// A test's place is part of its name, since neither gives its suite with it.
func readNodeTest(lines []string, _ Source) (Outcome, bool) {
	outcome := Outcome{Tool: NodeTest}
	counts := map[string]int{}
	add := func(name, place, text string) {
		failure := Failure{Name: name + " (" + path.Base(place) + ")", Message: text, Blocks: scriptFile.In(name)}
		outcome.Failures = append(outcome.Failures, failure)
	}
	for i, line := range lines {
		if match := nodeTotal().FindStringSubmatch(line); match != nil {
			counts[match[1]] += whole(match[2])
		} else if place := nodeLocation().FindStringSubmatch(line); place != nil && i+1 < len(lines) {
			if match := nodeFailure().FindStringSubmatch(lines[i+1]); match != nil {
				add(match[1], place[1], message(lines[i+2:], nodeEnd))
			}
		} else if match := tapFailure().FindStringSubmatch(line); match != nil {
			text := message(lines[i+1:], tapEnd)
			if place := tapLocation().FindStringSubmatch(text); place != nil && !strings.Contains(text, "'subtestsFailed'") {
				add(match[1], place[1], text)
			}
		}
	}
	outcome.Passed = counts["pass"]
	outcome.Skipped = counts["skipped"] + counts["todo"]
	outcome.addUpTo(counts["fail"] + counts["cancelled"])
	_, found := counts["cancelled"] // Other TAP producers have no such line.
	return outcome, found
}
