package memory

import (
	"cmp"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/internal/dates"
	"ganglion/internal/search"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

const (
	// usefulAfter is how many uses within dormant_days earn the hot tier.
	usefulAfter   = 3
	listedChanges = 100
	day           = 24 * time.Hour
)

// upkeep is one run of cleanup. It covers every home, and shows no text.
type upkeep struct {
	*visit
	uses   map[string][]time.Time
	hot    map[string]bool
	twins  map[uint64]twin // The record that each text is merged into.
	batch  *store.Batch
	result api.Cleaned
}

type twin struct {
	id   string
	ref  search.Ref
	rank float64
}

func (v *visit) cleanup(in api.CleanupInput) (api.Cleaned, error) {
	u := upkeep{visit: v, hot: map[string]bool{}, twins: map[uint64]twin{}, batch: v.store.Begin(), result: api.Cleaned{DryRun: in.DryRun, Changes: []api.Event{}}}
	var err error
	if in.Now != "" {
		if v.now, err = dates.Parse(in.Now, v.zone); err != nil {
			return u.result, err
		}
	}
	if u.uses, err = v.store.Uses(); err != nil {
		return u.result, err
	}
	if err := u.survey(); err != nil {
		return u.result, err
	}
	if err := u.scan(u.tend); err != nil || in.DryRun {
		return u.result, err
	}
	if err := v.commit(u.batch); err != nil || len(u.uses) == 0 {
		return u.result, err
	}
	return u.result, v.store.KeepUses(u.uses)
}

func (u *upkeep) scan(visit func(store.Entry)) error {
	return u.store.Scan(func(ref search.Ref) bool { return !store.Label(ref.Label).Has(store.IsSuperseded) }, visit)
}

// survey picks the hot tier's members, and among duplicates the one that stays.
func (u *upkeep) survey() error {
	room := store.HotRecords
	var contenders []store.Entry
	err := u.scan(func(entry store.Entry) {
		if entry.Origin == store.OriginHand {
			if entry.Tier == api.Hot {
				room--
			}
			return
		}
		key, next := twinKey(entry), twin{entry.ID, entry.Ref, u.strength(entry)}
		if best, ok := u.twins[key]; !ok || cmp.Or(cmp.Compare(next.rank, best.rank), search.Newest(next.ref, best.ref)) > 0 {
			u.twins[key] = next
		}
		useful := u.recentUses(entry) >= usefulAfter || entry.Tier == api.Hot && u.idle(entry) < time.Duration(u.config.DormantDays)*day
		if mayBeHot(entry.Record) && (useful || belongsInHot(entry.Record) && entry.Tier != api.Cold) {
			contenders = append(contenders, entry)
		}
	})
	contenders = slices.DeleteFunc(contenders, func(entry store.Entry) bool { return u.twins[twinKey(entry)].ref != entry.Ref })
	slices.SortFunc(contenders, func(a, b store.Entry) int {
		return cmp.Or(cmp.Compare(u.strength(b), u.strength(a)), b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	})
	for _, entry := range contenders[:max(0, min(room, len(contenders)))] {
		u.hot[entry.ID] = true
	}
	return err
}

// twinKey is the same for records that say the same, at one level. A turn of a conversation, or a sealed record, has no twin but its own copy.
func twinKey(entry store.Entry) uint64 {
	said := words.Canonical(entry.Text)
	if entry.Session != "" || entry.Privacy == api.P0 {
		said += "\n" + entry.ID
	}
	return xxhash.Sum64String(entry.Home + "\n" + entry.By() + "\n" + entry.Speaker + "\n" + string(entry.Privacy) + "\n" + said)
}

func (u *upkeep) strength(entry store.Entry) float64 {
	strength := entry.Weight() + float64(u.recentUses(entry))/usefulAfter
	if lasts(entry.Record) {
		strength += 2
	}
	if entry.Unconfirmed {
		strength -= 10
	}
	return strength
}

// lasts reports whether a record is exempt from going dormant and from the archive.
func lasts(record store.Record) bool {
	return record.Important || record.Standing() || record.Type == api.Self
}

func (u *upkeep) recentUses(entry store.Entry) (count int) {
	for _, at := range u.uses[entry.ID] {
		if u.now.Sub(at) < time.Duration(u.config.DormantDays)*day {
			count++
		}
	}
	return count
}

func (u *upkeep) idle(entry store.Entry) time.Duration {
	return u.now.Sub(slices.MaxFunc(append([]time.Time{entry.Time}, u.uses[entry.ID]...), time.Time.Compare))
}

func (u *upkeep) tend(entry store.Entry) {
	if entry.Origin == store.OriginHand {
		return // A person's own lines stay where they put them.
	}
	record, tier, idle := entry.Record, entry.Tier, u.idle(entry)
	note := func(count *int, action, related string) {
		event := store.Event{Event: api.Event{Action: action, Origin: store.OriginCleanup, Related: related}}
		u.batch.Log(record, event)
		if *count++; len(u.result.Changes) < listedChanges && entry.Home == sdk.OwnerKey {
			event.ID, event.Time = entry.ID, u.now
			u.result.Changes = append(u.result.Changes, event.Event)
		}
	}
	if best := u.twins[twinKey(entry)]; best.ref != entry.Ref {
		note(&u.result.Merged, store.ActionMerge, best.id)
		if record.Status, record.SupersededBy = api.Superseded, best.id; best.id == entry.ID {
			u.batch.Remove(entry) // The second copy that an interrupted move left.
		} else {
			u.batch.Replace(entry, record, api.Cold)
		}
		return
	}
	fades := !lasts(record) && !u.hot[entry.ID]
	if fades && record.Status == "" && idle >= time.Duration(u.config.DormantDays)*day && record.Weight() < u.config.MinEmotionForget {
		record.Status = api.Dormant
		note(&u.result.Dormant, store.ActionDormant, "")
	} else if record.Status == api.Dormant && u.recentUses(entry) > 0 {
		record.Status = ""
		note(&u.result.Restored, store.ActionRestore, "")
	}
	switch {
	case u.hot[entry.ID] && tier != api.Hot:
		tier = api.Hot
		note(&u.result.Promoted, store.ActionPromote, "")
	case fades && tier != api.Cold && idle >= time.Duration(u.config.ArchiveDays)*day:
		tier = api.Cold
		note(&u.result.Archived, store.ActionArchive, "")
	case !u.hot[entry.ID] && tier == api.Hot:
		tier = api.Warm
		note(&u.result.Demoted, store.ActionDemote, "")
	}
	if tier != entry.Tier || record.Status != entry.Status {
		u.batch.Replace(entry, record, tier)
	}
}
