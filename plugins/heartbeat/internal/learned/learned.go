// Package learned stores what the routines have found out: proposals, skills and the state of feeds.
package learned

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/folder"
)

const (
	firstVersion   = 1
	currentVersion = 2

	maxClosed = 10_000
)

// Record is the content of the file.
type Record struct {
	Version int            `json:"version"`
	Open    []api.Proposal `json:"open"`
	// Closed holds keyed digests of the ids of proposals that were answered or pushed out, so that none is made twice.
	Closed []string `json:"closed"`

	Since          time.Time         `json:"since,omitzero"` // When skills were first scanned.
	Skills         map[string]string `json:"skills"`         // A hash of each SKILL.md, by name.
	SkillUses      map[string]int    `json:"skill_uses"`     // By folder name.
	Feeds          map[string]Feed   `json:"feeds"`          // By a hash of the address, which may hold a token.
	UpdatesChecked time.Time         `json:"updates_checked,omitzero"`

	ring digest.Ring // Set only inside Store.Update.
}

// Feed is what is known of one feed.
type Feed struct {
	ETag     string   `json:"etag,omitempty"`
	Modified string   `json:"modified,omitempty"`
	Seen     []string `json:"seen,omitempty"` // Hashes of its items.
	Blocked  bool     `json:"blocked,omitempty"`
}

// blank starts at the first version, because events may have been logged under it before this file was written.
func blank() Record {
	return Record{
		Version:   firstVersion,
		Open:      []api.Proposal{},
		Closed:    []string{},
		Skills:    map[string]string{},
		SkillUses: map[string]int{},
		Feeds:     map[string]Feed{},
	}
}

// Find gives the place of an open proposal, or -1.
func (r *Record) Find(id string) int {
	return slices.IndexFunc(r.Open, func(p api.Proposal) bool { return strings.EqualFold(p.ID, id) })
}

// IsClosed reports whether a proposal was made before, and closed. Call it inside Store.Update.
func (r *Record) IsClosed(id string) bool {
	return slices.ContainsFunc(r.ring.Sums(id), func(sum string) bool { return slices.Contains(r.Closed, sum) })
}

// Close closes the open proposal at a place. Call it inside Store.Update.
func (r *Record) Close(at int) {
	newest := r.Closed[max(0, len(r.Closed)+1-maxClosed):]
	r.Closed = append(newest, r.ring.Sum(r.Open[at].ID))
	r.Open = slices.Delete(r.Open, at, at+1)
}

// Store holds one agent's Record.
type Store struct {
	Folder folder.Folder
	Keys   *digest.Keys
}

func (s Store) doc() durable.Doc[Record] {
	return durable.Doc[Record]{Path: s.Folder.Learned(), Version: currentVersion, Default: blank}
}

// Read gives a usable record even with an error.
func (s Store) Read() (Record, error) { return s.doc().Read() }

// Update changes the record, and first brings an old one up to date.
func (s Store) Update(ctx context.Context, change func(*Record)) error {
	_, err := s.doc().Update(ctx, func(r *Record) error {
		ring, err := s.Keys.Ensure(ctx)
		if err != nil {
			return err
		}
		r.ring = ring
		if err := s.upgrade(r); err != nil {
			return err
		}
		change(r)
		return nil
	})
	return err
}

// Hash is a short name for a text. It has no key, so put a person's words under one before you store their hash.
func Hash(text string) string { return fmt.Sprintf("%012x", xxhash.Sum64String(text)>>16) }

// ProposalID comes from what a proposal is about, so the same finding is the same proposal.
func ProposalID(kind, about string) string { return "p_" + Hash(kind + " " + about)[:8] }
