// Package scheduler runs the jobs that are due, one at a time, and says when each is tried next.
package scheduler

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/plugins/heartbeat/internal/runner"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A Clock gives the time in the user's zone. It stands still when a call has named the time.
type Clock func() time.Time

// A Scheduler drives one agent's jobs.
type Scheduler struct {
	List     *jobs.List
	Store    jobs.Store
	Runner   *runner.Runner
	Notifier notify.Notifier
	Activity *activity.Recorder
	// TellOfRoutines lets the trouble of a built-in job reach the owner too.
	TellOfRoutines func() bool
}

// IsIdle reports, from two small files and with no write, that a tick would do nothing.
func (s Scheduler) IsIdle(now time.Time) (bool, error) {
	all, _ := s.List.All()
	return s.isIdle(all, now)
}

func (s Scheduler) isIdle(all []jobs.Job, now time.Time) (bool, error) {
	state, err := s.Store.Read(now)
	if err != nil {
		return false, err
	}
	for _, j := range all {
		changed := state.Refresh(j, now)
		st := state.Jobs[j.Key]
		if changed || isDue(j, st, now) || !st.Started.IsZero() {
			return false, nil
		}
	}
	return len(state.Held) == 0 || s.Notifier.IsQuiet(now), nil
}

func isDue(j jobs.Job, st *jobs.JobState, now time.Time) bool {
	return !j.Off && !st.Paused && !st.Blocked && !st.Next().After(now)
}

// plan is what a tick looks at.
type plan struct {
	jobs []jobs.Job
	// forced has them run, due or not.
	forced bool
	// complete says that these are all the jobs, so that the state of any other can go.
	complete bool
}

// Tick runs what is due, or else the one job that is named, due or not. It does nothing while another tick runs.
func (s Scheduler) Tick(ctx context.Context, caller sdk.Caller, clock Clock, name string) (api.Ticked, error) {
	all, problems := s.List.All()
	result := api.Ticked{Ran: []api.Ran{}, Problems: jobs.Lines(problems, caller.Lang)}
	work := plan{jobs: all, complete: len(problems) == 0}
	if name != "" {
		named, err := s.List.Find(name)
		if err != nil {
			return result, err
		}
		work = plan{jobs: []jobs.Job{named}, forced: true}
	} else if idle, err := s.isIdle(all, clock()); idle || err != nil {
		return result, err
	}

	release, err := job.Lease(s.Store.Folder).Take(ctx, job.Poll)
	if errors.Is(err, job.ErrHeld) {
		slog.Debug("a tick does nothing, since another is running the jobs")
		result.Busy = true
		return result, nil
	}
	if err != nil {
		return result, err
	}
	defer release()

	// The lease keeps every other tick out, so the calls made meanwhile are this one's.
	callsBefore := s.Runner.Budget.Made()
	runs, err := s.runAll(ctx, caller.Unattended(), clock, work)
	result.Ran = append(result.Ran, runs...)
	result.ModelCalls = s.Runner.Budget.Made() - callsBefore
	return result, err
}

func (s Scheduler) runAll(ctx context.Context, caller sdk.Caller, clock Clock, work plan) (runs []api.Ran, err error) {
	now := clock()
	flushErr := s.Activity.Flush(ctx)
	syncErr := s.syncState(ctx, now, work)
	sendErr := s.Notifier.SendHeld(ctx, caller, now)
	if err := errors.Join(flushErr, syncErr, sendErr); err != nil {
		return nil, err
	}
	for _, j := range work.jobs {
		ran, err := s.runIfDue(ctx, caller, clock(), j, work.forced)
		runs = append(runs, ran...)
		if err != nil {
			return runs, err
		}
	}
	return runs, s.Activity.Flush(ctx)
}

// syncState gives new jobs their first time, and forgets those that are gone. Most ticks have neither, and write nothing.
func (s Scheduler) syncState(ctx context.Context, now time.Time, work plan) error {
	state, err := s.Store.Read(now)
	if err != nil {
		return err
	}
	if changed := work.applyTo(state, now); !changed {
		return nil
	}
	all, problems := s.List.All() // A forced tick has only one of them.
	return s.Store.Update(ctx, now, func(state *jobs.State) error {
		work.applyTo(state, now)
		return s.Store.CutNames(state, all, len(problems) == 0)
	})
}

func (p plan) applyTo(state *jobs.State, now time.Time) (changed bool) {
	for _, j := range p.jobs {
		refreshed := state.Refresh(j, now)
		changed = changed || refreshed
	}
	if !p.complete {
		return changed
	}
	for key, st := range state.Jobs {
		// A job imported since this tick read the checklist must keep its marks.
		if !st.Unapproved && !st.Unconfirmed.IsUntried() && jobs.Index(p.jobs, key) < 0 {
			delete(state.Jobs, key)
			changed = true
		}
	}
	return changed
}

// runIfDue first records a run that a crash cut short, so it may give two.
func (s Scheduler) runIfDue(ctx context.Context, caller sdk.Caller, now time.Time, j jobs.Job, forced bool) ([]api.Ran, error) {
	state, err := s.Store.Read(now)
	if err != nil {
		return nil, err
	}
	var runs []api.Ran
	st := state.Of(j, now)
	if !st.Started.IsZero() {
		crashed := cutShort(j, st.Started, caller.Lang)
		st, err = s.record(ctx, caller, now, j, crashed)
		if err != nil {
			return nil, err
		}
		runs = append(runs, crashed)
	}
	if !forced && !isDue(j, st, now) {
		return runs, nil
	}
	err = s.Store.Update(ctx, now, func(state *jobs.State) error {
		state.Of(j, now).Started = now
		return nil
	})
	if err != nil {
		return runs, err
	}

	began := time.Now()
	approved := state.Approved[j.Key] == j.Fingerprint()
	j.Unconfirmed = st.Unconfirmed
	ran := s.Runner.Run(ctx, caller, now, j, approved)
	if ctx.Err() != nil {
		return runs, ctx.Err() // The next tick finds it started, and records that.
	}
	ran.Job = j.Name
	ran.Time = now
	ran.Receipt.DurationMS = time.Since(began).Milliseconds()
	_, err = s.record(ctx, caller, now, j, ran)
	return append(runs, ran), err
}

func cutShort(j jobs.Job, started time.Time, language lang.Code) api.Ran {
	return api.Ran{
		Job:     j.Name,
		Status:  api.Failed,
		Time:    started,
		Receipt: sdk.Receipt{Command: redact.Secrets(j.Command), ExitCode: -1},
	}.Because(lang.T("it was cut short by a crash or a restart", "因崩溃或重启而中断"), language)
}
