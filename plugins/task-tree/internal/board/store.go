package board

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"ganglion/kit/durable"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
)

const maxFileBytes = 32 << 20

// A Store keeps each agent's board. Its methods hold the folder's lock while work runs, so do not call the host in there.
type Store struct {
	// Dir gives an agent's folder.
	Dir func(agent string) string
	// MaxDepth is the most levels that Board.Create allows, counting the goal.
	MaxDepth int
}

// File is the path of the caller's tasks.txt.
func (s Store) File(caller sdk.Caller) string {
	return filepath.Join(s.Dir(caller.Agent), tree.FileName)
}

// Read is for work that changes nothing. It still writes what follows from the user's edits, such as a new line's id.
func (s Store) Read(ctx context.Context, caller sdk.Caller, work func(*Board) error) error {
	dir := s.Dir(caller.Agent)
	return durable.WithLock(ctx, filepath.Join(dir, durable.LockName), func() error {
		b := &Board{maxDepth: s.MaxDepth, callerDir: callerDir(caller)}
		if err := b.load(dir); err != nil {
			return err
		}
		if err := work(b); err != nil {
			return err
		}
		return b.save(dir)
	})
}

// Update reads the board, with the user's edits, and writes back what work has changed. If work fails, nothing is written.
func (s Store) Update(ctx context.Context, caller sdk.Caller, work func(*Board) error) error {
	return s.Read(ctx, caller, func(b *Board) error {
		if err := work(b); err != nil {
			return err
		}
		b.Settle()
		b.textChanged = true
		return nil
	})
}

// UpdateTask is Update for one task. It fails with sdk.NotFound if there is no such task.
func (s Store) UpdateTask(ctx context.Context, caller sdk.Caller, id string, work func(*Board, *tree.Task) error) error {
	return s.Update(ctx, caller, func(b *Board) error {
		task, err := b.Named(id)
		if err != nil {
			return err
		}
		return work(b, task)
	})
}

func (b *Board) load(dir string) (err error) {
	b.ledger, err = readLedger(filepath.Join(dir, factsFile))
	if err != nil {
		return err
	}
	b.storedText, err = durable.ReadTyped(filepath.Join(dir, tree.FileName), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		b.storedText = tree.Header
	} else if err != nil {
		return err
	}
	storedLastID := b.ledger.lastID
	b.Tree, b.ledger.lastID = tree.Parse(b.storedText, storedLastID)
	if b.Len() > maxTasks {
		return tooManyTasks()
	}
	b.ledgerChanged = b.ledger.lastID != storedLastID
	b.Settle()
	return nil
}

// save writes the facts first, since a fact about a task that tasks.txt still has as open counts for nothing.
func (b *Board) save(dir string) error {
	if !b.ledgerChanged && !b.textChanged {
		return nil
	}
	if b.ledgerChanged {
		if err := b.ledger.write(filepath.Join(dir, factsFile)); err != nil {
			return err
		}
	}
	text := b.String()
	if text == b.storedText {
		return nil
	}
	return durable.Write(filepath.Join(dir, tree.FileName), []byte(text))
}

func callerDir(caller sdk.Caller) string { return cmp.Or(caller.Dir, caller.Workspace) }
