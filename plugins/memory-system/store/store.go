package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
)

// indexFormat changes with Label, the keys and facts.Slot.
const indexFormat = "memory-3"

// Store is one agent's memory folder. Use it inside Read or Write.
type Store struct {
	search.Gate
	dir  string
	zone *time.Location

	index       *search.Index
	vectors     *vector.Cache
	sweep       sweeper
	generation  search.File // The history file as we last saw it. Every writer appends to it.
	workspace   *workspace
	vault       vault
	sealed      sealedCache
	keys        *digest.Keys
	ring        digest.Ring
	copies      copyWatch
	upgradeRest func() error
	tombstones  tombstones
	covered     tombstones // The workspace's passages that were imported.
	uses        useLog
}

// Options says where a store is.
type Options struct {
	Dir, Root string // Its own folder, and OpenClaw's state folder.
	Embedder  string // sdk.Env's.
	Zone      *time.Location
	// Upgrade brings up to date what else is kept in Dir. It runs once, with the store locked.
	Upgrade func() error
}

// Open touches no file.
func Open(options Options) *Store {
	s := &Store{dir: options.Dir, zone: options.Zone, keys: digest.Open(options.Root), upgradeRest: options.Upgrade}
	s.vault.path = filepath.Join(digest.Folder(options.Root), "p0.age-key")
	s.Gate = search.NewGate(s.path(".lock"), s.refresh)
	s.tombstones.path, s.covered.path, s.uses.path = s.path("tombstones.jsonl"), s.path("imported.jsonl"), s.path("uses.jsonl")
	s.index = search.New(search.Options{Root: s.dir, Dir: s.path(".index"), Format: indexFormat, Parse: s.parse})
	s.vectors = vector.Open(s.path(".vectors"), options.Embedder)
	return s
}

// Dir is the store's folder.
func (s *Store) Dir() string { return s.dir }

func (s *Store) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

// Keys gives the keys for digests. Unlike the rest, it can be used outside Read and Write.
func (s *Store) Keys() *digest.Keys { return s.keys }

func (s *Store) ensureKey() (err error) {
	if len(s.ring) > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), keyWait)
	defer cancel()
	s.ring, err = s.keys.Ensure(ctx)
	return err
}

// Close writes what is buffered.
func (s *Store) Close() error { return s.uses.flush() }

// sweeper paces the listing of every file, which is how edits by hand are
// noticed. A turn in a chat always finds one due; a burst of calls shares one.
type sweeper struct{ next time.Time }

const (
	// sweepShare limits sweeping to one part in this many of a busy store's time.
	sweepShare    = 100
	maxSweepPause = time.Second
	// smallFolder is the number of files up to which every call sweeps.
	smallFolder = 64
)

func (w *sweeper) due() bool { return !time.Now().Before(w.next) }

func (w *sweeper) list(root string, dirs ...string) ([]search.File, error) {
	started := time.Now()
	var files []search.File
	for _, dir := range dirs {
		if err := listMarkdown(root, dir, &files); err != nil {
			return nil, err
		}
	}
	if w.next = started; len(files) > smallFolder {
		w.next = started.Add(min(sweepShare*time.Since(started), maxSweepPause))
	}
	return files, nil
}

func listMarkdown(root, dir string, files *[]search.File) error {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			err = errors.Join(err, listMarkdown(root, name, files))
		case strings.EqualFold(filepath.Ext(name), ".md"):
			listFile(root, name, files)
		}
	}
	return err
}

// listFile lists a link that leads nowhere too, so that it is named as unreadable and not passed over.
func listFile(root, name string, files *[]search.File) {
	info, err := os.Stat(filepath.Join(root, name))
	if err != nil {
		info, err = os.Lstat(filepath.Join(root, name))
	}
	if err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0) {
		*files = append(*files, search.FileOf(name, info))
	}
}

func (s *Store) list() ([]search.File, error) { return s.sweep.list(s.dir, hotDir, warmDir, coldDir) }

func (s *Store) refresh(force bool) error {
	s.ring, s.sealed.homes = s.keys.Existing(), nil
	if err := errors.Join(s.tombstones.refresh(), s.covered.refresh()); err != nil {
		return err
	}
	generation := search.Stat(s.path(historyFile))
	if force && s.workspace != nil {
		s.workspace.sweep = sweeper{}
	}
	if !force && generation == s.generation && !s.sweep.due() {
		return nil
	}
	files, err := s.list()
	if err != nil {
		return err
	}
	s.copies.takeParsed()
	s.index.Sync(files)
	s.generation = generation
	return s.lookForCopies(s.copies.takeParsed())
}

// The keys under which the index finds a record.
func idKey(id string) string            { return "id " + id }
func successorKey(id string) string     { return "successor " + id }
func tagKey(tag string) string          { return "tag " + words.Fold(tag) }
func homeKey(home string) string        { return "home " + home }
func sealedKey(home string) string      { return "sealed " + home }
func textKey(home, canon string) string { return "text " + home + " " + canon }
func slotKey(home, slot string) string  { return "slot " + home + " " + slot }

const standingKey = "standing"

// Slot is what a record gives the value of, or "" if nothing would replace it.
func (r Record) Slot() string {
	if r.Session != "" || r.HasTag(api.TagSummary) {
		return "" // A turn of a conversation is a quotation.
	}
	return facts.Slot(r.Text, r.Standing())
}

func (s *Store) parse(file search.File, content []byte) []search.Doc {
	entries, flaws := decodeFile(file, content, s.zone)
	s.copies.noteParsed(entries)
	docs := make([]search.Doc, len(entries))
	for i, entry := range entries {
		docs[i] = entry.doc()
	}
	if len(flaws) > 0 {
		docs = append(docs, search.Doc{Damaged: true})
	}
	return docs
}

func (e Entry) doc() search.Doc {
	doc := search.Doc{Offset: e.Ref.Offset, Size: e.Ref.Size, Time: e.Time, Facets: e.Facets(), Keys: []string{idKey(e.ID), homeKey(e.Home)}}
	if e.SupersededBy != "" {
		doc.Keys = append(doc.Keys, successorKey(e.SupersededBy))
	}
	if e.Privacy == api.P0 {
		doc.Keys = append(doc.Keys, sealedKey(e.Home))
		return doc
	}
	doc.Text, doc.Speaker, doc.Thread = e.Text, e.Speaker, e.Session
	doc.Keys = append(doc.Keys, textKey(e.Home, words.Canonical(e.Text)))
	for _, tag := range e.Tags {
		doc.Keys = append(doc.Keys, tagKey(tag))
		if tag != api.TagTaste && tag != api.TagSummary {
			doc.Text += " " + tag
		}
	}
	if slot := e.Slot(); slot != "" {
		doc.Keys = append(doc.Keys, slotKey(e.Home, slot))
	}
	if e.Standing() {
		doc.Keys = append(doc.Keys, standingKey)
	}
	return doc
}

// partName is the name of a day's nth file, counting from 1.
func partName(dir, day string, n int) string {
	if n == 1 {
		return dir + "/" + day + ".md"
	}
	return dir + "/" + day + "." + strconv.Itoa(n) + ".md"
}
