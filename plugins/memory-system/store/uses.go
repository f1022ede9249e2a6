package store

import (
	"slices"
	"sync"
	"time"

	"ganglion/kit/durable"
)

const (
	// useDelay gathers uses into one write, off the path of a search.
	useDelay = time.Second
	keptUses = 10
)

// use is one time that a person asked for a memory, or said it again.
type use struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
}

// useLog takes no lock: a use lost in a crash or a race only makes a memory look a little less used.
type useLog struct {
	path    string
	mu      sync.Mutex
	pending []use
}

// Used notes a use of a memory.
func (s *Store) Used(id string) {
	log := &s.uses
	log.mu.Lock()
	defer log.mu.Unlock()
	if log.pending = append(log.pending, use{1, id, time.Now().Truncate(time.Second)}); len(log.pending) == 1 {
		time.AfterFunc(useDelay, func() { _ = log.flush() })
	}
}

func (l *useLog) flush() error {
	l.mu.Lock()
	pending := l.pending
	l.pending = nil
	l.mu.Unlock()
	return durable.AppendLines(l.path, pending...)
}

// Uses gives the times of each memory's latest uses, oldest first.
func (s *Store) Uses() (map[string][]time.Time, error) {
	if err := s.uses.flush(); err != nil {
		return nil, err
	}
	all, err := durable.ReadLines[use](s.uses.path)
	times := map[string][]time.Time{}
	for _, one := range all {
		times[one.ID] = append(times[one.ID], one.Time)
	}
	for id, list := range times {
		slices.SortFunc(list, time.Time.Compare)
		times[id] = list[max(0, len(list)-keptUses):]
	}
	return times, err
}

// TrimUses shrinks the log to what Uses gives.
func (s *Store) TrimUses() error {
	times, err := s.Uses()
	if err != nil {
		return err
	}
	var all []use
	for id, list := range times {
		for _, at := range list {
			all = append(all, use{1, id, at})
		}
	}
	return durable.WriteLines(s.uses.path, all)
}
