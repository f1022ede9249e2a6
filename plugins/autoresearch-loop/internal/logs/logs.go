// Package logs keeps a command's whole output in the edit tree, the one place that a confined agent can read.
package logs

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"ganglion/kit/check"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
)

// Log is one of a run's two logs.
type Log string

// The logs.
const (
	Best Log = "best.log"
	Last Log = "last.log"
)

const (
	folder = ".ganglion"
	// maxCharacters of the output's end are kept, since finding secrets takes time.
	maxCharacters = 1 << 20
)

// Write replaces a log, with its secrets masked. Every lane gets that of the best so far. A run goes on without one.
func Write(r *record.Record, log Log, result check.Result) {
	text := redact.Echoes(run.Last(result.Log, maxCharacters), redact.Values(r.Verify+"\n"+r.Settings.Guard))
	lanes := []*record.Record{r}
	if log == Best {
		lanes = r.AllLanes()
	}
	for _, lane := range lanes {
		if err := write(lane.EditTree().WorkDir(), log, text+"\n"); err != nil {
			slog.Debug("a run's log was not written", "run", sdk.Label(r.ID), "error", err)
		}
	}
}

// write follows no link out of the tree, since an edit may have made one.
func write(dir string, log Log, text string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // It holds no data.
	if err := root.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	ignoreErr := root.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o600)
	return errors.Join(ignoreErr, root.WriteFile(filepath.Join(folder, string(log)), []byte(text), 0o600))
}

// Files gives every log that a run has now.
func Files(r *record.Record) (files []string) {
	for _, lane := range r.AllLanes() {
		for _, log := range []Log{Best, Last} {
			if name, exists := Path(lane, log); exists {
				files = append(files, filepath.Join(lane.EditTree().WorkDir(), name))
			}
		}
	}
	return files
}

// Path gives a log's path from where the agent works.
func Path(r *record.Record, log Log) (name string, exists bool) {
	name = folder + "/" + string(log)
	_, err := os.Stat(filepath.Join(r.EditTree().WorkDir(), name))
	return name, err == nil
}
