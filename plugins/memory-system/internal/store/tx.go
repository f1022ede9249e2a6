package store

import (
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/keyring"
	"ganglion/plugins/memory-system/internal/store/people"
	"ganglion/plugins/memory-system/internal/store/tombstone"
	"ganglion/plugins/memory-system/internal/store/uses"
	"ganglion/plugins/memory-system/internal/store/vault"
	"ganglion/plugins/memory-system/internal/store/workspace"
	"ganglion/plugins/memory-system/internal/stored"
)

// Tx is the store from inside Read or Write. It must not be kept past that call.
type Tx struct {
	History *history.Log
	// Forgotten keeps an import, a copied file or an automatic save from bringing back what was forgotten.
	Forgotten *tombstone.Set
	// Imported keeps passages of the workspace's files out of searches, once records hold what they say.
	Imported *tombstone.Set
	Keys     *keyring.Keyring
	Uses     *uses.Log
	Synced   SyncLog
	People   *people.Book

	catalog   *catalog
	vault     *vault.Vault
	sealed    *sealedCache
	vectors   *vector.Cache
	workspace *workspace.Workspace // The last one that was searched, or nil.
}

func newTx(options Options) *Tx {
	path := func(name string) string { return filepath.Join(options.Dir, name) }
	tx := &Tx{
		Keys:    keyring.New(digest.Open(options.Root)),
		Uses:    uses.Open(path("uses.jsonl")),
		People:  people.Open(path("people.json")),
		Synced:  SyncLog{path: path("synced.jsonl")},
		vault:   vault.New(filepath.Join(digest.Folder(options.Root), "p0.age-key")),
		vectors: vector.Open(path(vectorsDir), options.Embedder),
	}
	tx.History = history.Open(options.Dir, tx.vault)
	tx.Forgotten = tombstone.Open(path("tombstones.jsonl"), tx.Keys)
	tx.Imported = tombstone.Open(path("imported.jsonl"), tx.Keys)
	tx.catalog = newCatalog(options.Dir, options.Zone, tx.Keys, tx.Forgotten)
	tx.sealed = newSealedCache(tx.catalog, tx.vault)
	return tx
}

// refresh takes in what other processes and people have done to the files.
func (tx *Tx) refresh(force bool) error {
	tx.Keys.Refresh()
	tx.sealed.invalidate()
	if err := errors.Join(tx.Forgotten.Refresh(), tx.Imported.Refresh()); err != nil {
		return err
	}
	if force && tx.workspace != nil {
		tx.workspace.Invalidate()
	}
	return tx.catalog.refresh(tx.History.Stamp(), force)
}

// Dir is the store's folder.
func (tx *Tx) Dir() string { return tx.catalog.dir }

// Zone is the user's.
func (tx *Tx) Zone() *time.Location { return tx.catalog.zone }

// Now is the time in the user's zone, to the second.
func (tx *Tx) Now() time.Time { return time.Now().In(tx.catalog.zone).Truncate(time.Second) }

// Refs yields every record's place and label, without reading it.
func (tx *Tx) Refs() iter.Seq[search.Ref] { return tx.catalog.index.All() }

// Tagged yields the records that may have a tag.
func (tx *Tx) Tagged(tag string) iter.Seq[search.Ref] { return tx.catalog.index.Lookup(tagKey(tag)) }

// CountAt is the number of records that a home has.
func (tx *Tx) CountAt(home string) int { return tx.catalog.count(homeKey(home)) }

// HasAt reports whether a home has any record.
func (tx *Tx) HasAt(home string) bool {
	for range tx.catalog.index.Lookup(homeKey(home)) {
		return true
	}
	return false
}

// LoadAll is Load for several.
func (tx *Tx) LoadAll(refs []search.Ref) ([]stored.Entry, error) {
	entries := make([]stored.Entry, len(refs))
	for i, ref := range refs {
		var err error
		if entries[i], err = tx.Load(ref); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// Load reads one record. A P0 record comes sealed.
func (tx *Tx) Load(ref search.Ref) (stored.Entry, error) {
	if stored.Label(ref.Label).Has(stored.IsWorkspace) {
		return tx.workspace.Load(ref)
	}
	return tx.catalog.load(ref)
}

// Unseal gives a P0 entry its text and tags, or marks it as locked.
func (tx *Tx) Unseal(entry stored.Entry) stored.Entry { return unseal(tx.vault, entry) }

// Scan visits the records that want selects, reading each file once. P0 records come sealed.
func (tx *Tx) Scan(want func(search.Ref) bool, visit func(stored.Entry)) error {
	return tx.catalog.scan(tx.catalog.index.Files(), want, visit)
}

// ByID gives the records with an id: one, unless a crash or a hand has copied its line.
func (tx *Tx) ByID(id string) ([]stored.Entry, error) {
	lines, err := tx.catalog.copies(id)
	return slices.DeleteFunc(lines, func(line stored.Entry) bool { return line.Outdated }), err
}

// Resolve gives an id as the store now writes it, which may be its alias.
func (tx *Tx) Resolve(id string) string {
	for _, alias := range tx.Keys.Names(id)[1:] {
		lines, _ := tx.catalog.withID(alias) // An error comes up again when it is read.
		if len(lines) > 0 || tx.Forgotten.HasID(alias) {
			return alias
		}
	}
	return id
}

// Reload finds an entry that was read in an earlier turn, unless it has changed since.
func (tx *Tx) Reload(was stored.Entry) (now stored.Entry, found bool, err error) {
	lines, err := tx.ByID(was.ID)
	for _, line := range lines {
		if was.Sealed != nil && was.Text != "" {
			line = tx.Unseal(line)
		}
		isSame := line.Ref.File.Name == was.Ref.File.Name && line.Equal(was.Record)
		// Of two copies in one file, the one that is still in its place is meant.
		if isSame && (!found || line.Ref.Offset == was.Ref.Offset) {
			now = line
			found = true
		}
	}
	return now, found, err
}

// SupersededBy gives the records that one replaced.
func (tx *Tx) SupersededBy(id string) ([]stored.Entry, error) {
	return tx.catalog.find(successorKey(id), func(e stored.Entry) bool { return e.SupersededBy == id })
}

// ByText gives a home's records that say the same as text.
func (tx *Tx) ByText(home, text string) ([]stored.Entry, error) {
	canonical := words.Canonical(text)
	open, err := tx.catalog.find(textKey(home, canonical), func(e stored.Entry) bool {
		return e.Home == home && words.Canonical(e.Text) == canonical
	})
	sealed, sealedErr := tx.sealed.where(home, func(one *sealedEntry) bool { return !one.Locked && one.canonical == canonical })
	return append(open, sealed...), errors.Join(err, sealedErr)
}

// BySlot gives a home's records that fill a slot.
func (tx *Tx) BySlot(home, slot string) ([]stored.Entry, error) {
	open, err := tx.catalog.find(slotKey(home, slot), func(e stored.Entry) bool { return e.Home == home && e.Slot() == slot })
	sealed, sealedErr := tx.sealed.where(home, func(one *sealedEntry) bool { return !one.Locked && one.slot == slot })
	return append(open, sealed...), errors.Join(err, sealedErr)
}

// SealedAt gives a home's P0 records, unsealed or else locked.
func (tx *Tx) SealedAt(home string) ([]stored.Entry, error) {
	return tx.sealed.where(home, func(*sealedEntry) bool { return true })
}

// TierFor is where a record goes that is new, or comes out of the archive.
func (tx *Tx) TierFor(record stored.Record) api.Tier {
	if record.BelongsInHot() && tx.catalog.hotCount() < HotRecords {
		return api.Hot
	}
	return api.Warm
}
