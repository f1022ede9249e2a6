package loop

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"ganglion/kit/erasure"
	"ganglion/kit/job"
	"ganglion/sdk"
)

// onForget erases the words from what runs have logged. It names a command or a goal that a run needs, a patch of the user's code, and a run that is at work.
func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (left sdk.Leftovers, err error) {
	if in.Outdated {
		return left, nil
	}
	phrases := erasure.All(in)
	runs := os.DirFS(s.runsDir(caller.Agent))
	records, _ := fs.Glob(runs, "*/run.json") // The patterns are sound.
	patches, _ := fs.Glob(runs, "*/attempts/*.patch")
	for _, name := range records {
		err = errors.Join(err, scrubRun(ctx, s.runStore(caller.Agent), filepath.Dir(name), phrases))
	}
	for _, name := range append(records, patches...) {
		if path := filepath.Join(s.runsDir(caller.Agent), name); phrases.InFile(path) {
			left.Places = append(left.Places, path)
		}
	}
	if len(records) > 0 {
		err = errors.Join(err, phrases.Scrub(s.mirrorPath(), "goal", "verify_command", "message"))
	}
	return left, err
}

func scrubRun(ctx context.Context, store job.Store[record], id string, phrases erasure.Phrases) error {
	path := store.Path(id)
	if !phrases.MayBeInFile(path) {
		return nil
	}
	release, err := store.Lease(id).Take(ctx, job.Poll)
	if errors.Is(err, job.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	defer release()
	fields := []string{"command", "output", "summary", "detail", "problem", "warnings"}
	if entry, err := store.Read(id); err == nil && entry.State == job.Over {
		fields = append(fields, "goal")
	}
	return phrases.Scrub(path, fields...)
}
