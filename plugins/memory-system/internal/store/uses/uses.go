// Package uses logs the times that a person asked for a memory, or said it again.
package uses

import (
	"slices"
	"sync"
	"time"

	"ganglion/kit/durable"
)

const (
	version = 1
	// delay gathers uses into one write, off the path of a search.
	delay = time.Second
	// keptUses is how many of a memory's latest uses count.
	keptUses = 10
)

type use struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
}

// Log takes no file lock: a use lost in a crash or a race only makes a memory look a little less used.
type Log struct {
	path    string
	mu      sync.Mutex
	pending []use
}

// Open touches no file.
func Open(path string) *Log { return &Log{path: path} }

// Note records a use of a memory, which is written a little later.
func (l *Log) Note(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = append(l.pending, use{Version: version, ID: id, Time: time.Now().Truncate(time.Second)})
	if len(l.pending) == 1 {
		time.AfterFunc(delay, func() { _ = l.Flush() })
	}
}

// Flush writes the uses that wait.
func (l *Log) Flush() error {
	l.mu.Lock()
	pending := l.pending
	l.pending = nil
	l.mu.Unlock()
	return durable.AppendLines(l.path, pending...)
}

// Latest gives the times of each memory's latest uses, oldest first.
func (l *Log) Latest() (map[string][]time.Time, error) {
	if err := l.Flush(); err != nil {
		return nil, err
	}
	all, err := durable.ReadLines[use](l.path)
	byID := map[string][]time.Time{}
	for _, one := range all {
		byID[one.ID] = append(byID[one.ID], one.Time)
	}
	for id, times := range byID {
		slices.SortFunc(times, time.Time.Compare)
		byID[id] = times[max(0, len(times)-keptUses):]
	}
	return byID, err
}

// Trim shrinks the log to what Latest gives. Hold the store's lock.
func (l *Log) Trim() error {
	byID, err := l.Latest()
	if err != nil {
		return err
	}
	var all []use
	for id, times := range byID {
		for _, at := range times {
			all = append(all, use{Version: version, ID: id, Time: at})
		}
	}
	return durable.WriteLines(l.path, all)
}

// Earlier is how often an old tool used a memory, and when it last did.
type Earlier struct {
	ID    string
	Count int
	Last  time.Time
}

// AddEarlier logs an old tool's uses, each at the one time that is known.
func (l *Log) AddEarlier(earlier []Earlier) error {
	var all []use
	for _, one := range earlier {
		for range min(one.Count, keptUses) {
			all = append(all, use{Version: version, ID: one.ID, Time: one.Last})
		}
	}
	return durable.AppendLines(l.path, all...)
}
