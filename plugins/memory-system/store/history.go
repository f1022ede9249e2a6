package store

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/api"
)

const historyFile = "history.jsonl"

// The actions that history records.
const (
	ActionSave      = "save"
	ActionRepeat    = "repeat"
	ActionImport    = "import" // One event for a whole file.
	ActionCorrect   = "correct"
	ActionShare     = "share"
	ActionSupersede = "supersede"
	ActionMerge     = "merge"
	ActionArchive   = "archive"
	ActionRestore   = "restore"
	ActionPromote   = "promote"
	ActionDemote    = "demote"
	ActionDormant   = "dormant"
	ActionUndo      = "undo"
	ActionForget    = "forget"
)

// Event is a line of the history. It holds a memory's text only where a correction replaced that.
type Event struct {
	Version int `json:"version"`
	api.Event
	Home string `json:"home"`
	By   string `json:"by,omitempty"` // Who made the change; empty for cleanup.
	// Undid is the action that an undo took back.
	Undid         string      `json:"undid,omitempty"`
	BeforePrivacy api.Privacy `json:"before_privacy,omitempty"`
	// BeforeUnconfirmed keeps an undo from confirming a model's text.
	BeforeUnconfirmed bool     `json:"before_unconfirmed,omitempty"`
	BeforeTags        []string `json:"before_tags,omitempty"` // The days that the earlier text named.
	BeforeSealed      []byte   `json:"before_sealed,omitempty"`
}

// Log adds an event about a record to the batch. For a P0 record the earlier text is sealed.
func (b *Batch) Log(record Record, event Event) {
	event.Version, event.ID, event.Home, event.Time = 1, record.ID, record.Home, time.Now().In(b.store.zone).Truncate(time.Second)
	if record.Privacy == api.P0 {
		b.sealEvent(&event)
	}
	b.events = append(b.events, event)
}

func (b *Batch) sealEvent(event *Event) {
	if event.Before != "" {
		event.BeforeSealed = b.seal(event.Before)
		event.Before, event.BeforeTags = "", nil
	}
}

// History gives every event, oldest first.
func (s *Store) History() ([]Event, error) { return durable.ReadLines[Event](s.path(historyFile)) }

// Earlier is the text that an event's correction replaced, if that can still be read.
func (s *Store) Earlier(event Event) string {
	if event.BeforeSealed == nil {
		return event.Before
	}
	text, _ := s.vault.open(event.BeforeSealed)
	return text
}

// holdsText tells, without parsing, the few lines of a long history that have an earlier text.
func holdsText(line []byte) bool {
	return bytes.Contains(line, []byte(`"before"`)) || bytes.Contains(line, []byte(`"before_sealed"`))
}

// Corrections gives the events that hold an earlier text.
func (s *Store) Corrections() (events []Event, _ error) {
	content, err := durable.Read(s.path(historyFile))
	for line := range bytes.Lines(content) {
		var event Event
		if holdsText(line) && json.Unmarshal(line, &event) == nil {
			events = append(events, event)
		}
	}
	return events, err
}

// SealEarlier has the batch encrypt the earlier texts that picks selects.
func (b *Batch) SealEarlier(picks func(Event) bool) {
	b.revisions = append(b.revisions, func(event *Event) {
		if event.Before != "" && picks(*event) {
			b.Disguise(event.ID)
			b.sealEvent(event)
		}
	})
}

// EraseEarlier has the batch bury and remove the earlier texts that picks selects.
func (b *Batch) EraseEarlier(picks func(event Event, earlier string) bool) {
	b.revisions = append(b.revisions, func(event *Event) {
		if earlier := b.store.Earlier(*event); picks(*event, earlier) {
			b.Disguise(event.ID)
			b.fail(b.store.Bury(event.Home, earlier))
			event.Before, event.BeforeSealed, event.BeforeTags = "", nil, nil
		}
	})
}

// reviseHistory covers a sync tool's copies of the history too.
func (b *Batch) reviseHistory() error {
	if len(b.revisions) == 0 {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(b.store.dir), "history*.jsonl") // The pattern is sound.
	for _, name := range names {
		content, err := durable.Read(b.store.path(name))
		if err != nil {
			return err
		}
		if !holdsText(content) {
			continue
		}
		revised := make([]byte, 0, len(content))
		for line := range bytes.Lines(content) {
			revised = append(revised, b.revised(line)...)
		}
		if b.err == nil && !bytes.Equal(revised, content) {
			b.fail(durable.Write(b.store.path(name), revised))
		}
	}
	return b.err
}

// revised drops a torn line that has a text, since nothing can read it and the text may be the one that must go.
func (b *Batch) revised(line []byte) []byte {
	var event Event
	if !holdsText(line) {
		return line
	}
	if json.Unmarshal(line, &event) != nil {
		return nil
	}
	for _, revise := range b.revisions {
		revise(&event)
	}
	revised, err := durable.EncodeLines(event)
	b.fail(err)
	return revised
}
