package job_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"ganglion/kit/durable"
	"ganglion/kit/job"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

type record struct {
	Version int       `json:"version"`
	State   job.State `json:"state"`
	Steps   int       `json:"steps"`
}

func newStore(t *testing.T) job.Store[record] {
	return job.Store[record]{
		Dir:     filepath.Join(t.TempDir(), "runs"),
		Version: 1,
		New:     func(string) *record { return &record{Version: 1} },
		State:   func(r *record) job.State { return r.State },
	}
}

// begin stores a run in a state, and holds it.
func begin(t *testing.T, store job.Store[record], id string, state job.State) *job.Run[record] {
	t.Helper()
	run, err := store.TakeOrNew(t.Context(), id, 0)
	sdktest.NoError(t, err)
	t.Cleanup(run.Release)
	run.Record.State = state
	sdktest.NoError(t, run.Save())
	return run
}

func untilEnded(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestOneDriverAtATimeAndOnlySavedChangesLast(t *testing.T) {
	store := newStore(t)
	first := begin(t, store, "a", job.Running)
	_, err := store.Take(t.Context(), "a", 0)
	sdktest.Equal(t, err, job.ErrHeld)

	first.Record.Steps = 1
	sdktest.NoError(t, first.Save())
	first.Record.Steps = 2
	sdktest.NoError(t, first.Reload())
	sdktest.Equal(t, first.Record.Steps, 1)
	first.Record.Steps = 3
	first.Release()

	second, err := store.Take(t.Context(), "a", 0)
	sdktest.NoError(t, err)
	defer second.Release()
	sdktest.Equal(t, *second.Record, record{Version: 1, State: job.Running, Steps: 1})
}

func TestAnUnknownIDLeavesNothingBehind(t *testing.T) {
	store := newStore(t)
	for _, id := range []string{"missing", "", ".", "..", "../other", "a/b"} {
		_, err := store.Take(t.Context(), id, 0)
		sdktest.Equal(t, err, job.ErrNotFound)
		_, err = store.Stop(t.Context(), id, nil)
		sdktest.Equal(t, err, job.ErrNotFound)
	}
	_, err := store.TakeOrNew(t.Context(), "../other", 0)
	sdktest.Equal(t, err, job.ErrNotFound)
	left, _ := os.ReadDir(filepath.Dir(store.Dir))
	sdktest.Equal(t, len(left), 0)
}

func TestListingTellsOrphansAndDamage(t *testing.T) {
	store := newStore(t)
	begin(t, store, "driven", job.Running)
	begin(t, store, "orphan", job.Running).Release()
	begin(t, store, "over", job.Over).Release()
	sdktest.NoError(t, durable.Write(store.Path("broken"), []byte("{")))
	sdktest.NoError(t, store.Write("newer", &record{Version: 2}))
	sdktest.NoError(t, os.Mkdir(store.Folder("unsaved"), 0o700))
	sdktest.NoError(t, durable.Write(filepath.Join(store.Dir, ".lock"), nil))

	runs, damage := store.ObserveAll(t.Context())
	states := map[string]job.State{}
	for _, entry := range runs {
		states[entry.ID] = entry.State
	}
	sdktest.Equal(t, states, map[string]job.State{"driven": job.Running, "orphan": job.Orphaned, "over": job.Over})
	sdktest.Equal(t, len(damage), 2)
	sdktest.Holds(t, damage, store.Path("broken")+" is damaged", "a newer Ganglion")

	_, err := store.TakeOrNew(t.Context(), "broken", 0)
	sdktest.Equal(t, sdk.HasCode(err, sdk.Storage), true)
	sdktest.Equal(t, store.Lease("broken").Held(t.Context()), false)
}

func TestEndings(t *testing.T) {
	returning := func(err error) func(context.Context) error { return func(context.Context) error { return err } }
	for name, c := range map[string]struct {
		stop, cancel bool
		work         func(context.Context) error
		want         job.Cause
	}{
		"done":                      {work: returning(nil), want: job.Done},
		"failed":                    {work: returning(errors.New("no")), want: job.Failed},
		"a step's own timeout":      {work: returning(context.DeadlineExceeded), want: job.Failed},
		"over budget":               {work: returning(job.ErrOverBudget), want: job.OverBudget},
		"stopped":                   {stop: true, work: untilEnded, want: job.Stopped},
		"stopped with no error":     {stop: true, work: returning(nil), want: job.Stopped},
		"the caller went away":      {cancel: true, work: untilEnded, want: job.Interrupted},
		"the host went away":        {work: returning(&sdk.Error{Code: sdk.Canceled}), want: job.Interrupted},
		"done as the caller leaves": {cancel: true, work: returning(nil), want: job.Done},
	} {
		t.Run(name, func(t *testing.T) {
			store := newStore(t)
			run := begin(t, store, "a", job.Running)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if c.stop {
				sdktest.NoError(t, store.RequestStop("a"))
			}
			if c.cancel {
				cancel()
			}
			sdktest.Equal(t, run.Drive(ctx, c.work).Cause, c.want)
		})
	}
}

func TestStopReturnsOnceTheDriverHasSavedTheEnd(t *testing.T) {
	store := newStore(t)
	run := begin(t, store, "a", job.Running)
	saved := make(chan error)
	go func() {
		run.Drive(t.Context(), untilEnded)
		run.Record.State = job.Over
		saved <- run.Save()
	}()
	last, err := store.Stop(t.Context(), "a", func(*job.Run[record]) error { return errors.New("it has a driver") })
	sdktest.NoError(t, errors.Join(err, <-saved))
	sdktest.Equal(t, last.State, job.Over)
}

func TestStopSettlesARunWithNoDriverAndStandsUntilCleared(t *testing.T) {
	store := newStore(t)
	begin(t, store, "a", job.Running).Release()
	last, err := store.Stop(t.Context(), "a", func(run *job.Run[record]) error {
		run.Record.State = job.Resting
		return run.Save()
	})
	sdktest.NoError(t, err)
	sdktest.Equal(t, last.State, job.Resting)

	run := begin(t, store, "a", job.Running)
	look := func(ctx context.Context) error { return ctx.Err() }
	sdktest.Equal(t, run.Drive(t.Context(), look).Cause, job.Stopped)
	sdktest.NoError(t, run.ClearStop())
	sdktest.Equal(t, run.Drive(t.Context(), look).Cause, job.Done)
}

func TestStopGivesUpWithItsContext(t *testing.T) {
	store := newStore(t)
	begin(t, store, "a", job.Running)
	ctx, cancel := context.WithTimeout(t.Context(), 3*job.Poll)
	defer cancel()
	_, err := store.Stop(ctx, "a", nil)
	sdktest.Equal(t, err, job.ErrHeld)
	sdktest.Equal(t, err, context.DeadlineExceeded)
}

func TestResumeTakesUpOrphansOnce(t *testing.T) {
	store := newStore(t)
	group := job.NewGroup()
	begin(t, store, "orphan", job.Running).Release()
	begin(t, store, "resting", job.Resting).Release()
	ending := begin(t, store, "ending", job.Running)

	asked := make(chan bool, 20)
	driven := make(chan string, 20)
	running := func(r *record) bool {
		asked <- true
		return r.State == job.Running
	}
	for range 2 {
		store.Resume(group, running, func(_ context.Context, run *job.Run[record]) { driven <- run.ID })
	}
	ending.Record.State = job.Over
	sdktest.NoError(t, ending.Save())
	ending.Release()

	const listed, taken = 3, 2
	sdktest.Eventually(t, "both runs to be taken", func() bool { return len(asked) >= listed+taken })
	sdktest.NoError(t, group.Close())
	sdktest.Equal(t, len(asked), listed+taken)
	sdktest.Equal(t, len(driven), 1)
	sdktest.Equal(t, <-driven, "orphan")
	sdktest.Equal(t, store.Lease("orphan").Held(t.Context()), false)
}
