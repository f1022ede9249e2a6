// Package runs stores the record of each goal's run. A run's id is its goal's.
package runs

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/guard"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/sdk"
)

const formatVersion = 1

// A Record is the run of one goal. What is done is in the tree, so a run needs to remember little.
type Record struct {
	Version int          `json:"version"`
	Task    string       `json:"task"` // The goal, or the part of it that was asked for.
	State   api.RunState `json:"state"`
	Updated time.Time    `json:"updated"`
	// Origin is whom the run works for in the background, and reports to.
	Origin sdk.Caller `json:"origin"`
	// Resident means that the Gateway drives the run, and takes it up again after a crash.
	Resident bool   `json:"resident,omitempty"`
	AgentCmd string `json:"agent_cmd,omitempty"`
	// Allowed means that the owner lets its code run without asking.
	Allowed bool     `json:"allowed,omitempty"`
	Pending *Pending `json:"pending,omitempty"`
	// ByHand means that the goal is a list for a person, on which no script is tried.
	ByHand bool `json:"by_hand,omitempty"`
	// Pins is set while a script runs.
	Pins *guard.Pins `json:"pins,omitempty"`

	// Root is the goal's id.
	Root string `json:"-"`
}

// Pending is generated code that the owner has been shown.
type Pending struct {
	Task string `json:"task"`
	// Code is in the owner's answer, so that a late or repeated yes cannot allow something else.
	Code     string      `json:"code"`
	Answer   reply.Reply `json:"answer"`
	Approved bool        `json:"approved,omitempty"`
}

// PendingFor gives the code that waits for a task, or nil.
func (r *Record) PendingFor(id string) *Pending {
	if r.Pending != nil && r.Pending.Task == id {
		return r.Pending
	}
	return nil
}

// AwaitsApproval reports whether the run has halted for the owner's answer about Pending.
func (r *Record) AwaitsApproval() bool { return r.State == api.AwaitingApproval && r.Pending != nil }

func (r *Record) jobState() job.State {
	if r.State == api.Running {
		return job.Running
	}
	return job.Resting // A goal can always be taken up again.
}

// Active is a run in the hands of the one process that has its lease. Its own fields last only as long as that does.
type Active struct {
	*job.Run[Record]
	// Folder is the work folder of the task in hand.
	Folder  string
	Verbose bool
	Budget  job.Budget
	// Python is what the model is told of the interpreter, once that has been asked.
	Python string
	// Answered means that the model has had its last turn.
	Answered bool
}

// Save stores the record, with the time.
func (a *Active) Save() error {
	a.Record.Updated = time.Now()
	return a.Run.Save()
}

// IsUnattended reports whether a caller stands for work that goes on with nobody there. An older record's Origin has no route.
func IsUnattended(caller sdk.Caller) bool { return caller.Via == sdk.ViaBackground || caller.Via == "" }

// A Store keeps each agent's runs.
type Store struct {
	// Dir gives an agent's folder.
	Dir func(agent string) string
}

// Jobs gives the caller's runs, to take, stop or resume.
func (s Store) Jobs(caller sdk.Caller) job.Store[Record] {
	return job.Store[Record]{
		Dir:     filepath.Join(s.Dir(caller.Agent), "runs"),
		Version: formatVersion,
		New:     func(dir string) *Record { return &Record{Version: formatVersion, Root: filepath.Base(dir)} },
		State:   (*Record).jobState,
	}
}

// List gives the runs that can be read, the latest first.
func (s Store) List(caller sdk.Caller) (records []*Record) {
	entries, _ := s.Jobs(caller).List() // Damage names the others.
	for _, entry := range entries {
		if entry.Record.Task != "" {
			records = append(records, entry.Record)
		}
	}
	slices.SortFunc(records, func(a, b *Record) int { return b.Updated.Compare(a.Updated) })
	return records
}

// Damage says what is wrong with the first run that cannot be read.
func (s Store) Damage(caller sdk.Caller) error {
	_, damage := s.Jobs(caller).List()
	return cmp.Or(damage...)
}

// Waiting gives, by task, the code that waits for approval.
func (s Store) Waiting(caller sdk.Caller) map[string]Pending {
	waiting := map[string]Pending{}
	for _, record := range s.List(caller) {
		if record.AwaitsApproval() {
			waiting[record.Pending.Task] = *record.Pending
		}
	}
	return waiting
}

// Lists gives the ids of the goals that are lists for a person.
func (s Store) Lists(caller sdk.Caller) (ids []string) {
	for _, record := range s.List(caller) {
		if record.ByHand {
			ids = append(ids, record.Root)
		}
	}
	return ids
}
