package sdk

import "time"

// Receipt is the evidence that a command ran.
type Receipt struct {
	Command    string `json:"command"`
	ExitCode   int    `json:"exit_code"` // -1 if it was killed.
	DurationMS int64  `json:"duration_ms"`
	Output     string `json:"output"` // The end of both streams.
	TimedOut   bool   `json:"timed_out,omitempty"`
	// Duration is measured where the command ran, so time in a queue does not count.
	// Only DurationMS is stored, or sent to another process.
	Duration time.Duration `json:"-"`
}

// Passed reports whether the command ended by itself with 0.
func (r Receipt) Passed() bool { return r.ExitCode == 0 }
