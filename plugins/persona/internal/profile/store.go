// Package profile keeps who the agent is and how it should work, and reads what OpenClaw's own files say of that.
package profile

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

// File is the name of the profile's file in an agent's folder.
const File = "profile.json"

const formatVersion = 1

// The statuses of the set-up.
const (
	NotStarted = "not_started"
	InProgress = "in_progress"
	Completed  = "completed"
)

// The parts of the profile that are saved as memories.
const (
	SelfMemory   = "self"
	MannerMemory = "manner"
	UserMemory   = "user"
	DetailMemory = "detail"
)

// Record is what the set-up and the owner's feedback have settled.
type Record struct {
	Version int         `json:"version"`
	Profile api.Profile `json:"profile"`
	Status  string      `json:"status"`
	// Step is the index in Fields of the question that the set-up has reached.
	Step int `json:"step"`
	// Asked is when the question of Step was put, if the next message may answer it.
	Asked time.Time `json:"asked,omitzero"`
	// Lang is the language of the questions, since "2" and an emoji have none.
	Lang lang.Code `json:"lang,omitempty"`
	// Redoing keeps a finished identity in force while its questions are asked again.
	Redoing bool `json:"redoing,omitempty"`
	// Told puts a name in force that was given outside the set-up.
	Told    bool `json:"told,omitempty"`
	Offered bool `json:"offered,omitempty"`
	// Memories holds the ids of what was saved of the profile, by its part.
	Memories map[string]string `json:"memories,omitempty"`
	// Imported holds the questions that an import has answered. It outlasts a reset, so that a repeat brings nothing back.
	Imported []string `json:"imported,omitempty"`
}

func blank() Record {
	return Record{Version: formatVersion, Status: NotStarted, Memories: map[string]string{}}
}

// HasIdentity reports whether a set-up has been finished, or a name given.
func (r *Record) HasIdentity() bool { return r.Status == Completed || r.Redoing || r.Told }

// NeedsOffer reports whether the set-up is still to be offered.
func (r *Record) NeedsOffer(workspace string) bool {
	return !r.Offered && !r.Told && r.Status == NotStarted && lacksIdentity(workspace)
}

// Complete ends the set-up.
func (r *Record) Complete() {
	r.Status = Completed
	r.Step = 0
	r.Asked = time.Time{}
	r.Offered = true
}

// Reset erases the profile. The set-up is not offered again.
func (r *Record) Reset() {
	imported := r.Imported
	*r = blank()
	r.Offered = true
	r.Imported = imported
}

// Store holds a Record for each agent.
type Store struct {
	FolderOf func(agent string) string
}

// Path is the agent's file.
func (s Store) Path(agent string) string { return filepath.Join(s.FolderOf(agent), File) }

func (s Store) doc(agent string) durable.Doc[Record] {
	return durable.Doc[Record]{Path: s.Path(agent), Version: formatVersion, Default: blank}
}

// Read gives a blank record for an agent that has none.
func (s Store) Read(agent string) (Record, error) { return s.doc(agent).Read() }

// Update changes the record under its lock, and gives the result.
func (s Store) Update(ctx context.Context, agent string, change func(*Record)) (Record, error) {
	return s.doc(agent).Update(ctx, func(r *Record) error {
		change(r)
		return nil
	})
}

// ClearForgotten clears what the profile says of the owner, if the memory of it is among those that are gone.
// The agent's own identity goes only with a reset. It gives the record that is left.
func (s Store) ClearForgotten(ctx context.Context, agent string, gone []string) (Record, error) {
	isGone := func(r *Record, part string) bool { return slices.Contains(gone, r.Memories[part]) }
	record, err := s.Read(agent)
	if err != nil || !isGone(&record, UserMemory) && !isGone(&record, DetailMemory) {
		return record, err
	}
	return s.Update(ctx, agent, func(r *Record) {
		if isGone(r, UserMemory) {
			r.Profile.User = ""
			delete(r.Memories, UserMemory)
		}
		if isGone(r, DetailMemory) {
			r.Profile.Detail = ""
			delete(r.Memories, DetailMemory)
		}
	})
}
