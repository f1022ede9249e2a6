// Package job holds what long work needs: goroutines that end with their
// plugin, and a lease by which one process drives the work and any can stop it.
package job

import (
	"context"
	"sync"
	"time"
)

// Group is a plugin's goroutines.
type Group struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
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
