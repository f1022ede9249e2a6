package measure

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/check/weaken"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/internal/logs"
	"ganglion/sdk/lang"
)

// How much of the failures' messages is stored, which is more than a brief can show.
const (
	storedMessages    = 150
	messageCharacters = 1500
)

// Standing is what the verify and the guard said of the best so far. An edit is held to it.
// It is kept beside the verify tree and not in the record, since it names every test and can be measured again.
type Standing struct {
	Verify report.Report `json:"verify"`
	Guard  report.Report `json:"guard"`
}

// standingFile is named for the git tree, so that a crash before the record is saved leaves the old one in force.
func (m Meter) standingFile(tree string) string {
	return filepath.Join(m.run.VerifyTree().Side(), "standing-"+tree+".json")
}

// Standing needs EnsureStanding to have run.
func (m Meter) Standing() (best Standing, err error) {
	found, err := durable.ReadDocument(m.standingFile(m.run.HeadTree), 1, &best)
	if !found {
		err = errors.Join(err, os.ErrNotExist)
	}
	return best, err
}

// EnsureStanding measures the best so far if what it said is lost, as it is when a run is reopened.
func (m Meter) EnsureStanding(ctx context.Context) error {
	r := m.run
	if _, err := m.Standing(); err == nil {
		return nil
	}
	v, err := m.bench.verify(ctx, r.Head)
	if err != nil {
		return err
	}
	if reading, err := m.reading(v); err == nil && r.Unit == "" {
		r.Unit = reading.Unit
	}
	guard, err := m.guard(ctx, r.Head)
	if err != nil {
		return err
	}
	return m.saveStanding(r.HeadTree, v, guard)
}

func (m Meter) saveStanding(tree string, v, guard check.Result) error {
	logs.Write(m.run, logs.Best, v)
	secrets := redact.Values(m.run.Verify)
	mask := func(message string) string { return lang.Clip(redact.Echoes(message, secrets), messageCharacters) }
	best := Standing{Verify: v.Report.WithMessages(storedMessages, mask), Guard: guard.Report.WithMessages(0, nil)}
	return durable.WriteDocument(m.standingFile(tree), best)
}

func (m Meter) difference(best Standing, v check.Result) report.Difference {
	return report.Compare(best.Verify, v.Report, m.bench.follow(m.run.Verify).Commands())
}

// detail words a reason that quotes the project's own names.
func (m Meter) detail(why lang.Text) string { return redact.Secrets(m.run.Localize(why)) }

// Inspect reads the files of an edit that could weaken a check, and says how they do, or gives "".
// A config file that the scope names exactly may be changed in any way.
func (m Meter) Inspect(ctx context.Context, best Standing, tree string, changed []string) (files []weaken.File, fault string, err error) {
	r := m.run
	for _, name := range changed {
		if !weaken.Matters(name) || weaken.IsConfig(name) && slices.Contains(r.Settings.Scope, name) {
			continue
		}
		before, _ := r.Checkout.Read(ctx, r.HeadTree, name) // It may be new,
		after, _ := r.Checkout.Read(ctx, tree, name)        // or deleted.
		files = append(files, weaken.File{Name: name, Before: before, After: after})
	}
	if len(files) == 0 {
		return nil, "", nil
	}
	all, err := r.Checkout.Files(ctx, r.HeadTree)
	rules := weaken.Rules{
		Check:   m.bench.follow(r.Verify + "\n" + r.Settings.Guard),
		Seen:    slices.Concat(best.Verify.Tools(), best.Guard.Tools()),
		Goal:    r.Goal,
		Sources: slices.DeleteFunc(all, func(name string) bool { return !weaken.IsSource(name) }),
	}
	if found := rules.Find(files); found != nil {
		fault = m.detail(found.Why)
	}
	return files, fault, err
}
