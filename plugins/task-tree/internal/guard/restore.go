package guard

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
)

const rejectedSuffix = ".rejected"

// Restore undoes what has been done to the checks, and names the files that were changed.
// A changed file is kept beside the restored one.
func (p *Pins) Restore(ctx context.Context, caller sdk.Caller, boards board.Store) (tampered []string, err error) {
	tampered, filesErr := p.restoreFiles()
	boardErr := boards.Update(ctx, caller, func(b *board.Board) error {
		changed := p.restoreLines(b.Tree)
		if changed {
			tampered = append(tampered, tree.FileName)
		}
		return nil
	})
	return slices.Compact(tampered), errors.Join(filesErr, boardErr)
}

func (p *Pins) restoreFiles() (tampered []string, err error) {
	var failures []error
	for _, was := range slices.Concat(p.Files, p.intruders()) {
		now, _ := read(was.Path)
		if now.Absent == was.Absent && bytes.Equal(now.Content, was.Content) {
			continue
		}
		tampered = append(tampered, filepath.Base(was.Path))
		if !now.Absent {
			failures = append(failures, os.Rename(was.Path, was.Path+rejectedSuffix))
		}
		if !was.Absent {
			failures = append(failures, durable.Write(was.Path, was.Content))
			failures = append(failures, os.Chmod(was.Path, was.Mode))
		}
	}
	return tampered, errors.Join(failures...)
}

// restoreLines undoes a changed check or a tick in tasks.txt. A task that is gone stays gone, since that is how a user cancels one.
func (p *Pins) restoreLines(tasks *tree.Tree) (changed bool) {
	for id, line := range p.Checks {
		task := tasks.Find(id)
		if task != nil && (task.Check != line || task.Status == api.Finished) {
			task.Check = line
			task.Reopen()
			changed = true
		}
	}
	return changed
}

// intruders gives the files that have joined the tests, as if they had been pinned absent.
func (p *Pins) intruders() (files []pinnedFile) {
	for _, tests := range p.Suites {
		now, _ := findTests(tests.Dir, tests.Globs)
		for _, path := range now {
			if loadable.In(path) && !slices.Contains(tests.Known, path) && !strings.Contains(p.Asked, filepath.Base(path)) {
				files = append(files, pinnedFile{Path: path, Absent: true})
			}
		}
	}
	return files
}
