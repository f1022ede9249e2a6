package evidence

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/sdk"
)

const (
	formatVersion = 1
	logsFolder    = "attempts"
)

// A Store keeps a file for each task. It shares the board's lock, so do not call Update or Erase while you hold the board.
type Store struct {
	// Dir gives an agent's folder.
	Dir func(agent string) string
}

func (s Store) lock(caller sdk.Caller) string {
	return filepath.Join(s.Dir(caller.Agent), durable.LockName)
}

func (s Store) doc(caller sdk.Caller, id string) durable.Doc[Log] {
	return durable.Doc[Log]{
		Path:    filepath.Join(s.Dir(caller.Agent), logsFolder, id+".json"),
		Lock:    s.lock(caller),
		Version: formatVersion,
		Default: func() Log { return Log{Version: formatVersion} },
	}
}

// Read gives a task's log, which is empty before its first attempt.
func (s Store) Read(caller sdk.Caller, id string) (Log, error) { return s.doc(caller, id).Read() }

// Update changes a task's log.
func (s Store) Update(ctx context.Context, caller sdk.Caller, id string, change func(*Log)) error {
	_, err := s.doc(caller, id).Update(ctx, func(log *Log) error {
		change(log)
		return nil
	})
	return err
}

// Remove deletes a task's log. It takes no lock, so call it while you hold the board.
func (s Store) Remove(caller sdk.Caller, id string) error {
	return durable.Remove(s.doc(caller, id).Path)
}

// ids names the tasks that have a log.
func (s Store) ids(caller sdk.Caller) (ids []string) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir(caller.Agent), logsFolder)) // There is no folder before the first attempt.
	for _, entry := range entries {
		if id, isLog := strings.CutSuffix(entry.Name(), ".json"); isLog {
			ids = append(ids, id)
		}
	}
	return ids
}

// Damage says what is wrong with the first log that cannot be read.
func (s Store) Damage(caller sdk.Caller) error {
	for _, id := range s.ids(caller) {
		if _, err := s.Read(caller, id); err != nil {
			return err
		}
	}
	return nil
}

// Erase takes forgotten words out of every log. It names the scripts that hold them too, which are the user's to change.
func (s Store) Erase(ctx context.Context, caller sdk.Caller, forgotten erasure.Phrases) (scripts []string, err error) {
	err = durable.WithLock(ctx, s.lock(caller), func() error {
		var failures []error
		for _, id := range s.ids(caller) {
			doc := s.doc(caller, id)
			if !forgotten.MayBeInFile(doc.Path) {
				continue
			}
			if log, damage := doc.Read(); damage == nil && forgotten.InFile(log.Last().File) {
				scripts = append(scripts, log.Last().File)
			}
			err := forgotten.Scrub(doc.Path, "script", "command", "output", "failure", "en", "zh", "reflection", "said", "message", "answer")
			failures = append(failures, err)
		}
		return errors.Join(failures...)
	})
	return scripts, err
}
