package measure

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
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
	return filepath.Join(m.run.InLane(0).VerifyTree().Side(), "standing-"+tree+".json")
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
	v, err := m.bench.verify(ctx, r.Head, r.Seed)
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
	for _, result := range []check.Result{v, guard} {
		if result.TimedOut {
			return failsBeforeAnyEdit(lang.Plain("`"+result.Command+"`"), result.Receipt)
		}
	}
	logs.Write(r, logs.Best, v)
	return m.saveStanding(r.HeadTree, v, guard)
}

func (m Meter) saveStanding(tree string, v, guard check.Result) error {
	secrets := redact.Values(m.run.Verify)
	mask := func(message string) string { return lang.Clip(redact.Echoes(message, secrets), messageCharacters) }
	best := Standing{Verify: v.Report.WithMessages(storedMessages, mask), Guard: guard.Report.WithMessages(0, nil)}
	return durable.WriteDocument(m.standingFile(tree), best)
}

func (m Meter) difference(best Standing, v check.Result) report.Difference {
	return report.Compare(best.Verify, v.Report, m.bench.follow(m.run.Verify).Steps)
}
