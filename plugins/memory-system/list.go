package memory

import (
	"iter"
	"slices"
	"time"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

const overviewLength = 10

// latest finds the newest of many refs without holding them all.
type latest struct {
	limit, offered int
	refs           []search.Ref
}

func (l *latest) offer(ref search.Ref) {
	if l.offered, l.refs = l.offered+1, append(l.refs, ref); len(l.refs) > 4*l.limit {
		l.refs = l.inOrder()
	}
}

func (l *latest) inOrder() []search.Ref {
	slices.SortFunc(l.refs, search.Newest)
	return l.refs[:min(len(l.refs), l.limit)]
}

// newest lists the current memories among refs that want selects, latest first.
func (v *visit) newest(refs iter.Seq[search.Ref], limit int, want func(search.Ref, store.Label) bool) (api.Memories, error) {
	sees, wanted := v.sees(browsing), latest{limit: limit}
	for ref := range refs {
		if label := store.Label(ref.Label); !label.Has(store.IsSuperseded) && sees(ref.Facets) && want(ref, label) {
			wanted.offer(ref)
		}
	}
	chosen := wanted.inOrder()
	entries := make([]store.Entry, len(chosen))
	for i := range entries {
		var err error
		if entries[i], err = v.store.Load(chosen[i]); err != nil {
			return api.Memories{}, err
		}
	}
	// The index knows the minute only.
	slices.SortStableFunc(entries, func(a, b store.Entry) int { return b.Time.Compare(a.Time) })
	return api.Memories{Results: v.showAll(entries, browsing), More: wanted.offered - len(entries)}, nil
}

func anything(search.Ref, store.Label) bool { return true }

func (v *visit) tagged(in api.SearchInput) (api.Memories, error) {
	found, err := v.newest(v.store.Tagged(in.Tag), in.Limit, anything)
	found.Results = slices.DeleteFunc(found.Results, func(m api.Memory) bool { return !(store.Record{Tags: m.Tags}).HasTag(in.Tag) })
	return found, err
}

func (v *visit) today(in api.ListInput) (api.Memories, error) {
	return v.recent(api.RecentInput{Days: 1, ListInput: in})
}

func (v *visit) recent(in api.RecentInput) (api.Memories, error) {
	tomorrow := time.Date(v.now.Year(), v.now.Month(), v.now.Day()+1, 0, 0, 0, 0, v.zone)
	from := tomorrow.AddDate(0, 0, -in.Days)
	return v.newest(v.store.Refs(), in.Limit, func(ref search.Ref, _ store.Label) bool {
		return !ref.Time.Before(from) && ref.Time.Before(tomorrow)
	})
}

func (v *visit) preferences(in api.ListInput) (api.Memories, error) {
	return v.longterm(api.LongtermInput{Category: api.Preferences, ListInput: in})
}

func (v *visit) longterm(in api.LongtermInput) (api.Memories, error) {
	return v.newest(v.store.Refs(), in.Limit, func(_ search.Ref, label store.Label) bool {
		if in.Category == api.Important {
			return label.Has(store.IsImportant)
		}
		return label.Category() != "" && (in.Category == "" || in.Category == label.Category())
	})
}

func (v *visit) overview(sdk.None) (api.Remembered, error) {
	// What others have made public is not what the owner has said.
	isTheirs := func(label store.Label) bool { return !v.caller.OwnerInPrivate() || label.Has(store.IsByOwner) }
	lasting, err := v.newest(v.store.Refs(), overviewLength, func(_ search.Ref, label store.Label) bool { return isTheirs(label) && label.Category() != "" })
	if err != nil {
		return api.Remembered{}, err
	}
	latest, err := v.newest(v.store.Refs(), overviewLength, func(_ search.Ref, label store.Label) bool { return isTheirs(label) && label.Category() == "" })
	if err != nil {
		return api.Remembered{}, err
	}
	sealed, err := v.store.SealedAt(v.caller.Home())
	private := len(slices.DeleteFunc(sealed, v.isNotMyCurrent))
	total := len(lasting.Results) + lasting.More + len(latest.Results) + latest.More + private
	return api.Remembered{Total: total, Private: private, Longterm: lasting.Results, Recent: latest.Results}, err
}

// standingPreferences gives those that the caller set and that may be injected here, latest first.
func (v *visit) standingPreferences() ([]store.Entry, error) {
	sees := v.sees(injecting)
	refs := slices.SortedFunc(v.store.StandingRefs(), search.Newest)
	var entries []store.Entry
	for _, ref := range refs {
		if store.Label(ref.Label).Has(store.IsSuperseded|store.IsCold) || !sees(ref.Facets) {
			continue
		}
		entry, err := v.store.Load(ref)
		if err != nil {
			return nil, err
		}
		if entry.Standing() && entry.By() == v.caller.Person() {
			if entries = append(entries, entry); len(entries) == maxPreferences {
				break
			}
		}
	}
	return entries, nil
}
