package memory

import (
	"slices"
	"strconv"

	"ganglion/kit/digest"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/store"
)

const (
	// heardMessages is how far back a model may quote the owner.
	heardMessages = 4
	heardTerms    = 400
	// quotedShare of a text must be the owner's words for it to count as theirs.
	quotedShare = 0.7
)

// subjectDigests stand for a text's words and characters, less its secrets and the usual ones, such as the "user" that a model puts in.
func subjectDigests(ring digest.Ring, text string, limit int) []string {
	const keptDigits = 8
	digests := []string{}
	for _, token := range new(words.Cutter).Cut(nil, redact.Secrets(text)) {
		if (token.Kind == words.Word || token.Kind == words.Character) && !token.Common && len(digests) < limit && len(ring) > 0 {
			digests = append(digests, ring.Sum("term " + strconv.Itoa(int(token.Term)))[:keptDigits])
		}
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// hear notes the owner's own words. Where no key can be made it notes none, and then a model's save is unconfirmed.
func (v *visit) hear(state *conversation, own string) {
	if !v.caller.Owner {
		return
	}
	ring, _ := v.store.Keys().Ensure(v.ctx)
	state.Heard = append(state.Heard[max(0, len(state.Heard)+1-heardMessages):], subjectDigests(ring, own, heardTerms))
}

// unhear keeps a model from saving forgotten words again as the owner's own.
func (v *visit) unhear(state *conversation, text string) {
	if state.Caller.Home() != v.caller.Home() {
		return
	}
	forgotten := subjectDigests(v.store.Keys().Existing(), text, heardTerms)
	for i := range state.Heard {
		state.Heard[i] = slices.DeleteFunc(state.Heard[i], func(term string) bool { return slices.Contains(forgotten, term) })
	}
}

// inConversation reports whether our hooks see this owner's chats. Where they do not, nothing is injected either.
func (v *visit) inConversation() bool { return len(v.conversation().Heard) > 0 }

// confirmed reports whether text can be trusted as the caller's own. A model
// that has just read a web page may be saving what the page told it to.
func (v *visit) confirmed(text string, earlier ...store.Record) bool {
	if !v.caller.FromModel() || !v.caller.Owner || !v.inConversation() {
		return true
	}
	ring, known := v.store.Keys().Existing(), slices.Concat(v.conversation().Heard...)
	for _, record := range earlier {
		if !record.Unconfirmed {
			known = append(known, subjectDigests(ring, record.Text, len(record.Text))...)
		}
	}
	terms, quoted := subjectDigests(ring, text, len(text)), 0
	for _, term := range terms {
		if slices.Contains(known, term) {
			quoted++
		}
	}
	return len(ring) > 0 && float64(quoted) >= quotedShare*float64(len(terms))
}
