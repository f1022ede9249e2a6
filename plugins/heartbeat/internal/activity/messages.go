package activity

import (
	"context"
	"log/slog"
	"strings"
	"time"
	"unicode"

	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxQuestions       = 500
	maxQuestionBytes   = 600
	maxQuoteCharacters = 80
)

// isCounted is true for the owner in a direct chat. What others say or have run is not for the owner's reports.
func isCounted(caller sdk.Caller) bool {
	return caller.Owner && caller.Audience == sdk.Direct && !caller.Incognito
}

// Message counts a turn, and notes whether it corrects or asks. It runs for every message, also in a process
// that starts for that one alone, so only a question has it open a file.
func (r *Recorder) Message(ctx context.Context, caller sdk.Caller, now time.Time, text string) error {
	if !isCounted(caller) || caller.FromModel() {
		slog.Debug("a message is not counted, since it is not the owner's own in a direct chat, or is incognito")
		return nil
	}
	// A private message comes with no text. It is a turn, and no pattern need be compiled for it.
	corrects := text != "" && speech.IsCorrection(text)
	asks := text != "" && len(text) <= maxQuestionBytes && speech.IsQuestion(text) && words.HasSubstance(text)
	r.Count(now, func(f *api.Figures) {
		f.Turns++
		if corrects {
			f.Corrections++
		}
	})
	slog.Debug("a turn is counted", "correction", corrects, "question", asks)
	if !asks {
		return nil
	}
	return r.addQuestion(ctx, now, text)
}

func (r *Recorder) addQuestion(ctx context.Context, now time.Time, text string) error {
	ring, err := r.Keys.Ensure(ctx)
	if err != nil {
		return err
	}
	sum := ring.Sum(learned.Hash(bareWords(text)))
	r.addEvent(Event{Time: now, Question: sum})

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.questions == nil || len(r.questions) >= maxQuestions {
		r.questions = map[string]string{}
	}
	r.questions[sum] = text
	return nil
}

// bareWords is the form in which two questions are the same. Stored digests depend on it.
func bareWords(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) || strings.ContainsRune(" \t\n\f\r", r) {
			return -1
		}
		return r
	}, words.Fold(text))
}

// Quote gives the start of a question without its secrets, or "" if this process has not heard it.
func (r *Recorder) Quote(question string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return quoteOf(r.questions[question])
}

func quoteOf(text string) string {
	return lang.Clip(lang.OneLine(redact.Secrets(text)), maxQuoteCharacters)
}
