// Package activity counts the owner's turns and the agent's commands, for the reports and the routines.
package activity

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/learned"
)

// maxUnwritten bounds the events that are held between ticks.
const maxUnwritten = 5000

// An Event is a command of the agent's, or a question of the owner's by its keyed digest.
type Event struct {
	Time       time.Time `json:"time"`
	Turn       string    `json:"turn,omitempty"`
	Command    string    `json:"command,omitempty"`
	Dir        string    `json:"dir,omitempty"`
	Failed     bool      `json:"failed,omitempty"`
	Error      string    `json:"error,omitempty"`
	DurationMS int64     `json:"duration_ms,omitempty"`
	Question   string    `json:"question,omitempty"`
}

// Duration is how long the command took.
func (e Event) Duration() time.Duration { return time.Duration(e.DurationMS) * time.Millisecond }

// A Recorder holds one agent's activity in memory until Flush, so that no turn waits for the disk on its account.
type Recorder struct {
	Folder  folder.Folder
	Learned learned.Store
	Keys    *digest.Keys

	mu        sync.Mutex
	unwritten batch
	// questions gives the text of a digest. It is never written, since the owner may have it forgotten.
	questions map[string]string
}

// batch is what has been seen since the last Flush.
type batch struct {
	tally     *Tally
	events    []Event
	skillUses map[string]int // By folder name.
}

// Count changes the figures.
func (r *Recorder) Count(now time.Time, change func(*api.Figures)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unwritten.tally == nil {
		r.unwritten.tally = &Tally{Figures: noFigures()}
	}
	r.unwritten.tally.Time = now
	change(&r.unwritten.tally.Figures)
}

func (r *Recorder) addEvent(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.unwritten.events) < maxUnwritten {
		r.unwritten.events = append(r.unwritten.events, e)
	}
}

func (r *Recorder) takeUnwritten() batch {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.unwritten
	r.unwritten = batch{}
	return taken
}

// Flush writes down what is held in memory. The two logs do not wait for the disk:
// a power cut costs them a few counts, as any crash before the next Flush does.
func (r *Recorder) Flush(ctx context.Context) error {
	seen := r.takeUnwritten()
	var logErr, usesErr error
	if seen.tally != nil {
		logErr = r.Folder.WithLock(ctx, func() error {
			return errors.Join(
				durable.AppendUnsynced(r.Folder.Tallies(), folder.MaxLogBytes, seen.tally),
				durable.AppendUnsynced(r.Folder.Events(), folder.MaxLogBytes, seen.events...),
			)
		})
	}
	if len(seen.skillUses) > 0 {
		usesErr = r.Learned.Update(ctx, func(record *learned.Record) {
			for skill, uses := range seen.skillUses {
				record.SkillUses[skill] += uses
			}
		})
	}
	return errors.Join(logErr, usesErr)
}

// Tallies flushes, and gives every tally that is kept.
func (r *Recorder) Tallies(ctx context.Context) (Tallies, error) {
	if err := r.Flush(ctx); err != nil {
		return nil, err
	}
	return durable.ReadLines[Tally](r.Folder.Tallies())
}

// Events gives those of a period that have been flushed.
func (r *Recorder) Events(period Period) ([]Event, error) {
	events, err := durable.ReadLines[Event](r.Folder.Events())
	return slices.DeleteFunc(events, func(e Event) bool { return !period.Holds(e.Time) }), err
}

// Forget removes some words from memory and from the log of events.
func (r *Recorder) Forget(ctx context.Context, phrases erasure.Phrases) error {
	r.forgetUnwritten(phrases)
	if !r.Folder.Exists() {
		return nil
	}
	return r.Folder.WithLock(ctx, func() error { return phrases.Scrub(r.Folder.Events(), "command", "dir", "error") })
}

func (r *Recorder) forgetUnwritten(phrases erasure.Phrases) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.questions, func(_, text string) bool { return phrases.In(text) || phrases.In(quoteOf(text)) })
	for i := range r.unwritten.events {
		e := &r.unwritten.events[i]
		e.Command = phrases.Mask(e.Command)
		e.Dir = phrases.Mask(e.Dir)
		e.Error = phrases.Mask(e.Error)
	}
}
