package conversation

import (
	"context"
	"slices"
	"strconv"

	"ganglion/kit/digest"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

const (
	// heardMessages is how far back a model may quote the owner.
	heardMessages = 4
	heardTerms    = 400
	// quotedShare of a text must be the owner's words for it to count as theirs.
	quotedShare = 0.7
)

// digestsOf stands for a text's words and characters, less its secrets and the usual ones, such as the "user" that a model puts in.
func digestsOf(ring digest.Ring, text string, limit int) []string {
	const keptDigits = 8
	digests := []string{}
	if len(ring) == 0 {
		return digests
	}
	for _, token := range new(words.Cutter).Cut(nil, redact.Secrets(text)) {
		isTelling := (token.Kind == words.Word || token.Kind == words.Character) && !token.Common
		if isTelling && len(digests) < limit {
			digests = append(digests, ring.Sum("term " + strconv.Itoa(int(token.Term)))[:keptDigits])
		}
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// Hear notes the owner's own words in a state that Update has given.
// Where no key can be made it notes none, and then a model's save is unconfirmed.
func (f *Folder) Hear(ctx context.Context, state *State, own string) {
	if !state.Caller.Owner {
		return
	}
	ring, _ := f.keys.Ensure(ctx)
	kept := state.Heard[max(0, len(state.Heard)+1-heardMessages):]
	state.Heard = append(kept, digestsOf(ring, own, heardTerms))
}

// DropHeard keeps a model from saving forgotten words again as the owner's own.
func (f *Folder) DropHeard(state *State, forgotten string) {
	gone := digestsOf(f.keys.Existing(), forgotten, heardTerms)
	for i := range state.Heard {
		state.Heard[i] = slices.DeleteFunc(state.Heard[i], func(term string) bool { return slices.Contains(gone, term) })
	}
}

// Trusts reports whether a text passes for the caller's own with no look at its words.
//
// A person's does. So does the agent's, in a turn where our hooks do not see the owner's chats: there is nothing to compare it with,
// and nothing is injected there either. What a program writes with nobody there never does.
func (f *Folder) Trusts(caller sdk.Caller, writtenBy sdk.Author) bool {
	if writtenBy == sdk.Person {
		return true
	}
	return caller.FromModel() && (!caller.Owner || len(f.Read(caller).Heard) == 0)
}

// Confirms reports whether a text can be taken for the caller's own. A model that has just read a web page may be saving what
// the page told it to, so its text must be made of the owner's last messages, and of any texts that are confirmed already.
func (f *Folder) Confirms(caller sdk.Caller, writtenBy sdk.Author, text string, confirmed ...string) bool {
	if f.Trusts(caller, writtenBy) {
		return true
	}
	ring := f.keys.Existing()
	if !caller.FromModel() || len(ring) == 0 {
		return false
	}
	known := slices.Concat(f.Read(caller).Heard...)
	for _, earlier := range confirmed {
		known = append(known, digestsOf(ring, earlier, len(earlier))...)
	}
	terms := digestsOf(ring, text, len(text))
	quoted := 0
	for _, term := range terms {
		if slices.Contains(known, term) {
			quoted++
		}
	}
	return float64(quoted) >= quotedShare*float64(len(terms))
}
