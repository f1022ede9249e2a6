package conversation

import (
	"fmt"

	"ganglion/plugins/memory-system/internal/phrase"
)

// Notice tells the model what was done without it. It holds ids and no text, so that forgetting a memory leaves nothing here.
type Notice struct {
	Intent phrase.Intent `json:"intent"`
	IDs    []string      `json:"ids,omitempty"`
	// Open means that the model has yet to answer the rest of the message, or that the user has yet to pick a candidate.
	Open   bool `json:"open,omitempty"`
	Failed bool `json:"failed,omitempty"`
}

// Retired is the Intent of a notice that learning has replaced a rule or an allergy.
const Retired phrase.Intent = "retired"

// Describe words the notice for the model, given the words that name its memories.
func (n Notice) Describe(memories string) string {
	switch {
	case n.Failed:
		return NotDone(n.Intent) + " They were told."
	case n.Intent == Retired:
		return "From their earlier words, a standing rule or allergy of theirs was replaced by " + memories +
			`. Tell them in one line, and that "undo" with that id brings it back.`
	case n.Intent == phrase.Recent, n.Intent == phrase.Lately, n.Intent == phrase.Profile, n.Intent == phrase.Source:
		return "Listed their memories."
	case n.Intent == phrase.Pin, n.Intent == phrase.Unpin:
		return "Changed their profile."
	case n.Intent == phrase.Share:
		return "Shared " + memories + " with the one whom they named. No message was sent."
	case n.Intent == phrase.Undo:
		return "Took back " + memories + ", as they asked."
	case n.Intent == phrase.Recall:
		return "Answered their question with " + memories + "."
	case n.Intent == phrase.Forget && n.Open:
		return "They asked to forget something, and have yet to pick from " + memories + "."
	case n.Intent == phrase.Forget && memories == "":
		return "They asked to forget something that was in no memory."
	case n.Intent == phrase.Forget:
		return "Forgot " + memories + ", as they asked. Do not bring it up or save it again."
	case n.Open:
		return "Saved " + memories + " from this message. Say so, and answer the rest."
	}
	return "Saved " + memories + ", and told them."
}

// NotDone tells the model that a request failed.
func NotDone(intent phrase.Intent) string {
	return fmt.Sprintf("Their request (%s) failed, and was not done.", intent)
}
