// Package faults records the failures of ours that a turn went on without, for `doctor`, which runs in another process.
package faults

import (
	"context"
	"log/slog"
	"time"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	keptFaults        = 100
	messageCharacters = 500
	lockWait          = 200 * time.Millisecond
)

// Fault is one failure.
type Fault struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Plugin  string    `json:"plugin"`
	Message string    `json:"message"`
}

// Log holds the latest faults.
type Log struct {
	durable.Log[Fault]
	logger *slog.Logger
}

// Open touches no file.
func Open(path string, logger *slog.Logger) *Log {
	return &Log{durable.Log[Fault]{Path: path, Lock: path + ".lock"}, logger}
}

// Record takes what happened, in our own words, and its cause if there is one. The cause may quote a person, so only doctor shows it.
func (l *Log) Record(plugin, what string, cause error) {
	fault := Fault{Version: 1, Time: time.Now().Truncate(time.Second), Plugin: plugin, Message: what}
	logger := l.logger.With("plugin", sdk.Label(plugin), "fault", sdk.Label(what))
	if cause != nil {
		fault.Message = lang.Clip(what+": "+sdk.Explain(cause, lang.English).Message, messageCharacters)
		logger = logger.With("error", cause)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	err := l.Rewrite(ctx, func(all []Fault) ([]Fault, error) {
		return append(all[max(0, len(all)+1-keptFaults):], fault), nil
	})
	if err != nil {
		logger.Warn("a fault could not be recorded", "why", err)
		return
	}
	logger.Warn("a fault was recorded; `ganglion doctor` shows it")
}
