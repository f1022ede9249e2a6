// Package report reads what test runners and linters say of a project, and tells progress from a check that covers less.
package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Tool is a test runner or a linter, named as a command would name it.
type Tool string

// The test runners.
const (
	Pytest    Tool = "pytest"
	Unittest  Tool = "unittest"
	GoTest    Tool = "go test"
	CargoTest Tool = "cargo test"
	Jest      Tool = "jest"
	Vitest    Tool = "vitest"
	NodeTest  Tool = "node --test"
)

// The linters. GoVet also stands for Go's compiler, whose errors look the same.
const (
	Ruff       Tool = "ruff"
	RuffFormat Tool = "ruff format"
	Mypy       Tool = "mypy"
	GoVet      Tool = "go vet"
	Golangci   Tool = "golangci-lint"
	ESLint     Tool = "eslint"
	TSC        Tool = "tsc"
)

// Lints tells a linter from a test runner.
func (t Tool) Lints() bool {
	return slices.Contains([]Tool{Ruff, RuffFormat, Mypy, GoVet, Golangci, ESLint, TSC}, t)
}

// Failure is a test that failed, or a linter's finding.
type Failure struct {
	Name    string `json:"name"` // The test or the rule. A test with several failing cases has a Failure for each.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message,omitempty"`
	// Blocks marks one that may hide others, such as a syntax error or a file of tests that cannot be loaded.
	Blocks bool `json:"blocks,omitempty"`
}

// Outcome is what one tool said, over all the times that a check ran it.
type Outcome struct {
	Tool     Tool      `json:"tool"`
	Failures []Failure `json:"failures,omitempty"`
	Unnamed  int       `json:"unnamed,omitempty"`  // Failures that the tool counted and the output does not show.
	Warnings int       `json:"warnings,omitempty"` // Those of the failures that do not fail the tool.
	// Runs counts a linter's summaries, where it prints one even when content.
	Runs    int `json:"runs,omitempty"`
	Passed  int `json:"passed,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// Passing names the tests that passed, where the tool does.
	Passing []string `json:"passing,omitempty"`
	// Uncounted means that the output leaves out the tests that passed.
	Uncounted bool `json:"uncounted,omitempty"`
	// Cut means that only the end of the output was seen, and the tool gives no totals.
	Cut bool `json:"cut,omitempty"`
	// Seconds is the time that the tool says its tests took.
	Seconds float64 `json:"seconds,omitempty"`
	// Slowest are the few that took longest, slowest first, where the tool says.
	Slowest []Timing `json:"slowest,omitempty"`
}

// Timing is how long one test took.
type Timing struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

const slowestTests = 8

func (o *Outcome) time(name string, seconds float64) {
	if at, _ := slices.BinarySearchFunc(o.Slowest, seconds, func(t Timing, s float64) int { return cmp.Compare(s, t.Seconds) }); seconds > 0 {
		o.Slowest = slices.Insert(o.Slowest, at, Timing{name, seconds})
		o.Slowest = o.Slowest[:min(len(o.Slowest), slowestTests)]
	}
}

// Failed counts the tool's failures.
func (o Outcome) Failed() int { return len(o.Failures) + o.Unnamed }

// addUpTo makes the failures agree with the tool's own total.
func (o *Outcome) addUpTo(total int) { o.Unnamed = max(0, total-len(o.Failures)) }

// Report is what one run of a check said. It is empty if the check ran no tool that we know.
type Report struct {
	Passed   bool      `json:"passed"`
	Outcomes []Outcome `json:"outcomes,omitempty"`
}

// Failed counts failing tests and findings.
func (r Report) Failed() (count int) {
	for _, outcome := range r.Outcomes {
		count += outcome.Failed()
	}
	return count
}

// HasErrors reports whether some tool should have failed.
func (r Report) HasErrors() bool {
	return slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return o.Failed() > o.Warnings })
}

// Passes counts the tests that passed.
func (r Report) Passes() (count int) {
	for _, outcome := range r.Outcomes {
		count += outcome.Passed
	}
	return count
}

// Skips counts the tests that were skipped.
func (r Report) Skips() (count int) {
	for _, outcome := range r.Outcomes {
		count += outcome.Skipped
	}
	return count
}

// Tests is the report without its linters.
func (r Report) Tests() Report {
	r.Outcomes = slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return o.Tool.Lints() })
	return r
}

// RanTests reports whether any test passed or failed.
func (r Report) RanTests() bool {
	return slices.ContainsFunc(r.Tests().Outcomes, func(o Outcome) bool { return o.Passed+o.Failed() > 0 || o.Uncounted })
}

// Tools lists those that said anything.
func (r Report) Tools() (tools []Tool) {
	for _, outcome := range r.Outcomes {
		tools = append(tools, outcome.Tool)
	}
	return tools
}

func (r Report) of(tool Tool) (Outcome, bool) {
	at := slices.Index(r.Tools(), tool)
	if at < 0 {
		return Outcome{Tool: tool}, false
	}
	return r.Outcomes[at], true
}

// Source is what a report is read from.
type Source struct {
	// Commands is the check's line and the scripts that it leads to.
	Commands string
	// Logs are plain text. A tool is read from the first one that shows it.
	Logs []string
	// Cut says that a script shows only the end of a tool's output.
	Cut bool
	// JUnit is pytest's own report, if it wrote one.
	JUnit []byte
}

// readers each give false if their tool is not in the lines.
var readers = []func(lines []string, source Source) (Outcome, bool){
	readPytest, readUnittest, readGoTest, readCargo, readJest, readVitest, readNodeTest,
	readRuff, readRuffFormat, readMypy, readGoVet, readGolangci, readESLint, readTSC,
}

// Read gives the outcome of each tool in a source.
func Read(source Source) (outcomes []Outcome) {
	logs := make([][]string, len(source.Logs))
	for i, log := range source.Logs {
		logs[i] = strings.Split(log, "\n")
	}
	for _, read := range readers {
		for _, lines := range logs {
			if outcome, found := read(lines, source); found {
				outcomes = append(outcomes, outcome)
				break
			}
		}
	}
	return outcomes
}

// whole reads digits that a pattern has matched.
func whole(digits string) int {
	number, _ := strconv.Atoi(digits)
	return number
}

func decimal(digits string) float64 {
	number, _ := strconv.ParseFloat(digits, 64)
	return number
}
