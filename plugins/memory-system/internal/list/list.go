// Package list gives memories by date, tag or category, with no query to rank them by.
package list

import (
	"iter"
	"slices"
	"time"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

const overviewLength = 10

// Latest finds the newest of many refs without holding them all.
type Latest struct {
	Limit   int
	offered int
	refs    []search.Ref
}

// Offer adds a ref.
func (l *Latest) Offer(ref search.Ref) {
	l.offered++
	l.refs = append(l.refs, ref)
	if len(l.refs) > 4*l.Limit {
		l.refs = l.InOrder()
	}
}

// Offered counts the refs that were added.
func (l *Latest) Offered() int { return l.offered }

// InOrder gives the newest, up to the limit.
func (l *Latest) InOrder() []search.Ref {
	slices.SortFunc(l.refs, search.Newest)
	return l.refs[:min(len(l.refs), l.Limit)]
}

// Newest lists the current memories whose labels want selects, latest first.
func Newest(view *access.View, limit int, want func(stored.Label) bool) (api.Memories, error) {
	return newestAmong(view, view.Tx.Refs(), limit, func(ref search.Ref) bool { return want(stored.Label(ref.Label)) })
}

func newestAmong(view *access.View, refs iter.Seq[search.Ref], limit int, want func(search.Ref) bool) (api.Memories, error) {
	sees := view.Sees(access.Browsing)
	wanted := Latest{Limit: limit}
	for ref := range refs {
		if !stored.Label(ref.Label).Has(stored.IsSuperseded) && sees(ref.Facets) && want(ref) {
			wanted.Offer(ref)
		}
	}
	entries, err := view.Tx.LoadAll(wanted.InOrder())
	if err != nil {
		return api.Memories{}, err
	}
	// The index knows the minute only.
	slices.SortStableFunc(entries, func(a, b stored.Entry) int { return b.Time.Compare(a.Time) })
	return api.Memories{Results: view.ShowAll(entries, access.Browsing), More: wanted.Offered() - len(entries)}, nil
}

// Tagged lists the memories with a tag.
func Tagged(view *access.View, tag string, limit int) (api.Memories, error) {
	found, err := newestAmong(view, view.Tx.Tagged(tag), limit, func(search.Ref) bool { return true })
	found.Results = slices.DeleteFunc(found.Results, func(m api.Memory) bool { return !stored.HasTag(m.Tags, tag) })
	return found, err
}

// Today implements api.Today.
func Today(view *access.View, in api.ListInput) (api.Memories, error) {
	return Recent(view, api.RecentInput{Days: 1, ListInput: in})
}

// Recent implements api.Recent.
func Recent(view *access.View, in api.RecentInput) (api.Memories, error) {
	now := view.Tx.Now()
	tomorrow := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
	from := tomorrow.AddDate(0, 0, -in.Days)
	return newestAmong(view, view.Tx.Refs(), in.Limit, func(ref search.Ref) bool {
		return !ref.Time.Before(from) && ref.Time.Before(tomorrow)
	})
}

// Preferences implements api.ListPreferences.
func Preferences(view *access.View, in api.ListInput) (api.Memories, error) {
	return Longterm(view, api.LongtermInput{Category: api.Preferences, ListInput: in})
}

// Longterm implements api.Longterm.
func Longterm(view *access.View, in api.LongtermInput) (api.Memories, error) {
	return Newest(view, in.Limit, func(label stored.Label) bool {
		if in.Category == api.Important {
			return label.Has(stored.IsImportant)
		}
		return label.Category() != "" && (in.Category == "" || in.Category == label.Category())
	})
}

// Overview implements api.Overview.
func Overview(view *access.View, _ sdk.None) (api.Remembered, error) {
	// What others have made public is not what the owner has said.
	isTheirs := func(label stored.Label) bool { return !view.Caller.OwnerInPrivate() || label.Has(stored.IsByOwner) }
	lasting, err := Newest(view, overviewLength, func(label stored.Label) bool { return isTheirs(label) && label.Category() != "" })
	if err != nil {
		return api.Remembered{}, err
	}
	latest, err := Newest(view, overviewLength, func(label stored.Label) bool { return isTheirs(label) && label.Category() == "" })
	if err != nil {
		return api.Remembered{}, err
	}
	sealed, err := view.Tx.SealedAt(view.Caller.Home())
	private := len(slices.DeleteFunc(sealed, func(entry stored.Entry) bool { return !view.IsOwnCurrent(entry) }))
	total := len(lasting.Results) + lasting.More + len(latest.Results) + latest.More + private
	return api.Remembered{Total: total, Private: private, Longterm: lasting.Results, Recent: latest.Results}, err
}
