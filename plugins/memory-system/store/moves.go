package store

import (
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
)

const (
	// movesFile exists while records move between tiers, so that the copies which a crash leaves can be told apart.
	movesFile = ".moves.jsonl"
)

type move struct {
	ID string   `json:"id"`
	To api.Tier `json:"to"`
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
