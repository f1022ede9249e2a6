package routines

import (
	"maps"
	"slices"

	"ganglion/plugins/heartbeat/internal/activity"
)

// often is how many times something must happen to be worth a word.
const often = 3

// recurring groups the events that have a key, and gives the groups that are large enough, in the order of their keys.
func recurring(events []activity.Event, key func(activity.Event) string) (groups [][]activity.Event) {
	byKey := map[string][]activity.Event{}
	for _, e := range events {
		if name := key(e); name != "" {
			byKey[name] = append(byKey[name], e)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byKey)) {
		if len(byKey[name]) >= often {
			groups = append(groups, byKey[name])
		}
	}
	return groups
}

// A failure is a command that has failed again and again, and not worked since.
type failure struct {
	last  activity.Event
	times int
}

func stillFailing(events []activity.Event) (failures []failure) {
	for _, runs := range recurring(events, func(e activity.Event) string { return e.Command }) {
		f := failure{last: runs[len(runs)-1]}
		for _, e := range runs {
			if e.Failed {
				f.times++
			}
		}
		if f.times >= often && f.last.Failed {
			failures = append(failures, f)
		}
	}
	return failures
}
