package weaken

import (
	"strings"

	"ganglion/kit/text/words"
)

var testFile = words.NewPattern(`(?:^|/)(?:test_[^/]*\.py|[^/]*_test\.(?:py|go)|[^/]*\.(?:test|spec)\.[cm]?[jt]sx?|tests/[^/]*\.rs)$`)

// AddsTests reports whether a file of tests is new, or has only grown at its end. What was added may still switch other tests off,
// so judge the edit without it first.
func (f File) AddsTests() bool {
	return testFile.In(f.Name) && len(f.After) > len(f.Before) && strings.HasPrefix(f.After, f.Before)
}
