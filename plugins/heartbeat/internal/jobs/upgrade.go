package jobs

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/text/jsontext"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/checklist"
)

// CutNames takes out of the records what release 0.1.0 left of secrets in names. Call it inside Update.
// isComplete says that no job is missing from all, so that any other is gone.
func (s Store) CutNames(state *State, all []Job, isComplete bool) error {
	if isComplete {
		state.dropUncutKeys(all)
	}
	present := presentNames(all)
	presentEntry := func(entry string) string { // A key, a space and a fingerprint.
		end := max(strings.LastIndex(entry, " "), 0)
		return words.Canonical(present(entry[:end])) + entry[end:]
	}
	return errors.Join(
		rewriteField(s.Folder.History(), "job", present),
		rewriteField(s.Folder.Imported(), "jobs", presentEntry),
	)
}

// rewriteField goes line by line, so that a torn line does not hide the next.
func rewriteField(path, field string, change func(string) string) error {
	stored, err := durable.Read(path)
	if err != nil {
		return err
	}
	var changed []byte
	for line := range bytes.Lines(stored) {
		changed = append(changed, jsontext.Map(line, func(key, value string) string {
			if key != field {
				return value
			}
			return change(value)
		})...)
	}
	if bytes.Equal(changed, stored) {
		return nil
	}
	return durable.Write(path, changed)
}

// presentNames tells what a stored name has become, also where its job is gone.
func presentNames(all []Job) func(stored string) string {
	known := map[string]string{}
	for _, j := range all {
		known[j.Name] = j.Name
	}
	return func(stored string) string {
		if _, isKnown := known[stored]; !isKnown {
			known[stored] = checklist.CutName(stored)
			if at := indexNamed(all, stored); at >= 0 {
				known[stored] = all[at].Name
			}
		}
		return known[stored]
	}
}

// MoveFromUncutKey keeps the pause, approval and record of a job through the change of its name.
func (s *State) MoveFromUncutKey(j Job) {
	if s.Jobs[j.Key] != nil || !checklist.IsCut(j.Name) {
		return
	}
	moveKey(s.Jobs, j)
	moveKey(s.Approved, j)
}

func moveKey[V any](byKey map[string]V, j Job) {
	for key, value := range byKey {
		if key != j.Key && checklist.IsNamed(j.Name, key) {
			delete(byKey, key)
			byKey[j.Key] = value
			return
		}
	}
}

// dropUncutKeys forgets the jobs that are gone and have some of a secret in their keys.
func (s *State) dropUncutKeys(all []Job) {
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(s.Jobs)), maps.Keys(s.Approved)) {
		if Index(all, key) < 0 && checklist.CutName(key) != key && indexNamed(all, key) < 0 {
			s.Drop(key)
		}
	}
}
