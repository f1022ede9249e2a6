package memory

import (
	"slices"

	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func (v *visit) changed(batch *store.Batch, old, entry store.Entry) (api.Changed, error) {
	memory, _ := v.show(entry, asked)
	return api.Changed{Memory: memory, Note: noteOn(entry.Record)}, v.commitWith(batch, old.Record, entry.Record)
}

// currentByID is ownByID for a change that makes no sense on a superseded record.
func (v *visit) currentByID(id string) (store.Entry, error) {
	entry, err := v.ownByID(id)
	if err == nil && entry.Status == api.Superseded {
		err = sdk.Fail(sdk.InvalidInput, lang.T("%s has been superseded", "%s 已被取代", id), lang.T("Undo that first, or change the memory that replaced it.", "请先撤销，或修改取代它的那条记忆。"))
	}
	return entry, err
}

func (v *visit) correct(in api.CorrectInput) (api.Changed, error) {
	old, err := v.currentByID(in.ID)
	if err == nil {
		err = v.mayKeep()
	}
	if err != nil {
		return api.Changed{}, err
	}
	record := old.Record
	record.Text, record.Unconfirmed = in.Text, !v.confirmed(in.Text, old.Record)
	// The old days stay where the new text names them in the same words: 明天 is still the day after it was first said.
	if days := v.datesIn(in.Text); len(days) == 0 || !slices.Equal(days, v.datesIn(old.Text)) {
		record.Tags = withDays(record.Tags, days)
	}
	if err := tidy(&record); err != nil {
		return api.Changed{}, err
	}
	// One who has shared a secret on purpose means its next value to be shared too.
	if redact.HasSecret(record.Text) && (old.Privacy == api.P1 || !redact.HasSecret(old.Text)) {
		record.Privacy = api.P0
	}
	event := v.event(store.ActionCorrect, string(v.caller.Via))
	event.Before, event.BeforeUnconfirmed, event.BeforeTags = old.Text, old.Unconfirmed, daysOf(old.Tags)
	batch := v.store.Begin()
	return v.changed(batch, old, v.revive(batch, old, adopted(record, v.caller), event))
}

// adopted marks a line that a person typed as ours, once they have asked us to change it.
func adopted(record store.Record, caller sdk.Caller) store.Record {
	if record.Origin == store.OriginHand {
		record.Origin = string(caller.Via)
	}
	return record
}

func (v *visit) share(in api.ShareInput) (api.Changed, error) {
	old, err := v.currentByID(in.ID)
	if err != nil {
		return api.Changed{}, err
	}
	record := adopted(old.Record, v.caller)
	record.Privacy = in.Privacy
	event := v.event(store.ActionShare, string(v.caller.Via))
	event.BeforePrivacy = old.Privacy
	batch := v.store.Begin()
	return v.changed(batch, old, v.revive(batch, old, record, event))
}

func (v *visit) archive(in api.IDInput) (api.Changed, error) {
	old, err := v.currentByID(in.ID)
	if err != nil {
		return api.Changed{}, err
	}
	batch, record := v.store.Begin(), adopted(old.Record, v.caller)
	if old.Tier != api.Cold {
		batch.Replace(old, record, api.Cold)
		batch.Log(record, v.event(store.ActionArchive, string(v.caller.Via)))
	}
	return v.changed(batch, old, store.Entry{Record: record, Tier: api.Cold})
}

func (v *visit) history(in api.HistoryInput) (api.Events, error) {
	result := api.Events{Events: []api.Event{}}
	in.ID = v.store.Resolve(in.ID)
	events, err := v.ownEvents(in.ID)
	if err != nil {
		return result, err
	}
	if in.ID != "" {
		if result.Versions, err = v.versions(in.ID); err != nil {
			return result, err
		}
		if len(events) == 0 && len(result.Versions) == 0 {
			return result, unknownID(in.ID)
		}
		// An import logs one event for its whole file, and a line typed by hand logs none.
		if len(result.Versions) > 0 && (len(events) == 0 || events[0].Action != store.ActionSave) {
			first := result.Versions[0]
			result.Events = append(result.Events, api.Event{Time: first.Time, ID: first.ID, Action: store.ActionSave, Origin: first.Origin})
		}
	}
	for _, event := range events[max(0, len(events)-in.Limit):] {
		if in.ID != "" {
			event.Before = v.store.Earlier(event) // Naming the memory is the request that P0 needs.
		}
		result.Events = append(result.Events, event.Event)
	}
	return result, nil
}

// ownEvents gives the events at the caller's home, for one memory or for all. In a group, each sees only their own.
func (v *visit) ownEvents(id string) ([]store.Event, error) {
	events, err := v.store.History()
	return slices.DeleteFunc(events, func(event store.Event) bool {
		return event.Home != v.caller.Home() || id != "" && event.ID != id || v.caller.InGroup() && (event.By == "" || event.By != v.caller.Person())
	}), err
}

// versions gives a memory, and then those that it superseded, and so on back.
func (v *visit) versions(id string) ([]api.Memory, error) {
	entry, err := v.byID(id)
	if sdk.HasCode(err, sdk.NotFound) {
		return nil, nil
	}
	chain := []store.Entry{entry}
	for i := 0; i < len(chain) && err == nil; i++ {
		var earlier []store.Entry
		earlier, err = v.store.SupersededBy(chain[i].ID)
		chain = append(chain, slices.DeleteFunc(earlier, func(e store.Entry) bool {
			return !v.atHome(e) || slices.ContainsFunc(chain, func(seen store.Entry) bool { return seen.ID == e.ID })
		})...)
	}
	return v.showAll(chain, asked), err
}
