// Package importer takes in the histories and the config of other autoresearch tools. An imported run is only a record.
package importer

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/plugins/autoresearch-loop/internal/importer/oldlogs"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/report"
	"ganglion/sdk"
)

const oldSkill = "huo15-autoresearch-loop"

// Importer finds old files and stores the runs in them.
type Importer struct {
	Env   sdk.Env
	Store record.Store
}

// source is a file that was recognised.
type source struct {
	path   string
	format string
	// readLogs is nil for the old skill's config, which holds no run.
	readLogs func(*importer.File, *time.Location) []oldlogs.Log
}

// Import leaves the files as they are, and brings nothing in twice.
func (im Importer) Import(ctx context.Context, caller sdk.Caller, in sdk.Import) (found sdk.Imported, err error) {
	paths, err := importer.Find(in, []string{".json", ".jsonl", ".tsv", ".csv"}, im.usualPlaces(caller)...)
	if err != nil {
		return found, err
	}
	zone, err := im.Env.Location()
	if err != nil {
		return found, err
	}
	var sources []source
	for _, path := range paths {
		if s, ok := recognise(path, path == in.From); ok {
			sources = append(sources, s)
		}
	}
	slog.Debug("old loop files were looked for", "files", len(paths), "recognised", len(sources))
	runs := &runSet{store: im.Store, caller: caller, dryRun: in.DryRun}
	hasLogs := slices.ContainsFunc(sources, func(s source) bool { return s.readLogs != nil })
	if in.DryRun || !hasLogs { // Nothing will be written, and the lock would make the runs' folder.
		return readAll(ctx, sources, runs, zone)
	}
	err = im.Store.WithLock(ctx, caller.Agent, func() (err error) {
		found, err = readAll(ctx, sources, runs, zone)
		return err
	})
	return found, err
}

func readAll(ctx context.Context, sources []source, runs *runSet, zone *time.Location) (found sdk.Imported, err error) {
	for _, s := range sources {
		f, opened := importer.Open(s.path, s.format, runs.caller.Lang)
		switch {
		case !opened: // Its report says why.
		case s.readLogs == nil:
			found.Settings = withOldConfig(found.Settings, f)
		default:
			if err := runs.takeIn(ctx, f, s.readLogs(f, zone)); err != nil {
				return found, err
			}
		}
		found.Sources = append(found.Sources, f.Report())
	}
	return found, nil
}

func (im Importer) usualPlaces(caller sdk.Caller) (places []string) {
	for _, root := range []string{im.Env.Root, importer.Home(".openclaw")} {
		state := filepath.Join(root, "tmp", "autoresearch-loop-state")
		places = append(places, state+".before-ganglion.json", state+".json")
	}
	for _, root := range []string{caller.Workspace, im.Env.Root} {
		for _, skill := range []string{oldSkill, "autoresearch-loop"} {
			places = append(places, filepath.Join(root, "skills", skill, "config.json"))
		}
	}
	logs := []string{"results.tsv", "autoresearch-results.tsv", "autoresearch.jsonl", filepath.Join(".auto", "log.jsonl")}
	for _, dir := range []string{caller.Dir, caller.Workspace} {
		for _, name := range logs {
			places = append(places, filepath.Join(dir, name))
		}
		// uditgoenka's later versions keep a folder for each run.
		folders, _ := os.ReadDir(filepath.Join(dir, "autoresearch")) // There is usually none.
		for _, folder := range folders {
			places = append(places, filepath.Join(dir, "autoresearch", folder.Name()))
		}
	}
	return places
}

// recognise knows a file by its start or its name. A table's name is enough only if the user named that very file.
func recognise(path string, namedByUser bool) (s source, ok bool) {
	start := importer.Peek(path)
	table := oldlogs.TableFormat(start)
	switch {
	case strings.Contains(start, `"ganglion_id"`), strings.HasPrefix(start, report.TableHeader):
		// Our own mirror and export are no logs to import.
	case oldlogs.IsState(start), importer.Named(path, "autoresearch-loop-state.json"):
		return source{path: path, format: oldSkill, readLogs: oldlogs.State}, true
	case oldlogs.IsPi(start), importer.Named(path, "autoresearch.jsonl"):
		return source{path: path, format: "pi-autoresearch", readLogs: oldlogs.Pi}, true
	case table != "", namedByUser && importer.Named(path, "results.tsv", "autoresearch-results.tsv"):
		return source{path: path, format: cmp.Or(table, "karpathy-autoresearch"), readLogs: oldlogs.Table}, true
	}
	return source{path: path, format: oldSkill}, isOldConfig(path, start)
}
