// Package stored says what a memory is in the store: its fields, the rules that they keep, and its label in the index.
// It reads and writes nothing.
package stored

import (
	"cmp"
	"reflect"
	"time"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/sdk"
)

// DefaultEmotion is the weight of a memory that was given none.
const DefaultEmotion = 0.5

// Record is a memory as it is stored. Its JSON is the comment that ends its line.
type Record struct {
	ID   string `json:"-"`
	Text string `json:"-"` // Empty while a P0 record is sealed.

	Time    time.Time   `json:"time"`
	Type    api.Type    `json:"type"`
	Privacy api.Privacy `json:"privacy"`
	Origin  string      `json:"origin"`
	Home    string      `json:"home"`
	Author  string      `json:"author,omitempty"` // Only where that is not Home.
	// SharedWith is the one other home that a P1 record reaches.
	SharedWith   string     `json:"shared_with,omitempty"`
	Tags         []string   `json:"tags,omitempty"`
	Emotion      *float64   `json:"emotion,omitempty"`
	Important    bool       `json:"important,omitempty"`
	Unconfirmed  bool       `json:"unconfirmed,omitempty"`
	Status       api.Status `json:"status,omitempty"` // Empty when active.
	SupersededBy string     `json:"superseded_by,omitempty"`
	Speaker      string     `json:"speaker,omitempty"`
	Session      string     `json:"session,omitempty"`
	// Core puts it in the profile, or keeps it out. Unset, that goes by what it is.
	Core *bool    `json:"core,omitempty"`
	Cues []string `json:"cues,omitempty"`
	// Reviewed means that a model was asked for its cues, and gave none.
	Reviewed bool `json:"reviewed,omitempty"`
	// Quote is the words that a model made the text from.
	Quote string `json:"quote,omitempty"`
	// Source is set where those are not the person's own, and the person asked to keep them.
	Source api.Source `json:"source,omitempty"`
	// Revision counts the changes to what it says and who sees it, so that an old copy of its line is told from the present one.
	Revision   int    `json:"revision,omitempty"`
	SealedTags []byte `json:"sealed_tags,omitempty"` // Those of a P0 record, one to a line. Tags then holds only our own classes.
	Sealed     []byte `json:"sealed,omitempty"`      // The text of a P0 record, in age format.
}

// Entry is a record in its place.
type Entry struct {
	Record
	Tier api.Tier
	Ref  search.Ref
	// Path is the file that holds a passage of the workspace. It is "" in the other tiers.
	Path string
	// Locked means that the record is sealed and the key is missing or wrong.
	Locked bool
	// Outdated means that it was forgotten or has changed, and that this line came back in a copy of an old file.
	Outdated bool
}

// The origins that are not an sdk.Route.
const (
	OriginAuto      = "auto"    // A person's sentence that a pattern took, or a summary.
	OriginLearned   = "learned" // A model's wording of what they said.
	OriginImport    = "import"
	OriginSync      = "sync"
	OriginCleanup   = "cleanup"
	OriginHand      = "hand" // A line that a person typed into one of our files.
	OriginWorkspace = "workspace"
)

// Equal compares every field.
func (r Record) Equal(other Record) bool { return reflect.DeepEqual(r, other) }

// By is the person who said it.
func (r Record) By() string { return cmp.Or(r.Author, r.Home) }

// Weight is the emotional weight.
func (r Record) Weight() float64 {
	if r.Emotion == nil {
		return DefaultEmotion
	}
	return *r.Emotion
}

// HasTag ignores letter case and script.
func (r Record) HasTag(tag string) bool { return HasTag(r.Tags, tag) }

// Standing reports whether the record is a standing preference.
func (r Record) Standing() bool { return r.HasTag(api.TagPreference) }

// IsSummary reports whether Ganglion made the record from the sentences of a conversation.
func (r Record) IsSummary() bool { return r.Origin == OriginAuto && r.HasTag(api.TagSummary) }

// IsUnasked reports whether the record was saved though nobody said "remember".
func (r Record) IsUnasked() bool { return r.Origin == OriginAuto || r.Origin == OriginLearned }

// Category is the record's long-term category, or "" if it is an ordinary one.
func (r Record) Category() api.Category {
	switch {
	case r.Standing() || r.HasTag(api.TagTaste):
		return api.Preferences
	case r.Type == api.Self:
		return api.Identity
	case r.Type == api.Procedural:
		return api.Skills
	case r.Important:
		return api.Important
	}
	return ""
}

// Slot is what a record gives the value of, or "" if nothing would replace it.
func (r Record) Slot() string {
	if r.Session != "" || r.Source != "" || r.HasTag(api.TagSummary) {
		return "" // A turn of a conversation is a quotation.
	}
	return facts.Slot(r.Text, r.Standing())
}

// Lasts reports whether the record is exempt from going dormant and from the archive.
func (r Record) Lasts() bool {
	return r.Important || r.Standing() || r.Type == api.Self || r.InProfile()
}

// MayBeHot reports whether the record is allowed in the hot tier.
func (r Record) MayBeHot() bool {
	return r.Home == sdk.OwnerKey && r.Privacy != api.P0 && !r.Unconfirmed && r.Status != api.Superseded
}

// BelongsInHot reports whether the record earns the hot tier by what it is, and not by use.
func (r Record) BelongsInHot() bool { return r.MayBeHot() && r.Lasts() }

// IsTwinOf reports whether two records are one person's one statement. Turns of a conversation can repeat, and are not.
func (r Record) IsTwinOf(other Record) bool {
	samePerson := r.Home == other.Home && r.By() == other.By() && r.Speaker == other.Speaker
	return samePerson && r.Session == "" && other.Session == "" && words.Canonical(r.Text) == words.Canonical(other.Text)
}

// Adopted marks a line that a person typed as ours, once they have asked us to change it.
func (r Record) Adopted(via sdk.Route) Record {
	if r.Origin == OriginHand {
		r.Origin = string(via)
	}
	return r
}
