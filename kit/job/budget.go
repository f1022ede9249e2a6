package job

import (
	"errors"

	"ganglion/sdk"
)

// bytesPerToken is for a model that does not count its tokens.
const bytesPerToken = 4

// ErrOverBudget means that a run may call the model no more.
var ErrOverBudget = errors.New("the run has used its model calls")

// A Budget bounds a run's use of a model. A limit of 0 is none. Keep it in the record if it should last across restarts.
type Budget struct {
	MaxCalls  int `json:"max_calls,omitempty"`
	MaxTokens int `json:"max_tokens,omitempty"`
	Calls     int `json:"calls,omitempty"`
	Tokens    int `json:"tokens,omitempty"` // Add to it after each reply; see CountTokens.
}

// Exhausted reports whether a limit has been reached.
func (b *Budget) Exhausted() bool {
	return b.MaxCalls != 0 && b.Calls >= b.MaxCalls || b.MaxTokens != 0 && b.Tokens >= b.MaxTokens
}

// Call counts a call that is about to be made, or refuses it with ErrOverBudget.
func (b *Budget) Call() error {
	if b.Exhausted() {
		return ErrOverBudget
	}
	b.Calls++
	return nil
}

// CountTokens gives what a call cost: the model's own count, or else an estimate from the lengths.
func CountTokens(prompt string, reply sdk.ModelReply) (tokens int, estimated bool) {
	if reply.Tokens != 0 {
		return reply.Tokens, false
	}
	return (len(prompt) + len(reply.Text)) / bytesPerToken, true
}
