package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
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
	uses  map[string][]time.Time
	hot   map[string]bool
	twins map[uint64]twin // The record that each text is merged into.
	plans []*tending
}

// tending is what cleanup means to do to one record.
type tending struct {
	entry  store.Entry
	record store.Record
	tier   api.Tier
	events []api.Event
	// into is the record that it is merged into.
	into *twin
	done bool
}

type twin struct {
	id   string
	ref  search.Ref
	rank float64
	// copied means that another line has the same id.
	copied bool
}

// cleanup plans with the store open to others, and checks each record again as it changes it.
func (v *visit) cleanup(in api.CleanupInput) (result api.Cleaned, err error) {
	if in.Now != "" {
		if v.now, err = when.Parse(in.Now, v.zone); err != nil {
			return result, err
		}
	}
	unlock, err := v.store.LockLongWork(v.ctx)
	if err != nil {
		return result, err
	}
	defer unlock()
	u := upkeep{visit: v, hot: map[string]bool{}, twins: map[uint64]twin{}}
	if u.uses, err = v.store.Uses(); err != nil {
		return result, err
	}
	if err := u.survey(); err != nil {
		return result, err
	}
	if err = u.scan(u.plan); err == nil && !in.DryRun {
		err = u.carryOut()
	}
	return u.tally(in.DryRun), err
}

func (u *upkeep) scan(visit func(store.Entry)) error {
	return u.store.ScanInTurns(u.ctx, func(ref search.Ref) bool { return !store.Label(ref.Label).Has(store.IsSuperseded) }, visit)
}

func (u *upkeep) carryOut() error {
	steps := make([]store.Step, len(u.plans))
	for i, plan := range u.plans {
		steps[i] = u.store.StepFor(plan.record, func(batch *store.Batch) error { return u.apply(batch, plan) })
	}
	if err := u.store.WriteInTurns(u.ctx, steps); err != nil || len(u.uses) == 0 {
		return err
	}
	return u.store.Write(u.ctx, u.store.TrimUses)
}

func (u *upkeep) apply(batch *store.Batch, plan *tending) error {
	entry, found, err := u.store.Reload(plan.entry)
	if err != nil || !found || batch.Touches(entry) {
		return err
	}
	if plan.into != nil {
		others, err := u.store.ByID(plan.into.id)
		if err != nil || !slices.ContainsFunc(others, func(other store.Entry) bool { return canAbsorb(other, entry) && !batch.Removes(other) }) {
			return err
		}
	}
	if plan.into != nil && plan.into.id == entry.ID {
		batch.Remove(entry) // A second copy of its line.
	} else {
		batch.Replace(entry, plan.record, plan.tier)
	}
	for _, event := range plan.events {
		batch.Log(plan.record, store.Event{Event: event})
	}
	plan.done = true
	return nil
}

// canAbsorb checks a twin by its words, since it was found by a hash, and may have changed since.
func canAbsorb(twin, entry store.Entry) bool {
	return twin.Ref != entry.Ref && twin.Status != api.Superseded && twin.Privacy == entry.Privacy && words.Canonical(twin.Text) == words.Canonical(entry.Text)
}

func (u *upkeep) tally(dryRun bool) api.Cleaned {
	result := api.Cleaned{DryRun: dryRun, Changes: []api.Event{}}
	counts := map[string]*int{
		store.ActionMerge: &result.Merged, store.ActionDormant: &result.Dormant, store.ActionRestore: &result.Restored,
		store.ActionPromote: &result.Promoted, store.ActionArchive: &result.Archived, store.ActionDemote: &result.Demoted,
	}
	for _, plan := range u.plans {
		for _, event := range plan.events {
			if !plan.done && !dryRun {
				continue
			}
			*counts[event.Action]++
			if len(result.Changes) < listedChanges && plan.entry.Home == sdk.OwnerKey {
				event.ID, event.Time = plan.entry.ID, u.now
				result.Changes = append(result.Changes, event)
			}
		}
	}
	return result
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
		u.weigh(entry)
		useful := u.recentUses(entry) >= usefulAfter || entry.Tier == api.Hot && u.idle(entry) < time.Duration(u.config.DormantDays)*day
		if mayBeHot(entry.Record) && (useful || belongsInHot(entry.Record) && entry.Tier != api.Cold) {
			contenders = append(contenders, entry)
		}
	})
	contenders = slices.DeleteFunc(contenders, func(entry store.Entry) bool { return !u.twins[twinKey(entry)].isAt(entry) })
	slices.SortFunc(contenders, func(a, b store.Entry) int {
		return cmp.Or(cmp.Compare(u.strength(b), u.strength(a)), b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	})
	for _, entry := range contenders[:max(0, min(room, len(contenders)))] {
		u.hot[entry.ID] = true
	}
	return err
}

func (u *upkeep) weigh(entry store.Entry) {
	key, next := twinKey(entry), twin{id: strings.Clone(entry.ID), ref: entry.Ref, rank: u.strength(entry)}
	best, met := u.twins[key]
	copied := met && (best.copied || best.id == next.id)
	if !met || cmp.Or(cmp.Compare(next.rank, best.rank), search.Newest(next.ref, best.ref)) > 0 {
		best = next
	}
	best.copied = copied
	u.twins[key] = best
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

func (u *upkeep) plan(entry store.Entry) {
	best, surveyed := u.twins[twinKey(entry)]
	if entry.Origin == store.OriginHand || !surveyed {
		return // A person's own lines stay where they put them, and what was saved meanwhile waits for the next run.
	}
	plan := &tending{entry: entry, record: entry.Record, tier: entry.Tier}
	if best.isAt(entry) {
		u.age(plan)
	} else {
		plan.into, plan.tier = &best, api.Cold
		plan.record.Status, plan.record.SupersededBy = api.Superseded, best.id
		plan.note(store.ActionMerge, best.id)
	}
	if len(plan.events) > 0 {
		u.plans = append(u.plans, plan)
	}
}

// isAt goes by the place only between copies of one line, since a save can change the file between two scans.
func (t twin) isAt(entry store.Entry) bool {
	return t.id == entry.ID && (!t.copied || t.ref.File.Name == entry.Ref.File.Name && t.ref.Offset == entry.Ref.Offset)
}

func (t *tending) note(action, related string) {
	t.events = append(t.events, api.Event{Action: action, Origin: store.OriginCleanup, Related: related})
}

func (u *upkeep) age(plan *tending) {
	entry, idle := plan.entry, u.idle(plan.entry)
	fades := !lasts(entry.Record) && !u.hot[entry.ID]
	if fades && entry.Status == "" && idle >= time.Duration(u.config.DormantDays)*day && entry.Weight() < u.config.MinEmotionForget {
		plan.record.Status = api.Dormant
		plan.note(store.ActionDormant, "")
	} else if entry.Status == api.Dormant && u.recentUses(entry) > 0 {
		plan.record.Status = ""
		plan.note(store.ActionRestore, "")
	}
	switch {
	case u.hot[entry.ID] && entry.Tier != api.Hot:
		plan.tier = api.Hot
		plan.note(store.ActionPromote, "")
	case fades && entry.Tier != api.Cold && idle >= time.Duration(u.config.ArchiveDays)*day:
		plan.tier = api.Cold
		plan.note(store.ActionArchive, "")
	case !u.hot[entry.ID] && entry.Tier == api.Hot:
		plan.tier = api.Warm
		plan.note(store.ActionDemote, "")
	}
}
