package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/check/metric"
	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/importer/oldlogs"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// importedRun is a stored run with the log that it was made from.
type importedRun struct {
	record *record.Record
	log    oldlogs.Log
}

// runSet is an agent's imported runs during one import. Under dryRun they change in memory alone.
type runSet struct {
	store  record.Store
	caller sdk.Caller
	dryRun bool

	loaded bool
	runs   []*importedRun
}

func (s *runSet) load(ctx context.Context) {
	if s.loaded {
		return
	}
	s.loaded = true
	for _, r := range s.store.Readable(ctx, s.caller.Agent) {
		var log oldlogs.Log
		if err := json.Unmarshal(r.Log, &log); err == nil && r.Imported != nil {
			s.runs = append(s.runs, &importedRun{record: r, log: log})
		}
	}
}

// takeIn adds a file's logs as new runs, or their new rows to the runs that they made before.
func (s *runSet) takeIn(ctx context.Context, f *importer.File, logs []oldlogs.Log) error {
	s.load(ctx)
	var taken []*importedRun // Two segments of one file are two runs, however alike.
	for _, log := range logs {
		if len(log.Rows) == 0 && log.Name == "" {
			continue
		}
		at := slices.IndexFunc(s.runs, func(known *importedRun) bool {
			return known.record.Imported.Format == f.Format && !slices.Contains(taken, known) && known.log.IsSameRun(log)
		})
		rows := max(1, len(log.Rows)) // A run with no attempt counts as one record.
		added := rows
		if at >= 0 {
			log, added = s.runs[at].log.Merged(log)
		} else {
			at = len(s.runs)
			s.runs = append(s.runs, &importedRun{record: s.newRecord(ctx, f)})
		}
		taken = append(taken, s.runs[at])
		f.Imported += added
		f.Skipped += rows - added
		if added == 0 {
			continue
		}
		f.Remark(lang.T("`ganglion loop list` shows it as an ended run, with figures that Ganglion did not measure.",
			"`ganglion loop list` 会把它显示为已结束的迭代，其中的数字并非 Ganglion 测得。"))
		if err := s.update(s.runs[at], log); err != nil {
			return err
		}
	}
	return nil
}

func (s *runSet) newRecord(ctx context.Context, f *importer.File) *record.Record {
	r := s.store.New(s.caller)
	r.Imported = &api.Imported{Format: f.Format, Path: f.Path}
	r.StartedAt = time.Now()
	if info, err := os.Stat(f.Path); err == nil {
		r.StartedAt = info.ModTime() // For a log that has no times.
	}
	// The old skill has one state file for all projects.
	if repo, err := worktree.Find(ctx, filepath.Dir(f.Path)); err == nil && f.Format != oldSkill {
		r.Repo = repo.Top
	}
	return r
}

// update makes a run say what a log does.
func (s *runSet) update(imported *importedRun, log oldlogs.Log) error {
	imported.log = log
	if s.dryRun {
		return nil
	}
	encoded, err := durable.EncodeLines(log)
	if err != nil {
		return err
	}
	r := imported.record
	r.Log = encoded
	r.Run = runFrom(log, r.Run)
	return s.store.Write(r)
}

// runFrom gives the run that a log tells of. It takes the id, the source and a time to fall back on from earlier.
func runFrom(log oldlogs.Log, earlier api.Run) api.Run {
	path := earlier.Imported.Path
	r := api.Run{
		ID:         earlier.ID,
		Imported:   earlier.Imported,
		Repo:       earlier.Repo,
		StartedAt:  earlier.StartedAt,
		Status:     api.Completed,
		StopReason: api.WasImported,
		Mode:       api.ByMetric,
		Goal:       cmp.Or(log.Goal, filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))),
		Verify:     log.Verify,
		Metric:     log.Metric,
		Direction:  log.Direction,
		Settings:   api.Settings{Scope: strings.Fields(log.Scope)},
		History:    []api.Attempt{},
	}
	if log.Metric == "" {
		r.Mode = api.MakeItPass
	}
	if log.Stopped {
		r.Status = api.Stopped
	}
	if len(log.Rows) > 0 {
		r.StartedAt = cmp.Or(log.Rows[0].Time, r.StartedAt)
	}
	r.StartedAt = cmp.Or(log.Started, r.StartedAt)
	lastTime := r.StartedAt
	pastBaseline := false
	for _, row := range log.Rows {
		lastTime = cmp.Or(row.Time, lastTime)
		isBaseline := row.Result == oldlogs.Baseline || log.FirstIsBaseline && row.Result == api.Keep
		if isBaseline && !pastBaseline {
			setBaseline(&r, row)
		} else {
			addAttempt(&r, row, lastTime)
		}
		pastBaseline = pastBaseline || isBaseline || row.Result == api.Keep
	}
	r.EndedAt = new(cmp.Or(log.Ended, lastTime))
	return r
}

func setBaseline(r *api.Run, row oldlogs.Row) {
	r.Baseline = row.Metric
	r.Best = row.Metric
	r.Base = row.Commit
	r.Head = row.Commit
}

func addAttempt(r *api.Run, row oldlogs.Row, at time.Time) {
	if row.Result == oldlogs.Baseline { // A later one is a reading that changed nothing.
		row.Result = api.Discard
	}
	r.Iteration++
	r.History = append(r.History, api.Attempt{
		Iteration: r.Iteration,
		Result:    row.Result,
		Reason:    api.AsLogged,
		Detail:    row.Status,
		Metric:    row.Metric,
		Summary:   row.Description,
		Commit:    row.Commit,
		Time:      at,
	})
	if row.Result != api.Keep {
		r.Failures++
		return
	}
	r.Successes++
	r.Head = row.Commit
	if row.Metric == nil {
		return
	}
	if r.Best == nil || r.Direction == "" || (*row.Metric < *r.Best) == (r.Direction == metric.Min) {
		r.Best = row.Metric
	}
}
