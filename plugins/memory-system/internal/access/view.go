package access

import (
	"cmp"
	"context"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/people"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// View is the store as one caller may see it. Like its Tx, it is good for one Read or Write.
type View struct {
	*Rights
	Tx    *store.Tx
	Seats people.Seats
}

// In gives the caller's view from inside the store.
func (r *Rights) In(tx *store.Tx) *View {
	rights, seats := *r, tx.People.Seats()
	if r.Caller.OwnerInPrivate() {
		rights.groups = seats.GroupsOf(sdk.OwnerKey, tx.Now())
	}
	return &View{Rights: &rights, Tx: tx, Seats: seats}
}

// HearingOthers is the view for a question about someone by name. Nothing else puts their words in the owner's turn.
func (v *View) HearingOthers() *View {
	rights := *v.Rights
	rights.hearsOthers = true
	return &View{Rights: &rights, Tx: v.Tx, Seats: v.Seats}
}

// Read is the store's Read, for a caller and with a result. It may run work more than once.
func Read[T any](ctx context.Context, s *store.Store, caller sdk.Caller, work func(*View) (T, error)) (result T, err error) {
	err = s.Read(ctx, func(tx *store.Tx) (err error) {
		result, err = work(RightsOf(caller).In(tx))
		return err
	})
	return result, err
}

// Write is the store's Write, for a caller and with a result. It may run work more than once.
func Write[T any](ctx context.Context, s *store.Store, caller sdk.Caller, work func(*View) (T, error)) (result T, err error) {
	err = s.Write(ctx, func(tx *store.Tx) (err error) {
		result, err = work(RightsOf(caller).In(tx))
		return err
	})
	return result, err
}

// Show gives a record as the caller may see it, if they may.
func (v *View) Show(entry stored.Entry, why Purpose) (api.Memory, bool) {
	if !v.MayRead(entry, why) {
		return api.Memory{}, false
	}
	entry = v.Tx.Unseal(entry)
	memory := api.Memory{
		ID:           entry.ID,
		Text:         entry.Text,
		Time:         entry.Time.In(v.Tx.Zone()),
		Type:         entry.Type,
		Tags:         append([]string{}, entry.SoundTags()...),
		Emotion:      entry.Weight(),
		Important:    entry.Important,
		Privacy:      entry.Privacy,
		Origin:       entry.Origin,
		Tier:         entry.Tier,
		Status:       cmp.Or(entry.Status, api.Active),
		SupersededBy: entry.SupersededBy,
		Unconfirmed:  entry.Unconfirmed,
		By:           v.authorOf(entry),
		Speaker:      entry.Speaker,
		File:         entry.Path,
		Core:         entry.Core,
		Source:       entry.Source,
	}
	// Reading every text for dates would slow a search.
	if slices.ContainsFunc(entry.Tags, stored.IsDay) {
		memory.Expired = entry.HasExpired(v.Tx.Now())
	}
	if entry.Locked {
		memory.Text = lang.T("(locked: its key is missing)", "（已锁定：找不到密钥）").In(v.Caller.Lang)
	}
	if v.AtHome(entry) {
		memory.Session = entry.Session
	}
	if where := v.placeOf(entry); where != elsewhere {
		v.addNames(&memory, entry, where)
	}
	if v.SeesMasked(entry) {
		memory = masked(memory)
	}
	return memory, true
}

// addNames is for those who are in the chat, or were chosen. A level alone gives nobody's name.
func (v *View) addNames(memory *api.Memory, entry stored.Entry, where place) {
	if memory.By != "" {
		memory.ByName = v.Seats.NameOf(entry.By())
	}
	if where == inOwnersGroup {
		memory.Group = v.Describe(entry.Home)
	}
	if entry.SharedWith != "" && entry.Privacy != api.P0 && v.Wrote(entry) {
		memory.SharedWith = v.Describe(entry.SharedWith)
	}
}

// Describe words a person or a group. The owner is given the address too, since anyone can take a name.
func (v *View) Describe(key string) string {
	name := v.Seats.NameOf(key)
	if name != "" && key != sdk.OwnerKey && v.Caller.OwnerInPrivate() {
		return name + " (" + sdk.AddressOf(key) + ")"
	}
	return cmp.Or(name, sdk.AddressOf(key))
}

// ShowQuoted is Show with the words behind the memory, which only its author gets.
func (v *View) ShowQuoted(entry stored.Entry, why Purpose) (api.Memory, bool) {
	memory, ok := v.Show(entry, why)
	if ok && v.Wrote(entry) {
		memory.Quote = entry.Quote
	}
	return memory, ok
}

func masked(memory api.Memory) api.Memory {
	memory.Text = redact.Details(memory.Text)
	memory.Speaker = redact.Details(memory.Speaker)
	// A day that is masked in the text must not show beside it.
	memory.Tags = slices.DeleteFunc(memory.Tags, stored.IsDay)
	for i, tag := range memory.Tags {
		memory.Tags[i] = redact.Details(tag)
	}
	return memory
}

// authorOf is "" for the caller's own. A sender's id can be a phone number, so only the owner and the sender's own group see it.
func (v *View) authorOf(entry stored.Entry) string {
	author := entry.By()
	switch {
	case v.Said(entry):
		return ""
	case author == sdk.OwnerKey:
		return author
	case v.Caller.OwnerInPrivate() || v.AtHome(entry):
		return sdk.AddressOf(author)
	}
	return api.Someone
}

// ShowAll is Show for those of some entries that the caller may see.
func (v *View) ShowAll(entries []stored.Entry, why Purpose) []api.Memory {
	memories := []api.Memory{}
	for _, entry := range entries {
		if memory, ok := v.Show(entry, why); ok {
			memories = append(memories, memory)
		}
	}
	return memories
}

// ByID gives the record with an id that the caller may read, unsealed. To them, any other does not exist.
func (v *View) ByID(id string) (stored.Entry, error) {
	entries, err := v.Tx.ByID(id)
	if err != nil {
		return stored.Entry{}, err
	}
	for _, entry := range entries {
		if v.MayRead(entry, Asked) && (entry.Status != api.Superseded || v.AtHome(entry)) {
			return v.Tx.Unseal(entry), nil
		}
	}
	return stored.Entry{}, UnknownID(id)
}

// UnknownID is the error for an id that names nothing, or nothing that the caller may know of.
func UnknownID(id string) error {
	return sdk.Fail(sdk.NotFound,
		lang.T("there is no memory %q here", "这里没有编号为 %q 的记忆", lang.Clip(id, 60)),
		lang.T("A search shows each memory's id.", "搜索结果中会显示每条记忆的编号。"))
}

// OwnByID is ByID for a record that the caller is about to change.
func (v *View) OwnByID(id string) (stored.Entry, error) {
	entry, err := v.ByID(id)
	switch {
	case err != nil:
		return entry, err
	case !v.Wrote(entry):
		return entry, sdk.Fail(sdk.Denied,
			lang.T("only its author can change %s, in the chat where it was saved", "只有作者本人才能在保存它的对话里修改 %s", id),
			lang.T("Ask them to.", "请让对方来操作。"))
	case entry.Locked:
		return entry, sdk.Fail(sdk.Storage,
			lang.T("%s is encrypted, and its key is missing", "%s 已加密，但找不到密钥", id),
			lang.T("Restore ganglion/keys/p0.age-key from a backup.", "请从备份恢复 ganglion/keys/p0.age-key。"))
	}
	return entry, nil
}

// OwnEvents gives the events at the caller's home, for one memory or with "" for all. In a group, each sees only their own.
func (v *View) OwnEvents(id string) ([]history.Event, error) {
	events, err := v.Tx.History.All()
	return slices.DeleteFunc(events, func(event history.Event) bool {
		isNobodysInGroup := v.Caller.InGroup() && event.By == ""
		return !v.Made(event) || isNobodysInGroup || id != "" && event.ID != id
	}), err
}

// Holders selects among the memories that the caller may forget.
type Holders struct {
	Phrase string      // In canonical form.
	Lowest api.Privacy // The level from which up to look.
	Kind   func(stored.Label) bool
	Limit  int // Zero for all.
}

// Holding gives the memories that the caller may forget and that hold a phrase, newest first, and each text once.
func (v *View) Holding(wanted Holders) (found []stored.Entry, _ error) {
	sees := v.Sees(Asked)
	want := func(facets search.Facets) bool { return sees(facets) && wanted.Kind(stored.Label(facets.Label)) }
	for entry, err := range v.Tx.Holding(wanted.Phrase, v.home, wanted.Lowest, want) {
		if err != nil {
			return nil, err
		}
		// As shown, so that a match cannot confirm a guess at masked words.
		shown, _ := v.Show(entry, Asked)
		isRepeat := slices.ContainsFunc(found, func(other stored.Entry) bool {
			return other.ID == entry.ID || other.IsTwinOf(entry.Record)
		})
		if !v.MayForget(entry) || entry.Locked || isRepeat || !(erasure.Phrases{wanted.Phrase}).In(shown.Text) {
			continue
		}
		found = append(found, entry)
		if len(found) == wanted.Limit {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b stored.Entry) int { return search.Newest(a.Ref, b.Ref) })
	return found, nil
}
