// Package history is the log of changes to memories.
package history

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/vault"
)

// Version is that of an Event.
const Version = 1

// The actions that an event can have.
const (
	Save      = "save"
	Repeat    = "repeat"
	Import    = "import" // One event for a whole file.
	Correct   = "correct"
	Share     = "share"
	Supersede = "supersede"
	Merge     = "merge"
	Archive   = "archive"
	Restore   = "restore"
	Promote   = "promote"
	Demote    = "demote"
	Dormant   = "dormant"
	Profile   = "profile" // Put in the profile, or taken out.
	Undo      = "undo"
	Forget    = "forget"
)

// Event is a line of the history. It holds a memory's text only where a correction replaced that.
type Event struct {
	Version int `json:"version"`
	api.Event
	Home string `json:"home"`
	By   string `json:"by,omitempty"` // Who made the change; empty for cleanup.
	// Undid is the action that an undo took back.
	Undid            string      `json:"undid,omitempty"`
	BeforePrivacy    api.Privacy `json:"before_privacy,omitempty"`
	BeforeSharedWith string      `json:"before_shared_with,omitempty"`
	// BeforeUnconfirmed keeps an undo from confirming a model's text.
	BeforeUnconfirmed bool     `json:"before_unconfirmed,omitempty"`
	BeforeTags        []string `json:"before_tags,omitempty"` // The days that the earlier text named.
	BeforeSealed      []byte   `json:"before_sealed,omitempty"`
}

// Log is a store's history. The store's batches write it, under the store's lock.
type Log struct {
	dir   string
	vault *vault.Vault
}

// Open touches no file.
func Open(storeDir string, keys *vault.Vault) *Log { return &Log{dir: storeDir, vault: keys} }

func (l *Log) path() string { return filepath.Join(l.dir, "history.jsonl") }

// Stamp changes with every write of the store, since every writer appends here.
func (l *Log) Stamp() search.File { return search.Stat(l.path()) }

// All gives every event, oldest first.
func (l *Log) All() ([]Event, error) { return durable.ReadLines[Event](l.path()) }

// Corrections gives the events that hold an earlier text.
func (l *Log) Corrections() (events []Event, _ error) {
	content, err := durable.Read(l.path())
	for line := range bytes.Lines(content) {
		var event Event
		if holdsText(line) && json.Unmarshal(line, &event) == nil {
			events = append(events, event)
		}
	}
	return events, err
}

// holdsText tells, without parsing, the few lines of a long history that have an earlier text.
func holdsText(line []byte) bool {
	return bytes.Contains(line, []byte(`"before"`)) || bytes.Contains(line, []byte(`"before_sealed"`))
}

// Earlier is the text that an event's correction replaced, if that can still be read.
func (l *Log) Earlier(event Event) string {
	if event.BeforeSealed == nil {
		return event.Before
	}
	text, _ := l.vault.Open(event.BeforeSealed)
	return text
}

// Append adds events. They are on disk when it returns.
func (l *Log) Append(events ...Event) error { return durable.AppendLines(l.path(), events...) }

// Revise lets change alter each event that holds an earlier text, in a sync tool's copies of the history too.
func (l *Log) Revise(change func(*Event) error) error {
	names, _ := fs.Glob(os.DirFS(l.dir), "history*.jsonl") // The pattern is sound.
	for _, name := range names {
		if err := reviseFile(filepath.Join(l.dir, name), change); err != nil {
			return err
		}
	}
	return nil
}

func reviseFile(path string, change func(*Event) error) error {
	content, err := durable.Read(path)
	if err != nil || !holdsText(content) {
		return err
	}
	revised := make([]byte, 0, len(content))
	for line := range bytes.Lines(content) {
		next, err := reviseLine(line, change)
		if err != nil {
			return err
		}
		revised = append(revised, next...)
	}
	if bytes.Equal(revised, content) {
		return nil
	}
	return durable.Write(path, revised)
}

// reviseLine drops a torn line that has a text, since nothing can read it and the text may be the one that must go.
func reviseLine(line []byte, change func(*Event) error) ([]byte, error) {
	if !holdsText(line) {
		return line, nil
	}
	var event Event
	if json.Unmarshal(line, &event) != nil {
		return nil, nil //nolint:nilerr // Dropping the line is the right outcome.
	}
	if err := change(&event); err != nil {
		return nil, err
	}
	return durable.EncodeLines(event)
}
