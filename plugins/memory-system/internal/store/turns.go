package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/job"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
)

const (
	// One turn of long work changes this much, which takes about a tenth of a second.
	turnBytes = 256 << 10
	turnFiles = 8
	// betweenTurns lets in a writer of another process, who tries the lock every 2 ms.
	betweenTurns = 8 * time.Millisecond
)

// LongWork runs work while it keeps other imports and cleanups from planning against it. Short writes go on meanwhile.
func (s *Store) LongWork(ctx context.Context, work func() error) error {
	return durable.WithLock(ctx, s.tx.catalog.path(".long-work.lock"), work)
}

// Step is one change of long work.
type Step struct {
	day   string // The same for steps that write to one file.
	size  int    // About how many bytes.
	apply func(*Tx, *Batch) error
}

// StepFor gives a step that adds or changes a record. The store may have changed since the step
// was planned, and it may be applied again, so apply must check first.
func (s *Store) StepFor(record stored.Record, apply func(*Tx, *Batch) error) Step {
	const (
		lineBytes    = 150
		sealingBytes = 1000 // Sealing takes as long as writing that many.
	)
	step := Step{day: record.Time.In(s.tx.catalog.zone).Format(time.DateOnly), size: lineBytes + len(record.Text), apply: apply}
	if record.Privacy == api.P0 {
		step.size += sealingBytes
	}
	return step
}

// WriteInTurns applies steps a few at a time, so that nobody who says "remember" waits for all of them.
func (s *Store) WriteInTurns(ctx context.Context, steps []Step) error {
	slices.SortStableFunc(steps, func(a, b Step) int { return strings.Compare(a.day, b.day) })
	for len(steps) > 0 {
		turn := steps[:turnLength(steps)]
		steps = steps[len(turn):]
		if err := s.Write(ctx, func(tx *Tx) error { return applySteps(tx, turn) }); err != nil {
			return err
		}
		if len(steps) > 0 {
			_ = job.Sleep(ctx, betweenTurns) // The next Write says if it has ended.
		}
	}
	return s.compact(ctx)
}

func turnLength(steps []Step) int {
	var size, files int
	for i, step := range steps {
		if i == 0 || step.day != steps[i-1].day {
			files++
		}
		if size >= turnBytes || files > turnFiles {
			return i
		}
		size += step.size
	}
	return len(steps)
}

func applySteps(tx *Tx, steps []Step) error {
	batch := tx.Begin()
	for _, step := range steps {
		if err := step.apply(tx, batch); err != nil {
			return err
		}
	}
	return commit(batch)
}

// compact takes the lock, or it could store the terms of a memory that another process is forgetting.
func (s *Store) compact(ctx context.Context) error {
	for {
		more := false
		err := s.Write(ctx, func(tx *Tx) error {
			more = tx.catalog.index.Compact()
			return nil
		})
		if err != nil || !more {
			return err
		}
		_ = job.Sleep(ctx, betweenTurns) // The next Write says if it has ended.
	}
}

// ScanInTurns is Scan for long work, and calls visit outside the store. A record that moves meanwhile may be missed, or met twice.
func (s *Store) ScanInTurns(ctx context.Context, want func(search.Ref) bool, visit func(stored.Entry)) error {
	var files []search.File
	err := s.Read(ctx, func(tx *Tx) error {
		files = tx.catalog.index.Files()
		return nil
	})
	if err != nil {
		return err
	}
	for turn := range slices.Chunk(files, turnFiles) {
		var entries []stored.Entry
		err := s.Read(ctx, func(tx *Tx) error {
			entries = nil
			return tx.catalog.scan(turn, want, func(entry stored.Entry) { entries = append(entries, entry) })
		})
		if err != nil {
			return err
		}
		for _, entry := range entries {
			visit(entry)
		}
	}
	return nil
}
