package forget

import (
	"slices"
	"strings"

	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
)

// fate is what becomes of a note that holds the words.
type fate int

const (
	stays   fate = iota
	isNamed      // It stays, and the owner is told of it.
	isRetired
	isWithheld
	isErased
)

// fateOf touches no line but our own. rare says that few notes hold the words without the whole text.
func fateOf(record api.Record, agent string, in sdk.Erasure, rare bool) fate {
	byWords := fateByWords(record, in, rare)
	switch {
	case isOurCopy(record, agent):
		return byWords
	case record.Agent == "" && (byWords == isErased || byWords == isRetired):
		return isWithheld
	}
	return isNamed
}

// fateByWords erases only what is certainly a copy.
func fateByWords(record api.Record, in sdk.Erasure, rare bool) fate {
	texts := erasure.Of(in.Texts...)
	switch {
	case in.Outdated && !texts.In(record.Lesson):
		return stays
	case in.Outdated && record.Source != store.Correction:
		return isRetired // It says more than the old text, and the correction can be undone.
	case slices.ContainsFunc(record.Texts(), texts.In):
		return isErased
	}
	all := words.Canonical(strings.Join(record.Texts(), "\n"))
	isAbout := func(word string) bool {
		// A program's name is in its notes for its own sake, and so is a term in what someone chose to write down.
		isTerm := slices.ContainsFunc(record.Tags, erasure.Phrases{word}.In) || record.Agent == "" && words.IsOneWord(word)
		return words.StandsAlone(all, word) && !isTerm
	}
	if rare && slices.ContainsFunc(erasure.Of(in.Words...), isAbout) {
		return isErased
	}
	return isNamed
}

// isOurCopy is false for what the user logged by hand or with another tool, and for another agent's notes.
func isOurCopy(record api.Record, agent string) bool {
	if record.Agent != "" {
		return record.Agent == agent
	}
	return record.ByModel || slices.Contains(record.Tags, "autoresearch") || slices.Contains(record.Tags, "task-tree")
}
