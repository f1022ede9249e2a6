package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const testDay = "daily/2026-05-02.md"

// fixture is a store in a folder of its own, with no host.
type fixture struct {
	*Store
	t    testing.TB
	root string
}

func newFixture(t testing.TB) fixture { return openFixture(t, t.TempDir()) }

func openFixture(t testing.TB, root string) fixture {
	return fixture{Store: Open(Options{Dir: filepath.Join(root, "memory"), Root: root, Zone: time.UTC}), t: t, root: root}
}

// reopened is the same folder, as another process sees it.
func (f fixture) reopened() fixture { return openFixture(f.t, f.root) }

func newRecord(text string, level api.Privacy) stored.Record {
	return stored.Record{
		ID:      stored.NewID(),
		Text:    text,
		Time:    time.Date(2026, 5, 2, 9, 15, 0, 0, time.UTC),
		Type:    api.Semantic,
		Privacy: level,
		Origin:  "cli",
		Home:    sdk.OwnerKey,
	}
}

func (f fixture) tryChange(change func(*Tx, *Batch)) error {
	return f.Write(f.t.Context(), func(tx *Tx) error {
		batch := tx.Begin()
		change(tx, batch)
		return batch.Commit(f.t.Context())
	})
}

func (f fixture) change(change func(*Tx, *Batch)) {
	f.t.Helper()
	sdktest.NoError(f.t, f.tryChange(change))
}

func (f fixture) look(look func(*Tx)) {
	f.t.Helper()
	sdktest.NoError(f.t, f.Read(f.t.Context(), func(tx *Tx) error {
		look(tx)
		return nil
	}))
}

func (f fixture) add(text string, level api.Privacy) string {
	f.t.Helper()
	record := newRecord(text, level)
	f.change(func(_ *Tx, batch *Batch) {
		batch.Add(record, api.Warm)
		batch.Log(record, history.Event{Event: api.Event{Action: history.Save}})
	})
	return record.ID
}

// edit replaces the record with an id by what alter makes of its entry, and logs the text that it had.
func (f fixture) edit(id string, alter func(*stored.Entry)) {
	f.t.Helper()
	f.change(func(tx *Tx, batch *Batch) {
		old := f.one(tx, id)
		next := old
		alter(&next)
		batch.Replace(old, next.Record, next.Tier)
		batch.Log(next.Record, history.Event{Event: api.Event{Action: history.Correct, Before: old.Text}})
	})
}

func (f fixture) seal(id string) { f.edit(id, func(e *stored.Entry) { e.Privacy = api.P0 }) }

func (f fixture) erase(id string) { f.change(func(_ *Tx, batch *Batch) { batch.Erase(id) }) }

func (f fixture) one(tx *Tx, id string) stored.Entry {
	f.t.Helper()
	entries, err := tx.ByID(id)
	if err != nil || len(entries) != 1 {
		f.t.Fatalf("%s gave %+v, %v", id, entries, err)
	}
	return tx.Unseal(entries[0])
}

func (f fixture) get(id string) (entry stored.Entry) {
	f.t.Helper()
	f.look(func(tx *Tx) { entry = f.one(tx, id) })
	return entry
}

// all gives every record, unsealed.
func (f fixture) all() (entries []stored.Entry) {
	f.t.Helper()
	sdktest.NoError(f.t, f.Read(f.t.Context(), func(tx *Tx) error {
		entries = nil
		return tx.Scan(func(search.Ref) bool { return true }, func(entry stored.Entry) { entries = append(entries, tx.Unseal(entry)) })
	}))
	return entries
}

func (f fixture) texts() (texts []string) {
	f.t.Helper()
	for _, entry := range f.all() {
		texts = append(texts, entry.Text)
	}
	slices.Sort(texts)
	return texts
}

func (f fixture) path(name string) string {
	return filepath.Join(f.root, "memory", filepath.FromSlash(name))
}

func (f fixture) file(name string) string {
	f.t.Helper()
	content, err := durable.Read(f.path(name))
	sdktest.NoError(f.t, err)
	return string(content)
}

func (f fixture) put(name, content string) {
	f.t.Helper()
	sdktest.NoError(f.t, durable.WriteCache(f.path(name), []byte(content)))
}

// everything is the names and the bytes of all files, the index and the keys too.
func (f fixture) everything() string {
	var all strings.Builder
	_ = filepath.WalkDir(f.root, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // A folder has none.
		all.WriteString(strings.TrimPrefix(path, f.root) + "\n" + string(content))
		return nil
	})
	return all.String()
}

// restore takes in a backup of one file, and gives the texts that had been withdrawn since.
func (f fixture) restore(name, backup string) (withdrawn []string) {
	f.t.Helper()
	f.put(sdk.RestoredFolder+"/"+name, backup)
	sdktest.NoError(f.t, f.Write(f.t.Context(), func(tx *Tx) error {
		return TakeInRestored(tx, func(entries []stored.Entry) error {
			for _, entry := range entries {
				withdrawn = append(withdrawn, entry.Text)
			}
			return nil
		})
	}))
	return withdrawn
}
