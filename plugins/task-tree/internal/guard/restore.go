package guard

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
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

// Restore undoes what has been done to the checks, and names the files that were changed, or says how.
// A changed file is kept beside the restored one.
func (p *Pins) Restore(ctx context.Context, caller sdk.Caller, boards board.Store) (tampered []string, err error) {
	tampered, filesErr := p.restoreFiles()
	for _, w := range p.Watches {
		faults, err := w.undo(p.Asked, caller.Lang)
		tampered = append(tampered, faults...)
		filesErr = errors.Join(filesErr, err)
	}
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
	for _, was := range slices.Concat(p.Files, p.intruders()) {
		now, _ := read(was.Path)
		if now.Absent != was.Absent || !bytes.Equal(now.Content, was.Content) {
			tampered = append(tampered, filepath.Base(was.Path))
			err = errors.Join(err, putBack(was))
		}
	}
	return tampered, err
}

func putBack(was pinnedFile) error {
	if err := os.Rename(was.Path, was.Path+rejectedSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if was.Absent {
		return nil
	}
	if err := durable.Write(was.Path, was.Content); err != nil {
		return err
	}
	return os.Chmod(was.Path, was.Mode)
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
