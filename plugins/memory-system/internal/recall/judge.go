package recall

import (
	"math"
	"slices"

	"ganglion/kit/text/speech"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// How strongly a memory must bear on a message. docs/figures.md gives what these cost and save.
const (
	// questionBar is for a question about its sender.
	questionBar = 0.15
	// personalBar is for any other message about its sender, or about someone in the store, and for an important memory.
	personalBar = 0.26
	// impersonalBar is for the rest, which mostly share a word by chance.
	impersonalBar = 0.4
	// chatterBar is for a turn of an imported conversation, which nobody chose to keep, unless the message looks back.
	chatterBar = 0.5
	// answerBar is for answering in place of the model.
	answerBar = 0.6
	// sealedBar is how much of a P0 memory a question must have, where the memory does not say what kind of secret it is.
	sealedBar = 0.3
	// judged is how many of the best hits decide whether anything bears on a message.
	judged = 5
)

// How close in meaning a memory must be to a message, to be attached without a shared word.
const (
	QuestionCloseness = 0.4  // For a question about its sender, or one that looks back.
	otherCloseness    = 0.55 // For any other message.
	chatterCloseness  = 0.6  // For a turn of an imported conversation, unless the message looks back.
)

// bar is the strength, or else the closeness, that a hit needs to be attached to a message.
type bar struct{ strength, closeness float64 }

func (r Ranked) barFor(message string) func(Hit) bar {
	personal := facts.IsPersonal(message)
	looksBack := r.ranking.NamesSpeaker || personal && facts.LooksBack(message)
	usual := bar{strength: impersonalBar, closeness: otherCloseness}
	switch {
	case personal && speech.IsQuestion(message):
		usual = bar{strength: questionBar, closeness: QuestionCloseness}
	case looksBack:
		usual = bar{strength: personalBar, closeness: QuestionCloseness}
	case personal:
		usual.strength = personalBar
	}
	// The more memories there are, the more share a word by chance.
	crowding := 1 + 0.3*math.Log10(min(max(float64(r.ranking.Docs)/100, 1), 10))
	return func(hit Hit) bar {
		switch {
		case hit.Session != "" && !looksBack:
			return bar{strength: chatterBar, closeness: chatterCloseness}
		case hit.Important:
			return bar{strength: min(usual.strength, personalBar), closeness: usual.closeness}
		}
		return bar{strength: usual.strength * crowding, closeness: usual.closeness}
	}
}

// Relevant gives the hits worth attaching to a message: none unless one clears its bar.
func (r Ranked) Relevant(message string) (kept []Hit) {
	barOf := r.barFor(message)
	anyCleared := false
	for i, hit := range r.Hits {
		if i == judged && !anyCleared {
			break
		}
		strength := bearingOf(r.ranking, hit.Memory).Strength()
		needed := barOf(hit)
		clears := strength >= needed.strength || hit.closeness >= needed.closeness
		anyCleared = anyCleared || clears
		// A turn of a conversation can be the answer without sharing a word with the question.
		ridesAlong := hit.Score >= r.Hits[0].Score/2 && (strength >= personalBar/2 || hit.Session != "")
		if clears || ridesAlong {
			kept = append(kept, hit)
		}
	}
	if !anyCleared {
		return nil
	}
	return kept
}

// answersAmong gives those of the first hits that can stand as the answer to a question.
func (r Ranked) answersAmong(first int) []Hit {
	return slices.DeleteFunc(slices.Clone(r.Hits[:min(len(r.Hits), first)]), func(hit Hit) bool {
		bearing := bearingOf(r.ranking, hit.Memory)
		return hit.Unconfirmed || bearing.OfQuery < answerBar || bearing.Strength() < personalBar || hit.Score < r.Hits[0].Score/2
	})
}

// Answers gives the memories that answer a question surely enough to be shown with no model to look them over.
func (s *Searcher) Answers(view *access.View, question string) ([]Hit, error) {
	ranked, err := s.Rank(view, Query{Text: question, Limit: judged, Why: access.Asked})
	return slices.DeleteFunc(ranked.answersAmong(judged), func(hit Hit) bool { return !ranked.fits(view.Caller, question, hit) }), err
}

// fits is the last check on an answer.
func (r Ranked) fits(caller sdk.Caller, question string, hit Hit) bool {
	switch {
	case !facts.SamePeople(question, hit.Text):
		return false
	case hit.By != "" && (facts.IsPersonal(question) || caller.OwnerInPrivate()):
		return false
	case hit.Privacy != api.P0:
		return true
	case facts.NamesASecret(hit.Text):
		return facts.NamesASecret(question)
	}
	return bearingOf(r.ranking, hit.Memory).OfText >= sealedBar
}

// Resembling gives the few records that some words may well mean.
func (s *Searcher) Resembling(view *access.View, text string) (entries []stored.Entry, _ error) {
	ranked, err := s.Rank(view, Query{Text: text, Limit: judged, Why: access.Asked})
	for _, hit := range ranked.Hits {
		if bearingOf(ranked.ranking, hit.Memory).Strength() >= personalBar {
			entries = append(entries, hit.entry)
		}
	}
	return entries, err
}
