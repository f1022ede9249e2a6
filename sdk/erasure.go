package sdk

import "time"

var (
	// Erase has every plugin drop its copies of the owner's words. List it in Definition.Calls.
	Erase = Op[Erasure, Leftovers]{Name: "event.forget", Summary: "Have every plugin erase some words"}
	// OnForget is that request. It fires for a built-in plugin that is turned off too, since its files are still there.
	OnForget = Op[Erasure, Leftovers]{Name: "on.forget", Timeout: 10 * time.Second}
)

// Erasure is what the owner has had forgotten, made P0 or corrected.
type Erasure struct {
	Texts []string `json:"texts,omitempty"`
	// Words are what the texts were named by, and the secrets in them. They can also stand in what is about something else.
	Words []string `json:"words,omitempty"`
	IDs   []string `json:"ids,omitempty"` // Of the memories that are gone.
	// Outdated means that the texts were only corrected. A record of what happened may keep them, and what advises a model may not.
	Outdated bool `json:"outdated,omitempty"`
}

// Leftovers is what came of an erasure.
type Leftovers struct {
	// Erased names the records that went with the words, such as notes. Lines of a log need no mention.
	Erased []string `json:"erased,omitempty"`
	// Places names what is the user's own to change, such as a file that they wrote.
	Places []string `json:"places,omitempty"`
	// Failures says, for each plugin that could not do its part, why. The host fills it in.
	Failures []string `json:"failures,omitempty"`
}
