package weaken

import (
	"strings"

	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
)

var testFile = words.NewPattern(`(?:^|/)(?:test_[^/]*\.py|[^/]*_test\.(?:py|go)|[^/]*\.(?:test|spec)\.[cm]?[jt]sx?|tests/[^/]*\.rs)$`)

var assertion = words.NewPattern(`\bassert|\bexpect\(|\brequire\.|\braises\(|\b[tb]\.(?:Error|Fatal|Fail)`)

// TidiesTests reports whether a linter has findings in a file of tests, and the edit leaves it its assertions.
// The tests must still come out as they do without that change.
func (f File) TidiesTests(said report.Report) bool {
	assertions := func(text string) int { return len(assertion().FindAllString(text, -1)) }
	return len(findingsIn(f.Name, said)) > 0 && f.After != "" && assertions(f.After) >= assertions(f.Before)
}

// AddsTests reports whether a file of tests is new, or has only grown at its end. What was added may still switch other tests off,
// so judge the edit without it first.
func (f File) AddsTests() bool {
	return testFile.In(f.Name) && len(f.After) > len(f.Before) && strings.HasPrefix(f.After, f.Before)
}
