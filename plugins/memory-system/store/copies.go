package store

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"ganglion/plugins/memory-system/api"
)

// A sync tool or an editor can put an old version of a file beside the present one, or in its place.
// Its lines must not bring back what was forgotten, sealed or corrected since.

// copyWatch gathers the ids to look at. Files are parsed concurrently, and Read asks from outside the gate.
type copyWatch struct {
	mu       sync.Mutex
	parsed   []string
	outdated map[string]bool
}

func (w *copyWatch) noteParsed(entries []Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, entry := range entries {
		w.parsed = append(w.parsed, strings.Clone(entry.ID))
	}
}

func (w *copyWatch) takeParsed() (ids []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	ids, w.parsed = w.parsed, nil
	return ids
}

func (w *copyWatch) noteOutdated(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.outdated == nil {
		w.outdated = map[string]bool{}
	}
	w.outdated[id] = true
}

func (w *copyWatch) hasOutdated() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.outdated) > 0
}

func (w *copyWatch) takeOutdated() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.outdated)
	return slices.Collect(maps.Keys(w.outdated))
}

// lookForCopies finds the outdated lines among those of files that changed behind our back.
func (s *Store) lookForCopies(ids []string) error {
	for _, id := range ids {
		if !s.Buried(id) && !s.hasCopies(id) {
			continue
		}
		if _, err := s.Copies(id); err != nil {
			return err
		}
	}
	return nil
}

// hasCopies asks the index alone.
func (s *Store) hasCopies(id string) bool {
	lines := 0
	for _, name := range s.names(id) {
		for range s.index.Lookup(idKey(name)) {
			lines++
		}
	}
	return lines > 1
}

// withID gives the lines that have an id or its alias, unjudged.
func (s *Store) withID(id string) (lines []Entry, _ error) {
	for _, name := range s.names(id) {
		for ref := range s.index.Lookup(idKey(name)) {
			entry, err := s.read(ref)
			if err != nil {
				return nil, err
			}
			if entry.ID == name {
				lines = append(lines, entry)
			}
		}
	}
	return lines, nil
}

// Copies gives every line of a memory, the outdated ones too.
func (s *Store) Copies(id string) ([]Entry, error) {
	lines, err := s.withID(id)
	for i := range lines {
		lines[i] = s.judgedAmong(lines[i], lines)
	}
	return lines, err
}

// judged marks an entry that is outdated.
func (s *Store) judged(entry Entry) (Entry, error) {
	if !s.hasCopies(entry.ID) {
		return s.judgedAmong(entry, nil), nil
	}
	lines, err := s.withID(entry.ID)
	return s.judgedAmong(entry, lines), err
}

func (s *Store) judgedAmong(entry Entry, lines []Entry) Entry {
	isLater := func(other Entry) bool {
		sealsIt := other.Revision == entry.Revision && other.Privacy == api.P0 && entry.Privacy != api.P0
		return other.Home == entry.Home && (other.Revision > entry.Revision || sealsIt)
	}
	entry.Outdated = s.Buried(entry.ID) || slices.ContainsFunc(lines, isLater)
	// A typed line may have been typed again on purpose, so it is only passed over, and named by Verify.
	if entry.Outdated && entry.Origin != OriginHand {
		s.copies.noteOutdated(entry.ID)
	}
	return entry
}

// dropOutdated removes the outdated lines that have been met.
func (s *Store) dropOutdated() error {
	batch := s.Begin()
	for _, id := range s.copies.takeOutdated() {
		lines, err := s.Copies(id)
		if err != nil {
			return err
		}
		present := slices.IndexFunc(lines, func(line Entry) bool { return !line.Outdated })
		for _, line := range lines {
			switch {
			case !line.Outdated || line.Origin == OriginHand:
			case present < 0:
				batch.Retire()
				batch.Remove(line)
			default:
				batch.dropCopy(line, s.Unseal(lines[present]).Record)
			}
		}
	}
	s.copies.takeOutdated()
	return batch.Commit()
}

// dropCopy removes another line of a record. What it alone says may be an edit made on another machine, so that goes to the history.
func (b *Batch) dropCopy(line Entry, present Record, known ...string) {
	b.Retire()
	b.Remove(line)
	text := b.store.Unseal(line).Text
	if text == "" || text == present.Text || slices.Contains(known, text) || present.IsSummary() || b.store.Forgot(line.Home, text) {
		return
	}
	corrections, err := b.store.Corrections()
	b.fail(err)
	if !slices.ContainsFunc(corrections, func(event Event) bool { return event.ID == present.ID && b.store.Earlier(event) == text }) {
		b.Log(present, Event{Event: api.Event{Action: ActionMerge, Origin: OriginCleanup, Before: text}})
	}
}
