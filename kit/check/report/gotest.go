package report

import (
	"encoding/json"
	"strings"

	"ganglion/kit/text/words"
)

var (
	goStart   = words.NewPattern(`^=== (?:RUN|CONT|NAME) +(\S+)`)
	goResult  = words.NewPattern(`--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)$`)
	goPackage = words.NewPattern(`^(ok|FAIL) *\t(\S+)(?:\t([\d.]+)s)?`)
	goCrash   = words.NewPattern(`^(?:panic|fatal error): `)
)

type goTest struct {
	name, result string
	seconds      float64
}

// goPackageRun gathers one package's lines, since Go names the package after them.
type goPackageRun struct {
	tests   []goTest
	current string
	printed map[string][]string // By test.
	verbose bool
	crash   string
}

func readGoTest(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: GoTest, Cut: source.Cut}
	found := false
	run := goPackageRun{printed: map[string][]string{}}
	for _, line := range withoutJSON(lines) {
		match := goPackage().FindStringSubmatch(line)
		if match == nil {
			run.read(line)
			continue
		}
		found = true
		outcome.Seconds += decimal(match[3])
		run.addTo(&outcome, match[2], match[1] == "ok")
		run = goPackageRun{printed: map[string][]string{}}
	}
	return outcome, found
}

// withoutJSON turns the events of `go test -json` back into text, a package at a time.
func withoutJSON(lines []string) (plain []string) {
	pending := map[string][]string{}
	for _, line := range lines {
		var event struct{ Action, Package, Output string }
		if !strings.HasPrefix(line, `{"Time":`) || json.Unmarshal([]byte(line), &event) != nil {
			plain = append(plain, line)
			continue
		}
		pending[event.Package] = append(pending[event.Package], strings.TrimSuffix(event.Output, "\n"))
		if goPackage.In(event.Output) {
			plain = append(plain, pending[event.Package]...)
			delete(pending, event.Package)
		}
	}
	return plain
}

func (r *goPackageRun) read(line string) {
	if match := goStart().FindStringSubmatch(line); match != nil {
		r.verbose = true
		r.current = match[1]
	} else if match := goResult().FindStringSubmatch(line); match != nil {
		r.tests = append(r.tests, goTest{name: match[2], result: match[1], seconds: decimal(match[3])})
		r.current = match[2]
	} else if goCrash.In(line) {
		r.crash = line
		r.printed[r.current] = append(r.printed[r.current], line)
	} else if strings.TrimSpace(line) != "" && line != "FAIL" && len(r.printed[r.current]) < maxMessageLines {
		r.printed[r.current] = append(r.printed[r.current], line)
	}
}

// addTo counts subtests in their parent's place, unless the parent failed by itself.
func (r *goPackageRun) addTo(outcome *Outcome, pkg string, ok bool) {
	isParent := map[string]bool{}
	hasFailingChild := map[string]bool{}
	for _, test := range r.tests {
		for i, letter := range test.name {
			if letter == '/' {
				isParent[test.name[:i]] = true
				hasFailingChild[test.name[:i]] = hasFailingChild[test.name[:i]] || test.result == "FAIL"
			}
		}
	}
	failedBefore := len(outcome.Failures)
	for _, test := range r.tests {
		name := pkg + " " + test.name
		if !isParent[test.name] {
			outcome.time(name, test.seconds)
		}
		switch {
		case test.result == "FAIL" && !ok && !hasFailingChild[test.name]:
			outcome.Failures = append(outcome.Failures, Failure{Name: name, Message: strings.Join(r.printed[test.name], "\n")})
		case test.result == "SKIP":
			outcome.Skipped++
		case test.result == "PASS" && !isParent[test.name]:
			outcome.Passed++
			outcome.Passing = append(outcome.Passing, name)
		}
	}
	quiet := !r.verbose && len(r.tests) > 0
	outcome.Uncounted = outcome.Uncounted || quiet
	// The count of passes shows what a crash cut short. Where there is none, the crash itself has to.
	if !ok && (len(outcome.Failures) == failedBefore || quiet && r.crash != "") {
		outcome.Failures = append(outcome.Failures, Failure{Name: pkg, Message: r.crash, Blocks: true})
	}
}
