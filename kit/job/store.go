package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ganglion/kit/durable"
)

// Patience is a wait for a lease that outlasts a driver whose host has just died.
const Patience = 3 * time.Second

// ErrNotFound means that no run is stored under an id.
var ErrNotFound = errors.New("there is no such run")

// State is what a Store needs to know of a run. The record may say more, in its own words.
type State int

// The states.
const (
	Resting  State = iota // It needs no driver now, and can go on later.
	Running               // A driver is at work on it.
	Orphaned              // Its record says Running, and nobody holds its lease. Only Observe and ObserveAll find this.
	Over                  // It has ended, and there is nothing left to stop.
)

// A Store is a folder of runs, whose records are JSON objects of type R. It holds no state, so make one whenever you need it.
// A run's id is the name of its folder, where the work may keep other files too.
type Store[R any] struct {
	Dir string
	// Version is the newest format that R can hold. A record whose "version" field is higher is refused, and left as it is.
	Version int
	// New gives the blank record of the run in a folder. A stored record is read over it. It may be nil.
	New func(dir string) *R
	// State says whether a record is Resting, Running or Over. If it is nil, every run is Resting.
	State func(*R) State
}

// An Entry is a run as it was when it was read. Take the run to change it.
type Entry[R any] struct {
	ID     string
	State  State
	Record *R
}

// Folder is where a run keeps its files.
func (s Store[R]) Folder(id string) string { return filepath.Join(s.Dir, id) }

// Path is the file that holds a run's record.
func (s Store[R]) Path(id string) string { return filepath.Join(s.Folder(id), "run.json") }

// Lease is for work on a run's files that must go on even if the record is damaged. Otherwise use Take.
func (s Store[R]) Lease(id string) Lease { return Lease(s.Folder(id)) }

// checkID keeps an id that a user typed from naming a folder outside the store.
func checkID(id string) error {
	if id == "." || id != filepath.Base(id) || !filepath.IsLocal(id) {
		return fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	return nil
}

func (s Store[R]) blank(id string) *R {
	if s.New == nil {
		return new(R)
	}
	return s.New(s.Folder(id))
}

// Read gives a run as it is stored, or ErrNotFound. It takes no lock, since a record is only ever replaced whole.
func (s Store[R]) Read(id string) (Entry[R], error) {
	if err := checkID(id); err != nil {
		return Entry[R]{}, err
	}
	entry := Entry[R]{ID: id, Record: s.blank(id)}
	found, err := durable.ReadDocument(s.Path(id), s.Version, entry.Record)
	if err != nil {
		return Entry[R]{}, err
	}
	if !found {
		return Entry[R]{}, fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	if s.State != nil {
		entry.State = s.State(entry.Record)
	}
	return entry, nil
}

// Write stores a record that nobody drives, such as an imported one. A driver uses Run.Save.
func (s Store[R]) Write(id string, record *R) error {
	if err := checkID(id); err != nil {
		return err
	}
	return durable.WriteDocument(s.Path(id), record)
}

// Observe is Read, and also tells Orphaned from Running. That takes Poll for a run that has a driver.
func (s Store[R]) Observe(ctx context.Context, id string) (Entry[R], error) {
	entry, err := s.Read(id)
	if err != nil || entry.State != Running || s.Lease(id).Held(ctx) {
		return entry, err
	}
	entry, err = s.Read(id) // It may have ended meanwhile.
	if entry.State == Running {
		entry.State = Orphaned
	}
	return entry, err
}

// List reads every run, in the order of their ids, and gives what is wrong with each that cannot be read.
func (s Store[R]) List() (runs []Entry[R], damage []error) { return s.each(s.Read) }

// ObserveAll is List by way of Observe.
func (s Store[R]) ObserveAll(ctx context.Context) (runs []Entry[R], damage []error) {
	return s.each(func(id string) (Entry[R], error) { return s.Observe(ctx, id) })
}

func (s Store[R]) each(read func(id string) (Entry[R], error)) (runs []Entry[R], damage []error) {
	folders, _ := os.ReadDir(s.Dir) // There is no folder before the first run.
	for _, folder := range folders {
		if !folder.IsDir() && folder.Type()&fs.ModeSymlink == 0 {
			continue
		}
		entry, err := read(folder.Name())
		if err == nil {
			runs = append(runs, entry)
		} else if !errors.Is(err, ErrNotFound) {
			damage = append(damage, err)
		}
	}
	return runs, damage
}

// Take waits up to patience for a run's lease, and then reads its record afresh. It fails with ErrHeld or ErrNotFound.
func (s Store[R]) Take(ctx context.Context, id string, patience time.Duration) (*Run[R], error) {
	if _, err := s.Read(id); err != nil { // The lease would make a folder for an id that has none.
		return nil, err
	}
	return s.TakeOrNew(ctx, id, patience)
}

// TakeOrNew is Take, but gives a blank record if none is stored. Others see the new run once it is saved.
func (s Store[R]) TakeOrNew(ctx context.Context, id string, patience time.Duration) (*Run[R], error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	release, err := s.Lease(id).Take(ctx, patience)
	if err != nil {
		return nil, err
	}
	entry, err := s.Read(id)
	if errors.Is(err, ErrNotFound) {
		entry.Record = s.blank(id)
	} else if err != nil {
		release()
		return nil, err
	}
	return &Run[R]{ID: id, Record: entry.Record, store: s, release: sync.OnceFunc(release)}, nil
}

// RequestStop asks a run's driver to stop, and does not wait. The request stands until Run.ClearStop, across restarts.
func (s Store[R]) RequestStop(id string) error {
	if err := checkID(id); err != nil {
		return err
	}
	return s.Lease(id).RequestStop()
}

// Stop asks a run's driver to stop, waits for that, and gives the last record.
// Unless the run is Over by then, Stop takes it and calls settle, which should mark it as stopped and save it.
// If ctx ends while the driver is still at work, the error is both ErrHeld and the context's.
func (s Store[R]) Stop(ctx context.Context, id string, settle func(*Run[R]) error) (*R, error) {
	entry, err := s.Read(id)
	if err != nil || entry.State == Over {
		return entry.Record, err
	}
	if err := s.RequestStop(id); err != nil {
		return nil, err
	}
	for {
		run, err := s.Take(ctx, id, Poll)
		switch {
		case err == nil:
			defer run.Release()
			if s.State == nil || s.State(run.Record) != Over {
				err = settle(run)
			}
			return run.Record, err
		case ctx.Err() != nil:
			return nil, fmt.Errorf("%w: %w", ErrHeld, ctx.Err())
		case !errors.Is(err, ErrHeld):
			return nil, err
		}
		// A driver may take long to clean up after it has saved the end.
		entry, err := s.Read(id)
		if err != nil || entry.State == Over {
			return entry.Record, err
		}
	}
}

// Resume takes up the wanted runs that have no driver, each in a goroutine of the group, and releases each when drive returns.
// Only the first call for a group and a folder does anything, so call it on every tick. It gives the damage that List finds.
func (s Store[R]) Resume(group *Group, wanted func(*R) bool, drive func(context.Context, *Run[R])) (damage []error) {
	_, done := group.resumed.LoadOrStore(s.Dir, true)
	if done {
		return nil
	}
	runs, damage := s.List()
	for _, entry := range runs {
		if !wanted(entry.Record) {
			continue
		}
		group.Go(func(ctx context.Context) {
			run, err := s.Take(ctx, entry.ID, Patience)
			if err != nil {
				return // Another driver has it.
			}
			defer run.Release()
			if wanted(run.Record) { // That driver may have ended it meanwhile.
				drive(ctx, run)
			}
		})
	}
	return damage
}
