package upkeep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
)

const (
	// usefulAfter is how many uses within Policy.DormantDays earn the hot tier.
	usefulAfter = 3
	day         = 24 * time.Hour
)

// Policy says when an unused memory fades.
type Policy struct {
	DormantDays int
	ArchiveDays int
	// MinEmotion is the weight under which a memory can go dormant.
	MinEmotion float64
}

// survey picks the hot tier's members, and among duplicates the one that stays. It meets every record, and then plans for each.
type survey struct {
	policy Policy
	now    time.Time
	used   map[string][]time.Time

	hotRoom    int
	contenders []stored.Entry // For the hot tier.
	hot        map[string]bool
	keepers    map[uint64]keeper // By twinKey.
}

// keeper is the record that others with its text are merged into.
type keeper struct {
	id       string
	ref      search.Ref
	strength float64
	// copied means that another line has the same id.
	copied bool
}

// is goes by the place only between copies of one line, since a save can change the file between two scans.
func (k keeper) is(entry stored.Entry) bool {
	return k.id == entry.ID && (!k.copied || k.ref.File.Name == entry.Ref.File.Name && k.ref.Offset == entry.Ref.Offset)
}

// twinKey is the same for records that say the same, at one level.
// A turn of a conversation, or a sealed record, has no twin but its own copy.
func twinKey(entry stored.Entry) uint64 {
	said := words.Canonical(entry.Text)
	if entry.Session != "" || entry.Privacy == api.P0 {
		said += "\n" + entry.ID
	}
	return xxhash.Sum64String(entry.Home + "\n" + entry.By() + "\n" + entry.Speaker + "\n" + string(entry.Privacy) + "\n" + said)
}

func newSurvey(policy Policy, now time.Time, used map[string][]time.Time) *survey {
	return &survey{policy: policy, now: now, used: used, hotRoom: store.HotRecords, hot: map[string]bool{}, keepers: map[uint64]keeper{}}
}

func (s *survey) meet(entry stored.Entry) {
	if entry.Origin == stored.OriginHand {
		if entry.Tier == api.Hot {
			s.hotRoom--
		}
		return
	}
	s.weighAsKeeper(entry)
	isUseful := s.recentUses(entry) >= usefulAfter || entry.Tier == api.Hot && !s.isIdleFor(entry, s.policy.DormantDays)
	if entry.MayBeHot() && (isUseful || entry.BelongsInHot() && entry.Tier != api.Cold) {
		s.contenders = append(s.contenders, entry)
	}
}

func (s *survey) weighAsKeeper(entry stored.Entry) {
	key := twinKey(entry)
	next := keeper{id: strings.Clone(entry.ID), ref: entry.Ref, strength: s.strength(entry)}
	best, met := s.keepers[key]
	copied := met && (best.copied || best.id == next.id)
	if !met || cmp.Or(cmp.Compare(next.strength, best.strength), search.Newest(next.ref, best.ref)) > 0 {
		best = next
	}
	best.copied = copied
	s.keepers[key] = best
}

func (s *survey) chooseHot() {
	contenders := slices.DeleteFunc(s.contenders, func(entry stored.Entry) bool { return !s.keepers[twinKey(entry)].is(entry) })
	slices.SortFunc(contenders, func(a, b stored.Entry) int {
		return cmp.Or(cmp.Compare(s.strength(b), s.strength(a)), b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	})
	for _, entry := range contenders[:max(0, min(s.hotRoom, len(contenders)))] {
		s.hot[entry.ID] = true
	}
	s.contenders = nil
}

func (s *survey) strength(entry stored.Entry) float64 {
	strength := entry.Weight() + float64(s.recentUses(entry))/usefulAfter
	if entry.Lasts() {
		strength += 2
	}
	if entry.Unconfirmed {
		strength -= 10
	}
	return strength
}

func (s *survey) recentUses(entry stored.Entry) (count int) {
	for _, at := range s.used[entry.ID] {
		if s.now.Sub(at) < time.Duration(s.policy.DormantDays)*day {
			count++
		}
	}
	return count
}

func (s *survey) isIdleFor(entry stored.Entry, days int) bool {
	last := slices.MaxFunc(append([]time.Time{entry.Time}, s.used[entry.ID]...), time.Time.Compare)
	return s.now.Sub(last) >= time.Duration(days)*day
}

// planFor gives a plan with no events for a record that stays as it is.
func (s *survey) planFor(entry stored.Entry) *plan {
	p := &plan{entry: entry, record: entry.Record, tier: entry.Tier}
	best, wasMet := s.keepers[twinKey(entry)]
	switch {
	case entry.Origin == stored.OriginHand: // A person's own lines stay where they put them.
	case !wasMet: // What was saved meanwhile waits for the next run.
	case best.is(entry):
		s.age(p)
	default:
		p.mergeInto = best.id
		p.tier = api.Cold
		p.record.Status = api.Superseded
		p.record.SupersededBy = best.id
		p.note(history.Merge)
	}
	return p
}

func (s *survey) age(p *plan) {
	entry := p.entry
	isHot := s.hot[entry.ID]
	fades := !entry.Lasts() && !isHot
	switch {
	case fades && entry.Status == "" && s.isIdleFor(entry, s.policy.DormantDays) && entry.Weight() < s.policy.MinEmotion:
		p.record.Status = api.Dormant
		p.note(history.Dormant)
	case entry.Status == api.Dormant && s.recentUses(entry) > 0:
		p.record.Status = ""
		p.note(history.Restore)
	}
	switch {
	case isHot && entry.Tier != api.Hot:
		p.tier = api.Hot
		p.note(history.Promote)
	case fades && entry.Tier != api.Cold && s.isIdleFor(entry, s.policy.ArchiveDays):
		p.tier = api.Cold
		p.note(history.Archive)
	case !isHot && entry.Tier == api.Hot:
		p.tier = api.Warm
		p.note(history.Demote)
	}
}
