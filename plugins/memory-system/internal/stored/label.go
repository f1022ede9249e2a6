package stored

import (
	"cmp"
	"slices"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
)

// IndexFormat changes with Label, the store's index keys and facts.Slot.
const IndexFormat = "memory-6"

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
	IsVital
	IsCore
	HasHidden // Cues or a quote.
)

const (
	categoryShift = 3
	// The two bits from typeShift up hold the type.
	typeShift = 19
	// The rest hold a number for the home that the record is shared with, or 0.
	guestShift = 21
)

var (
	levels     = []api.Privacy{api.P0, api.P1, api.P2, api.P3, api.P4}
	categories = []api.Category{"", api.Preferences, api.Identity, api.Skills, api.Important, api.Facts}
	types      = []api.Type{api.Episodic, api.Semantic, api.Procedural, api.Self}
)

// Categories gives the long-term categories, each of which has a file in the hot tier.
func Categories() []api.Category { return categories[1:] }

// IsLevel reports whether a privacy level exists.
func IsLevel(level api.Privacy) bool { return slices.Contains(levels, level) }

// IsType reports whether a type exists.
func IsType(kind api.Type) bool { return slices.Contains(types, kind) }

// Has reports whether any of the bits is set.
func (l Label) Has(bits Label) bool { return l&bits != 0 }

// Privacy is the record's level.
func (l Label) Privacy() api.Privacy { return levels[l&7] }

// Category is the record's category, with api.Facts for an ordinary record in the hot tier.
func (l Label) Category() api.Category { return categories[l>>categoryShift&7] }

// Type is the record's type.
func (l Label) Type() api.Type { return types[l>>typeShift&3] }

// Tier is the record's tier.
func (l Label) Tier() api.Tier {
	switch {
	case l.Has(IsWorkspace):
		return api.Workspace
	case l.Has(IsHot):
		return api.Hot
	case l.Has(IsCold):
		return api.Cold
	}
	return api.Warm
}

// ScopeOf is the index's number for a home. Two homes can share one, so check the record too.
func ScopeOf(home string) uint32 { return uint32(words.TermOf(home)) }

// ScopesOf is ScopeOf for several.
func ScopesOf(homes []string) (scopes []uint32) {
	for _, home := range homes {
		scopes = append(scopes, ScopeOf(home))
	}
	return scopes
}

// guestOf is never 0. Like a scope, it is not unique.
func guestOf(home string) Label { return Label(ScopeOf(home)%(1<<(32-guestShift)-1) + 1) }

// MayBeSharedWith reports whether the record is shared with a home, or with one of the same number.
func (l Label) MayBeSharedWith(home string) bool {
	return l>>guestShift != 0 && l>>guestShift == guestOf(home)
}

// Facets describes an entry to the index.
func (e Entry) Facets() search.Facets {
	category := e.Category()
	if e.Tier == api.Hot {
		category = cmp.Or(category, api.Facts)
	}
	label := Label(slices.Index(levels, e.Privacy))
	label |= Label(slices.Index(categories, category)) << categoryShift
	label |= Label(max(slices.Index(types, e.Type), 0)) << typeShift
	if e.SharedWith != "" {
		label |= guestOf(e.SharedWith) << guestShift
	}
	for _, flag := range [...]struct {
		bit Label
		set bool
	}{
		{IsHot, e.Tier == api.Hot},
		{IsCold, e.Tier == api.Cold},
		{IsWorkspace, e.Tier == api.Workspace},
		{IsDormant, e.Status == api.Dormant},
		{IsSuperseded, e.Status == api.Superseded},
		{IsByOwner, e.By() == sdk.OwnerKey},
		{IsUnconfirmed, e.Unconfirmed},
		{IsStanding, e.Standing()},
		{IsImportant, e.Important},
		{IsSummary, e.IsSummary()},
		{IsVital, e.IsVital()},
		{IsCore, e.isCore()},
		{HasHidden, len(e.Cues) > 0 || e.Quote != ""},
	} {
		if flag.set {
			label |= flag.bit
		}
	}
	return search.Facets{Scope: ScopeOf(e.Home), Label: uint32(label)}
}
