package job

import (
	"context"
	"sync"
	"time"
)

// Group is a plugin's goroutines. It holds a context because they outlive the calls that start them.
type Group struct {
	ctx     context.Context //nolint:containedctx // It is the life of the goroutines, and no request's.
	cancel  context.CancelFunc
	running sync.WaitGroup
	resumed sync.Map // The folders that Store.Resume has looked in.
}

// NewGroup returns an open group.
func NewGroup() *Group {
	ctx, cancel := context.WithCancel(context.Background())
	return &Group{ctx: ctx, cancel: cancel}
}

// Go runs work until the group closes.
func (g *Group) Go(work func(context.Context)) { g.running.Go(func() { work(g.ctx) }) }

// Close cancels the work and waits for it.
func (g *Group) Close() error {
	g.cancel()
	g.running.Wait()
	return nil
}

// Sleep returns early, with an error, if ctx ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}
