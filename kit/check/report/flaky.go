package report

import "slices"

// Flaky names the tests that fail in some runs of the same code and not in others.
func Flaky(runs []Report) (names []string) {
	for _, run := range runs {
		for _, outcome := range run.Tests().Outcomes {
			for _, other := range runs {
				again, _ := other.of(outcome.Tool)
				names = append(names, onlyIn(outcome.failing(), again.failing())...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Excusing gives the report as if those tests had passed.
func (r Report) Excusing(tests []string) Report {
	r.Outcomes = slices.Clone(r.Outcomes)
	for i, outcome := range r.Outcomes {
		if outcome.Tool.Lints() {
			continue
		}
		failed := len(outcome.failing())
		outcome.Failures = slices.DeleteFunc(slices.Clone(outcome.Failures), func(f Failure) bool { return slices.Contains(tests, f.Name) })
		outcome.Passed += failed - len(outcome.failing())
		r.Outcomes[i] = outcome
	}
	return r
}
