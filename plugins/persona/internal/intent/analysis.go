// Package intent reads a message with no language model: its intent, its sentiment, and the things that it names.
package intent

import (
	"time"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

const (
	// readCharacters is how much of a message is read. What follows is mostly pasted.
	readCharacters = 2000
	// manySteps is how many a request must spell out to be worth tracking.
	manySteps = 3
)

// Analyze gives all that there is to say of a message. Its dates count from now, in now's zone.
func Analyze(text string, now time.Time) api.Analysis {
	f := newFinder(text)
	analysis := api.Analysis{Intent: classify(f.prose), Sentiment: "neutral", Entities: f.all(now)}
	if score := sentimentOf(f.prose); score > 0 {
		analysis.Sentiment = "positive"
	} else if score < 0 {
		analysis.Sentiment = "negative"
	}
	return analysis
}

// Of gives the intent alone, and spares the search for dates and numbers.
func Of(text string) api.Intent { return classify(newFinder(text).prose) }

// IsPositive reports whether the sentiment is positive.
func IsPositive(text string) bool { return sentimentOf(newFinder(text).prose) > 0 }

// IsCorrection reports whether the wording and the classifier agree that a message corrects the agent.
func IsCorrection(text string) bool { return speech.IsCorrection(text) && Of(text) == api.Correction }

var stepMark = words.NewPattern(`(?m)^\s*\d+[.)、]|首先|(?:^|[,;。我你请])先|然后|接着|,再|最后|\b(?:first|then|after that|next,|finally)\b`)

// HasManySteps reports whether a request spells out three steps or more.
func HasManySteps(text string) bool {
	return len(stepMark().FindAllString(words.Fold(lang.Clip(text, readCharacters)), manySteps)) == manySteps
}
