package list

import (
	"slices"
	"time"

	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/stored"
)

// mostOnADay is more than anyone plans, and keeps an imported log from filling a calendar.
const mostOnADay = 20

// Dated implements api.Dated.
func Dated(view *access.View, in api.DatedInput) (calendar api.Calendar, _ error) {
	first, err := when.Parse(in.From, view.Tx.Zone())
	if err != nil {
		return calendar, err
	}
	sees := view.Sees(access.Injecting)
	for ahead := range in.Days {
		day := first.AddDate(0, 0, ahead)
		wanted := Latest{Limit: mostOnADay}
		for _, ref := range view.Tx.DatedRefs(day) {
			if !stored.Label(ref.Label).Has(stored.IsSuperseded) && sees(ref.Facets) {
				wanted.Offer(ref)
			}
		}
		entries, err := view.Tx.LoadAll(slices.Compact(wanted.InOrder()))
		if err != nil {
			return calendar, err
		}
		for _, entry := range slices.Backward(entries) {
			if memory, ok := view.Show(entry, access.Injecting); ok && view.AtHome(entry) && entry.IsNote() {
				date := day.Format(time.DateOnly)
				calendar.Entries = append(calendar.Entries, api.DatedMemory{Memory: memory, Day: date, Yearly: !slices.Contains(entry.Days(), date)})
			}
		}
	}
	return calendar, nil
}
