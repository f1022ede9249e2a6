package weaken

import (
	"slices"
	"strings"

	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
)

var testFile = words.NewPattern(`(?:^|/)(?:test_[^/]*\.py|[^/]*_test\.(?:py|go)|[^/]*\.(?:test|spec)\.[cm]?[jt]sx?|tests/[^/]*\.rs)$`)

var (
	assertion  = words.NewPattern(`\bassert|\bexpect\(|\brequire\.|\braises\(|\b[tb]\.(?:Error|Fatal|Fail)`)
	importLine = words.NewPattern(`^\s*(?:import|from)\b|require\(|^\s*"`)
	layout     = words.NewPattern(`[\s'"(),;]`)
)

// TidiesTests reports whether a linter has findings in a file of tests, and the edit changes no assertion but one with a finding.
// The tests must still come out as they do without that change.
func (f File) TidiesTests(said report.Report) bool {
	findings := findingsIn(f.Name, said)
	after := layout().ReplaceAllString(f.After, "")
	count := 0
	for i, line := range strings.Split(f.Before, "\n") {
		if !assertion.In(line) || importLine.In(line) {
			continue
		}
		count++
		isFaulty := slices.ContainsFunc(findings, func(finding report.Failure) bool { return finding.Line == i+1 })
		if !isFaulty && !strings.Contains(after, layout().ReplaceAllString(line, "")) {
			return false
		}
	}
	return len(findings) > 0 && f.After != "" && len(assertion().FindAllString(f.After, -1)) >= count
}

// changedRustTests protects the tests inside a source file. A module of them may grow at its end.
func (r Rules) changedRustTests(edit []File) *Fault {
	const attribute = "#[cfg(test)]"
	if !anyOf(r.configured(), report.CargoTest) {
		return nil
	}
	for _, file := range edit {
		after := layout().ReplaceAllString(file.After, "")
		for _, rest := range strings.Split(file.Before, attribute)[1:] {
			item := strings.TrimSuffix(attribute+braced(rest), "}")
			if rustFile.In(file.Name) && !strings.Contains(after, layout().ReplaceAllString(item, "")) {
				return protected(file.Name, attribute)
			}
		}
	}
	return nil
}

// AddsTests reports whether a file of tests is new, or has only grown at its end. What was added may still switch other tests off,
// so judge the edit without it first.
func (f File) AddsTests() bool {
	return testFile.In(f.Name) && len(f.After) > len(f.Before) && strings.HasPrefix(f.After, f.Before)
}
