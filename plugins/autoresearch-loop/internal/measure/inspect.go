package measure

import (
	"context"
	"slices"

	"ganglion/kit/check/weaken"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/scope"
)

// Inspection is what reading an edit has shown.
type Inspection struct {
	// Files are those that could weaken a check.
	Files []weaken.File
	// Tests are the protected files to which it only adds tests, or in which it mends a linter's findings.
	Tests []string
	// TidiesTests means that one is of the second kind, so that the gain may lie there.
	TidiesTests bool
	// Refusal is nil for an edit that may be measured.
	Refusal *api.Attempt
}

// Inspect reads the changed files of a git tree. A config file that the scope names exactly may be changed in any way.
func (m Meter) Inspect(ctx context.Context, best Standing, tree string, changed []string) (found Inspection, err error) {
	r := m.run
	for _, name := range changed {
		isPartly := scope.IsPartly(r.Settings, name)
		if !isPartly && !weaken.Matters(name) || weaken.IsConfig(name) && slices.Contains(r.Settings.Scope, name) {
			continue
		}
		before, _ := r.Checkout.Read(ctx, r.HeadTree, name) // It may be new,
		after, _ := r.Checkout.Read(ctx, tree, name)        // or deleted.
		file := weaken.File{Name: name, Before: before, After: after}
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
	if len(found.Files) == 0 {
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
		found.Refusal = new(Refused(api.Weakened, m.detail(fault.Why)))
	}
	return found, err
}

// isLauncher holds for the check's own Makefile or package.json, and not for a file of that name among the tests' data.
func (m Meter) isLauncher(name string) bool {
	return weaken.IsConfig(name) && slices.Contains(m.run.Settings.Partly, name)
}

// Refused is the verdict on an edit that is not measured.
func Refused(reason api.Reason, detail string) api.Attempt {
	return api.Attempt{Result: api.Rejected, Reason: reason, Detail: detail}
}
