package measure

import (
	"cmp"
	"context"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/plugins/autoresearch-loop/api"
)

// results are the verify's and the guard's on one commit.
type results struct{ verify, guard check.Result }

func (r results) passes() int { return r.verify.Report.Passes() + r.guard.Report.Passes() }

// judgeTests runs a winner that changed tests both with that change and without it. The change is harmless if the old tests
// come out the same, and new ones pass. It gives the results with the change.
func (m Meter) judgeTests(ctx context.Context, c Candidate, measured results, seed int) (with results, harmless bool, err error) {
	other := c.Commit
	if c.TidiesTests {
		other = c.WithoutTests
	}
	verify, verifyErr := m.bench.verify(ctx, other, seed)
	guard, guardErr := m.guard(ctx, other)
	without := measured
	with = results{verify, guard}
	if c.TidiesTests {
		with, without = without, with
	}
	harmless = sameTests(without.verify, with.verify) && sameTests(without.guard, with.guard) && with.guard.Passed() == without.guard.Passed()
	if !c.TidiesTests {
		harmless = harmless && with.passes() > without.passes() && m.sameMeasure(without.verify, with.verify)
	}
	return with, harmless, cmp.Or(verifyErr, guardErr)
}

// sameTests holds too where a linter's findings kept the tests from running without the change.
func sameTests(without, with check.Result) bool {
	before := without.Report.Tests()
	after := with.Report.Tests()
	return !before.RanTests() || report.Compare(before, after, nil) == report.Difference{} && after.Failed() == before.Failed()
}

func (m Meter) sameMeasure(without, with check.Result) bool {
	if with.Passed() != without.Passed() || with.Report.Failed() != without.Report.Failed() {
		return false
	}
	if m.run.Mode != api.ByMetric {
		return true
	}
	before, _ := m.value(without) // It won with that.
	after, err := m.value(with)
	return err == nil && (after == before || !m.run.Readings.Exact)
}
