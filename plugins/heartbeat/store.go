package heartbeat

import (
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	formatVersion = 1
	// maxLogBytes bounds each of the three logs.
	maxLogBytes = 1 << 20

	stateFile     = "state.json"
	historyFile   = "history.jsonl"
	talliesFile   = "tallies.jsonl"
	eventsFile    = "events.jsonl"
	learnedFile   = "learned.json"
	checklistFile = "HEARTBEAT.md"
)

// state is what an idle tick reads, so it stays small.
type state struct {
	Version int                  `json:"version"`
	Jobs    map[string]*jobState `json:"jobs"`
	// Approved holds the fingerprints of the checklist's jobs as the owner added or resumed them.
	Approved map[string]string `json:"approved,omitempty"`

	Day        string   `json:"day"`
	ModelCalls int      `json:"model_calls"`
	CapTold    bool     `json:"cap_told,omitempty"`
	Held       []string `json:"held,omitempty"` // Messages that wait for the quiet hours to end.
}

type jobState struct {
	Schedule    string    `json:"schedule"`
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

	Seen       time.Time   `json:"seen"` // The clock when this was last written.
	LastRun    time.Time   `json:"last_run,omitzero"`
	Last       api.Outcome `json:"last,omitempty"`
	Reason     string      `json:"reason,omitempty"`
	DurationMS int64       `json:"duration_ms,omitempty"`
	Runs       int         `json:"runs,omitempty"`
	Successes  int         `json:"successes,omitempty"`
}

func (b *beat) loadState() (*state, error) {
	s := &state{Version: formatVersion, Jobs: map[string]*jobState{}, Approved: map[string]string{}}
	_, err := durable.ReadDocument(b.path(stateFile), formatVersion, s)
	if sdk.HasCode(err, sdk.Storage) {
		failure := sdk.Explain(err, b.caller.Lang)
		failure.Hint += b.say(lang.T(" It holds the pauses: without it every job in %s runs when due, so first take out those that should not.", "它记录着哪些任务已暂停：没有它，%s 中的任务到期都会运行，请先删掉不该运行的。", checklistFile))
		err = sdk.Fail(sdk.Storage, lang.Plain(failure.Message), lang.Plain(failure.Hint))
	}
	// A clock that goes back does not renew the cap, unless it was more than a day out.
	if today := b.now.Format(time.DateOnly); today > s.Day || b.now.AddDate(0, 0, 1).Format(time.DateOnly) < s.Day {
		s.Day, s.ModelCalls, s.CapTold = today, 0, false
	}
	return s, err
}

// locked runs a short change to the agent's files. Do not call the host inside it.
func (b *beat) locked(change func() error) error {
	unlock, err := durable.Lock(b.ctx, b.path(".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

func (b *beat) updateState(change func(*state) error) error {
	return b.locked(func() error {
		s, err := b.loadState()
		if err == nil {
			err = change(s)
		}
		if err != nil {
			return err
		}
		return durable.WriteDocument(b.path(stateFile), s)
	})
}
