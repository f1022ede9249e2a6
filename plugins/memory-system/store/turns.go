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
)

const (
	// tidyWait is how long a reader waits for the writers' lock, to do what is left over from an upgrade, a crash or a copied file.
	tidyWait = 20 * time.Millisecond
	// One turn of long work changes this much, which takes about a tenth of a second.
	turnBytes, turnFiles = 256 << 10, 8
	// betweenTurns lets in a writer of another process, who tries the lock every 2 ms.
	betweenTurns = 8 * time.Millisecond
)

// Write runs work with every other writer kept out.
func (s *Store) Write(ctx context.Context, work func() error) error {
	return s.Gate.Write(ctx, func() error {
		for _, step := range []func() error{s.finishMoves, s.upgrade, s.dropOutdated} {
			if err := step(); err != nil {
				return err
			}
		}
		return work()
	})
}

// Read runs work on an up-to-date store.
func (s *Store) Read(ctx context.Context, work func() error) error {
	if s.isMoving() || !s.isUpgraded() && s.exists() {
		s.tidy(ctx)
	}
	err := s.Gate.Read(ctx, work)
	if s.copies.hasOutdated() {
		s.tidy(ctx)
	}
	return err
}

func (s *Store) tidy(ctx context.Context) {
	brief, cancel := context.WithTimeout(ctx, tidyWait)
	defer cancel()
	_ = s.Write(brief, func() error { return nil }) // Reading goes on without, also on a full disk.
}

// LockLongWork keeps two imports or cleanups from planning against each other. Short writes go on meanwhile.
func (s *Store) LockLongWork(ctx context.Context) (unlock func(), err error) {
	return durable.Lock(ctx, s.path(".long-work.lock"))
}

// Step is one change of long work. The store may have changed since it was planned, and it may be applied again, so Apply checks first.
type Step struct {
	File  string // Where it writes, or anything that is the same for steps that write to one file.
	Size  int    // About how many bytes.
	Apply func(*Batch) error
}

// StepFor gives the place and size of a step that adds or changes a record.
func (s *Store) StepFor(record Record, apply func(*Batch) error) Step {
	const lineBytes, sealingBytes = 150, 1000 // Sealing takes as long as writing that many.
	step := Step{record.Time.In(s.zone).Format(time.DateOnly), lineBytes + len(record.Text), apply}
	if record.Privacy == api.P0 {
		step.Size += sealingBytes
	}
	return step
}

// WriteInTurns applies steps a few at a time, so that nobody who says "remember" waits for all of them. Call it outside the store.
func (s *Store) WriteInTurns(ctx context.Context, steps []Step) error {
	slices.SortStableFunc(steps, func(a, b Step) int { return strings.Compare(a.File, b.File) })
	for len(steps) > 0 {
		turn := steps[:turnLength(steps)]
		steps = steps[len(turn):]
		if err := s.Write(ctx, func() error { return s.apply(turn) }); err != nil {
			return err
		}
		if len(steps) > 0 {
			_ = job.Sleep(ctx, betweenTurns) // The next Write says if it has ended.
		}
	}
	return s.compact(ctx)
}

func turnLength(steps []Step) int {
	size, files := 0, 0
	for i, step := range steps {
		if i == 0 || step.File != steps[i-1].File {
			files++
		}
		if size >= turnBytes || files > turnFiles {
			return i
		}
		size += step.Size
	}
	return len(steps)
}

func (s *Store) apply(steps []Step) error {
	batch := s.Begin()
	for _, step := range steps {
		if err := step.Apply(batch); err != nil {
			return err
		}
	}
	return batch.Commit()
}

// compact takes the lock, or it could store the terms of a memory that another process is forgetting.
func (s *Store) compact(ctx context.Context) error {
	for more := true; more; {
		if err := s.Write(ctx, func() error { more = s.index.Compact(); return nil }); err != nil {
			return err
		}
		if more {
			_ = job.Sleep(ctx, betweenTurns)
		}
	}
	return nil
}

// ScanInTurns is Scan for long work. A record that moves meanwhile may be missed, or met twice. Call it outside the store.
func (s *Store) ScanInTurns(ctx context.Context, want func(search.Ref) bool, visit func(Entry)) error {
	var files []search.File
	if err := s.Read(ctx, func() error { files = s.index.Files(); return nil }); err != nil {
		return err
	}
	for turn := range slices.Chunk(files, turnFiles) {
		var entries []Entry
		err := s.Read(ctx, func() error {
			entries = nil
			return s.scanFiles(turn, want, func(entry Entry) { entries = append(entries, entry) })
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
