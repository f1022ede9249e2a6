package store

import (
	"slices"
	"time"

	"ganglion/internal/durable"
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
	BeforeUnconfirmed bool   `json:"before_unconfirmed,omitempty"`
	BeforeSealed      []byte `json:"before_sealed,omitempty"`
}

// Log adds an event about a record to the batch. For a P0 record the earlier text is sealed.
func (b *Batch) Log(record Record, event Event) {
	event.Version, event.ID, event.Home, event.Time = 1, record.ID, record.Home, time.Now().In(b.store.zone).Truncate(time.Second)
	if record.Privacy == api.P0 && b.err == nil {
		b.err = b.store.sealEvent(&event)
	}
	b.events = append(b.events, event)
}

func (s *Store) sealEvent(event *Event) (err error) {
	if event.Before != "" {
		event.BeforeSealed, err = s.seal(event.Before)
		event.Before = ""
	}
	return err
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

// sealHistory encrypts the earlier texts of records that are becoming P0.
func (s *Store) sealHistory(ids []string) error {
	return s.reviseHistory(func(event *Event) error {
		if !slices.Contains(ids, event.ID) {
			return nil
		}
		return s.sealEvent(event)
	})
}

// SealEarlier encrypts the earlier texts at a home that holds picks out.
func (s *Store) SealEarlier(home string, holds func(text string) bool) error {
	exposed := func(event Event) bool { return event.Before != "" && event.Home == home && holds(event.Before) }
	if events, err := s.History(); err != nil || !slices.ContainsFunc(events, exposed) {
		return err
	}
	return s.reviseHistory(func(event *Event) error {
		if !exposed(*event) {
			return nil
		}
		return s.sealEvent(event)
	})
}

func (s *Store) reviseHistory(revise func(*Event) error) error {
	events, err := s.History()
	if err != nil {
		return err
	}
	for i := range events {
		if err := revise(&events[i]); err != nil {
			return err
		}
	}
	// Always rewritten, since a torn line may hold text too.
	return durable.WriteLines(s.path(historyFile), events)
}
