package backup

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/internal/durable"
	"ganglion/internal/words"
)

// Restored is what a restore did.
type Restored struct {
	Stores []Store `json:"stores"`
	// Conflicts are the files that differ here. They were replaced if that was asked for, and otherwise nothing at all was written.
	Conflicts []string `json:"conflicts,omitempty"`
	WithKey   bool     `json:"with_key"`
	HasP0     bool     `json:"has_p0"`
}

// way is how a file of the backup meets the one that is here.
type way int

const (
	replace   way = iota // Only when asked.
	keepLocal            // What is here is newer, and nothing to miss.
	addAfter             // A set of lines, or a file that others append to without our lock.
	addBefore            // A log in the order of time.
)

// wayOf never replaces a key or a tombstone, so a restore cannot lock a P0 memory or undo a forget.
func wayOf(name string) way {
	_, store := storeOf(name)
	base := path.Base(name)
	switch {
	case name == p0Key, store == "notes" && base != "remote", store == "memory" && slices.Contains([]string{"tombstones.jsonl", "imported.jsonl", "uses.jsonl", "synced.jsonl"}, base):
		return addAfter
	case store == "keys", store == "messages", store == "notes", base == "TOPICS.md", strings.HasPrefix(base, "."), strings.Contains(name, "/memory/conversations/"):
		return keepLocal
	case path.Ext(name) == ".jsonl" && slices.Contains([]string{"memory", "heartbeat", "persona"}, store):
		return addBefore
	}
	return replace
}

// Restore writes the backup's files into a state folder, and deletes none. One that is cut short can be run again.
func (a *Archive) Restore(ctx context.Context, root string, overwrite bool) (done Restored, err error) {
	var names []string
	for _, e := range a.entries {
		names = append(names, e.name)
		done.WithKey = done.WithKey || path.Dir(e.name) == keysFolder
		done.HasP0 = done.HasP0 || bytes.Contains(e.content, []byte(`"sealed":`))
	}
	unlock, err := lockAll(ctx, root, names)
	if err != nil {
		return done, err
	}
	defer unlock()
	done.Stores = []Store{}
	if done.Conflicts, err = a.conflicts(root); err != nil || len(done.Conflicts) > 0 && !overwrite {
		return done, err
	}
	for _, e := range a.entries {
		if err := e.restore(filepath.Join(root, e.name)); err != nil {
			return done, err
		}
		done.Stores = count(done.Stores, e.name, int64(len(e.content)))
	}
	return done, nil
}

func (a *Archive) conflicts(root string) (names []string, _ error) {
	for _, e := range a.entries {
		local, err := durable.Read(filepath.Join(root, e.name))
		if err != nil {
			return nil, err
		}
		if len(local) > 0 && wayOf(e.name) == replace && !bytes.Equal(local, e.content) {
			names = append(names, e.name)
		}
	}
	return names, nil
}

func (e entry) restore(file string) error {
	local, err := durable.Read(file)
	if err != nil || local != nil && bytes.Equal(local, e.content) {
		return err
	}
	how := wayOf(e.name)
	if len(local) == 0 || how == replace {
		if err := durable.Write(file, withLater(e, local)); err != nil {
			return err
		}
		return os.Chtimes(file, e.changed, e.changed) // A line typed by hand is as old as its file.
	}
	if how == addAfter {
		return appendMissing(file, local, e.content)
	}
	if missing := linesNotIn(local, e.content, occasion); how == addBefore && len(missing) > 0 {
		return durable.Write(file, append(missing, local...))
	}
	return nil
}

func appendMissing(file string, local, saved []byte) error {
	if missing := linesNotIn(local, saved, wording); len(missing) > 0 {
		return durable.Append(file, missing)
	}
	return nil
}

// memoryLine is a whole memory as the store writes it, with its id.
var memoryLine = words.NewPattern(`^- (\[id:[^\]]+\]) .*-->\s*$`)

// withLater keeps the memories of a replaced file that were saved or changed since the backup. Other files may point to them, and
// one that was sealed outranks the backup's clear line. So what gives way is only what was done to the file by hand.
func withLater(e entry, local []byte) []byte {
	if _, store := storeOf(e.name); store != "memory" {
		return e.content
	}
	var later []byte
	for line := range bytes.Lines(linesNotIn(e.content, local, wording)) {
		match := memoryLine().FindSubmatch(line)
		if match != nil && (!bytes.Contains(e.content, match[1]) || bytes.Contains(line, []byte(`"revision":`))) {
			later = append(later, line...)
		}
	}
	if len(later) == 0 {
		return e.content
	}
	return slices.Concat(bytes.TrimRight(e.content, "\n"), []byte("\n"), later)
}

func wording(line []byte) string { return string(line) }

// occasion knows a line of a log by when it was written, since a forget may have taken words out of it here.
func occasion(line []byte) string {
	var event struct{ Time, Action string }
	if json.Unmarshal(line, &event) != nil || event.Time == "" {
		return string(line)
	}
	return event.Time + " " + event.Action
}

func linesNotIn(local, saved []byte, identity func([]byte) string) (missing []byte) {
	known := map[string]bool{"": true}
	for line := range bytes.Lines(local) {
		known[identity(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(saved) {
		if line = bytes.TrimSpace(line); !known[identity(line)] {
			missing = append(append(missing, line...), '\n')
		}
	}
	return missing
}
