package record

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Lease is a run in the hands of the one process that may change it.
type Lease = job.Run[Record]

// Store keeps every agent's runs, each in a folder of its own.
type Store struct{ env sdk.Env }

// NewStore gives the store under OpenClaw's state folder.
func NewStore(env sdk.Env) Store { return Store{env: env} }

func (s Store) dir(agent string) string { return s.env.AgentDir(agent, "loops") }

// Jobs gives one agent's runs as kit/job sees them.
func (s Store) Jobs(agent string) job.Store[Record] { return jobsIn(s.dir(agent)) }

func jobsIn(dir string) job.Store[Record] {
	return job.Store[Record]{
		Dir:     dir,
		Version: formatVersion,
		New:     func(dir string) *Record { return &Record{dir: dir} },
		State:   stateOf,
	}
}

func stateOf(r *Record) job.State {
	switch {
	case r.Status.Over():
		return job.Over
	case r.Status == api.Running:
		return job.Running
	}
	return job.Resting
}

// locate gives a run's store and its id there. That differs from Record.ID only in a folder that was renamed by hand.
func locate(r *Record) (jobs job.Store[Record], id string) {
	return jobsIn(filepath.Dir(r.dir)), filepath.Base(r.dir)
}

// New gives an empty record with a fresh id. It is not stored yet.
func (s Store) New(caller sdk.Caller) *Record {
	id := redact.NewID("l_", 6)
	return &Record{
		Version: formatVersion,
		Run:     api.Run{ID: id},
		Origin:  caller.Unattended(),
		dir:     filepath.Join(s.dir(caller.Agent), id),
	}
}

// WithLock runs work while no other process adds a run for the agent.
func (s Store) WithLock(ctx context.Context, agent string, work func() error) error {
	return durable.WithLock(ctx, filepath.Join(s.dir(agent), durable.LockName), work)
}

// Write stores a run that nobody drives, such as an imported one.
func (Store) Write(r *Record) error {
	jobs, id := locate(r)
	return jobs.Write(id, r)
}

// Take waits up to patience for a run's lease, and reads the run afresh.
func (Store) Take(ctx context.Context, r *Record, patience time.Duration) (*Lease, error) {
	jobs, id := locate(r)
	lease, err := jobs.Take(ctx, id, patience)
	return lease, explainRefusal(r.ID, err)
}

// TakeNew leases a run that is not stored yet. Others see it once it is saved.
func (Store) TakeNew(ctx context.Context, r *Record) (*Lease, error) {
	jobs, id := locate(r)
	lease, err := jobs.TakeOrNew(ctx, id, job.Patience)
	if err != nil {
		return nil, err
	}
	lease.Record = r
	return lease, nil
}

// RequestStop asks a run's driver to stop, and does not wait.
func (Store) RequestStop(r *Record) error {
	jobs, id := locate(r)
	return jobs.RequestStop(id)
}

// Stop asks a run's driver to stop and waits for that. If nobody ends the run, Stop leases it and calls end.
func (Store) Stop(ctx context.Context, r *Record, end func(*Lease) error) (*Record, error) {
	jobs, id := locate(r)
	return jobs.Stop(ctx, id, end)
}

// HasRuns reports whether the agent has ever had a run.
func (s Store) HasRuns(agent string) bool {
	entries, _ := os.ReadDir(s.dir(agent)) // There is no folder before the first run.
	return len(entries) > 0
}

// Observe reads a run without leasing it.
func (s Store) Observe(ctx context.Context, agent, id string) (*Record, error) {
	entry, err := s.Jobs(agent).Observe(ctx, id)
	return observed(entry), explainRefusal(id, err)
}

// All gives an agent's runs, newest first, and what is wrong with those that cannot be read.
func (s Store) All(ctx context.Context, agent string) ([]*Record, error) {
	entries, damage := s.Jobs(agent).ObserveAll(ctx)
	var runs []*Record
	for _, entry := range entries {
		runs = append(runs, observed(entry))
	}
	slices.SortFunc(runs, func(a, b *Record) int { return b.StartedAt.Compare(a.StartedAt) })
	return runs, errors.Join(damage...)
}

// Readable is All for work that can pass over a damaged run.
func (s Store) Readable(ctx context.Context, agent string) []*Record {
	runs, _ := s.All(ctx, agent) // Doctor names the damaged ones.
	return runs
}

// observed is a run's record, with the status that a person is shown.
func observed(entry job.Entry[Record]) *Record {
	if entry.State == job.Orphaned {
		entry.Record.Status = api.Interrupted
	}
	if entry.Record != nil && entry.State != job.Over {
		entry.Record.TakeInSteering()
		entry.Record.Queued = entry.Record.queuedJobs()
	}
	if entry.Record != nil && entry.State == job.Running {
		entry.Record.InFlight = entry.Record.candidates()
	}
	return entry.Record
}

// explainRefusal words kit/job's refusals of a run for a person.
func explainRefusal(id string, err error) error {
	switch {
	case errors.Is(err, job.ErrNotFound):
		return noSuchRun(lang.T("there is no run %s", "没有 %s 这次迭代", id))
	case errors.Is(err, job.ErrHeld):
		return sdk.Fail(sdk.Unavailable,
			lang.T("%s is running, and a repository has one run at a time", "%s 正在运行，而一个仓库同时只能有一次迭代", id),
			lang.T("Wait for it, or stop it: say “stop autoresearch”, or run `ganglion loop stop %s`.",
				"请等它结束，或先停止：说“停止迭代”，或运行 `ganglion loop stop %s`。", id))
	}
	return err
}

func noSuchRun(message lang.Text) error {
	return sdk.Fail(sdk.NotFound, message, lang.T("`ganglion loop list` shows the runs.", "`ganglion loop list` 会列出所有迭代。"))
}
