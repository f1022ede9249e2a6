// Package forget erases what the owner has had forgotten from the runs' logs.
package forget

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/internal/logs"
	"ganglion/plugins/autoresearch-loop/internal/mirror"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
)

// Erase scrubs the runs and the mirror, and names the files that still hold the words: a command or a goal that a run needs,
// a patch of the user's code, and a run that is at work.
func Erase(ctx context.Context, runs job.Store[record.Record], mirrored mirror.File, in sdk.Erasure) (left sdk.Leftovers, err error) {
	if in.Outdated {
		slog.Debug("the runs keep words that were only corrected, since they record what happened")
		return left, nil
	}
	phrases := erasure.All(in)
	folder := os.DirFS(runs.Dir)
	records, _ := fs.Glob(folder, "*/run.json") // The patterns are sound.
	jobs, _ := fs.Glob(folder, "*/jobs/*/*/*/std*")
	patches, _ := fs.Glob(folder, "*/attempts/*.patch")
	for _, name := range records {
		err = errors.Join(err, scrubRun(ctx, runs, filepath.Dir(name), phrases))
	}
	readable, _ := runs.List() // Doctor names the damaged ones.
	for _, run := range readable {
		err = errors.Join(err, dropLogs(run.Record, phrases))
	}
	standings, _ := fs.Glob(folder, "*/*-side/standing-*.json")
	for _, name := range standings {
		err = errors.Join(err, phrases.Scrub(filepath.Join(runs.Dir, name), "message"))
	}
	steering, _ := fs.Glob(folder, "*/inbox/*.json")
	for _, name := range steering {
		err = errors.Join(err, phrases.Scrub(filepath.Join(runs.Dir, name), "text", "idea"))
	}
	for _, name := range slices.Concat(records, patches, jobs) {
		path := filepath.Join(runs.Dir, name)
		if phrases.InFile(path) {
			left.Places = append(left.Places, path)
		}
	}
	if len(records) > 0 {
		err = errors.Join(err, mirrored.Scrub(phrases))
	}
	return left, err
}

// dropLogs deletes the logs that hold the words. A run goes on without them.
func dropLogs(r *record.Record, phrases erasure.Phrases) (err error) {
	for _, file := range logs.Files(r) {
		if phrases.InFile(file) {
			err = errors.Join(err, os.Remove(file))
		}
	}
	return err
}

func scrubRun(ctx context.Context, runs job.Store[record.Record], id string, phrases erasure.Phrases) error {
	path := runs.Path(id)
	if !phrases.MayBeInFile(path) {
		return nil
	}
	release, err := runs.Lease(id).Take(ctx, job.Poll)
	if errors.Is(err, job.ErrHeld) {
		slog.Debug("a run was not scrubbed, since it is at work", "run", sdk.Label(id))
		return nil
	}
	if err != nil {
		return err
	}
	defer release()
	fields := []string{"command", "output", "summary", "detail", "problem", "en", "zh", "warnings", "remarks", "guidance", "ideas", "idea", "program_text"}
	if entry, err := runs.Read(id); err == nil && entry.State == job.Over {
		fields = append(fields, "goal")
	}
	return phrases.Scrub(path, fields...)
}
