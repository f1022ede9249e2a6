// Package engine drives runs: it starts, steps, resumes, stops, applies and cleans them.
//
// An Engine is shared by all calls. To change a run it takes the run's lease, and makes a driver that lives as long as that.
package engine

import (
	"context"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/budget"
	"ganglion/plugins/autoresearch-loop/internal/lessons"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/mirror"
	"ganglion/plugins/autoresearch-loop/internal/notify"
	"ganglion/plugins/autoresearch-loop/internal/plan"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Engine is what all runs share. Set every field.
type Engine struct {
	Host    sdk.Host
	Store   record.Store
	Mirror  mirror.File
	Planner plan.Planner
	Machine measure.Machine
	Agent   AgentLimits
	// Background holds the runs in the Gateway, which outlive the calls that start them.
	Background *job.Group
}

func (e *Engine) newDriver(lease *record.Lease) *driver {
	r := lease.Record
	clock := budget.NewClock(time.Duration(r.Seconds * float64(time.Second)))
	return &driver{
		run:      r,
		lease:    lease,
		saver:    &saver{lease: lease, mirror: e.Mirror, clock: clock},
		agent:    agent{host: e.Host, limits: e.Agent},
		machine:  e.Machine,
		clock:    clock,
		owner:    notify.NewOwner(e.Host, r),
		notebook: lessons.NewNotebook(e.Host, e.Store, r),
	}
}

// create stores a planned run and takes its lease.
func (e *Engine) create(ctx context.Context, r *record.Record) (*driver, error) {
	var created *driver
	err := e.Store.WithLock(ctx, r.Origin.Agent, func() error {
		if err := e.requireIdleRepo(ctx, r); err != nil {
			return err
		}
		lease, err := e.Store.TakeNew(ctx, r)
		if err != nil {
			return err
		}
		d := e.newDriver(lease)
		if err := d.saver.save(); err != nil {
			lease.Release()
			return err
		}
		created = d
		return nil
	})
	return created, err
}

// requireIdleRepo refuses a second run in one repository, since the two would disturb each other's timings.
func (e *Engine) requireIdleRepo(ctx context.Context, r *record.Record) error {
	for _, other := range e.Store.Readable(ctx, r.Origin.Agent) {
		if other.Status != api.Running || other.Checkout.Common != r.Checkout.Common {
			continue
		}
		lease, err := e.Store.Take(ctx, other, time.Second) // Its driver may be about to let go.
		if err != nil {
			return err
		}
		lease.Release()
	}
	return nil
}

// take leases the run that the caller means.
func (e *Engine) take(ctx context.Context, caller sdk.Caller, which api.Which) (*driver, error) {
	r, err := e.Store.Find(ctx, caller, which)
	if err != nil {
		return nil, err
	}
	if r.Imported != nil {
		return nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s was imported from %s, and is only a record", "%s 导入自 %s，只是一份记录", r.ID, r.Imported.Path),
			lang.T("It has no branch to resume, apply or clean. Start a new run with `ganglion loop start`.",
				"它没有可继续、应用或清理的分支。请用 `ganglion loop start` 开始新的迭代。"))
	}
	lease, err := e.Store.Take(ctx, r, job.Patience)
	if err != nil {
		return nil, err
	}
	return e.newDriver(lease), nil
}

// takeEnded is take for a run that must be over.
func (e *Engine) takeEnded(ctx context.Context, caller sdk.Caller, which api.Which) (*driver, error) {
	d, err := e.take(ctx, caller, which)
	if err != nil {
		return nil, err
	}
	if !d.run.Status.Over() {
		d.lease.Release()
		return nil, sdk.Fail(sdk.Unavailable,
			lang.T("%s has not ended", "%s 还没有结束", d.run.ID),
			lang.T("End it first, with `ganglion loop stop %s`.", "请先用 `ganglion loop stop %s` 结束它。", d.run.ID))
	}
	return d, nil
}
