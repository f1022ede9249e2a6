package revise

import (
	"slices"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// History implements api.History.
func History(view *access.View, in api.HistoryInput) (api.Events, error) {
	result := api.Events{Events: []api.Event{}}
	id := view.Tx.Resolve(in.ID)
	events, err := view.OwnEvents(id)
	if err != nil {
		return result, err
	}
	if id != "" {
		result.Versions, err = versions(view, id)
		if err != nil {
			return result, err
		}
		if len(events) == 0 && len(result.Versions) == 0 {
			return result, access.UnknownID(id)
		}
		// An import logs one event for its whole file, and a line typed by hand logs none.
		if len(result.Versions) > 0 && (len(events) == 0 || events[0].Action != history.Save) {
			first := result.Versions[0]
			result.Events = append(result.Events, api.Event{Time: first.Time, ID: first.ID, Action: history.Save, Origin: first.Origin})
		}
	}
	for _, event := range events[max(0, len(events)-in.Limit):] {
		if id != "" {
			event.Before = view.Tx.History.Earlier(event) // Naming the memory is the request that P0 needs.
			event.Secret = event.BeforeSealed != nil
		}
		result.Events = append(result.Events, event.Event)
	}
	return result, nil
}

// versions gives a memory, and then those that it superseded, and so on back.
func versions(view *access.View, id string) ([]api.Memory, error) {
	entry, err := view.ByID(id)
	if sdk.HasCode(err, sdk.NotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	chain := []stored.Entry{entry}
	for i := 0; i < len(chain); i++ {
		earlier, err := view.Tx.SupersededBy(chain[i].ID)
		if err != nil {
			return nil, err
		}
		earlier = slices.DeleteFunc(earlier, func(old stored.Entry) bool {
			return !view.AtHome(old) || slices.ContainsFunc(chain, func(seen stored.Entry) bool { return seen.ID == old.ID })
		})
		chain = append(chain, earlier...)
	}
	return view.ShowAll(chain, access.Asked), nil
}
