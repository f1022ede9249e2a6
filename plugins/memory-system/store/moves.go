package store

import (
	"context"
	"slices"
	"time"

	"ganglion/internal/durable"
	"ganglion/internal/search"
	"ganglion/plugins/memory-system/api"
)

const (
	// movesFile exists while records move between tiers, so that the copies which a crash leaves can be told apart.
	movesFile = ".moves.jsonl"
	// moverWait is for a reader that finds the mover still at work.
	moverWait = 20 * time.Millisecond
)

type move struct {
	ID string   `json:"id"`
	To api.Tier `json:"to"`
}

// Write runs work with every other writer kept out.
func (s *Store) Write(ctx context.Context, work func() error) error {
	return s.Gate.Write(ctx, func() error {
		if err := s.finishMoves(); err != nil {
			return err
		}
		return work()
	})
}

// Read runs work on an up-to-date store.
func (s *Store) Read(ctx context.Context, work func() error) error {
	if s.isMoving() {
		brief, cancel := context.WithTimeout(ctx, moverWait)
		defer cancel()
		_ = s.Write(brief, func() error { return nil }) // Reading goes on without, also on a full disk.
	}
	return s.Gate.Read(ctx, work)
}

func (s *Store) isMoving() bool { return search.Stat(s.path(movesFile)) != search.File{} }

func (s *Store) finishMoves() error {
	if !s.isMoving() {
		return nil
	}
	moves, err := durable.ReadLines[move](s.path(movesFile))
	if err == nil {
		err = s.refresh(true)
	}
	if err != nil {
		return err
	}
	batch := s.Begin()
	for _, m := range moves {
		copies, err := s.ByID(m.ID)
		if err != nil {
			return err
		}
		arrived := func(entry Entry) bool { return entry.Tier == m.To }
		if slices.ContainsFunc(copies, arrived) {
			for _, left := range slices.DeleteFunc(copies, arrived) {
				batch.Remove(left)
			}
		}
	}
	if err := batch.Commit(); err != nil {
		return err
	}
	return durable.Remove(s.path(movesFile))
}
