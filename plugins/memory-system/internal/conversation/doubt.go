package conversation

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
)

const keptDoubts = 50

// Doubt is what a person has said since a model last read their talk, as far as it may have changed a memory.
// Code does not answer alone with such a memory. It holds times, lengths and ids, and no words.
type Doubt struct {
	// ChangedAt is when they last spoke of some change, which may be to anything.
	ChangedAt time.Time `json:"changed_at,omitzero"`
	// SecretAt is when they last gave a secret, or spoke of a change to one. No model reads those, so it stands.
	SecretAt time.Time `json:"secret_at,omitzero"`
	// SavedAt is when they last had something remembered. Code cannot tell whether that replaces a model's wording.
	SavedAt time.Time `json:"saved_at,omitzero"`
	// Mentioned are the memories that they have made a statement about.
	Mentioned []string `json:"mentioned,omitempty"`
	// NumberAt is when they last gave a number of each length, which may be a new one for any of that length.
	NumberAt map[int]time.Time `json:"number_at,omitempty"`
	// Disputed are the memories that a model took for changed, by a fact that code refused. They stand too.
	Disputed []string `json:"disputed,omitempty"`
	// Fresh are those saved since the last change. A memory's time has whole seconds, and cannot tell that.
	Fresh []string `json:"fresh,omitempty"`
}

func (d Doubt) isEmpty() bool {
	return d.ChangedAt.IsZero() && d.SecretAt.IsZero() && d.SavedAt.IsZero() && len(d.Mentioned)+len(d.NumberAt)+len(d.Disputed) == 0
}

// Covers reports whether a memory may have been changed.
func (d Doubt) Covers(memory api.Memory) bool {
	if slices.Contains(d.Mentioned, memory.ID) || slices.Contains(d.Disputed, memory.ID) {
		return true
	}
	events := []time.Time{d.ChangedAt}
	if memory.Privacy == api.P0 {
		events = []time.Time{d.SecretAt}
	}
	for _, length := range NumberLengths(memory.Text) {
		events = append(events, d.NumberAt[length])
	}
	if memory.Origin == stored.OriginLearned {
		events = append(events, d.SavedAt)
	}
	return !slices.Contains(d.Fresh, memory.ID) && slices.ContainsFunc(events, func(at time.Time) bool { return !at.Before(memory.Time) })
}

var longNumber = words.NewPattern(`\d(?:[ -]?\d){3,}`)

// NumberLengths gives how many digits each long number of a text has. A year is none.
func NumberLengths(text string) (lengths []int) {
	const longest = 20
	for _, number := range longNumber().FindAllString(words.Fold(text), -1) {
		if digits := len(number) - strings.Count(number, " ") - strings.Count(number, "-"); digits <= longest && words.IsTelling(number) {
			lengths = append(lengths, digits)
		}
	}
	return lengths
}

// NoteNumbers records a message with numbers of some lengths.
func (d *Doubt) NoteNumbers(lengths []int, now time.Time) {
	for _, length := range lengths {
		if d.NumberAt == nil {
			d.NumberAt = map[int]time.Time{}
		}
		d.NumberAt[length] = now
		d.Fresh = nil
	}
}

// Dispute adds to Disputed. The id of a typed line is a hash of its text, and is kept nowhere else.
func (d *Doubt) Dispute(ids []string) {
	d.Disputed = append(d.Disputed, slices.DeleteFunc(ids, stored.IsGuessable)...)
	d.Disputed = d.Disputed[max(0, len(d.Disputed)-keptDoubts):]
}

// NoteChange records a message that tells of a change.
func (d *Doubt) NoteChange(now time.Time) {
	d.ChangedAt = now
	d.Fresh = nil
}

// NoteSecret records one that gives a secret, or tells of a change to one.
func (d *Doubt) NoteSecret(now time.Time) {
	d.SecretAt = now
	d.Fresh = nil
}

// NoteMentions records a statement about some memories. Past the number that is kept, all are in doubt.
func (d *Doubt) NoteMentions(ids []string, now time.Time) {
	d.Mentioned = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Mentioned, ids))))
	if len(d.Mentioned) > keptDoubts {
		d.Mentioned = nil
		d.NoteChange(now)
	}
}

// NoteSaved records that the person has just given a memory, which is then beyond doubt.
func (d *Doubt) NoteSaved(id string, now time.Time) {
	d.SavedAt = now
	isIt := func(other string) bool { return other == id }
	d.Mentioned = slices.DeleteFunc(d.Mentioned, isIt)
	d.Disputed = slices.DeleteFunc(d.Disputed, isIt)
	d.Fresh = append(d.Fresh[max(0, len(d.Fresh)+1-keptDoubts):], id)
}

// Settle records that a model has read all that was said.
func (d *Doubt) Settle() { *d = Doubt{SecretAt: d.SecretAt, Disputed: d.Disputed, Fresh: d.Fresh} }
