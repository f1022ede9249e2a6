// Package profile picks the few memories that every turn of a person's is given, and says so when one does not fit.
package profile

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// mostRead bounds a turn's work in a store of which thousands are marked important. It is more than can fit.
const mostRead = 150

// Profiles serves one agent.
type Profiles struct {
	Store *store.Store
	// Room is a profile's size, in characters.
	Room int
}

// Selection is a profile, and what it must not leave out in silence.
type Selection struct {
	api.Profile
	// Unapplied are the rules and allergies among LeftOut.
	Unapplied []api.Memory
}

// The claims to a place, strongest first.
const (
	allergy = iota
	rule
	core
	important
)

func claimOf(ref search.Ref) int {
	switch label := stored.Label(ref.Label); {
	case label.Has(stored.IsVital):
		return allergy
	case label.Has(stored.IsStanding):
		return rule
	case label.Has(stored.IsCore):
		return core
	}
	return important
}

// byClaim puts the oldest of a kind first, so that a new memory never pushes out one of its own kind.
func byClaim(a, b search.Ref) int { return cmp.Or(claimOf(a)-claimOf(b), search.Newest(b, a)) }

// Line is a memory as a turn's profile has it.
func Line(memory api.Memory) string {
	return "- " + memory.Attribution().English + lang.OneLine(memory.Text) + memory.Days()
}

// Of gives the caller's own profile. In a group that is their rules alone.
func (p *Profiles) Of(view *access.View) (Selection, error) {
	chosen := Selection{Profile: api.Profile{Results: []api.Memory{}, LeftOut: []api.Memory{}, Room: p.Room}}
	refs := candidates(view)
	chosen.More = max(0, len(refs)-mostRead)
	seen := map[string]bool{}
	for _, ref := range refs[:len(refs)-chosen.More] {
		entry, err := view.Tx.Load(ref)
		if err != nil {
			return chosen, err
		}
		memory, isShown := view.Show(entry, access.Injecting)
		text := words.Canonical(memory.Text)
		isOwn := view.Said(entry) && memory.Group == ""
		if !isShown || !isOwn || !entry.InProfile() || seen[text] || entry.HasExpired(view.Tx.Now()) {
			continue
		}
		seen[text] = true
		chosen.offer(memory, claimOf(ref))
	}
	return chosen, nil
}

func candidates(view *access.View) (refs []search.Ref) {
	sees := view.Sees(access.Injecting)
	for ref := range view.Tx.ProfileRefs() {
		label := stored.Label(ref.Label)
		isCurrent := !label.Has(stored.IsSuperseded) && (!label.Has(stored.IsCold) || claimOf(ref) == allergy)
		if isCurrent && sees(ref.Facets) && (label.Has(stored.IsStanding) || !view.Caller.InGroup()) {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, byClaim)
	return refs
}

func (s *Selection) offer(memory api.Memory, claim int) {
	size := utf8.RuneCountInString(Line(memory)) + 1
	if s.Characters+size <= s.Room {
		s.Results = append(s.Results, memory)
		s.Characters += size
		return
	}
	s.LeftOut = append(s.LeftOut, memory)
	if claim <= rule {
		s.Unapplied = append(s.Unapplied, memory)
	}
}

// NoteOnSaving tells a person that the memory which they have just saved, or a rule, has no place on every turn. It is "" if all have.
func (p *Profiles) NoteOnSaving(view *access.View, id string) string {
	chosen, err := p.Of(view)
	if err != nil || p.Room == 0 { // The next turn meets the same error, and tells of it.
		return ""
	}
	left := chosen.Unapplied
	if at := slices.Index(api.IDsOf(chosen.LeftOut), id); at >= 0 && !slices.Contains(api.IDsOf(left), id) {
		left = append(left, chosen.LeftOut[at])
	}
	if len(left) == 0 {
		return ""
	}
	return lang.Lines(warning(left, view.Caller.Lang), mend).In(view.Caller.Lang)
}

var mend = lang.T(`Say "my profile" to see it, and take out what you can spare.`, "说「我的档案」可以查看，并移出不需要的内容。")

func warning(left []api.Memory, language lang.Code) lang.Text {
	const named = 5
	listed := api.Memories{Results: left[max(0, len(left)-named):], More: max(0, len(left)-named)}
	return lang.T("The profile is full. These do not fit, and are not attached to every turn:\n%s",
		"档案已满。以下内容放不下，不会在每轮对话中生效：\n%s", listed.Render(language))
}

// Checkup names the rules and allergies that do not fit.
func (p *Profiles) Checkup(ctx context.Context, caller sdk.Caller) (found sdk.Findings, _ error) {
	chosen, err := access.Read(ctx, p.Store, caller, p.Of)
	if len(chosen.Unapplied) > 0 && p.Room > 0 {
		found.Add(caller.Lang, "profile", sdk.Warning, warning(chosen.Unapplied, caller.Lang), mend)
	}
	return found, err
}
