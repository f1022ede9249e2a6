package engine

import (
	"log/slog"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/budget"
	"ganglion/plugins/autoresearch-loop/internal/mirror"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
)

// saver writes a leased run to disk.
type saver struct {
	lease  *record.Lease
	mirror mirror.File
	clock  *budget.Clock
}

// save stores the run. The mirror is only a copy for other tools, so a failure to write it fails nothing.
func (s *saver) save() error {
	if err := s.lease.Save(); err != nil {
		return err
	}
	if err := s.mirror.Write(s.lease.Record); err != nil {
		slog.Warn("a run was not mirrored to the old state file", "run", sdk.Label(s.lease.ID), "error", err)
	}
	return nil
}

// checkpoint saves the run with the time that it has worked.
func (s *saver) checkpoint() error {
	s.lease.Record.Seconds = s.clock.Worked().Seconds()
	return s.save()
}

// checkpointAs is checkpoint with a new status.
func (s *saver) checkpointAs(status api.State) error {
	s.lease.Record.Status = status
	return s.checkpoint()
}

// checkpointCostOnly counts the time and the model's cost of an attempt that was cut short, and drops all else of it.
func (s *saver) checkpointCostOnly() error {
	r := s.lease.Record
	tokens := r.Tokens
	estimated := r.TokensEstimated
	cost := r.CostUSD
	if err := s.lease.Reload(); err != nil {
		return err
	}
	r.Tokens = tokens
	r.TokensEstimated = estimated
	r.CostUSD = cost
	return s.checkpoint()
}
