// Package upkeep looks after the store as a whole: its tiers and duplicates, its health, the page of topics,
// and the overflow of OpenClaw's MEMORY.md.
package upkeep

import (
	"context"
	"slices"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

const listedChanges = 100

// Keeper serves one agent.
type Keeper struct {
	Store  *store.Store
	Policy Policy
	// OpenClaw is where OpenClaw's config is, which sets the limit on MEMORY.md.
	OpenClaw config.Paths
}

// Cleanup implements api.Cleanup. It covers every home, and shows no text.
// It plans with the store open to others, and checks each record again as it changes it.
func (k *Keeper) Cleanup(ctx context.Context, _ sdk.Caller, in api.CleanupInput) (result api.Cleaned, err error) {
	now := k.Store.Now()
	if in.Now != "" {
		now, err = when.Parse(in.Now, now.Location())
		if err != nil {
			return result, err
		}
	}
	err = k.Store.LongWork(ctx, func() error {
		used, err := k.Store.Uses().Latest()
		if err != nil {
			return err
		}
		plans, err := k.plan(ctx, newSurvey(k.Policy, now, used))
		if err == nil && !in.DryRun {
			err = k.carryOut(ctx, plans)
		}
		if err == nil && !in.DryRun && len(used) > 0 {
			err = k.Store.Write(ctx, func(tx *store.Tx) error { return tx.Uses.Trim() })
		}
		result = tally(plans, now, in.DryRun)
		return err
	})
	return result, err
}

// plan reads the store twice: what happens to one record depends on all the others.
func (k *Keeper) plan(ctx context.Context, s *survey) (plans []*plan, _ error) {
	isCurrent := func(ref search.Ref) bool { return !stored.Label(ref.Label).Has(stored.IsSuperseded) }
	if err := k.Store.ScanInTurns(ctx, isCurrent, s.meet); err != nil {
		return nil, err
	}
	s.chooseHot()
	err := k.Store.ScanInTurns(ctx, isCurrent, func(entry stored.Entry) {
		if planned := s.planFor(entry); len(planned.events) > 0 {
			plans = append(plans, planned)
		}
	})
	return plans, err
}

func (k *Keeper) carryOut(ctx context.Context, plans []*plan) error {
	steps := make([]store.Step, len(plans))
	for i, planned := range plans {
		steps[i] = k.Store.StepFor(planned.record, planned.apply)
	}
	return k.Store.WriteInTurns(ctx, steps)
}

// plan is what cleanup means to do to one record.
type plan struct {
	entry  stored.Entry
	record stored.Record
	tier   api.Tier
	events []api.Event
	// mergeInto is the id of the record that it is merged into, or "".
	mergeInto string
	done      bool
}

func (p *plan) note(action string) {
	p.events = append(p.events, api.Event{Action: action, Origin: stored.OriginCleanup, Related: p.mergeInto})
}

func (p *plan) apply(tx *store.Tx, batch *store.Batch) error {
	entry, found, err := tx.Reload(p.entry)
	if err != nil || !found || batch.Touches(entry) {
		return err
	}
	if p.mergeInto != "" {
		others, err := tx.ByID(p.mergeInto)
		absorbs := func(other stored.Entry) bool { return canAbsorb(other, entry) && !batch.Removes(other) }
		if err != nil || !slices.ContainsFunc(others, absorbs) {
			return err
		}
	}
	if p.mergeInto == entry.ID {
		batch.Remove(entry) // A second copy of its line.
	} else {
		batch.Replace(entry, p.record, p.tier)
	}
	for _, event := range p.events {
		batch.Log(p.record, history.Event{Event: event})
	}
	p.done = true
	return nil
}

// canAbsorb checks a twin by its words, since it was found by a hash, and may have changed since.
func canAbsorb(twin, entry stored.Entry) bool {
	saysTheSame := twin.Privacy == entry.Privacy && words.Canonical(twin.Text) == words.Canonical(entry.Text)
	return twin.Ref != entry.Ref && twin.Status != api.Superseded && saysTheSame
}

func tally(plans []*plan, now time.Time, dryRun bool) api.Cleaned {
	result := api.Cleaned{DryRun: dryRun, Changes: []api.Event{}}
	counts := map[string]*int{
		history.Merge:   &result.Merged,
		history.Dormant: &result.Dormant,
		history.Restore: &result.Restored,
		history.Promote: &result.Promoted,
		history.Archive: &result.Archived,
		history.Demote:  &result.Demoted,
	}
	for _, planned := range plans {
		if !planned.done && !dryRun {
			continue
		}
		for _, event := range planned.events {
			*counts[event.Action]++
			if len(result.Changes) < listedChanges && planned.entry.Home == sdk.OwnerKey {
				event.ID = planned.entry.ID
				event.Time = now
				result.Changes = append(result.Changes, event)
			}
		}
	}
	return result
}
