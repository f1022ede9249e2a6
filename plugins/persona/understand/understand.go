// Package understand reads a message with no language model: its intent, its sentiment, and the things that it names.
package understand

import (
	"cmp"
	"time"

	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

// readCharacters is how much of a message is read. What follows is mostly pasted.
const readCharacters = 2000

// Read analyses a message. Its dates count from now, in now's zone.
func Read(text string, now time.Time) api.Analysis {
	entities, prose := entitiesOf(lang.Clip(text, readCharacters), now)
	sentiment := []string{"negative", "neutral", "positive"}[1+cmp.Compare(sentimentOf(prose), 0)]
	return api.Analysis{Intent: intentOf(featuresOf(prose)), Sentiment: sentiment, Entities: entities}
}
