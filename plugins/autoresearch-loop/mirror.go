package loop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/api"
)

// oldState is the state file of huo15-autoresearch-loop, which users' scripts read.
type oldState struct {
	GanglionID          string       `json:"ganglion_id"`
	Goal                string       `json:"goal"`
	VerifyCommand       string       `json:"verify_command"`
	ScopeGlobs          string       `json:"scope_globs"`
	Iteration           int          `json:"iteration"`
	Successes           int          `json:"successes"`
	Failures            int          `json:"failures"`
	ConsecutiveFailures int          `json:"consecutive_failures"`
	LastSuccess         *time.Time   `json:"last_success"`
	LastFail            *time.Time   `json:"last_fail"`
	History             []oldAttempt `json:"history"`
	StartedAt           time.Time    `json:"started_at"`
	Status              string       `json:"status"`
	CompletedAt         *time.Time   `json:"completed_at,omitempty"`
	StoppedAt           *time.Time   `json:"stopped_at,omitempty"`
}

type oldAttempt struct {
	Iteration int       `json:"iteration"`
	Result    string    `json:"result"`
	Message   string    `json:"message"`
	Changes   string    `json:"changes"`
	Timestamp time.Time `json:"timestamp"`
}

func oldTime(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

func (s *service) mirrorPath() string {
	return filepath.Join(s.env.Root, "tmp", "autoresearch-loop-state.json")
}

// mirror writes the latest run in the old format. The old tool's own file is kept beside it.
func (s *service) mirror(r *record) error {
	path := s.mirrorPath()
	content, err := durable.Read(path)
	if err != nil {
		return err
	}
	var there struct {
		GanglionID string `json:"ganglion_id"`
	}
	switch _ = json.Unmarshal(content, &there); { // The old tool's file need not be JSON.
	case there.GanglionID == "" && len(content) > 0:
		if err := durable.Write(strings.TrimSuffix(path, ".json")+".before-ganglion.json", content); err != nil {
			return err
		}
	case there.GanglionID != "" && there.GanglionID != r.ID && r.Seconds > 0:
		return nil // A later run has taken over.
	}
	encoded, err := durable.EncodeLines(inOldFormat(r))
	if err != nil {
		return err
	}
	return durable.WriteCache(path, encoded)
}

func inOldFormat(r *record) oldState {
	old := oldState{
		GanglionID: r.ID, Goal: redact.Secrets(r.Goal), VerifyCommand: redact.Secrets(r.Verify), ScopeGlobs: cmp.Or(strings.Join(r.Settings.Scope, ","), "**"),
		Iteration: r.Iteration, Successes: r.Successes, Failures: r.Failures, History: []oldAttempt{}, StartedAt: oldTime(r.StartedAt), Status: "running",
	}
	for _, a := range r.History {
		entry := oldAttempt{a.Iteration, "success", r.say(a.Line()), fmt.Sprintf("%s +%d -%d", strings.Join(a.Files, " "), a.Added, a.Removed), oldTime(a.Time)}
		if a.Result == api.Keep {
			old.LastSuccess, old.ConsecutiveFailures = &entry.Timestamp, 0
		} else {
			entry.Result, old.LastFail = "failure", &entry.Timestamp
			old.ConsecutiveFailures++
		}
		old.History = append(old.History, entry)
	}
	if r.Status == api.Stopped {
		old.Status, old.StoppedAt = "stopped_by_user", new(oldTime(*r.EndedAt))
	} else if r.Status.Over() {
		old.Status, old.CompletedAt = "completed", new(oldTime(*r.EndedAt))
	}
	return old
}
