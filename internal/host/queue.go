package host

import (
	"context"
	"sync"
	"time"
)

const (
	// maxQueued is about a second's work for a healthy plugin.
	maxQueued = 512
	// lull is how long new work is held after the last of it came. Observers that start at once take the cores from the reply.
	lull = 2 * time.Millisecond
	// lastEventsWait is under the time that the entry gives a host to end.
	lastEventsWait = 3 * time.Second
)

// queue does a plugin's observing, one event after another.
type queue struct {
	mu     sync.Mutex
	length int
	last   chan struct{} // Closed when the newest work is done.
	held   chan struct{} // Closed to release the work that waits for a lull. Nil when none does.
	timer  *time.Timer
}

// add does not wait, unless the queue is full. Then it waits for room, so that a flood slows down and loses nothing.
func (q *queue) add(ctx context.Context, work func()) error {
	if q.size() >= maxQueued {
		if err := q.drain(ctx); err != nil {
			return err
		}
	}
	q.push(work)
	return nil
}

// push adds work however full the queue is.
func (q *queue) push(work func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held == nil {
		q.held = make(chan struct{})
		q.timer = time.AfterFunc(lull, q.release)
	}
	q.timer.Reset(lull)
	held := q.held
	previous := q.last
	done := make(chan struct{})
	q.last = done
	q.length++
	go func() {
		defer close(done)
		<-held
		if previous != nil {
			<-previous
		}
		work()
		q.mu.Lock()
		defer q.mu.Unlock()
		q.length--
	}()
}

// release lets the work start with no more wait.
func (q *queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held != nil {
		q.timer.Stop()
		close(q.held)
		q.held = nil
	}
}

// drain waits for the work that has been added so far.
func (q *queue) drain(ctx context.Context) error {
	q.release()
	q.mu.Lock()
	last := q.last
	q.mu.Unlock()
	if last == nil {
		return nil
	}
	select {
	case <-last:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Drain waits until every plugin has seen the events that were queued for it.
func (h *Host) Drain(ctx context.Context) error {
	h.Release()
	for _, p := range h.plugins {
		if err := p.queue.drain(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) size() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.length
}

// Release has all the observers start side by side, for a caller who is about to wait for them one by one.
func (h *Host) Release() {
	for _, p := range h.plugins {
		p.queue.release()
	}
}
