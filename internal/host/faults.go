package host

import (
	"context"
	"fmt"
	"io"
	"time"

	"ganglion/kit/durable"
	"ganglion/sdk/lang"
)

const keptFaults = 100

// fault is a failure of ours that a turn went on without.
type fault struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Plugin  string    `json:"plugin"`
	Message string    `json:"message"`
}

// faultLog leaves a mark for `doctor`, which runs in another process.
type faultLog struct {
	path string
	log  io.Writer
}

func (f *faultLog) record(plugin, message string) {
	entry := fault{1, time.Now().Truncate(time.Second), plugin, lang.Clip(message, 500)}
	if err := f.store(entry); err != nil {
		message += " (not recorded for doctor: " + err.Error() + ")"
	}
	_, _ = fmt.Fprintf(f.log, "%s: %s\n", plugin, message)
}

func (f *faultLog) store(entry fault) error {
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	unlock, err := durable.Lock(ctx, f.path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	faults, err := f.read()
	if err != nil {
		return err
	}
	return durable.WriteLines(f.path, append(faults[max(0, len(faults)+1-keptFaults):], entry))
}

func (f *faultLog) read() ([]fault, error) { return durable.ReadLines[fault](f.path) }
