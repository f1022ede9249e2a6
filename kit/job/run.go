package job

import (
	"context"
	"errors"

	"ganglion/sdk"
)

// A Run is a run in the hands of the one process that has its lease. Change Record, call Save, and call Release at the end.
type Run[R any] struct {
	ID     string
	Record *R

	store   Store[R]
	release func()
}

// Save replaces the stored record. A crash leaves the old one or the new.
func (r *Run[R]) Save() error { return r.store.Write(r.ID, r.Record) }

// Reload drops the changes to Record since the last Save.
func (r *Run[R]) Reload() error {
	stored, err := r.store.Read(r.ID)
	if err == nil {
		*r.Record = *stored.Record
	}
	return err
}

// Release lets another driver take the run. It saves nothing, and may be called more than once.
func (r *Run[R]) Release() { r.release() }

// ClearStop withdraws a request to stop, so that a stopped run can be driven again.
func (r *Run[R]) ClearStop() error { return r.store.Lease(r.ID).ClearStop() }

// Cause is why work ended.
type Cause int

// The causes. A stop comes first, even if the work returned no error.
const (
	Done        Cause = iota // The work returned no error.
	Stopped                  // Someone asked for a stop.
	Interrupted              // The caller or the host went away. Leave the record Running, so that the run is resumed.
	OverBudget               // The work returned ErrOverBudget.
	Failed                   // The work returned another error.
)

// An Ending is how work ended, with the error that it returned.
type Ending struct {
	Cause Cause
	Err   error
}

// Drive calls work with a context that also ends when a stop is requested. It saves nothing: record the ending, and then Save.
func (r *Run[R]) Drive(ctx context.Context, work func(context.Context) error) Ending {
	stoppable, cancel := r.store.Lease(r.ID).Watch(ctx)
	defer cancel()
	err := work(stoppable)
	return Ending{causeOf(stoppable, err), err}
}

func causeOf(ctx context.Context, err error) Cause {
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, ErrStopped):
		return Stopped
	case err == nil:
		return Done
	case cause != nil || sdk.HasCode(err, sdk.Canceled):
		return Interrupted
	case errors.Is(err, ErrOverBudget):
		return OverBudget
	}
	return Failed
}
