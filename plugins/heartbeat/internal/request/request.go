// Package request reads what a chat message asks of reminders.
//
// It takes a message only if every word before the verb is a time or a courtesy, so "我妈每天提醒我吃药" and "did you remind me"
// are no requests. One that is a request and is not read whole goes to the model, which has a tool for it.
package request

import (
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/timing"
)

// Kind is what a message asks for. The zero value is nothing of ours.
type Kind int

// The kinds.
const (
	Set Kind = iota + 1
	// ForModel is a reminder, or may be one, and code is not sure of it.
	ForModel
	List
	Cancel
	Move
	Snooze
)

// A Request is a message as it was read.
type Request struct {
	Kind Kind
	// Text is what to remind of, as typed, and Fact a statement that came with it after 记住.
	Text, Fact string
	When       timing.Phrase
	// By is how much later a Snooze is for, where When is empty.
	By timing.Length
	// Target names the reminder to change: a number, an id, some of its words, or nothing.
	Target string
	All    bool
	// Again asks for one more, and not for another time.
	Again bool
	// IsElliptic says that the words make sense only just after a reminder was set or sent, as 改到四点 does.
	IsElliptic bool
}

// Gate holds for every message that Read takes, but an elliptic one.
const Gate = `提醒|[叫喊催]醒?(?:一下)?我|闹钟|计时|跟我说一声|让我忘|\bremind|\b(?:wake|ping|buzz|poke|alert) (?:me|us)\b` +
	`|\b(?:timer|alarm|snooze|nudge|heads.up|me a (?:ping|poke|shout)|let me forget|tell me to)\b`

// MaxBytes is the longest message that is read. A longer one is about more than a reminder.
const MaxBytes = 900

// Read gives the zero Request for a message that asks nothing of reminders.
func Read(message string, now time.Time) Request {
	if len(message) > MaxBytes {
		return Request{}
	}
	said := words.NewSpan(strings.TrimSpace(message))
	if change := readChange(said, now); change.Kind != 0 {
		return change
	}
	return readSet(said, now)
}

var answerEnds = words.NewPattern(`^(?:那就|那|就|嗯|好的?|ok|okay|let's say|say|make it|maybe|how about|oh)[ ,]*`)

// Answer reads a message that is a time and nothing else.
func Answer(message string, now time.Time) (timing.Phrase, bool) {
	if len(message) > MaxBytes {
		return timing.Phrase{}, false
	}
	return wholeTime(answerEnds.Strip(words.NewSpan(strings.TrimSpace(message))), now)
}

var afterTime = words.NewPattern(`(?:再?(?:提醒|叫)我?(?:一下)?|就行|就好|就可以|好了|[吧啊呀了]|\b(?:please|thanks|instead|then)|[\s,.!。~])+$`)

func wholeTime(said words.Span, now time.Time) (timing.Phrase, bool) {
	return timing.Whole(afterTime.Strip(said).Folded, now)
}

var declines = words.NewPattern(`^(?:算了|不用了?|不要了|先不了|取消|no|nope|never ?mind|forget it|cancel|don't bother)[吧\s,.!。~]*(?:谢谢|thanks)?[\s.!。]*$`)

// Declines reports whether a message turns down a question.
func Declines(message string) bool { return declines.In(words.Fold(strings.TrimSpace(message))) }
