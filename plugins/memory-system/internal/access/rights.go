// Package access decides what a caller may read and change. View.Show is the only way from a record to a caller.
package access

import (
	"fmt"
	"slices"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Purpose is why a memory is being read.
type Purpose int

// The purposes.
const (
	// Asked is a request for particular memories, by words or id. Only it reaches P0.
	Asked Purpose = iota
	// Browsing is a listing, or a search that nobody asked for in particular.
	Browsing
	// Injecting attaches memories to a turn.
	Injecting
)

// Rights answers what a caller may do with a record. It needs no store, but knows of the owner's groups only in one.
type Rights struct {
	Caller       sdk.Caller
	home, person string
	// homes and persons are those two, with what they were before identityLinks joined them.
	homes, persons []string
	// groups are those that the owner draws on in a direct chat.
	groups []string
	// hearsOthers lets other people's memories into the owner's turn.
	hearsOthers bool
}

// RightsOf gives a caller's rights.
func RightsOf(caller sdk.Caller) *Rights {
	r := &Rights{Caller: caller, home: caller.Home(), person: caller.Person(), persons: caller.Persons()}
	switch {
	case r.home == "":
	case caller.InGroup():
		r.homes = []string{r.home}
	default:
		r.homes = r.persons
	}
	return r
}

// place is where a record is, as the caller sees it.
type place int

const (
	elsewhere place = iota
	atHome
	inOwnersGroup
	sharedHere
)

// reaches is the privacy table. Every read passes through it twice: on the index's labels, and in Show on the record itself.
func (r *Rights) reaches(where place, label stored.Label, why Purpose) bool {
	if why == Injecting {
		isOwnHome := where == atHome && !r.Caller.InGroup()
		isStrangers := r.person == sdk.OwnerKey && !label.Has(stored.IsByOwner) && !r.hearsOthers && !isOwnHome
		isGroupsRule := where == inOwnersGroup && label.Has(stored.IsStanding)
		if isStrangers || isGroupsRule || label.Has(stored.IsUnconfirmed|stored.IsWorkspace) {
			return false
		}
	}
	isNear := where == atHome || where == sharedHere || where == inOwnersGroup && why != Browsing
	switch label.Privacy() {
	case api.P0:
		return where == atHome && why == Asked && !r.isJob()
	case api.P2, api.P3:
		return isNear || r.Caller.InGroup()
	case api.P4:
		return true
	default:
		return isNear
	}
}

// isJob reports a model that works with nobody there to have asked it for a secret.
func (r *Rights) isJob() bool { return r.Caller.FromModel() && r.Caller.Audience == sdk.Background }

// Sees filters on the index alone.
func (r *Rights) Sees(why Purpose) func(search.Facets) bool {
	homes, groups := stored.ScopesOf(r.homes), stored.ScopesOf(r.groups)
	return func(facets search.Facets) bool {
		label := stored.Label(facets.Label)
		switch {
		case slices.Contains(homes, facets.Scope):
			return r.reaches(atHome, label, why)
		case slices.ContainsFunc(r.homes, label.MayBeSharedWith):
			return r.reaches(sharedHere, label, why)
		case slices.Contains(groups, facets.Scope):
			return r.reaches(inOwnersGroup, label, why)
		}
		return r.reaches(elsewhere, label, why)
	}
}

func (r *Rights) placeOf(entry stored.Entry) place {
	switch {
	case r.AtHome(entry):
		return atHome
	case slices.Contains(r.homes, entry.SharedWith):
		return sharedHere
	case slices.Contains(r.groups, entry.Home):
		return inOwnersGroup
	}
	return elsewhere
}

const (
	hotWeight     = 1.25
	dormantWeight = 0.85
)

// Weighted is, for a search, the current memories that the caller may see, weighed by tier.
func (r *Rights) Weighted(why Purpose) search.View {
	sees := r.Sees(why)
	return search.View{
		Key: fmt.Sprint(r.homes, r.groups, r.hearsOthers, r.person == sdk.OwnerKey, r.Caller.InGroup(), r.isJob(), why),
		Weight: func(facets search.Facets) float32 {
			switch label := stored.Label(facets.Label); {
			case label.Has(stored.IsSuperseded) || !sees(facets):
				return 0
			case label.Has(stored.IsHot):
				return hotWeight
			case label.Has(stored.IsDormant):
				return dormantWeight
			}
			return 1
		},
	}
}

// AtHome reports whether a record was saved where the caller speaks.
func (r *Rights) AtHome(entry stored.Entry) bool { return slices.Contains(r.homes, entry.Home) }

// Homes are the keys of where the caller speaks.
func (r *Rights) Homes() []string { return r.homes }

// Said reports whether a record is of the caller's own words, wherever it is.
func (r *Rights) Said(entry stored.Entry) bool { return slices.Contains(r.persons, entry.By()) }

// MayRead applies the privacy table to a record.
func (r *Rights) MayRead(entry stored.Entry, why Purpose) bool {
	if entry.Outdated || entry.Privacy == api.P0 && !r.Said(entry) {
		return false
	}
	return r.reaches(r.placeOf(entry), stored.Label(entry.Facets().Label), why)
}

// SeesMasked reports whether the caller is shown a record with its details masked.
func (r *Rights) SeesMasked(entry stored.Entry) bool {
	return entry.Privacy == api.P2 && r.placeOf(entry) == elsewhere
}

// Wrote reports whether the caller may change a record: its author, at its home.
func (r *Rights) Wrote(entry stored.Entry) bool {
	return r.AtHome(entry) && r.Said(entry) && entry.Tier != api.Workspace
}

// IsOwnCurrent reports whether the caller wrote a record, and it has not been superseded.
func (r *Rights) IsOwnCurrent(entry stored.Entry) bool {
	return entry.Status != api.Superseded && r.Wrote(entry)
}

// MayForget is Wrote, and also lets the owner remove what others have put in the same group or at a public level.
func (r *Rights) MayForget(entry stored.Entry) bool {
	switch r.placeOf(entry) {
	case inOwnersGroup:
		return r.Said(entry) && r.MayRead(entry, Asked) // In a direct chat, 我 is the owner.
	case sharedHere:
		return false
	default:
		return r.Wrote(entry) || r.Caller.Owner && entry.By() != sdk.OwnerKey && r.MayRead(entry, Asked)
	}
}

// Made reports whether an event is of the caller's own memories.
func (r *Rights) Made(event history.Event) bool {
	return slices.Contains(r.homes, event.Home) && (!r.Caller.InGroup() || slices.Contains(r.persons, event.By))
}

// Event starts a line of the history for something that the caller does.
func (r *Rights) Event(action string) history.Event { return r.EventFrom(action, string(r.Caller.Via)) }

// EventFrom is Event with an origin other than the caller's route.
func (r *Rights) EventFrom(action, origin string) history.Event {
	return history.Event{Event: api.Event{Action: action, Origin: origin, Session: r.Caller.Session}, By: r.person}
}

// MayKeep reports whether the caller's words may be stored.
func MayKeep(caller sdk.Caller) bool { return CheckKeep(caller) == nil }

// CheckKeep refuses a caller whose words must not be stored, or could not be given back to them alone.
func CheckKeep(caller sdk.Caller) error {
	switch {
	case caller.Incognito:
		return sdk.Fail(sdk.Denied,
			lang.T("nothing is saved from an incognito session", "无痕会话中不会保存任何内容"),
			lang.T("Say it again in an ordinary chat.", "请在普通对话中再说一次。"))
	case caller.Home() == "" || caller.Person() == "":
		return sdk.Fail(sdk.Denied,
			lang.T("it is not known whose memory this would be", "无法确定这条记忆属于谁"),
			lang.T("Save it from a chat or a terminal.", "请在聊天或终端中保存。"))
	}
	return nil
}
