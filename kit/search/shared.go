package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ganglion/kit/text/words"
)

// A term links the documents that hold it when they are at most linkSpread, or one in linkShare of all.
const linkSpread, linkShare = 12, 100

// SharedWord is a word of a text that the query has too, in any form. For Chinese it is the longest run that both have.
type SharedWord struct {
	Text   string // As it was typed.
	Spread int    // How many visible documents hold it.
	// Links reports whether it is telling enough to link two documents.
	Links bool
}

var wordOrHanRun = words.NewPattern(`\p{Han}+|(?:[^\P{L}\p{Han}]|[\pM\pN])+`)

// Shared lists what a text has of the query, the rarest first.
func (r Ranking) Shared(text string) (shared []SharedWord) {
	for _, run := range wordOrHanRun().FindAllString(norm.NFKC.String(text), -1) {
		for _, word := range r.sharedIn(run) {
			if !slices.ContainsFunc(shared, word.repeats) {
				shared = append(shared, word)
			}
		}
	}
	slices.SortStableFunc(shared, func(a, b SharedWord) int { return a.Spread - b.Spread })
	return shared
}

// repeats reports whether the word is the other in another form, or one of its characters.
func (w SharedWord) repeats(other SharedWord) bool {
	isCharacter := utf8.RuneCountInString(w.Text) == 1
	return words.Fold(other.Text) == words.Fold(w.Text) || isCharacter && strings.Contains(other.Text, w.Text)
}

func (r Ranking) sharedIn(run string) (shared []SharedWord) {
	tokens := r.cutter.Cut(nil, run)
	characters := []rune(run)
	end := -1 // Of the last shared piece, in characters.
	for i, token := range tokens {
		spread, has := r.spread[token.Term]
		links := !token.Common && token.Kind != words.Character && mayLink(spread, r.Docs)
		word := SharedWord{Text: run, Spread: spread, Links: links}
		switch {
		case !has || token.Kind == words.LoosePair:
		case token.Kind == words.Word:
			shared = append(shared, word)
		case token.Kind == words.Pair && token.At < end:
			last := &shared[len(shared)-1]
			last.Text += string(characters[token.At+1])
			last.Spread = min(last.Spread, spread)
			last.Links = last.Links || word.Links
			end = token.At + 2
		case token.Kind == words.Pair:
			word.Text = string(characters[token.At : token.At+2])
			end = token.At + 2
			shared = append(shared, word)
		case token.At >= end && !r.opensSharedPair(tokens[i:]):
			word.Text = string(characters[token.At])
			shared = append(shared, word)
		}
	}
	return shared
}

func (r Ranking) opensSharedPair(tokens []words.Token) bool {
	if len(tokens) < 2 || tokens[1].Kind != words.Pair || tokens[1].At != tokens[0].At {
		return false
	}
	_, has := r.spread[tokens[1].Term]
	return has
}

func mayLink(spread, docs int) bool { return spread <= max(linkSpread, docs/linkShare) }

// Reasons are what lifts a document beside its own words.
type Reasons struct {
	Speaker bool // The query names its speaker.
	Period  bool // It is from a time that the query names.
}

// ReasonsFor says which of the ranker's boosts a document with this speaker and place got.
func (r Ranking) ReasonsFor(speaker string, ref Ref) Reasons {
	_, named := r.spread[nameTerm(r.cutter.Cut(nil, speaker))]
	return Reasons{Speaker: named, Period: (&ranker{periods: r.periods}).nearness(minuteOf(ref.Time), true) > 0}
}
