package store

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
)

// A sync tool or an editor can put an old version of a file beside the present one, or in its place.
// Its lines must not bring back what was forgotten, sealed or corrected since.

// copyWatch gathers the ids to look at. Files are parsed concurrently, and Read asks from outside the gate.
type copyWatch struct {
	mu       sync.Mutex
	parsed   []string
	outdated map[string]bool
}

func (w *copyWatch) noteParsed(entries []stored.Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, entry := range entries {
		w.parsed = append(w.parsed, strings.Clone(entry.ID))
	}
}

func (w *copyWatch) takeParsed() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	ids := w.parsed
	w.parsed = nil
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
	ids := slices.Collect(maps.Keys(w.outdated))
	clear(w.outdated)
	return ids
}

// lookForCopies finds the outdated lines among those of files that changed behind our back.
func (c *catalog) lookForCopies(ids []string) error {
	for _, id := range ids {
		_, isJudged := c.latest[id]
		if isJudged || !c.forgotten.HasID(id) && !c.hasCopies(id) {
			continue
		}
		if _, err := c.copies(id); err != nil {
			return err
		}
	}
	return nil
}

// hasCopies asks the index alone.
func (c *catalog) hasCopies(id string) bool {
	lines := 0
	for _, name := range c.keys.Names(id) {
		lines += c.count(idKey(name))
	}
	return lines > 1
}

// withID gives the lines that have an id or its alias, unjudged.
func (c *catalog) withID(id string) (lines []stored.Entry, _ error) {
	for _, name := range c.keys.Names(id) {
		for ref := range c.index.Lookup(idKey(name)) {
			entry, err := c.read(ref)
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

// latestLines has the latest of a memory's lines, for each home.
type latestLines map[string]stored.Entry

func (l latestLines) isPast(line stored.Entry) bool {
	latest, isKnown := l[line.Home]
	return isKnown && isLater(latest, line)
}

func isLater(line, other stored.Entry) bool {
	sealsIt := line.Revision == other.Revision && line.Privacy == api.P0 && other.Privacy != api.P0
	return line.Revision > other.Revision || sealsIt
}

// copies gives every line of a memory, the outdated ones too.
func (c *catalog) copies(id string) ([]stored.Entry, error) {
	lines, err := c.withID(id)
	if err != nil {
		return nil, err
	}
	latest := latestLines{}
	for _, line := range lines {
		if !latest.isPast(line) {
			latest[line.Home] = line
		}
	}
	if len(lines) > 1 {
		c.latest[id] = latest
	}
	for i := range lines {
		lines[i] = c.judgedBy(lines[i], latest)
	}
	return lines, nil
}

// judged marks an entry that is outdated.
func (c *catalog) judged(entry stored.Entry) (_ stored.Entry, err error) {
	if _, isKnown := c.latest[entry.ID]; !isKnown && c.hasCopies(entry.ID) {
		_, err = c.copies(entry.ID)
	}
	return c.judgedBy(entry, c.latest[entry.ID]), err
}

func (c *catalog) judgedBy(entry stored.Entry, latest latestLines) stored.Entry {
	entry.Outdated = c.forgotten.HasID(entry.ID) || latest.isPast(entry)
	// A typed line may have been typed again on purpose, so it is only passed over, and named by Verify.
	if entry.Outdated && entry.Origin != stored.OriginHand {
		c.watch.noteOutdated(entry.ID)
	}
	return entry
}

// dropOutdated removes the outdated lines that have been met.
func dropOutdated(tx *Tx) error {
	batch := tx.Begin()
	for _, id := range tx.catalog.watch.takeOutdated() {
		lines, err := tx.catalog.copies(id)
		if err != nil {
			return err
		}
		present := slices.IndexFunc(lines, func(line stored.Entry) bool { return !line.Outdated })
		for _, line := range lines {
			switch {
			case !line.Outdated || line.Origin == stored.OriginHand:
			case present < 0:
				batch.Retire()
				batch.Remove(line)
			default:
				dropCopy(batch, line, tx.Unseal(lines[present]).Record)
			}
		}
	}
	tx.catalog.watch.takeOutdated() // Reading them has noted them again.
	return commit(batch)
}

// dropOtherCopies removes the other lines of an entry that is becoming record.
func dropOtherCopies(b *Batch, old stored.Entry, record stored.Record) {
	lines, err := b.tx.catalog.copies(old.ID)
	b.fail(err)
	for _, line := range lines {
		if line.Home == old.Home && placeOf(line.Ref) != placeOf(old.Ref) && !b.Touches(line) {
			dropCopy(b, line, record, b.tx.Unseal(old).Text)
		}
	}
}

// dropCopy removes another line of a record. What it alone says may be an edit made on another machine, so that goes to the history.
func dropCopy(b *Batch, line stored.Entry, present stored.Record, known ...string) {
	b.Retire()
	b.Remove(line)
	text := b.tx.Unseal(line).Text
	isKnown := text == "" || text == present.Text || slices.Contains(known, text)
	if isKnown || present.IsSummary() || b.tx.Forgotten.HasText(line.Home, text) {
		return
	}
	corrections, err := b.tx.History.Corrections()
	b.fail(err)
	holdsIt := func(event history.Event) bool { return event.ID == present.ID && b.tx.History.Earlier(event) == text }
	if !slices.ContainsFunc(corrections, holdsIt) {
		b.Log(present, history.Event{Event: api.Event{Action: history.Merge, Origin: stored.OriginCleanup, Before: text}})
	}
}
