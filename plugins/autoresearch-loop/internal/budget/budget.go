// Package budget counts what a run's lanes use together: verify runs and time. A nil Purse or Clock sets no limit.
package budget

import (
	"context"
	"errors"
	"sync"
	"time"

	"ganglion/kit/job"
)

// The ends of a budget.
var (
	ErrOutOfRuns = errors.New("the run has used its verify runs")
	ErrOutOfTime = errors.New("the run's time is up")
)

// A Purse holds the verify runs that are left.
type Purse struct {
	mu           sync.Mutex
	limit, spent int
}

// NewPurse is for a run that has spent some already.
func NewPurse(spent int) *Purse { return &Purse{spent: spent} }

// SetLimit counts those that are spent too.
func (p *Purse) SetLimit(limit int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit = limit
}

// Spend takes one run, or fails with ErrOutOfRuns.
func (p *Purse) Spend() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spent >= p.limit {
		return ErrOutOfRuns
	}
	p.spent++
	return nil
}

// Left counts the runs that no lane has taken.
func (p *Purse) Left() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.limit - p.spent
}

// A Clock counts the time that a run works. It stands still while its jobs wait in a queue and none of them runs.
type Clock struct {
	mu              sync.Mutex
	worked, limit   time.Duration
	countedUntil    time.Time
	queued, running int
}

// NewClock starts from the time that has been worked before.
func NewClock(worked time.Duration) *Clock { return &Clock{worked: worked, countedUntil: time.Now()} }

// update brings the count up to now, and then makes a change.
func (c *Clock) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if c.queued == 0 || c.running > 0 {
		c.worked += now.Sub(c.countedUntil)
	}
	c.countedUntil = now
	change()
}

// Worked is the time so far.
func (c *Clock) Worked() (worked time.Duration) {
	c.update(func() { worked = c.worked })
	return worked
}

// SetLimit counts the time so far too.
func (c *Clock) SetLimit(limit time.Duration) { c.update(func() { c.limit = limit }) }

// Queue notes a job that waits. Call started if it starts, and ended in any case.
func (c *Clock) Queue() (started, ended func()) {
	if c == nil {
		return func() {}, func() {}
	}
	c.update(func() { c.queued++ })
	started = sync.OnceFunc(func() {
		c.update(func() {
			c.queued--
			c.running++
		})
	})
	return started, func() {
		started()
		c.update(func() { c.running-- })
	}
}

// Watch gives a context that ends, with ErrOutOfTime, when the limit is reached.
func (c *Clock) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	check := func() {
		if c.worked >= c.limit {
			cancel(ErrOutOfTime)
		}
	}
	c.update(check)
	go func() {
		for job.Sleep(ctx, job.Poll) == nil {
			c.update(check)
		}
	}()
	return ctx, func() { cancel(nil) }
}
