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

	"ganglion/kit/durable"
	"ganglion/sdk"
)

// Restored is what a restore did.
type Restored struct {
	Stores []Store `json:"stores"`
	// Conflicts are the files that differ here. They were replaced if that was asked for, and otherwise nothing at all was written.
	Conflicts []string `json:"conflicts,omitempty"`
	WithKey   bool     `json:"with_key"`
	HasP0     bool     `json:"has_p0"`
}

// mergeRule is how a file of the backup meets the one that is here.
type mergeRule int

const (
	replace   mergeRule = iota // Only when asked.
	stage                      // The same, but its store does it, and keeps what it has learned since.
	keepLocal                  // What is here is newer, and nothing to miss.
	addAfter                   // A set of lines, or a file that others append to without our lock.
	addBefore                  // A log in the order of time.
)

const tombstones = "tombstones.jsonl"

// memorySets are the memory store's files whose lines have no order.
var memorySets = []string{tombstones, "imported.jsonl", "uses.jsonl", "synced.jsonl"}

// mergeRuleOf never replaces a key or a tombstone, so a restore cannot lock a P0 memory or undo a forget.
func mergeRuleOf(name string) mergeRule {
	_, store := storeOf(name)
	base := path.Base(name)
	switch {
	case name == p0Key, store == "notes" && base != "remote", store == "memory" && slices.Contains(memorySets, base):
		return addAfter
	case store == "keys", store == "messages", store == "notes",
		base == "TOPICS.md", strings.HasPrefix(base, "."), strings.Contains(name, "/memory/conversations/"),
		strings.Contains(name, "/memory/learning/"):
		return keepLocal
	case path.Ext(name) == ".jsonl" && slices.Contains([]string{"memory", "heartbeat", "persona"}, store):
		return addBefore
	case store == "memory" && strings.EqualFold(path.Ext(name), ".md"):
		return stage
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
	done.Conflicts, err = a.conflicts(root)
	if err != nil || len(done.Conflicts) > 0 && !overwrite {
		return done, err
	}
	if err := a.stageLines(root); err != nil {
		return done, err
	}
	for _, e := range a.entries {
		if err := e.restore(root); err != nil {
			return done, err
		}
		done.Stores = count(done.Stores, e.name, int64(len(e.content)))
	}
	return done, nil
}

func (a *Archive) conflicts(root string) (names []string, _ error) {
	for _, e := range a.entries {
		if how := mergeRuleOf(e.name); how != replace && how != stage {
			continue
		}
		local, err := durable.Read(filepath.Join(root, e.name))
		if err != nil {
			return nil, err
		}
		if len(local) > 0 && !bytes.Equal(local, e.content) {
			names = append(names, e.name)
		}
	}
	return names, nil
}

// stageLines gives each agent that has had something forgotten the lines that are about to come back, to look for it in them.
func (a *Archive) stageLines(root string) error {
	for _, agent := range Agents(root) {
		memory := filepath.Join(root, agentsFolder, agent, "memory")
		if _, err := os.Stat(filepath.Join(memory, tombstones)); err != nil {
			continue
		}
		lines, err := a.linesFor(root, agent)
		if err != nil {
			return err
		}
		// An earlier restore may have been cut short, and its lines are no longer missing.
		if err := durable.Append(filepath.Join(memory, sdk.RestoredFolder, sdk.RestoredLines), lines); err != nil {
			return err
		}
	}
	return nil
}

func (a *Archive) linesFor(root, agent string) (lines []byte, _ error) {
	for _, e := range a.entries {
		if of, store := storeOf(e.name); of != agent && store != "notes" {
			continue
		}
		local, err := durable.Read(filepath.Join(root, e.name))
		if err != nil {
			return nil, err
		}
		lines = append(lines, linesNotIn(local, e.content)...)
	}
	return lines, nil
}

func (e entry) restore(root string) error {
	file := filepath.Join(root, e.name)
	local, err := durable.Read(file)
	if err != nil || local != nil && bytes.Equal(local, e.content) {
		return err
	}
	switch how := mergeRuleOf(e.name); {
	case how == stage:
		agent, store := storeOf(e.name)
		folder := path.Join(agentsFolder, agent, store)
		return e.writeTo(filepath.Join(root, folder, sdk.RestoredFolder, strings.TrimPrefix(e.name, folder)))
	case how == replace || local == nil || len(local) == 0 && how != keepLocal:
		return e.writeTo(file)
	case how == addAfter:
		if missing := linesNotIn(local, e.content); len(missing) > 0 {
			return durable.Append(file, missing)
		}
	case how == addBefore:
		if missing := eventsNotIn(local, e.content); len(missing) > 0 {
			return durable.Write(file, append(missing, local...))
		}
	}
	return nil
}

func (e entry) writeTo(file string) error {
	if err := durable.Write(file, e.content); err != nil {
		return err
	}
	return os.Chtimes(file, e.changed, e.changed) // A line typed by hand is as old as its file.
}

func linesNotIn(local, saved []byte) (missing []byte) {
	known := map[string]bool{"": true}
	for line := range bytes.Lines(local) {
		known[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(saved) {
		line = bytes.TrimSpace(line)
		if !known[string(line)] {
			missing = append(missing, line...)
			missing = append(missing, '\n')
		}
	}
	return missing
}

// eventsNotIn is linesNotIn for a log, out of whose lines a forget may have taken words here.
// So each line that only this log has stands for one saved line of the same time and action.
func eventsNotIn(local, saved []byte) (missing []byte) {
	altered := map[occasion]int{}
	for line := range bytes.Lines(linesNotIn(saved, local)) {
		altered[occasionOf(line)]++
	}
	for line := range bytes.Lines(linesNotIn(local, saved)) {
		if when := occasionOf(line); when.Time != "" && altered[when] > 0 {
			altered[when]--
			continue
		}
		missing = append(missing, line...)
	}
	return missing
}

type occasion struct{ Time, Action string }

func occasionOf(line []byte) (when occasion) {
	_ = json.Unmarshal(line, &when) // A torn line has no time.
	return when
}
