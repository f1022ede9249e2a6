// Package importer brings in agent-bootstrap's set-up, preferences, mood and switches. It leaves the old files as they are.
package importer

import (
	"context"
	"slices"
	"time"

	"ganglion/plugins/persona/internal/mood"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/sdk"
)

// Importer holds where the old values go.
type Importer struct {
	Env      sdk.Env
	Profiles profile.Store
	Moods    mood.Store
	// ConfiguredStyle is the style in the user's config, which an old one does not override.
	ConfiguredStyle string
}

// Run implements sdk.OnImport. Times in the old files are read in now's zone.
func (im Importer) Run(ctx context.Context, caller sdk.Caller, in sdk.Import, now time.Time) (result sdk.Imported, err error) {
	files, err := readAll(in, im.Env, caller, now.Location())
	if err != nil {
		return result, err
	}
	if file, ok := readIdentity(in.From, caller); ok {
		files = append(files, file)
	}
	if err := im.importProfile(ctx, caller, files, in.DryRun); err != nil {
		return result, err
	}
	if err := im.importMoods(ctx, caller.Agent, files, in.DryRun, now); err != nil {
		return result, err
	}
	for _, file := range files {
		result.Sources = append(result.Sources, file.Report())
		result.Settings = append(result.Settings, file.settings...)
	}
	return result, nil
}

func (im Importer) importProfile(ctx context.Context, caller sdk.Caller, files []*oldFile, dryRun bool) error {
	if !slices.ContainsFunc(files, (*oldFile).hasProfile) {
		return nil
	}
	known := profile.FromWorkspace(caller.Workspace)
	known.Style = im.ConfiguredStyle
	merge := func(record *profile.Record) { mergeProfile(record, known, files) }
	if !dryRun {
		_, err := im.Profiles.Update(ctx, caller.Agent, merge)
		return err
	}
	record, err := im.Profiles.Read(caller.Agent)
	if err == nil {
		merge(&record)
	}
	return err
}

func (im Importer) importMoods(ctx context.Context, agent string, files []*oldFile, dryRun bool, now time.Time) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *oldFile) bool { return f.mood == nil })
	if len(files) == 0 {
		return nil
	}
	merge := func(state *mood.State) {
		for _, file := range files {
			mergeMood(state, file, now)
		}
	}
	if !dryRun {
		return im.Moods.Update(ctx, agent, now, merge)
	}
	state, err := im.Moods.Read(agent, now)
	merge(&state)
	return err
}
