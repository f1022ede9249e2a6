// Package mirror keeps a copy of the latest run in the state file of huo15-autoresearch-loop, which users' scripts read.
package mirror

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
)

// State is the content of that file.
type State struct {
	GanglionID          string     `json:"ganglion_id"`
	Goal                string     `json:"goal"`
	VerifyCommand       string     `json:"verify_command"`
	ScopeGlobs          string     `json:"scope_globs"`
	Iteration           int        `json:"iteration"`
	Successes           int        `json:"successes"`
	Failures            int        `json:"failures"`
	ConsecutiveFailures int        `json:"consecutive_failures"`
	LastSuccess         *time.Time `json:"last_success"`
	LastFail            *time.Time `json:"last_fail"`
	History             []Attempt  `json:"history"`
	StartedAt           time.Time  `json:"started_at"`
	Status              string     `json:"status"`
	CompletedAt         *time.Time `json:"completed_at,omitempty"`
	StoppedAt           *time.Time `json:"stopped_at,omitempty"`
}

// Attempt is one entry of its history.
type Attempt struct {
	Iteration int       `json:"iteration"`
	Result    string    `json:"result"`
	Message   string    `json:"message"`
	Changes   string    `json:"changes"`
	Timestamp time.Time `json:"timestamp"`
}

// File is the mirror. All agents and repositories share it.
type File struct{ path string }

// In gives the mirror under OpenClaw's state folder.
func In(root string) File {
	return File{path: filepath.Join(root, "tmp", "autoresearch-loop-state.json")}
}

// Write mirrors a run, unless a later one has taken the file over. The old tool's own file is kept beside it.
func (f File) Write(r *record.Record) error {
	content, err := durable.Read(f.path)
	if err != nil {
		return err
	}
	var mirrored struct {
		GanglionID string `json:"ganglion_id"`
	}
	_ = json.Unmarshal(content, &mirrored) // The old tool's file need not be JSON.
	switch {
	case mirrored.GanglionID == "" && len(content) > 0:
		if err := durable.Write(strings.TrimSuffix(f.path, ".json")+".before-ganglion.json", content); err != nil {
			return err
		}
	case mirrored.GanglionID != "" && mirrored.GanglionID != r.ID && r.Seconds > 0:
		return nil // Only a run that has just been created takes the file from another.
	}
	encoded, err := durable.EncodeLines(stateOf(r))
	if err != nil {
		return err
	}
	return durable.WriteCache(f.path, encoded)
}

// Scrub erases forgotten words from the mirror.
func (f File) Scrub(phrases erasure.Phrases) error {
	return phrases.Scrub(f.path, "goal", "verify_command", "message")
}

func stateOf(r *record.Record) State {
	state := State{
		GanglionID:    r.ID,
		Goal:          redact.Secrets(r.Goal),
		VerifyCommand: redact.Secrets(r.Verify),
		ScopeGlobs:    cmp.Or(strings.Join(r.Settings.Scope, ","), "**"),
		Iteration:     r.Iteration,
		Successes:     r.Successes,
		Failures:      r.Failures,
		History:       []Attempt{},
		StartedAt:     stamp(r.StartedAt),
		Status:        "running",
	}
	for _, attempt := range r.History {
		entry := Attempt{
			Iteration: attempt.Iteration,
			Message:   r.Localize(attempt.Line()),
			Changes:   fmt.Sprintf("%s +%d -%d", strings.Join(attempt.Files, " "), attempt.Added, attempt.Removed),
			Timestamp: stamp(attempt.Time),
		}
		if attempt.Result == api.Keep {
			entry.Result = "success"
			state.LastSuccess = &entry.Timestamp
			state.ConsecutiveFailures = 0
		} else {
			entry.Result = "failure"
			state.LastFail = &entry.Timestamp
			state.ConsecutiveFailures++
		}
		state.History = append(state.History, entry)
	}
	switch {
	case r.Status == api.Stopped:
		state.Status = "stopped_by_user"
		state.StoppedAt = new(stamp(*r.EndedAt))
	case r.Status.Over():
		state.Status = "completed"
		state.CompletedAt = new(stamp(*r.EndedAt))
	}
	return state
}

// stamp is a time as the old tool wrote it.
func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
