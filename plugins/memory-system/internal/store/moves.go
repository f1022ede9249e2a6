package store

import (
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
)

// movesFile exists while records move between tiers, so that the copies which a crash leaves can be told apart.
const movesFile = ".moves.jsonl"

type move struct {
	ID string   `json:"id"`
	To api.Tier `json:"to"`
}

func isMoving(c *catalog) bool { return c.has(movesFile) }

// whileMoving keeps the moves on disk until work has made them.
func whileMoving(c *catalog, moves []move, work func() error) error {
	if len(moves) == 0 {
		return work()
	}
	if err := durable.WriteLines(c.path(movesFile), moves); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return durable.Remove(c.path(movesFile))
}

// finishMoves removes the lines that a crash left behind of records that have reached their new tier.
func finishMoves(tx *Tx) error {
	if !isMoving(tx.catalog) {
		return nil
	}
	moves, err := durable.ReadLines[move](tx.catalog.path(movesFile))
	if err != nil {
		return err
	}
	if err := tx.refresh(true); err != nil {
		return err
	}
	batch := tx.Begin()
	for _, m := range moves {
		lines, err := tx.ByID(m.ID)
		if err != nil {
			return err
		}
		arrived := func(entry stored.Entry) bool { return entry.Tier == m.To }
		if slices.ContainsFunc(lines, arrived) {
			for _, left := range slices.DeleteFunc(lines, arrived) {
				batch.Remove(left)
			}
		}
	}
	if err := commit(batch); err != nil {
		return err
	}
	return durable.Remove(tx.catalog.path(movesFile))
}
