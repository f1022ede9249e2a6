package report

import (
	"encoding/xml"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

const pytestCount = `\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun|subtests \w+)`

var (
	pytestSummary = words.NewPattern(`^=* ?((?:` + pytestCount + `(?:, )?)+|no tests ran) in ([\d.]+)s`)
	pytestFailure = words.NewPattern(`^(?:FAILED|ERROR|SUBFAILED\S*) (\S+\.(?:py|txt|rst|md)(?:::.*?)?)(?: - (.*))?$`)
	// pytestEvidence is the lines of a traceback that say where and why.
	pytestEvidence = words.NewPattern(`^(?:[E>] |\S+:\d+:)`)
	// escapedColour is a colour code as pytest writes it in XML.
	escapedColour = words.NewPattern(`#x1B\[[\d;]*m`)

	unittestRan     = words.NewPattern(`^Ran (\d+) tests? in ([\d.]+)s$`)
	unittestVerdict = words.NewPattern(`^(?:OK|FAILED) \((.*=\d+)\)$`)
	unittestCount   = words.NewPattern(`([a-z][a-z ]*)=(\d+)`)
	unittestFailure = words.NewPattern(`^(?:FAIL|ERROR): (\S+ \(\S+\))(.*)$`)
	unittestBlocker = words.NewPattern(`_FailedTest|^(?:setUp|tearDown)(?:Class|Module) `)
	unittestEnd     = words.NewPattern(`^={20}|^Ran \d+ test`)
)

func readPytest(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: Pytest}
	counts := map[string]int{}
	sessions := 0
	for _, line := range lines {
		if match := pytestSummary().FindStringSubmatch(line); match != nil {
			sessions++
			tally(counts, match[1])
			outcome.Seconds += decimal(match[2])
		} else if match := pytestFailure().FindStringSubmatch(line); match != nil {
			outcome.Failures = append(outcome.Failures, Failure{Name: match[1], Message: match[2], Blocks: !strings.Contains(match[1], "::")})
		}
	}
	// Each session overwrites the file, so it is whole only if there was one.
	if exact, ok := readJUnit(source.JUnit); ok && sessions <= 1 {
		return exact, true
	}
	outcome.Passed = counts["passed"] + counts["xpassed"]
	outcome.Skipped = counts["skipped"] + counts["xfailed"] + counts["deselected"]
	outcome.addUpTo(counts["failed"] + counts["error"] + counts["errors"])
	return outcome, sessions > 0
}

type junitCase struct {
	Class    string    `xml:"classname,attr"`
	Name     string    `xml:"name,attr"`
	Seconds  float64   `xml:"time,attr"`
	Failures []string  `xml:"failure"`
	Errors   []string  `xml:"error"`
	Skipped  *struct{} `xml:"skipped"`
}

func readJUnit(document []byte) (Outcome, bool) {
	var suites struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if xml.Unmarshal(document, &suites) != nil {
		return Outcome{}, false
	}
	outcome := Outcome{Tool: Pytest}
	for _, test := range suites.Cases {
		name := strings.TrimPrefix(test.Class+"::"+test.Name, "::")
		tracebacks := slices.Concat(test.Failures, test.Errors)
		for _, traceback := range tracebacks {
			outcome.Failures = append(outcome.Failures, Failure{Name: name, Message: evidenceIn(traceback), Blocks: test.Class == ""})
		}
		outcome.Seconds += test.Seconds
		outcome.time(name, test.Seconds)
		switch {
		case len(tracebacks) > 0:
		case test.Skipped != nil:
			outcome.Skipped++
		case test.Name != "": // A test that ended the session has no name.
			outcome.Passed++
			outcome.Passing = append(outcome.Passing, name)
		}
	}
	return outcome, true
}

func evidenceIn(traceback string) string {
	lines := strings.Split(escapedColour().ReplaceAllString(traceback, ""), "\n")
	if slices.ContainsFunc(lines, pytestEvidence.In) {
		lines = slices.DeleteFunc(lines, func(line string) bool { return !pytestEvidence.In(line) })
	}
	return strings.Join(lines[max(0, len(lines)-maxMessageLines):], "\n")
}

func readUnittest(lines []string, _ Source) (Outcome, bool) {
	outcome := Outcome{Tool: Unittest}
	counts := map[string]int{}
	found := false
	for i, line := range lines {
		if match := unittestRan().FindStringSubmatch(line); match != nil {
			found = true
			counts["ran"] += whole(match[1])
			outcome.Seconds += decimal(match[2])
		} else if match := unittestVerdict().FindStringSubmatch(line); match != nil {
			for _, count := range unittestCount().FindAllStringSubmatch(match[1], -1) {
				counts[count[1]] += whole(count[2])
			}
		} else if match := unittestFailure().FindStringSubmatch(line); match != nil {
			text := strings.ReplaceAll(match[2]+"\n"+message(lines[i+1:], unittestEnd), strings.Repeat("-", 70), "")
			failure := Failure{Name: match[1], Message: strings.TrimSpace(text), Blocks: unittestBlocker.In(match[1])}
			outcome.Failures = append(outcome.Failures, failure)
		}
	}
	outcome.addUpTo(counts["failures"] + counts["errors"])
	outcome.Skipped = counts["skipped"] + counts["expected failures"]
	// A module that cannot be loaded counts as a test that ran. A class that cannot be set up does not.
	unloaded := 0
	for name := range outcome.blockers() {
		unloaded += strings.Count(name, "_FailedTest")
	}
	outcome.Passed = max(0, counts["ran"]-outcome.failingTests()-unloaded-outcome.Skipped)
	return outcome, found
}
