// Package receipt holds a fact that a model proposes against the person's own words, and says how a memory is known.
package receipt

import (
	"slices"
	"strings"
	"unicode"

	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/gist"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk/lang"
)

// Claim is what a model says that the person said.
type Claim struct {
	Text, Quote string
	Date        string // The day that it is about, as 2026-05-02, or "".
	// Known holds the memories that it may draw on.
	Known []string
}

// Proof is the turn that bears a claim out.
type Proof struct {
	Turn waiting.Turn
	// Source is set where the quote is from a text that the person asked to keep.
	Source api.Source
}

// Evidence is the turns of one prompt.
type Evidence []witness

type witness struct {
	waiting.Turn
	own, others string
}

// Of reads some turns.
func Of(turns []waiting.Turn) Evidence {
	evidence := make(Evidence, len(turns))
	for i, turn := range turns {
		evidence[i].Turn = turn
		evidence[i].own, evidence[i].others = speech.Apart(turn.Text)
	}
	return evidence
}

// grounds is all of a turn that a fact may be made of.
func (w witness) grounds() string { return w.own + "\n" + w.Kept }

// Check gives the proof of a claim, or the reason to refuse it.
func (e Evidence) Check(claim Claim) (Proof, api.Reason) {
	if strings.Contains(claim.Text, redact.Marker) || redact.HasSecret(claim.Text) {
		return Proof{}, api.HoldsSecret
	}
	w, source, reason := e.find(claim.Quote)
	switch {
	case reason != "":
	case e.restsOnOthers(claim, w):
		reason = api.NotTheirs
	case claim.Text == "", onlyAsks(claim.Quote) && lang.Of(claim.Text) == lang.Of(claim.Quote) && !isRelated(claim.Text, w):
		reason = api.Unsupported
	case !e.givesNumbers(claim, w):
		reason = api.NoNumber
	}
	return Proof{Turn: w.Turn, Source: source}, reason
}

// Precedes reports whether one quote is from an earlier turn than another.
func (e Evidence) Precedes(earlier, later string) bool {
	placeOf := func(quote string) int {
		return slices.IndexFunc(e, func(w witness) bool { return holds(w.own, quote) })
	}
	return placeOf(earlier) >= 0 && placeOf(earlier) < placeOf(later)
}

// find gives the latest turn that holds a quote.
func (e Evidence) find(quote string) (_ witness, _ api.Source, reason api.Reason) {
	reason = api.NoQuote
	if len(words.Units(words.Fold(quote))) < 2 && !words.IsTelling(words.Canonical(quote)) {
		return witness{}, "", reason
	}
	for _, w := range slices.Backward(e) {
		switch {
		case holds(w.own, quote):
			return w, "", ""
		case holds(w.Kept, quote):
			return w, w.KeptFrom, ""
		case holds(w.Text, quote), holds(w.Asked, quote):
			reason = api.NotTheirs
		}
	}
	return witness{}, "", reason
}

var ellipsis = words.NewPattern(`…+|\.{3,}`)

// holds goes by letters and digits alone, since a model tidies the marks and spaces of what it quotes. It may leave out a middle.
func holds(text, quote string) bool {
	rest := letters(text)
	found := false
	for _, part := range ellipsis().Split(quote, -1) {
		var has bool
		if _, rest, has = strings.Cut(rest, letters(part)); !has {
			return false
		}
		found = found || letters(part) != ""
	}
	return found
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, words.Canonical(text))
}

// restsOnOthers catches a fact that quotes the request around a paste, and says what the paste says.
func (e Evidence) restsOnOthers(claim Claim, quoted witness) bool {
	theirs := slices.Clone(claim.Known)
	var pasted []string
	for _, w := range e {
		theirs = append(theirs, w.grounds())
		pasted = append(pasted, w.others)
	}
	subject := words.SubjectOf(claim.Text)
	if len(subject.Without(words.SubjectOf(quoted.grounds())).Within(words.SubjectOf(quoted.others))) > len(subject)/4 {
		return true
	}
	unsaid := subject.Without(words.SubjectOf(strings.Join(theirs, "\n")))
	return len(unsaid.Within(words.SubjectOf(strings.Join(pasted, "\n")))) > len(subject)/2
}

// framing is how a model speaks of the person, which ties a fact to no turn.
var framing = words.NewPattern(`用户|\buser\b`)

// onlyAsks reports whether a quote is a question or an order. A statement can bear out a fact in wholly other words, and those cannot.
func onlyAsks(quote string) bool {
	return speech.IsQuestion(quote) || gist.SurelyAsks(words.Fold(quote))
}

// isRelated reports whether a fact has a word, a character or a number of its turn's.
func isRelated(fact string, turn witness) bool {
	if slices.ContainsFunc(words.Figures(words.Fold(fact)), numbersIn(turn.grounds(), turn.Time).has) {
		return true
	}
	var cutter words.Cutter
	said := cutter.Cut(nil, turn.grounds())
	return slices.ContainsFunc(cutter.Cut(nil, framing().ReplaceAllString(words.Fold(fact), " ")), func(token words.Token) bool {
		return slices.ContainsFunc(said, func(other words.Token) bool { return other.Term == token.Term })
	})
}
