package store

import (
	"path/filepath"
	"sync"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/keyring"
	"ganglion/plugins/memory-system/internal/store/listing"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/store/tombstone"
	"ganglion/plugins/memory-system/internal/stored"
)

// The store's folders that can be made again.
const (
	indexDir   = ".index"
	vectorsDir = ".vectors"
)

var tierDirs = []string{markdown.HotDir, markdown.WarmDir, markdown.ColdDir}

// catalog keeps the index in step with the files, and reads records through it.
type catalog struct {
	dir       string
	zone      *time.Location
	keys      *keyring.Keyring
	forgotten *tombstone.Set

	index      *search.Index
	sweep      listing.Sweeper
	generation search.File // The history's stamp as we last saw it.
	watch      copyWatch
	// latest is kept for ids on several lines until the files may have changed, or each line would read all the others.
	latest map[string]latestLines
}

func newCatalog(dir string, zone *time.Location, keys *keyring.Keyring, forgotten *tombstone.Set) *catalog {
	c := &catalog{dir: dir, zone: zone, keys: keys, forgotten: forgotten, latest: map[string]latestLines{}}
	c.index = search.New(search.Options{Root: dir, Dir: c.path(indexDir), Format: stored.IndexFormat, Parse: c.parse})
	return c
}

func (c *catalog) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

func (c *catalog) has(name string) bool { return search.Stat(c.path(name)) != search.File{} }

func (c *catalog) list() ([]search.File, error) { return c.sweep.List(c.dir, tierDirs...) }

func (c *catalog) refresh(generation search.File, force bool) error {
	clear(c.latest)
	if !force && generation == c.generation && !c.sweep.Due() {
		return nil
	}
	files, err := c.list()
	if err != nil {
		return err
	}
	c.watch.takeParsed()
	c.index.Sync(files)
	c.generation = generation
	return c.lookForCopies(c.watch.takeParsed())
}

// The keys under which the index finds a record. stored.IndexFormat changes with them.
func idKey(id string) string                { return "id " + id }
func successorKey(id string) string         { return "successor " + id }
func tagKey(tag string) string              { return "tag " + words.Fold(tag) }
func homeKey(home string) string            { return "home " + home }
func sealedKey(home string) string          { return "sealed " + home }
func textKey(home, canonical string) string { return "text " + home + " " + canonical }
func slotKey(home, slot string) string      { return "slot " + home + " " + slot }

func (c *catalog) parse(file search.File, content []byte) []search.Doc {
	entries, flaws := markdown.DecodeFile(file, content, c.zone)
	c.watch.noteParsed(entries)
	docs := make([]search.Doc, len(entries))
	for i, entry := range entries {
		docs[i] = docOf(entry)
	}
	if len(flaws) > 0 {
		docs = append(docs, search.Doc{Damaged: true})
	}
	return docs
}

// docOf gives the index nothing of what a P0 record says.
func docOf(e stored.Entry) search.Doc {
	doc := search.Doc{Offset: e.Ref.Offset, Size: e.Ref.Size, Time: e.Time, Facets: e.Facets()}
	doc.Keys = []string{idKey(e.ID), homeKey(e.Home)}
	if e.SupersededBy != "" {
		doc.Keys = append(doc.Keys, successorKey(e.SupersededBy))
	}
	if e.Privacy == api.P0 {
		doc.Keys = append(doc.Keys, sealedKey(e.Home))
		return doc
	}
	doc.Text = e.Text
	doc.Speaker = e.Speaker
	doc.Thread = e.Session
	doc.Keys = append(doc.Keys, textKey(e.Home, words.Canonical(e.Text)))
	for _, tag := range e.Tags {
		doc.Keys = append(doc.Keys, tagKey(tag))
		if tag != api.TagTaste && tag != api.TagSummary {
			doc.Text += " " + tag
		}
	}
	if slot := e.Slot(); slot != "" {
		doc.Keys = append(doc.Keys, slotKey(e.Home, slot), changeableKey)
	}
	if len(e.Cues) > 0 {
		doc.Text += " " + e.CueText()
	}
	doc.Keys = append(doc.Keys, lookupKeys(e.Record)...)
	return doc
}

func (c *catalog) count(key string) (count int) {
	for range c.index.Lookup(key) {
		count++
	}
	return count
}

// hotCount is the number of records in the hot tier's own files.
func (c *catalog) hotCount() (count int) {
	for _, category := range stored.Categories() {
		count += c.index.Count(markdown.HotFile(category))
	}
	return count
}

// load reads a line, and marks it if it is outdated.
func (c *catalog) load(ref search.Ref) (stored.Entry, error) {
	entry, err := c.read(ref)
	if err != nil {
		return entry, err
	}
	return c.judged(entry)
}

func (c *catalog) read(ref search.Ref) (stored.Entry, error) {
	piece, err := c.index.Read(ref)
	if err != nil {
		return stored.Entry{}, err
	}
	return c.decode(ref, piece)
}

func (c *catalog) decode(ref search.Ref, piece []byte) (stored.Entry, error) {
	record, ok, _ := markdown.Decode(piece, ref.File, c.zone)
	if !ok {
		return stored.Entry{}, search.ErrStale
	}
	return stored.Entry{Record: record, Tier: markdown.TierOf(ref.File.Name), Ref: ref}, nil
}

// find checks each record that the index has under a key, since keys are hashed.
func (c *catalog) find(key string, matches func(stored.Entry) bool) (found []stored.Entry, _ error) {
	for ref := range c.index.Lookup(key) {
		entry, err := c.load(ref)
		if err != nil {
			return nil, err
		}
		if !entry.Outdated && matches(entry) {
			found = append(found, entry)
		}
	}
	return found, nil
}

func (c *catalog) scan(files []search.File, want func(search.Ref) bool, visit func(stored.Entry)) error {
	for _, file := range files {
		content := sync.OnceValues(func() ([]byte, error) { return durable.Read(c.path(file.Name)) })
		for ref := range c.index.InFile(file.Name) {
			if !want(ref) {
				continue
			}
			entry, err := c.loadFrom(content, ref)
			if err != nil {
				return err
			}
			if !entry.Outdated {
				visit(entry)
			}
		}
	}
	return nil
}

func (c *catalog) loadFrom(readFile func() ([]byte, error), ref search.Ref) (stored.Entry, error) {
	content, err := readFile()
	if err != nil {
		return stored.Entry{}, err
	}
	piece, err := ref.In(content)
	if err != nil {
		return c.load(ref) // Tells the index that it is behind.
	}
	entry, err := c.decode(ref, piece)
	if err != nil {
		return entry, err
	}
	return c.judged(entry)
}
