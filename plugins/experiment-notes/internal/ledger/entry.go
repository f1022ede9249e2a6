package ledger

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"time"
)

// Kind is what happened to a note.
type Kind string

// The kinds.
const (
	Seen     Kind = "seen"
	Helped   Kind = "helped"
	Failed   Kind = "failed"
	Retired  Kind = "retired"
	Restored Kind = "restored"
	Shared   Kind = "shared"
	Deleted  Kind = "deleted"
	// Withheld is for a note that holds forgotten words and is not ours to erase. It is neither offered nor synced.
	Withheld Kind = "withheld"
)

// retiringLosses is by how many a note's failures must pass its successes.
const retiringLosses = 2

// Entry is a line of the ledger. Entries add up the same in any order, so two ledgers merge by their union.
type Entry struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Note    string    `json:"note"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Count   int       `json:"count,omitempty"` // For Seen, if not 1. For Restored, the failures that it forgives.
}

const formatVersion = 1

// NewEntry gives an entry with an id of its own, at the present time.
func NewEntry(note string, kind Kind) Entry {
	var random [6]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return Entry{Version: formatVersion, ID: hex.EncodeToString(random[:]), Note: note, Kind: kind, Time: time.Now().UTC()}
}

// FixedEntry gives an entry whose id follows from its note and its kind, so that it is known if it is made again.
func FixedEntry(note string, kind Kind, at time.Time, count int) Entry {
	return Entry{Version: formatVersion, ID: note + "_" + string(kind), Note: note, Kind: kind, Time: at.UTC(), Count: count}
}

// Missing gives the entries of more that have is without.
func Missing(have, more []Entry) (missing []Entry) {
	known := make(map[string]bool, len(have))
	for _, entry := range have {
		known[entry.ID] = true
	}
	for _, entry := range more {
		if !known[entry.ID] {
			known[entry.ID] = true
			missing = append(missing, entry)
		}
	}
	return missing
}

// Standing is the sum of one note's entries.
type Standing struct {
	Repeats, Helped, Failed int
	Shared                  bool
	// UsedAt is when the note's error was last seen, or the note last helped.
	UsedAt time.Time

	forgiven                          int
	deleted                           bool
	retiredAt, restoredAt, withheldAt time.Time
}

// IsRetired reports whether the note was retired, or has failed too often.
func (s Standing) IsRetired() bool {
	return s.retiredAt.After(s.restoredAt) || s.Failed-s.forgiven-s.Helped >= retiringLosses
}

// IsWithheld reports whether the note was withheld, and not restored since.
func (s Standing) IsWithheld() bool { return s.withheldAt.After(s.restoredAt) }

func (s Standing) with(entry Entry) Standing {
	switch entry.Kind {
	case Seen:
		s.Repeats += max(entry.Count, 1)
		s.UsedAt = latest(s.UsedAt, entry.Time)
	case Helped:
		s.Helped++
		s.UsedAt = latest(s.UsedAt, entry.Time)
	case Failed:
		s.Failed++
	case Retired:
		s.retiredAt = latest(s.retiredAt, entry.Time)
	case Restored:
		s.restoredAt = latest(s.restoredAt, entry.Time)
		s.UsedAt = latest(s.UsedAt, entry.Time)
		s.forgiven = max(s.forgiven, entry.Count)
	case Withheld:
		s.withheldAt = latest(s.withheldAt, entry.Time)
	case Shared:
		s.Shared = true
	case Deleted:
		s.deleted = true
	}
	return s
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
