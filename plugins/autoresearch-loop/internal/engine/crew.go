package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
)

// lookUp is how often a crew looks for steering, and for a lane whose turn has come.
const lookUp = 100 * time.Millisecond

// crew keeps a run's lanes busy. The agent's turns and the trials run in goroutines of their own, on copies of the record.
// Each hands back what is to be done next, and only the goroutine in work does that, so the record needs no lock.
type crew struct {
	*driver
	launches bool // It starts new attempts, and does not only judge those that there are.

	next    chan func() error
	busy    map[int]bool // The lanes that have a goroutine.
	places  []string     // Those that are free; see measure.Places.
	writing int          // The agent's turns that are under way.
	// lastLaunch is when the latest of them began.
	lastLaunch time.Time
	// bestTree is the record's HeadTree, for the trials to see.
	bestTree atomic.Pointer[string]
}

func newCrew(d *driver, launches bool) *crew {
	return &crew{driver: d, launches: launches, next: make(chan func() error), busy: map[int]bool{}, places: measure.Places(d.run, d.devices)}
}

// work returns when nothing is in flight and nothing more may start, or the verify has been made to pass.
func (c *crew) work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer c.disband(cancel)
	tick := time.NewTicker(lookUp)
	defer tick.Stop()
	for !hasConverged(c.run) {
		if err := c.assign(ctx); err != nil || len(c.run.Flights) == 0 {
			return err
		}
		select {
		case next := <-c.next:
			if err := next(); err != nil {
				return err
			}
		case <-tick.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// disband ends the goroutines. What they hand back then only counts what they have used.
func (c *crew) disband(cancel context.CancelFunc) {
	cancel()
	for len(c.busy) > 0 {
		_ = (<-c.next)() // It is the cancellation.
	}
}

// inBackground runs slow in a goroutine, and later the function that it gives.
func (c *crew) inBackground(lane int, slow func() (then func() error)) {
	c.busy[lane] = true
	go func() {
		then := slow()
		c.next <- func() error {
			delete(c.busy, lane)
			return then()
		}
	}()
}

// assign starts the trials that have a place, oldest first, and then new attempts.
func (c *crew) assign(ctx context.Context) error {
	if err := c.takeInSteering(); err != nil {
		return err
	}
	c.bestTree.Store(new(c.run.HeadTree))
	for _, flight := range slices.Clone(c.run.Flights) {
		if flight.Tree != "" && !c.busy[flight.Lane] && len(c.places) > 0 && (flight.Trial != nil || c.canAfford(len(c.busy)-c.writing)) {
			if err := c.measure(ctx, flight.Lane); err != nil {
				return err
			}
		}
	}
	for lane := range c.run.Lanes() {
		if c.run.Flight(lane) == nil && c.mayLaunch() {
			if err := c.launch(ctx, lane); err != nil {
				return err
			}
		}
	}
	return nil
}

// canAfford reports whether the runs that are left would see one more idea through, and some others too if all were gains.
// So the lanes close one by one as the budget ends, and do not all run dry together.
func (c *crew) canAfford(others int) bool {
	const withARetrial = 2
	return others == 0 || c.purse.Left() >= withARetrial*measure.RunsToKeep(c.run)*(others+1)
}

func (c *crew) mayLaunch() bool {
	r := c.run
	inFlight := len(r.Flights)
	if !c.launches || stopReason(r) != "" || r.Iteration+inFlight >= r.Settings.MaxIterations {
		return false
	}
	if !c.canAfford(inFlight) {
		return false
	}
	// An attempt can only be told of those that are written. It waits for that unless it has an idea of its own
	// from the backlog, or for longer than the lanes can spare.
	spare := min(time.Minute, time.Duration(float64(time.Minute)/max(r.RunsPerMinute, 1)))
	return c.writing == 0 || len(r.Ideas) > 0 || time.Since(c.lastLaunch) >= spare
}

// launch has the agent make an edit in a lane.
func (c *crew) launch(ctx context.Context, number int) error {
	r := c.run
	r.Launch(number)
	lane := r.InLane(number)
	if err := resetEdits(ctx, lane); err != nil {
		return err
	}
	prompt := c.briefFor(ctx, lane)
	if err := c.saver.checkpoint(); err != nil { // So that a watcher sees it in flight.
		return err
	}
	c.writing++
	c.lastLaunch = time.Now()
	c.inBackground(number, func() func() error {
		reply, agentErr := c.agent.edit(ctx, lane, prompt)
		return func() error {
			c.writing--
			countCost(r, prompt, reply, agentErr)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if sdk.HasCode(agentErr, sdk.Canceled) {
				return agentErr
			}
			return c.takeEdit(ctx, number, reply.Text, agentErr)
		}
	})
	return nil
}

// measure starts the trial of a lane's edit, unless that is refused as it is.
func (c *crew) measure(ctx context.Context, number int) error {
	r := c.run
	candidate, refusal, err := c.examine(ctx, r.Flight(number))
	if err != nil {
		return err
	}
	if refusal != nil {
		return c.land(ctx, number, measure.Outcome{Attempt: *refusal})
	}
	flight := *r.Flight(number)
	place := c.places[0]
	c.places = c.places[1:]
	round := measure.Round{Seed: flight.Trial.Seed, Device: place, Purse: c.purse, Clock: c.clock}
	round.Overtaken = func() bool { return *c.bestTree.Load() != flight.BaseTree }
	bench := measure.NewBench(c.machine, r.AsOf(flight), round)
	c.inBackground(number, func() func() error {
		outcome, err := measure.NewMeter(bench).Try(ctx, candidate)
		return func() error {
			c.places = append(c.places, place)
			r.VerifyRuns += bench.VerifyRuns()
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			return c.conclude(ctx, r.Flight(number), outcome, bench.VerifyRuns())
		}
	})
	return nil
}

// conclude lands a flight, unless it was winning against a best that is no longer the best. It then waits for a new trial.
func (c *crew) conclude(ctx context.Context, flight *record.Flight, outcome measure.Outcome, runs int) error {
	r := c.run
	flight.Runs += runs
	flight.Trial = nil
	isCurrent := flight.BaseTree == r.HeadTree
	outcome.Learn(r, isCurrent)
	if outcome.Overtaken || outcome.Result == api.Keep && !isCurrent {
		return errors.Join(c.saver.checkpoint(), measure.RemoveJobs(ctx, r))
	}
	if outcome.Reason == api.OutOfRuns {
		r.ReturnIdea(flight.Summary)
	}
	return c.land(ctx, flight.Lane, outcome)
}
