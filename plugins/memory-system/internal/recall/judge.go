package recall

import (
	"math"
	"slices"
	"strings"
	"sync"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/gist"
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
	return func(hit Hit) bar {
		switch {
		case hit.Session != "" && !looksBack:
			return bar{strength: chatterBar, closeness: chatterCloseness}
		case hit.Important:
			return bar{strength: min(usual.strength, personalBar), closeness: usual.closeness}
		}
		return bar{strength: usual.strength * r.crowding(), closeness: usual.closeness}
	}
}

// cuedBar is the evidence that a memory with cues needs. One cue is common to many messages, so the bar goes by whether
// the message's answer depends on its sender at all.
func (r Ranked) cuedBar(message string) float64 {
	const usual, swing, aboutSender, questionAboutSender = 0.6, 3, 0.8, 0.6
	needed := usual * math.Pow(swing, -gist.Personal(words.Fold(message))) * r.crowding()
	switch {
	case !facts.IsPersonal(message):
		return needed
	case speech.IsQuestion(message):
		return needed * questionAboutSender
	}
	return needed * aboutSender
}

// crowding raises a bar in a large store, where more memories share a word by chance.
func (r Ranked) crowding() float64 {
	return 1 + 0.3*math.Log10(min(max(float64(r.ranking.Docs)/100, 1), 10))
}

// Relevant gives the hits worth attaching to a message: none unless one clears its bar.
func (r Ranked) Relevant(message string) (kept []Hit) {
	if len(r.Hits) == 0 {
		return nil
	}
	barOf := r.barFor(message)
	cuedBar := sync.OnceValue(func() float64 { return r.cuedBar(message) })
	anyCleared := false
	for i, hit := range r.Hits {
		needed := barOf(hit)
		ridesAlong := false
		if len(hit.entry.Cues) > 0 {
			hit.sureness = r.ranking.Evidence(hit.Text+", "+hit.entry.CueText()) / cuedBar()
		} else if i < judged || anyCleared {
			strength := bearingOf(r.ranking, hit.Memory).Strength()
			hit.sureness = strength / needed.strength
			// A turn of a conversation can be the answer without sharing a word with the question.
			ridesAlong = hit.Score >= r.Hits[0].Score/2 && (strength >= personalBar/2 || hit.Session != "")
		}
		if i < judged || anyCleared {
			hit.sureness = max(hit.sureness, hit.closeness/needed.closeness)
		}
		if hit.isOnTheDay {
			hit.sureness++
		}
		anyCleared = anyCleared || hit.sureness >= 1
		if hit.sureness >= 1 || ridesAlong {
			kept = append(kept, hit)
		}
	}
	if !anyCleared {
		return nil
	}
	// Without cues, the ranking knows best which of two comes first.
	for i := len(kept) - 2; i >= 0; i-- {
		if len(kept[i].entry.Cues)+len(kept[i+1].entry.Cues) == 0 {
			kept[i].sureness = max(kept[i].sureness, kept[i+1].sureness)
		}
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
	return slices.DeleteFunc(ranked.answersAmong(judged), func(hit Hit) bool {
		// Its 明天 would read as today's.
		return !ranked.fits(view.Caller, question, hit) || hit.entry.IsOver(view.Tx.Now())
	}), err
}

// fits is the last check on an answer.
func (r Ranked) fits(caller sdk.Caller, question string, hit Hit) bool {
	switch {
	case !facts.SamePeople(question, hit.Text), tailOf(question, hit.Text) > mostAfterQuestion:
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

// How much a request may have after the last word that it shares with a memory, in telling characters, of which a word is two.
// More may be another request.
const (
	mostAfterQuestion = 1.5
	mostAfterName     = 2.5 // "my passport's date" names what the memory words otherwise.
)

var tailWeights = map[words.Kind]float64{words.Word: 2, words.Character: 1}

// GoesOnPast reports whether some words do more than name a record.
func GoesOnPast(request string, entry stored.Entry) bool {
	hasNewNumber := slices.ContainsFunc(words.Figures(request), func(figure words.Figure) bool {
		return figure.Counts && !strings.Contains(words.Fold(entry.Text), figure.Text)
	})
	return hasNewNumber || tailOf(request, entry.Text+", "+entry.CueText()) > mostAfterName
}

// tailOf weighs what a request has after the last word that it shares with a memory.
func tailOf(question, answer string) float64 {
	var cutter words.Cutter
	known := cutter.Cut(nil, answer)
	after := 0.0
	for _, token := range cutter.Cut(nil, question) {
		weight := tailWeights[token.Kind]
		if token.Common {
			weight /= 3
		}
		after += weight
		if slices.ContainsFunc(known, func(other words.Token) bool { return other.Term == token.Term }) {
			after = 0
		}
	}
	return after
}

// Mentioned gives the ids of the memories that some statements are about.
func (s *Searcher) Mentioned(view *access.View, statements string) (ids []string, _ error) {
	ranked, err := s.Rank(view, Query{Text: statements, Limit: judged, Why: access.Injecting})
	for _, hit := range ranked.Hits {
		// A new value shares its subject with the old one, and may stand among much else.
		if bearing := ranked.bearingOn(hit); bearing.Strength() >= personalBar || bearingOf(ranked.ranking, hit.Memory).Shared >= 1 {
			ids = append(ids, hit.ID)
		}
	}
	return ids, err
}

// Resembling gives the few records that some words may well mean.
func (s *Searcher) Resembling(view *access.View, text string) (entries []stored.Entry, _ error) {
	ranked, err := s.Rank(view, Query{Text: text, Limit: judged, Why: access.Asked})
	for _, hit := range ranked.Hits {
		if ranked.bearingOn(hit).Strength() >= personalBar {
			entries = append(entries, hit.entry)
		}
	}
	return entries, err
}
