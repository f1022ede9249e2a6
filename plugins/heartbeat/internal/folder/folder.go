// Package folder names the files that heartbeat keeps for one agent.
package folder

import (
	"context"
	"os"
	"path/filepath"

	"ganglion/kit/durable"
)

const (
	// ChecklistName is the name of our checklist, and of the one that OpenClaw once read in the workspace.
	ChecklistName = "HEARTBEAT.md"
	// MaxLogBytes bounds each of the three logs.
	MaxLogBytes = 1 << 20
)

// A Folder is the path of one agent's heartbeat folder. It may not exist yet.
type Folder string

func (f Folder) file(name string) string { return filepath.Join(string(f), name) }

// Checklist holds the jobs that were added or imported. The owner may edit it.
func (f Folder) Checklist() string { return f.file(ChecklistName) }

// State says where each job stands.
func (f Folder) State() string { return f.file("state.json") }

// Reminders holds everyone's reminders.
func (f Folder) Reminders() string { return f.file("reminders.json") }

// DeliveryLock is held by the process that sends reminders.
func (f Folder) DeliveryLock() string { return f.file(".delivery.lock") }

// Switches holds what the owner has turned on in chat.
func (f Folder) Switches() string { return f.file("switches.json") }

// History is the log of runs.
func (f Folder) History() string { return f.file("history.jsonl") }

// Tallies is the log of counts.
func (f Folder) Tallies() string { return f.file("tallies.jsonl") }

// Events is the log of commands and questions.
func (f Folder) Events() string { return f.file("events.jsonl") }

// Learned holds what the routines have found out.
func (f Folder) Learned() string { return f.file("learned.json") }

// Imported lists every job that `ganglion import` has brought in.
func (f Folder) Imported() string { return f.file("imported.json") }

// Started is a file as old as the current run, for checks to compare with.
func (f Folder) Started() string { return f.file(".started") }

// Secrets is the folder that holds a prompt's secrets while its job runs.
func (f Folder) Secrets() string { return f.file(".secrets") }

// Vectors is the folder of the skills' vectors.
func (f Folder) Vectors() string { return f.file(".vectors") }

// Exists reports whether anything was ever stored for the agent.
func (f Folder) Exists() bool {
	_, err := os.Stat(string(f))
	return err == nil
}

// WithLock runs a short change under the lock that all these files share. Do not call the host inside it.
func (f Folder) WithLock(ctx context.Context, change func() error) error {
	return durable.WithLock(ctx, f.file(durable.LockName), change)
}
