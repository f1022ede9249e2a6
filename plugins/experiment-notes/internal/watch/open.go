package watch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/plugins/experiment-notes/internal/fix"
	"ganglion/plugins/experiment-notes/internal/store"
)

// failure is an error that nothing has mended yet.
type failure struct {
	Command string    `json:"command"`
	Dir     string    `json:"dir,omitempty"`
	Task    string    `json:"task"`
	Key     string    `json:"key"`
	Error   string    `json:"error"`
	At      time.Time `json:"at"`
	// Steps are what has changed since.
	Steps []fix.Step `json:"steps,omitempty"`

	// Noted is the note that counts it, and Offered are those whose fixes the model was given.
	Noted   string   `json:"noted,omitempty"`
	Offered []string `json:"offered,omitempty"`
	// Repeats counts it within the turn Run.
	Run     string `json:"run,omitempty"`
	Repeats int    `json:"repeats"`
}

// openFailures are one session's. They are in a file, so that a fix is paired across processes and restarts.
// It is only a cache: losing it loses a note that was not written yet.
type openFailures struct {
	Agent    string     `json:"agent"`
	Failures []*failure `json:"failures"`
}

func (o *openFailures) add(step fix.Step) {
	for _, f := range o.Failures {
		f.Steps = fix.Add(f.Steps, step)
	}
}

func openFolder(notes *store.Store) string { return filepath.Join(notes.OwnDir(), "open") }

func openFile(notes *store.Store, key sessionKey) string {
	return filepath.Join(openFolder(notes), fmt.Sprintf("%.10x.json", sha256.Sum256([]byte(key.agent+"\x00"+key.session))))
}

func openFiles(notes *store.Store) (files []string) {
	entries, _ := os.ReadDir(openFolder(notes)) // There is no folder before the first failure.
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, filepath.Join(openFolder(notes), entry.Name()))
		}
	}
	return files
}

// update changes one session's failures. Hold the store's write lock.
func update(file string, change func(*openFailures) error) error {
	var open openFailures
	before, _ := os.ReadFile(file) // Most sessions have none.
	if json.Unmarshal(before, &open) != nil || slices.Contains(open.Failures, nil) {
		open = openFailures{}
	}
	err := change(&open)
	after, encodeErr := json.Marshal(open)
	switch {
	case len(open.Failures) == 0 && before != nil:
		return errors.Join(err, os.Remove(file))
	case len(open.Failures) == 0 || encodeErr != nil || slices.Equal(before, after):
		return errors.Join(err, encodeErr)
	}
	return errors.Join(err, durable.WriteCache(file, after))
}

// withOpen runs work on the session's failures. If there are none and none is to be opened, that costs one look at the disk.
func (s *session) withOpen(ctx context.Context, opens bool, work func(*store.Tx, *openFailures) error) error {
	if _, err := os.Stat(s.file); errors.Is(err, os.ErrNotExist) && !opens {
		return nil
	}
	return s.notes.Write(ctx, func(tx *store.Tx) error {
		if opens {
			slog.Debug("sessions that went quiet are closed", "error", s.closeQuiet(tx))
		}
		return update(s.file, func(open *openFailures) error {
			open.Agent = s.agent
			return errors.Join(s.abandonAll(tx, open, isStale), work(tx, open))
		})
	})
}

func isStale(f *failure) bool { return time.Since(f.At).Abs() > openFor }

// closeQuiet notes the failures of sessions that never ended, as a shell's does not.
func (s *session) closeQuiet(tx *store.Tx) (err error) {
	for _, file := range openFiles(s.notes) {
		if info, missing := os.Stat(file); missing == nil && time.Since(info.ModTime()) > openFor {
			err = errors.Join(err, update(file, func(open *openFailures) error { return s.abandonAll(tx, open, isStale) }))
		}
	}
	return err
}

func forgetOpen(ctx context.Context, notes *store.Store, forgotten erasure.Phrases) error {
	if len(openFiles(notes)) == 0 {
		return nil
	}
	holds := func(f *failure) bool {
		texts := []string{f.Command, f.Key, f.Error, f.Dir}
		for _, step := range f.Steps {
			texts = append(texts, step.Text, step.File, step.Dir)
		}
		return slices.ContainsFunc(texts, forgotten.In)
	}
	return notes.Write(ctx, func(*store.Tx) (err error) {
		for _, file := range openFiles(notes) {
			err = errors.Join(err, update(file, func(open *openFailures) error {
				open.Failures = slices.DeleteFunc(open.Failures, holds)
				for _, f := range open.Failures {
					if forgotten.In(f.Task) {
						f.Task = f.Command
					}
				}
				return nil
			}))
		}
		return err
	})
}
