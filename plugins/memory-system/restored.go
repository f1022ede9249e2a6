package memory

import (
	"slices"

	"ganglion/kit/erasure"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

// onSettle takes in a restore. What has been forgotten or sealed since the backup goes again, from every copy that came back with it.
func (v *visit) onSettle(none sdk.None) (sdk.None, error) {
	withdrawn, err := v.store.TakeInRestored()
	if err != nil {
		return none, err
	}
	withdrawn = slices.DeleteFunc(withdrawn, func(entry store.Entry) bool { return entry.IsSummary() || !v.atHome(entry) || v.isSaidAgain(entry) })
	gone := wordsOf(withdrawn, "")
	phrases, batch := erasure.All(gone), v.store.Begin()
	if err := v.unquote(batch, phrases); err != nil {
		return none, err
	}
	if err := v.commit(batch); err != nil {
		return none, err
	}
	if len(phrases) > 0 {
		v.passOn(gone)
	}
	return none, v.store.ClearRestored()
}

// isSaidAgain reports whether a forgotten text has since been given to us anew, in the clear.
func (v *visit) isSaidAgain(entry store.Entry) bool {
	twins, _ := v.store.ByText(entry.Home, entry.Text) // If that cannot be told, its copies go.
	return slices.ContainsFunc(twins, func(twin store.Entry) bool { return twin.Privacy != api.P0 })
}
