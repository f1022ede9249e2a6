package search

import (
	"context"
	"errors"

	"ganglion/kit/durable"
)

const staleRetries = 5

// Gate is the way into a store whose files an Index follows. It lets in one goroutine at a time.
type Gate struct {
	lockFile string
	refresh  func(force bool) error
	turn     chan struct{} // A lock that a deadline can give up on.
}

// NewGate takes the writers' lock file, and what brings the store up to date. That is forced after ErrStale.
func NewGate(lockFile string, refresh func(force bool) error) Gate {
	return Gate{lockFile, refresh, make(chan struct{}, 1)}
}

// Read runs work on an up-to-date store, again if a file changed under it.
func (g Gate) Read(ctx context.Context, work func() error) (err error) {
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for try := range staleRetries {
		err = g.refresh(try > 0)
		if err == nil {
			err = work()
		}
		if !errors.Is(err, ErrStale) {
			break
		}
	}
	return err
}

// Write is Read with every other writer of ours kept out, in this process and in others.
func (g Gate) Write(ctx context.Context, work func() error) error {
	unlock, err := durable.Lock(ctx, g.lockFile)
	if err != nil {
		return err
	}
	defer unlock()
	return g.Read(ctx, work)
}
