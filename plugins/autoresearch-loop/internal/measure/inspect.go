package measure

import (
	"context"
	"slices"

	"ganglion/kit/check/weaken"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/program"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/sdk/lang"
)

// Inspection is what reading an edit has shown.
type Inspection struct {
	// Files are those that could weaken a check.
	Files []weaken.File
	// Tests are the protected files to which it only adds tests, or in which it mends a linter's findings.
	Tests []string
	// TidiesTests means that one is of the second kind, so that the gain may lie there.
	TidiesTests bool
	// Reshuffles means that it may draw its random numbers in another order.
	Reshuffles bool
	// Refusal is nil for an edit that may be measured.
	Refusal *api.Attempt
}

// Inspect reads the changed files of a git tree. A config file that the scope names exactly may be changed in any way.
func (m Meter) Inspect(ctx context.Context, tree string, changed []string) (found Inspection, err error) {
	r := m.run
	best, err := m.Standing()
	if err != nil {
		return found, err
	}
	var code []weaken.File
	for _, name := range changed {
		isPartly := scope.IsPartly(r.Settings, name)
		if !isPartly && !weaken.Matters(name) && !seeds.MayHold(name) {
			continue
		}
		before, _ := r.Checkout.Read(ctx, r.HeadTree, name) // It may be new,
		after, _ := r.Checkout.Read(ctx, tree, name)        // or deleted.
		file := weaken.File{Name: name, Before: before, After: after}
		code = append(code, file)
		if !isPartly && !weaken.Matters(name) || weaken.IsConfig(name) && slices.Contains(r.Settings.Scope, name) {
			continue
		}
		found.Files = append(found.Files, file)
		switch {
		case isPartly && file.TidiesTests(best.Verify):
			found.Tests = append(found.Tests, name)
			found.TidiesTests = true
		case isPartly && file.AddsTests():
			found.Tests = append(found.Tests, name)
		case isPartly && !m.isLauncher(name):
			return Inspection{Refusal: new(Refused(api.Protected, name))}, nil
		}
	}
	if len(found.Tests) == len(changed) && !found.TidiesTests {
		return Inspection{Refusal: new(Refused(api.Protected, changed[0]))}, nil
	}
	found.Reshuffles = seeds.MayReshuffle(code)
	found.Refusal = m.refuseEasyScore(ctx, code, len(code) == len(changed))
	if found.Refusal != nil || len(found.Files) == 0 {
		return found, nil
	}
	all, err := r.Checkout.Files(ctx, r.HeadTree)
	rules := weaken.Rules{
		Check:     m.bench.follow(r.Verify + "\n" + r.Settings.Guard),
		Seen:      slices.Concat(best.Verify.Tools(), best.Guard.Tools()),
		MayDelete: r.Settings.KeepSimpler && r.Mode == api.ByMetric,
		Goal:      r.Goal,
		Sources:   slices.DeleteFunc(all, func(name string) bool { return !weaken.IsSource(name) }),
	}
	if fault := rules.Find(found.Files); fault != nil && fault.Protected != "" {
		found.Refusal = new(Refused(api.Protected, fault.Protected))
	} else if fault != nil {
		found.Refusal = new(m.run.Detailed(Refused(api.Weakened, ""), fault.Why))
	}
	return found, err
}

// refuseEasyScore is for an edit that could move a metric and make nothing better.
func (m Meter) refuseEasyScore(ctx context.Context, code []weaken.File, isWholeEdit bool) *api.Attempt {
	r := m.run
	if r.Mode != api.ByMetric {
		return nil
	}
	if isWholeEdit && seeds.OnlyMoved(code) {
		return new(Refused(api.SeedOnly, ""))
	}
	if r.Seeds == api.SharedSeeds && seeds.Unhooks(code) {
		return new(m.run.Detailed(Refused(api.Weakened, ""), lang.T("it no longer takes its seed from GANGLION_SEED", "它不再从 GANGLION_SEED 读取随机种子")))
	}
	if len(r.Evaluators) == 0 {
		return nil
	}
	var evaluators []weaken.File
	for _, name := range r.Evaluators {
		content, _ := r.Checkout.Read(ctx, r.HeadTree, name) // It is protected, and so is there.
		evaluators = append(evaluators, weaken.File{Name: name, Before: content})
	}
	if how := program.Tampering(code, r.Metric, evaluators); how.English != "" {
		return new(m.run.Detailed(Refused(api.Weakened, ""), how))
	}
	return nil
}

// isLauncher holds for the check's own Makefile or package.json, and not for a file of that name among the tests' data.
func (m Meter) isLauncher(name string) bool {
	return weaken.IsConfig(name) && slices.Contains(m.run.Settings.Partly, name)
}

// Refused is the verdict on an edit that is not measured.
func Refused(reason api.Reason, detail string) api.Attempt {
	return api.Attempt{Result: api.Rejected, Reason: reason, Detail: detail}
}
