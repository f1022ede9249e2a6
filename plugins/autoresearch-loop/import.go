package loop

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	kitimporter "ganglion/kit/importer"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/metric"
	"ganglion/plugins/autoresearch-loop/oldlogs"
	"ganglion/plugins/autoresearch-loop/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const oldSkill = "huo15-autoresearch-loop"

func (s *service) oldPlaces(caller sdk.Caller) (places []string) {
	for _, root := range []string{s.env.Root, kitimporter.Home(".openclaw")} {
		state := filepath.Join(root, "tmp", "autoresearch-loop-state")
		places = append(places, state+".before-ganglion.json", state+".json")
	}
	for _, root := range []string{caller.Workspace, s.env.Root} {
		places = append(places, filepath.Join(root, "skills", oldSkill, "config.json"), filepath.Join(root, "skills", "autoresearch-loop", "config.json"))
	}
	for _, dir := range []string{caller.Dir, caller.Workspace} {
		for _, name := range []string{"results.tsv", "autoresearch-results.tsv", "autoresearch.jsonl", filepath.Join(".auto", "log.jsonl")} {
			places = append(places, filepath.Join(dir, name))
		}
		// uditgoenka's later versions keep a folder for each run.
		runs, _ := os.ReadDir(filepath.Join(dir, "autoresearch")) // There is usually none.
		for _, run := range runs {
			places = append(places, filepath.Join(dir, "autoresearch", run.Name()))
		}
	}
	return places
}

// readerOf recognises a log, and gives no reader for any other file.
func readerOf(path, start string, named bool) (format string, read func(*kitimporter.File, *time.Location) []oldlogs.Log) {
	switch table := oldlogs.TableFormat(start); {
	case strings.Contains(start, `"ganglion_id"`), strings.HasPrefix(start, exportHeader): // Ours.
		return "", nil
	case oldlogs.IsState(start), kitimporter.Named(path, "autoresearch-loop-state.json"):
		return oldSkill, oldlogs.State
	case oldlogs.IsPi(start), kitimporter.Named(path, "autoresearch.jsonl"):
		return "pi-autoresearch", oldlogs.Pi
	case table != "", named && kitimporter.Named(path, "results.tsv", "autoresearch-results.tsv"):
		return cmp.Or(table, "karpathy-autoresearch"), oldlogs.Table
	}
	return "", nil
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (found sdk.Imported, err error) {
	paths, err := kitimporter.Find(in, []string{".json", ".jsonl", ".tsv", ".csv"}, s.oldPlaces(caller)...)
	zone, zoneErr := s.env.Location()
	if err = cmp.Or(err, zoneErr); err != nil || len(paths) == 0 {
		return found, err
	}
	im := importer{service: s, caller: caller, dryRun: in.DryRun}
	defer im.close()
	for _, path := range paths {
		start := kitimporter.Peek(path)
		format, read := readerOf(path, start, path == in.From)
		if read == nil && !isOldConfig(path, start) {
			continue
		}
		f, ok := kitimporter.Open(path, cmp.Or(format, oldSkill), caller.Lang)
		if ok && read == nil {
			found.Settings = withOldConfig(found.Settings, f)
		} else if ok {
			err = im.takeIn(ctx, f, read(f, zone))
		}
		if err != nil {
			return found, err
		}
		found.Sources = append(found.Sources, f.Report())
	}
	return found, nil
}

// importer is one import. Under dryRun its runs change in memory alone.
type importer struct {
	*service
	caller sdk.Caller
	dryRun bool

	runs   []*record
	unlock func() // Set once the runs are loaded.
}

func (im *importer) open(ctx context.Context) (err error) {
	if im.unlock != nil {
		return nil
	}
	if im.unlock = func() {}; !im.dryRun {
		if im.unlock, err = durable.Lock(ctx, filepath.Join(im.runsDir(im.caller.Agent), ".lock")); err != nil {
			return err
		}
	}
	im.runs, _ = im.all(ctx, im.caller.Agent) // Doctor names the damaged ones.
	return nil
}

func (im *importer) close() {
	if im.unlock != nil {
		im.unlock()
	}
}

func (im *importer) takeIn(ctx context.Context, f *kitimporter.File, logs []oldlogs.Log) error {
	if err := im.open(ctx); err != nil {
		return err
	}
	var taken []*record // Two segments of one file are two runs, however alike.
	for _, log := range logs {
		if len(log.Rows) == 0 && log.Name == "" {
			continue
		}
		at := slices.IndexFunc(im.runs, func(r *record) bool {
			return r.Log != nil && r.Imported.Format == f.Format && !slices.Contains(taken, r) && r.Log.IsSameRun(log)
		})
		rows := max(1, len(log.Rows)) // A run with no attempt counts as one record.
		added := rows
		if at >= 0 {
			log, added = im.runs[at].Log.Merged(log)
		} else {
			at, im.runs = len(im.runs), append(im.runs, im.newRun(ctx, f))
		}
		r := im.runs[at]
		taken, f.Imported, f.Skipped = append(taken, r), f.Imported+added, f.Skipped+rows-added
		if added == 0 {
			continue
		}
		r.fillFrom(log)
		f.Remark(lang.T("`ganglion loop list` shows it as an ended run, with figures that Ganglion did not measure.", "`ganglion loop list` 会把它显示为已结束的迭代，其中的数字并非 Ganglion 测得。"))
		if im.dryRun {
			continue
		}
		if err := r.store().Write(r.key(), r); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) newRun(ctx context.Context, f *kitimporter.File) *record {
	r := im.newRecord(im.caller)
	r.Imported, r.StartedAt = &api.Imported{Format: f.Format, Path: f.Path}, time.Now()
	if info, err := os.Stat(f.Path); err == nil {
		r.StartedAt = info.ModTime() // For a log that has no times.
	}
	// The old skill has one state file for all projects.
	if repo, err := worktree.Find(ctx, filepath.Dir(f.Path)); err == nil && f.Format != oldSkill {
		r.Repo = repo.Top
	}
	return r
}

// fillFrom makes the run say what a log does.
func (r *record) fillFrom(log oldlogs.Log) {
	r.Log = &log
	r.Run = api.Run{
		ID: r.ID, Imported: r.Imported, Repo: r.Repo, Status: api.Completed, StopReason: api.WasImported, Mode: api.ByMetric, History: []api.Attempt{},
		Goal:   cmp.Or(log.Goal, filepath.Join(filepath.Base(filepath.Dir(r.Imported.Path)), filepath.Base(r.Imported.Path))),
		Verify: log.Verify, Metric: log.Metric, Direction: log.Direction, StartedAt: r.StartedAt, Settings: api.Settings{Scope: strings.Fields(log.Scope)},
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
	last, begun := r.StartedAt, false
	for _, row := range log.Rows {
		last = cmp.Or(row.Time, last)
		if !begun && (row.Result == oldlogs.Baseline || log.FirstIsBaseline && row.Result == api.Keep) {
			begun = true
			r.Baseline, r.Best, r.Base, r.Head = row.Metric, row.Metric, row.Commit, row.Commit
		} else {
			begun = begun || row.Result == api.Keep
			r.addLogged(row, last)
		}
	}
	r.EndedAt = new(cmp.Or(log.Ended, last))
}

func (r *record) addLogged(row oldlogs.Row, when time.Time) {
	if r.Iteration++; row.Result == oldlogs.Baseline { // A later one is a reading that changed nothing.
		row.Result = api.Discard
	}
	r.History = append(r.History, api.Attempt{Iteration: r.Iteration, Result: row.Result, Reason: api.AsLogged, Detail: row.Status, Metric: row.Metric, Summary: row.Description, Commit: row.Commit, Time: when})
	if row.Result != api.Keep {
		r.Failures++
		return
	}
	r.Successes, r.Head = r.Successes+1, row.Commit
	if row.Metric != nil && (r.Best == nil || r.Direction == "" || (*row.Metric < *r.Best) == (r.Direction == metric.Min)) {
		r.Best = row.Metric
	}
}

func refuseImported(r *record) error {
	return sdk.Fail(sdk.InvalidInput, lang.T("%s was imported from %s, and is only a record", "%s 导入自 %s，只是一份记录", r.ID, r.Imported.Path),
		lang.T("It has no branch to resume, apply or clean. Start a new run with `ganglion loop start`.", "它没有可继续、应用或清理的分支。请用 `ganglion loop start` 开始新的迭代。"))
}
