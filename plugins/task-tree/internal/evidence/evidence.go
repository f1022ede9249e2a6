// Package evidence keeps each task's attempts: what ran, what it printed, and why it failed.
package evidence

import (
	"slices"

	"ganglion/kit/check/weaken"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/fingerprint"
)

const (
	keptAttempts = 20
	keptLooks    = 8
)

// A Log is one task's evidence.
type Log struct {
	Version  int           `json:"version"`
	Attempts []api.Attempt `json:"attempts"`
	// Message is the model's account of its success.
	Message string `json:"message,omitempty"`
	// Looks and Answer are in a goal's log only. Answer is the model's, in words, from what the scripts printed.
	Looks  []Look `json:"looks,omitempty"`
	Answer string `json:"answer,omitempty"`
	// Looked counts the task's own looks since it was last blocked or closed.
	Looked int `json:"looked,omitempty"`
	// Tries counts the attempts since the task was last blocked or closed, and Failed holds the fingerprints of their scripts.
	Tries  int      `json:"tries,omitempty"`
	Failed []string `json:"failed,omitempty"`
	// Vacuous is the fingerprint of a model's check that passed before any work was done, or of one that a script may have weakened.
	Vacuous string `json:"vacuous,omitempty"`
	// Before is what the check's tests and linters said before any work, until the task is done.
	Before *Baseline `json:"before,omitempty"`
	// Outline is what the check asked for when it was set by hand.
	Outline *weaken.Outline `json:"outline,omitempty"`
	// Written names the files that its check runs and that its own attempts made, which they may go on changing.
	Written []string `json:"written,omitempty"`
}

// A Look is a script that only showed something, with what it printed.
type Look struct {
	Script string `json:"script"`
	Output string `json:"output"`
}

// AddLook appends one, and drops the oldest if there are too many.
func (l *Log) AddLook(look Look) { l.Looks = append(l.Looks[max(0, len(l.Looks)+1-keptLooks):], look) }

// Printed is what the latest script printed.
func (l *Log) Printed() string {
	for _, attempt := range slices.Backward(l.Attempts) {
		if attempt.Receipt != nil {
			return attempt.Receipt.Output
		}
	}
	return ""
}

// Add appends an attempt, and drops the oldest if there are too many.
func (l *Log) Add(attempt api.Attempt) {
	dropped := max(0, len(l.Attempts)+1-keptAttempts)
	l.Attempts = append(l.Attempts[dropped:], attempt)
}

// Proves reports whether a pass of the check would show anything.
func (l *Log) Proves(check string) bool { return check != "" && l.Vacuous != fingerprint.Of(check) }

// Last gives the latest attempt, or the zero value.
func (l *Log) Last() api.Attempt {
	if len(l.Attempts) == 0 {
		return api.Attempt{}
	}
	return l.Attempts[len(l.Attempts)-1]
}

// LastScript gives the latest script that ran. It looks past replies that had none, so that the model still sees what it has to mend.
func (l *Log) LastScript() string {
	for _, attempt := range slices.Backward(l.Attempts) {
		if attempt.Receipt != nil {
			return attempt.Script
		}
	}
	return ""
}

// LastOutput gives what was printed in the latest attempt that ran anything.
func (l *Log) LastOutput() string {
	for _, attempt := range slices.Backward(l.Attempts) {
		switch {
		case attempt.Receipt != nil && attempt.Check != nil:
			return run.Last(attempt.Receipt.Output, 800) + "\nThe check printed: " + run.Last(attempt.Check.Output, 1200)
		case attempt.Receipt != nil || attempt.Check != nil:
			return attempt.Evidence()
		}
	}
	return ""
}
