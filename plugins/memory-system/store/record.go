// Package store keeps one agent's memories as Markdown, with their history and
// their index. It knows nothing of callers: package memory decides who may do what.
package store

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
)

// DefaultEmotion is the weight of a memory that was given none.
const DefaultEmotion = 0.5

// Record is a memory as it is stored. Its JSON is the comment that ends its line.
type Record struct {
	ID   string `json:"-"`
	Text string `json:"-"` // Empty while a P0 record is sealed.

	Time         time.Time   `json:"time"`
	Type         api.Type    `json:"type"`
	Privacy      api.Privacy `json:"privacy"`
	Origin       string      `json:"origin"`
	Home         string      `json:"home"`
	Author       string      `json:"author,omitempty"` // Only where that is not Home.
	Tags         []string    `json:"tags,omitempty"`
	Emotion      *float64    `json:"emotion,omitempty"`
	Important    bool        `json:"important,omitempty"`
	Unconfirmed  bool        `json:"unconfirmed,omitempty"`
	Status       api.Status  `json:"status,omitempty"` // Empty when active.
	SupersededBy string      `json:"superseded_by,omitempty"`
	Speaker      string      `json:"speaker,omitempty"`
	Session      string      `json:"session,omitempty"`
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
	// Locked means that the record is sealed and the key is missing or wrong.
	Locked bool
	// Outdated means that it was forgotten or has changed, and that this line came back in a copy of an old file.
	Outdated bool
}

// The origins that are not an sdk.Route.
const (
	OriginAuto      = "auto"
	OriginImport    = "import"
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
func (r Record) HasTag(tag string) bool {
	return slices.ContainsFunc(r.Tags, func(own string) bool { return words.Fold(own) == words.Fold(tag) })
}

// Standing reports whether the record is a standing preference.
func (r Record) Standing() bool { return r.HasTag(api.TagPreference) }

// IsSummary reports whether Ganglion made the record from the sentences of a conversation.
func (r Record) IsSummary() bool { return r.Origin == OriginAuto && r.HasTag(api.TagSummary) }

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

// Label is what the index knows of a record without reading it.
type Label uint32

// The low three bits of a label hold the privacy level, and the next three the category.
const (
	IsHot Label = 1 << (iota + 6)
	IsCold
	IsWorkspace
	IsDormant
	IsSuperseded
	IsByOwner
	IsUnconfirmed
	IsStanding
	IsImportant
	IsSummary
)

// The two bits from typeShift up hold the type.
const typeShift = 16

var (
	levels     = []api.Privacy{api.P0, api.P1, api.P2, api.P3, api.P4}
	categories = []api.Category{"", api.Preferences, api.Identity, api.Skills, api.Important, api.Facts}
	types      = []api.Type{api.Episodic, api.Semantic, api.Procedural, api.Self}
)

// IsLevel reports whether a privacy level exists.
func IsLevel(level api.Privacy) bool { return slices.Contains(levels, level) }

// IsType reports whether a type exists.
func IsType(kind api.Type) bool { return slices.Contains(types, kind) }

// Has reports whether any of the bits is set.
func (l Label) Has(bits Label) bool { return l&bits != 0 }

// Privacy is the record's level.
func (l Label) Privacy() api.Privacy { return levels[l&7] }

// Category is the record's category, with api.Facts for an ordinary record in the hot tier.
func (l Label) Category() api.Category { return categories[l>>3&7] }

// Type is the record's type.
func (l Label) Type() api.Type { return types[l>>typeShift&3] }

// ScopeOf is the index's number for a home. Two homes can share one, so check the record too.
func ScopeOf(home string) uint32 { return uint32(words.TermOf(home)) }

// Facets describes an entry to the index.
func (e Entry) Facets() search.Facets {
	category := e.Category()
	if e.Tier == api.Hot {
		category = cmp.Or(category, api.Facts)
	}
	label := Label(slices.Index(levels, e.Privacy) | slices.Index(categories, category)<<3 | max(slices.Index(types, e.Type), 0)<<typeShift)
	for _, flag := range [...]struct {
		bit Label
		set bool
	}{
		{IsHot, e.Tier == api.Hot}, {IsCold, e.Tier == api.Cold}, {IsWorkspace, e.Tier == api.Workspace},
		{IsDormant, e.Status == api.Dormant}, {IsSuperseded, e.Status == api.Superseded},
		{IsByOwner, e.By() == sdk.OwnerKey}, {IsUnconfirmed, e.Unconfirmed}, {IsStanding, e.Standing()}, {IsImportant, e.Important},
		{IsSummary, e.IsSummary()},
	} {
		if flag.set {
			label |= flag.bit
		}
	}
	return search.Facets{Scope: ScopeOf(e.Home), Label: uint32(label)}
}
