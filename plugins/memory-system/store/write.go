package store

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"filippo.io/age"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
)

// Batch is a set of changes. Commit applies additions before removals, so a
// crash never leaves a moved record in no place. See finishMoves for two.
type Batch struct {
	store     *Store
	added     []addition
	edits     map[place]edit
	events    []Event
	moves     []move
	revisions []func(*Event)    // Changes to the earlier texts in the history.
	renamed   map[string]string // Aliases, by the guessable id.
	buried    []Record
	buriedIDs map[string]bool
	retired   bool     // Some text must leave the index's files too.
	outdated  []string // The texts whose vectors must go.
	recipient func() (age.Recipient, error)
	err       error
}

type addition struct {
	record Record
	tier   api.Tier
}

type place struct {
	file   string
	offset int
}

// edit replaces a line, or with no record removes it.
type edit struct {
	ref    search.Ref
	record *Record
}

// Begin starts a batch. Use it inside Write.
func (s *Store) Begin() *Batch {
	return &Batch{store: s, edits: map[place]edit{}, renamed: map[string]string{}, buriedIDs: map[string]bool{}, recipient: sync.OnceValues(s.recipient)}
}

// fail keeps the first error, for Commit to give.
func (b *Batch) fail(err error) { b.err = cmp.Or(b.err, err) }

func placeOf(ref search.Ref) place { return place{ref.File.Name, ref.Offset} }

func (b *Batch) edit(old Entry, record *Record) { b.edits[placeOf(old.Ref)] = edit{old.Ref, record} }

// Touches reports whether the batch changes an entry's line already.
func (b *Batch) Touches(entry Entry) bool {
	_, edited := b.edits[placeOf(entry.Ref)]
	return edited
}

// Removes reports whether the batch takes an entry's line out, and puts it nowhere else.
func (b *Batch) Removes(entry Entry) bool {
	edit, edited := b.edits[placeOf(entry.Ref)]
	return edited && edit.record == nil && !slices.ContainsFunc(b.moves, func(m move) bool { return m.ID == entry.ID })
}

// Add puts a record in a tier.
func (b *Batch) Add(record Record, tier api.Tier) {
	if record.Privacy == api.P0 {
		b.Disguise(record.ID)
	}
	b.added = append(b.added, addition{record, tier})
}

// Replace gives an entry new content, and moves it if the tier differs. It returns the record as it will be stored.
func (b *Batch) Replace(old Entry, record Record, tier api.Tier) Record {
	if record.Privacy == api.P0 && old.Privacy != api.P0 {
		id := record.ID
		record.ID = b.Disguise(id)
		b.Retire()
		b.SealEarlier(func(event Event) bool { return event.ID == id })
	}
	if record.Text != old.Text || record.Privacy != old.Privacy || (record.Status == api.Superseded) != (old.Status == api.Superseded) {
		record.Revision = old.Revision + 1
		b.dropCopies(old, record)
	}
	b.outdate(old.Record, record.embedded())
	if tier == old.Tier {
		b.edit(old, &record)
		return record
	}
	record.Revision = old.Revision + 1 // Or the file that it leaves, brought back from a backup, would hold it a second time.
	b.edit(old, nil)
	b.Add(record, tier)
	b.moves = append(b.moves, move{record.ID, tier})
	return record
}

func (b *Batch) dropCopies(old Entry, record Record) {
	lines, err := b.store.Copies(old.ID)
	b.fail(err)
	for _, line := range lines {
		if line.Home == old.Home && placeOf(line.Ref) != placeOf(old.Ref) && !b.Touches(line) {
			b.dropCopy(line, record, b.store.Unseal(old).Text)
		}
	}
}

// Retire has Commit clear the index's files of the words that the batch takes out.
func (b *Batch) Retire() { b.retired = true }

// Remove takes an entry's line out.
func (b *Batch) Remove(old Entry) {
	b.outdate(old.Record, "")
	b.edit(old, nil)
}

// Commit writes the batch, and its events to the history. All is on disk when it returns.
func (b *Batch) Commit() error {
	if b.err != nil {
		return b.err
	}
	if err := b.reviseHistory(); err != nil {
		return err
	}
	b.renameRecords()
	lines, edits := b.encodeAdded(), b.encodeEdits()
	if b.err != nil || len(lines)+len(edits)+len(b.events)+len(b.buriedIDs) == 0 {
		return b.err
	}
	s := b.store
	s.sealed.homes = nil
	if err := b.write(lines, edits); err != nil {
		s.sweep = sweeper{}
		return err
	}
	s.copies.takeParsed()
	s.generation = search.Stat(s.path(historyFile))
	if !b.retired && len(b.renamed) == 0 {
		return nil
	}
	files, err := s.list()
	if err != nil {
		return err
	}
	s.index.Purge(files)
	return errors.Join(durable.Remove(s.TopicsPath()), durable.RemoveLeftovers(s.dir))
}

func (b *Batch) write(lines map[shelf][]byte, edits map[string][]change) error {
	s := b.store
	if err := s.vectors.Erase(b.outdated...); err != nil {
		return err
	}
	if err := errors.Join(b.renameInLogs(), b.bury()); err != nil {
		return err
	}
	if len(b.moves) > 0 {
		if err := durable.WriteLines(s.path(movesFile), b.moves); err != nil {
			return err
		}
	}
	touched, err := s.writeFiles(lines, edits)
	if err == nil && len(b.moves) > 0 {
		err = durable.Remove(s.path(movesFile))
	}
	if err != nil {
		return err
	}
	for i, event := range b.events {
		b.events[i].ID, b.events[i].Related = b.renaming(event.ID), b.renaming(event.Related)
	}
	if err := durable.AppendLines(s.path(historyFile), b.events...); err != nil {
		return err
	}
	s.index.Update(touched...)
	return nil
}

func (b *Batch) encode(record Record) []byte {
	record.ID, record.SupersededBy = b.renaming(record.ID), b.renaming(record.SupersededBy)
	record.Time = record.Time.In(b.store.zone)
	line, err := encodeLine(b.sealRecord(record))
	b.fail(err)
	return line
}

func (b *Batch) encodeAdded() map[shelf][]byte {
	lines := map[shelf][]byte{}
	for _, added := range b.added {
		to := b.store.shelfFor(added.record, added.tier)
		lines[to] = append(append(lines[to], b.encode(added.record)...), '\n')
	}
	return lines
}

func (b *Batch) encodeEdits() map[string][]change {
	changes := map[string][]change{}
	for at, edit := range b.edits {
		next := change{ref: edit.ref}
		if edit.record != nil {
			next.line = b.encode(*edit.record)
		}
		changes[at.file] = append(changes[at.file], next)
	}
	return changes
}

// WithRoom gives a tier for a record that is to be added: the warm one in place of a hot one that is full.
func (b *Batch) WithRoom(tier api.Tier) api.Tier {
	if tier != api.Hot {
		return tier
	}
	count := b.store.HotCount()
	for _, added := range b.added {
		if added.tier == api.Hot {
			count++
		}
	}
	if count >= HotRecords {
		return api.Warm
	}
	return api.Hot
}
