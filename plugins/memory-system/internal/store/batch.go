package store

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/vault"
	"ganglion/plugins/memory-system/internal/stored"
)

// Batch is a set of changes, which Commit writes. A method that fails leaves its error for Commit to give.
type Batch struct {
	tx     *Tx
	sealer func() (*vault.Sealer, error)
	err    error

	added        []addition
	edits        map[place]edit
	moves        []move
	events       []history.Event
	revisions    []func(*history.Event) // Changes to the earlier texts in the history.
	aliases      aliases
	erased       []stored.Record
	erasedIDs    map[string]bool
	staleVectors []string // The texts whose vectors must go.
	retired      bool     // Some text must leave the index's files too.
}

type addition struct {
	record stored.Record
	tier   api.Tier
}

type place struct {
	file   string
	offset int
}

func placeOf(ref search.Ref) place { return place{file: ref.File.Name, offset: ref.Offset} }

// edit replaces a line, or with no record removes it.
type edit struct {
	ref    search.Ref
	record *stored.Record
}

// Begin starts a batch. Use it inside Write.
func (tx *Tx) Begin() *Batch {
	return &Batch{
		tx:        tx,
		sealer:    sync.OnceValues(func() (*vault.Sealer, error) { return newSealer(tx) }),
		edits:     map[place]edit{},
		aliases:   aliases{},
		erasedIDs: map[string]bool{},
	}
}

// Commit writes the batch, and its events to the history. All is on disk when it returns.
// It writes nothing for a caller who has given up, and so will tell the user that it was not done.
func (b *Batch) Commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return commit(b)
}

// fail keeps the first error.
func (b *Batch) fail(err error) { b.err = cmp.Or(b.err, err) }

func (b *Batch) edit(ref search.Ref, record *stored.Record) {
	b.edits[placeOf(ref)] = edit{ref: ref, record: record}
}

func (b *Batch) seal(text string) []byte {
	sealer, err := b.sealer()
	if err != nil {
		b.fail(err)
		return nil
	}
	sealed, err := sealer.Seal(text)
	b.fail(err)
	return sealed
}

// dropVector has Commit erase the vector of a record's old text, unless the next one is the same.
func (b *Batch) dropVector(old stored.Record, next string) {
	if text := embeddedText(old); text != next && text != "" {
		b.staleVectors = append(b.staleVectors, text)
	}
}

// Touches reports whether the batch changes an entry's line already.
func (b *Batch) Touches(entry stored.Entry) bool {
	_, edited := b.edits[placeOf(entry.Ref)]
	return edited
}

// Removes reports whether the batch takes an entry's line out, and puts it nowhere else.
func (b *Batch) Removes(entry stored.Entry) bool {
	change, edited := b.edits[placeOf(entry.Ref)]
	return edited && change.record == nil && !slices.ContainsFunc(b.moves, func(m move) bool { return m.ID == entry.ID })
}

// Add puts a record in a tier.
func (b *Batch) Add(record stored.Record, tier api.Tier) {
	if record.Privacy == api.P0 {
		b.Disguise(record.ID)
	}
	b.added = append(b.added, addition{record: record, tier: tier})
}

// WithRoom gives a tier for a record that is to be added: the warm one in place of a hot one that is full.
func (b *Batch) WithRoom(tier api.Tier) api.Tier {
	if tier != api.Hot {
		return tier
	}
	count := b.tx.catalog.hotCount()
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

// Replace gives an entry new content, and moves it if the tier differs. It returns the record as it will be stored.
func (b *Batch) Replace(old stored.Entry, record stored.Record, tier api.Tier) stored.Record {
	if record.Privacy == api.P0 && old.Privacy != api.P0 {
		id := record.ID
		record.ID = b.Disguise(id)
		b.Retire()
		b.SealEarlier(func(event history.Event) bool { return event.ID == id })
	}
	record = record.WithoutHidden()
	if words.Canonical(record.Text) != words.Canonical(old.Text) {
		// They were made for the old text, and may hold its words.
		record.Cues = nil
		record.Reviewed = false
		record.Quote = ""
	}
	changesStanding := (record.Status == api.Superseded) != (old.Status == api.Superseded)
	changesHidden := record.Quote != old.Quote || !slices.Equal(record.Cues, old.Cues)
	if record.Text != old.Text || record.Privacy != old.Privacy || changesStanding || changesHidden {
		record.Revision = old.Revision + 1
		dropOtherCopies(b, old, record)
	}
	b.dropVector(old.Record, embeddedText(record))
	if tier == old.Tier {
		b.edit(old.Ref, &record)
		return record
	}
	record.Revision = old.Revision + 1 // Or the file that it leaves, brought back from a backup, would hold it a second time.
	b.edit(old.Ref, nil)
	b.Add(record, tier)
	b.moves = append(b.moves, move{ID: record.ID, To: tier})
	return record
}

// Supersede puts an entry in the archive as an earlier value of the record with the id by, and logs the event.
func (b *Batch) Supersede(old stored.Entry, by string, event history.Event) {
	record := old.Record
	record.Status = api.Superseded
	record.SupersededBy = by
	b.Replace(old, record, api.Cold)
	event.Related = by
	b.Log(record, event)
}

// Revive is Replace with a record that is to be current, and out of the archive. It logs the event.
func (b *Batch) Revive(old stored.Entry, record stored.Record, event history.Event) stored.Entry {
	record.Status = ""
	record.SupersededBy = ""
	tier := old.Tier
	if tier == api.Cold || !record.MayBeHot() {
		tier = b.tx.TierFor(record)
	}
	record = b.Replace(old, record, tier)
	b.Log(record, event)
	return stored.Entry{Record: record, Tier: tier}
}

// Remove takes an entry's line out. Unlike Erase, it leaves no tombstone.
func (b *Batch) Remove(old stored.Entry) {
	b.dropVector(old.Record, "")
	b.edit(old.Ref, nil)
}

// Retire has Commit clear the index's files of the words that the batch takes out.
func (b *Batch) Retire() { b.retired = true }

// Log adds an event about a record. For a P0 record the earlier text is sealed.
func (b *Batch) Log(record stored.Record, event history.Event) {
	event.Version = history.Version
	event.ID = record.ID
	event.Home = record.Home
	event.Time = b.tx.Now()
	if record.Privacy == api.P0 {
		sealEvent(&event, b.seal)
	}
	b.events = append(b.events, event)
}
