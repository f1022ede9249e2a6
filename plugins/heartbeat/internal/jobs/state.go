package jobs

import (
	"time"

	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/lang"
)

// State is what an idle tick reads, so it stays small.
type State struct {
	Version int                  `json:"version"`
	Jobs    map[string]*JobState `json:"jobs"`
	// Approved holds the fingerprints of the checklist's jobs as the owner added or resumed them.
	Approved map[string]string `json:"approved,omitempty"`

	Day        string   `json:"day"`
	ModelCalls int      `json:"model_calls"`
	CapTold    bool     `json:"cap_told,omitempty"`
	Held       []string `json:"held,omitempty"` // Messages that wait for the quiet hours to end.
	// AskedAfter holds the memories that the last briefs have followed up.
	AskedAfter []string `json:"asked_after,omitempty"`
}

// JobState is where one job stands.
type JobState struct {
	Schedule    string    `json:"schedule"` // With the time zone.
	Fingerprint string    `json:"fingerprint"`
	Due         time.Time `json:"due"`
	RetryAt     time.Time `json:"retry_at,omitzero"`
	// Started is set while it runs. A tick that finds it set has found a crash.
	Started time.Time `json:"started,omitzero"`
	Misses  int       `json:"misses,omitempty"`
	Paused  bool      `json:"paused,omitempty"`
	Blocked bool      `json:"blocked,omitempty"`
	// Unapproved marks the pause of a job that `ganglion import` brought in.
	Unapproved bool `json:"unapproved,omitempty"`
	// Unconfirmed stays on an imported job until the owner says yes.
	Unconfirmed *Unconfirmed `json:"unconfirmed,omitempty"`

	Seen       time.Time   `json:"seen"` // The clock when this was last written.
	LastRun    time.Time   `json:"last_run,omitzero"`
	Last       api.Outcome `json:"last,omitempty"`
	Reason     string      `json:"reason,omitempty"`
	Reasons    lang.Both   `json:"reasons,omitzero"`
	DurationMS int64       `json:"duration_ms,omitempty"`
	Runs       int         `json:"runs,omitempty"`
	Successes  int         `json:"successes,omitempty"`
	Unverified int         `json:"unverified,omitempty"`
}

// Unconfirmed marks a job whose words may put it off in a way that code cannot see.
type Unconfirmed struct {
	// Top is the title and the introduction of the file that it came from, until its model has read them.
	Top string `json:"top,omitempty"`
	// Succeeded means that it has been done once, or that its model has let its command go ahead.
	Succeeded bool `json:"succeeded,omitempty"`
	// Refused means that the owner said no, or its model held it. No import starts it unasked.
	Refused bool `json:"refused,omitempty"`
}

// IsUntried reports a job that has had neither a yes nor a successful run.
func (u *Unconfirmed) IsUntried() bool { return u != nil && !u.Succeeded }

// NoteSuccess ends the model's reading of it.
func (u *Unconfirmed) NoteSuccess() {
	if u != nil {
		u.Succeeded = true
		u.Top = ""
	}
}

// UnverifiedRuns counts the successes that no check bore out. A file without that count goes by the last run.
func (st *JobState) UnverifiedRuns() int {
	if st.Unverified == 0 && st.Last == api.Unverified {
		return st.Successes
	}
	return st.Unverified
}

// beginDay renews the cap on model calls. A clock that goes back does not renew it, unless it was more than a day out.
func (s *State) beginDay(now time.Time) {
	today := now.Format(time.DateOnly)
	tomorrow := now.AddDate(0, 0, 1).Format(time.DateOnly)
	if today > s.Day || tomorrow < s.Day {
		s.Day = today
		s.ModelCalls = 0
		s.CapTold = false
	}
}

// Of refreshes a job's state, and gives it.
func (s *State) Of(j Job, now time.Time) *JobState {
	s.Refresh(j, now)
	return s.Jobs[j.Key]
}

// Refresh makes a job's state anew where the job or the clock has changed. The zone of now must be the user's.
func (s *State) Refresh(j Job, now time.Time) (changed bool) {
	isNew := s.Jobs[j.Key] == nil
	s.MoveFromUncutKey(j)
	schedule := redact.Secrets(j.Schedule) + " " + now.Location().String()
	fingerprint := j.Fingerprint()
	st := s.Jobs[j.Key]
	switch {
	case st == nil:
		st = &JobState{Due: j.firstDue(now)}
		s.Jobs[j.Key] = st
	case st.Schedule != schedule:
		st.Due = j.firstDue(now)
		if !st.LastRun.IsZero() && j.When.Every > 0 {
			st.Due = st.LastRun.Truncate(time.Minute).Add(j.When.Every)
		}
	case st.Seen.Sub(now) > 24*time.Hour: // The clock was wrong, and the job must not wait for it to catch up.
		st.RetryAt = time.Time{}
		st.Due = j.When.After(now, now, now.Location())
		if st.LastRun.IsZero() {
			st.Due = j.firstDue(now)
		}
	case st.Fingerprint == fingerprint:
		return isNew
	}
	if st.Fingerprint != fingerprint {
		st.ClearMisses()
	}
	st.Schedule = schedule
	st.Fingerprint = fingerprint
	st.Seen = now
	return true
}

// firstDue lets a new job make up for a time that has only just passed.
func (j Job) firstDue(now time.Time) time.Time {
	grace := time.Minute
	if j.Source == Builtin {
		grace = time.Hour
	}
	return j.When.First(now, grace, now.Location())
}

// Drop forgets a job.
func (s *State) Drop(key string) {
	delete(s.Jobs, key)
	delete(s.Approved, key)
}

// ClearMisses ends a block, and the wait for another try.
func (st *JobState) ClearMisses() {
	st.Blocked = false
	st.Misses = 0
	st.RetryAt = time.Time{}
}

// Next is when the job is to be tried.
func (st *JobState) Next() time.Time {
	if st.RetryAt.After(st.Due) {
		return st.RetryAt
	}
	return st.Due
}
