package job

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"ganglion/kit/durable"
)

// Poll is how often a driver looks for a request to stop.
const Poll = 50 * time.Millisecond

var (
	// ErrHeld means that another driver has the lease.
	ErrHeld = errors.New("another process is doing this work")
	// ErrStopped is the cause of a context that RequestStop ended.
	ErrStopped = errors.New("the work was stopped")
)

// Lease is the folder of one piece of work.
type Lease string

func (l Lease) stopFile() string { return filepath.Join(string(l), ".stop") }

// Take waits up to patience for the lease. The system releases it too if the process dies.
func (l Lease) Take(ctx context.Context, patience time.Duration) (release func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	path := filepath.Join(string(l), ".lease")
	release, err = durable.Lock(waiting, path)
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return release, err
	}
	// A slow disk can use up the patience before the first try.
	release, err = durable.TryLock(path)
	if release == nil && err == nil {
		return nil, ErrHeld
	}
	return release, err
}

// Held reports whether some process is driving the work.
func (l Lease) Held(ctx context.Context) bool {
	release, err := l.Take(ctx, Poll)
	if err == nil {
		release()
	}
	return errors.Is(err, ErrHeld)
}

// RequestStop stands until ClearStop, across restarts.
func (l Lease) RequestStop() error { return durable.Write(l.stopFile(), nil) }

// ClearStop lets the work run again.
func (l Lease) ClearStop() error { return durable.Remove(l.stopFile()) }

// StopRequested reports whether a request stands.
func (l Lease) StopRequested() bool {
	_, err := os.Stat(l.stopFile())
	return err == nil
}

// Watch gives a context that ends, with ErrStopped, when a stop is requested.
func (l Lease) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if l.StopRequested() {
		cancel(ErrStopped)
	}
	go func() {
		for Sleep(ctx, Poll) == nil {
			if l.StopRequested() {
				cancel(ErrStopped)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
