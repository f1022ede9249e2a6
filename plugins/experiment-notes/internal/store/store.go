// Package store keeps the notes: expnote.py's two files, in which no line ever moves, with an index and the ledger beside them.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
)

// The shared files.
const (
	Experiments = "experiments.jsonl"
	Lessons     = "lessons.jsonl"
)

// Store is the notes of every agent.
type Store struct {
	gate search.Gate
	own  string
	tx   Tx
}

// Tx is the notes, up to date and in one goroutine's hands. Use it only inside the Read or Write that gave it.
type Tx struct {
	Ledger *ledger.Ledger

	shared  string
	index   *search.Index
	vectors *vector.Cache
	stamps  [2]search.File
}

// Open touches no file. The embedder is sdk.Env's.
func Open(root, embedder string) *Store {
	shared := filepath.Join(root, "memory", "experiments")
	own := filepath.Join(root, "ganglion", "notes")
	s := &Store{own: own, tx: Tx{
		Ledger:  ledger.Open(own, digest.Open(root)),
		shared:  shared,
		index:   search.New(search.Options{Root: shared, Dir: filepath.Join(own, ".index"), Format: indexFormat, Parse: parse}),
		vectors: vector.Open(filepath.Join(own, ".vectors"), embedder),
	}}
	// expnote.py takes no lock, and needs none for an append.
	s.gate = search.NewGate(filepath.Join(own, durable.LockName), s.tx.refresh)
	return s
}

// OwnDir is the folder of what is ours alone.
func (s *Store) OwnDir() string { return s.own }

// SharedDir is the folder of the files that we share with expnote.py.
func (s *Store) SharedDir() string { return s.tx.shared }

// Read runs work that changes nothing. It runs it again if a file changed meanwhile.
func (s *Store) Read(ctx context.Context, work func(*Tx) error) error {
	return s.gate.Read(ctx, func() error { return work(&s.tx) })
}

// Write is Read under the lock that keeps other processes from writing.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	return s.gate.Write(ctx, func() error { return work(&s.tx) })
}

func (tx *Tx) refresh(force bool) error {
	stamps := [2]search.File{search.Stat(filepath.Join(tx.shared, Experiments)), search.Stat(filepath.Join(tx.shared, Lessons))}
	if force || stamps != tx.stamps {
		files, err := filesIn(tx.shared)
		if err != nil {
			return err
		}
		tx.index.Sync(files)
		tx.stamps = stamps
	}
	return tx.Ledger.Refresh()
}

func filesIn(shared string) ([]search.File, error) {
	experiments, err := search.Slices(shared, Experiments)
	lessons, lessonsErr := search.Slices(shared, Lessons)
	return append(experiments, lessons...), errors.Join(err, lessonsErr)
}

// Add appends a new record, with its secrets removed.
func (tx *Tx) Add(record api.Record) (api.Record, error) {
	record = Redacted(record)
	record.ID = newID()
	record.Timestamp = time.Now().In(expnoteZone).Format("2006-01-02T15:04:05.000000-07:00")
	return record, tx.Append(FileOf(record), record)
}

// Append adds records as they are.
func (tx *Tx) Append(file string, records ...api.Record) error {
	if err := durable.AppendLines(filepath.Join(tx.shared, file), records...); err != nil {
		return err
	}
	return tx.refresh(false)
}

// Unreadable gives the first hundred lines that are no notes, as path:line.
func (tx *Tx) Unreadable() []string {
	problems := []string{}
	for _, name := range []string{Experiments, Lessons} {
		path := filepath.Join(tx.shared, name)
		content, _ := os.ReadFile(path) // refresh has opened it.
		number := 0
		for line := range bytes.Lines(content) {
			number++
			if _, ok := Decode(line, name); !ok && len(problems) < 100 && len(trimmed(line)) > 0 {
				problems = append(problems, fmt.Sprintf("%s:%d", path, number))
			}
		}
	}
	return problems
}
