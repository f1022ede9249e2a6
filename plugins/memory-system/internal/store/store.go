// Package store keeps one agent's memories as Markdown, with their history and their index.
// It knows nothing of callers: package access decides who may do what.
//
// Store is the way in. Its Read and Write give a Tx, which finds records and begins a Batch, which changes them.
package store

import (
	"context"
	"errors"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/internal/store/people"
	"ganglion/plugins/memory-system/internal/store/uses"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// tidyWait is how long a reader waits for the writers' lock, to do what is left over from an upgrade, a crash or a copied file.
const tidyWait = 20 * time.Millisecond

// Store is one agent's memory folder. Any number of goroutines and processes may use it at once.
type Store struct {
	gate        search.Gate
	tx          *Tx
	upgradeRest func() error
}

// Options says where a store is.
type Options struct {
	Dir      string // Its own folder.
	Root     string // OpenClaw's state folder, which has the keys.
	Embedder string // sdk.Env's.
	Zone     *time.Location
	// Upgrade, if set, brings up to date what else is kept in Dir. It runs once, with the store locked.
	Upgrade func() error
}

// Open touches no file.
func Open(options Options) *Store {
	tx := newTx(options)
	return &Store{gate: search.NewGate(tx.catalog.path(durable.LockName), tx.refresh), tx: tx, upgradeRest: options.Upgrade}
}

// Now is the time in the user's zone, to the second.
func (s *Store) Now() time.Time { return s.tx.Now() }

// Uses is the log of uses, which needs no lock.
func (s *Store) Uses() *uses.Log { return s.tx.Uses }

// People is who has spoken, which needs no lock either.
func (s *Store) People() *people.Book { return s.tx.People }

// Close writes what is buffered.
func (s *Store) Close() error { return s.tx.Uses.Flush() }

// Read runs work on an up-to-date store. It runs work again if a file changed under it, so work must start afresh each time.
func (s *Store) Read(ctx context.Context, work func(*Tx) error) error {
	return patiently(ctx, func(waiting context.Context) error {
		if isMoving(s.tx.catalog) || needsUpgrade(s.tx.catalog) {
			s.tidy(waiting)
		}
		err := s.gate.Read(waiting, func() error { return work(s.tx) })
		if s.tx.catalog.watch.hasOutdated() {
			s.tidy(waiting)
		}
		return err
	})
}

// Write is Read with every other writer kept out.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	return patiently(ctx, func(waiting context.Context) error { return s.write(waiting, work) })
}

func (s *Store) write(ctx context.Context, work func(*Tx) error) error {
	return s.gate.Write(ctx, func() error {
		if err := finishMoves(s.tx); err != nil {
			return err
		}
		if err := upgrade(s.tx, s.upgradeRest); err != nil {
			return err
		}
		if err := dropOutdated(s.tx); err != nil {
			return err
		}
		return work(s.tx)
	})
}

func (s *Store) tidy(ctx context.Context) {
	brief, cancel := context.WithTimeout(ctx, tidyWait)
	defer cancel()
	_ = s.write(brief, func(*Tx) error { return nil }) // Reading goes on without, also on a full disk.
}

type patienceKey struct{}

// WithPatience limits how long each Read or Write waits for its turn. One that gives up fails with sdk.Timeout.
// Unlike a deadline, it does not stop work that has got in.
func WithPatience(ctx context.Context, patience time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, patience)
}

func patiently(ctx context.Context, enter func(waiting context.Context) error) error {
	patience, isLimited := ctx.Value(patienceKey{}).(time.Duration)
	if !isLimited {
		return enter(ctx)
	}
	// The caller needs some of its time to say that it gave up.
	const margin = 300 * time.Millisecond
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)-margin)
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	timer := time.AfterFunc(patience, cancel)
	defer timer.Stop()
	err := enter(waiting)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return sdk.Fail(sdk.Timeout,
			lang.T("other work is holding the memories", "记忆库正被其他工作占用"),
			lang.T("Please say it again in a moment.", "请稍后再说一次。"))
	}
	return err
}
