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

var (
	// ofTheAgent is who or what a complaint must be about, unless it opens as only one to the agent does.
	ofTheAgent = words.NewPattern(`[你您]|回答|回复|答案|结果|[写做改答]得|[写做改]的|\b(?:you|your|you're|u|answers?|results?|responses?|repl(?:y|ies))\b`)
	bareGripe  = words.NewPattern(`^(?:怎么)?(?:又(?:错|不行|失败|出错)|还是(?:不|错|没|报错)|答非所问|太(?:差|烂|慢|糟)|说了[多几]|什么(?:玩意|鬼)|垃圾)` +
		`|^(?:still (?:not|doesn'?t|broken|wrong)|wrong again|(?:this|that|it)(?:'s| is) (?:\w+ )?(?:useless|terrible|awful|garbage|wrong)|useless|terrible)`)
)

// IsSureComplaint reports whether the classifier and the wording agree that a message complains, and of the agent.
func IsSureComplaint(text string) bool {
	prose := newFinder(text).prose
	isUnhappy := gripes.In(prose) || sentimentOf(prose) < 0
	return classify(prose) == api.Complaint && (bareGripe.In(prose) || isUnhappy && ofTheAgent.In(prose))
}

var stepMark = words.NewPattern(`(?m)^\s*\d+[.)、]|首先|(?:^|[,;。我你请])先|然后|接着|,再|最后|\b(?:first|then|after that|next,|finally)\b`)

// HasManySteps reports whether a request spells out three steps or more.
func HasManySteps(text string) bool {
	return len(stepMark().FindAllString(words.Fold(lang.Clip(text, readCharacters)), manySteps)) == manySteps
}
