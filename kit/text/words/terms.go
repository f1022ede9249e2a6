package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

const (
	maxWordBytes   = 64
	maxCachedWords = 50_000
)

// Term is the hash of a word. An index holds terms, so it holds no readable text.
type Term uint32

// TermOf hashes an exact string.
func TermOf(text string) Term { return Term(xxhash.Sum64String(text)) }

// Kind says what a token was cut as.
type Kind uint8

// Unspaced scripts give every character and every adjacent pair, which finds
// more than a dictionary does and needs none.
const (
	Word Kind = iota
	Character
	Pair
	// LoosePair is a pair of which one half is a particle.
	LoosePair
)

// Token is one occurrence of a term.
type Token struct {
	Term   Term
	Kind   Kind
	Common bool // Too usual in requests to show what one is about.
	At     int  // Counts words and characters. A pair covers At and At+1.
}

// Cutter cuts text into tokens. It remembers stems, and is for one goroutine.
type Cutter struct {
	known map[string]stemmed
}

type stemmed struct {
	term         Term
	stop, common bool
}

// Cut appends the tokens of text.
func (c *Cutter) Cut(tokens []Token, text string) []Token {
	text = Fold(norm.NFKC.String(text))
	at := 0
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case isWordRune(r):
			size = runLength(text, isWordRune)
			if word := c.stem(text[:min(size, maxWordBytes)]); !word.stop && !strings.HasPrefix(text[size:], "'t") {
				tokens = append(tokens, Token{word.term, Word, word.common, at})
			}
			at++
		case isUnspaced(r):
			size = runLength(text, isUnspaced)
			tokens, at = cutUnspaced(tokens, text[:size], at)
		}
		text = text[size:]
	}
	return tokens
}

func runLength(text string, belongs func(rune) bool) int {
	for offset, r := range text {
		if !belongs(r) {
			return offset
		}
	}
	return len(text)
}

func (c *Cutter) stem(word string) stemmed {
	if known, ok := c.known[word]; ok {
		return known
	}
	base := word
	if regular, ok := irregular()[word]; ok {
		base = regular
	}
	base = strings.Map(dropAccent, norm.NFD.String(base))
	env := snowballstem.NewEnv(base)
	english.Stem(env)
	stem := env.Current()
	result := stemmed{TermOf(stem), stopWords()[word], commonWords()[base] || commonWords()[stem]}
	if c.known == nil || len(c.known) >= maxCachedWords {
		c.known = map[string]stemmed{}
	}
	c.known[strings.Clone(word)] = result
	return result
}

func dropAccent(r rune) rune {
	if r >= 0x300 && r <= 0x36F && unicode.IsMark(r) {
		return -1
	}
	return r
}

// What the word lists say of a character. Looking that up first spares most pairs the lists themselves.
const (
	isParticle = 1 << iota
	isCommon
	opensListedPair
)

var characterTraits = sync.OnceValue(func() *[1 << 16]uint8 {
	var traits [1 << 16]uint8
	for trait, list := range map[uint8]map[string]bool{isParticle: particles(), isCommon: commonChinese(), 0: stopPhrases()} {
		for word := range list {
			if first, size := utf8.DecodeRuneInString(word); size < len(word) {
				traits[first] |= opensListedPair
			} else {
				traits[first] |= trait
			}
		}
	}
	return &traits
})

func cutUnspaced(tokens []Token, run string, at int) ([]Token, int) {
	table, stop, common := characterTraits(), stopPhrases(), commonChinese()
	// peek gives the first character's size and traits, and the pair that it opens if that may be listed.
	peek := func(text string) (size int, traits uint8, listed string) {
		r, size := utf8.DecodeRuneInString(text)
		if traits = table[min(r, 0xFFFF)]; traits&opensListedPair != 0 {
			_, second := utf8.DecodeRuneInString(text[size:])
			listed = text[:size+second]
		}
		return size, traits, listed
	}
	inCommonPair := false
	for run != "" {
		first, traits, listed := peek(run)
		if listed != "" && stop[listed] {
			run, at, inCommonPair = run[len(listed):], at+2, false
			continue
		}
		second, nextTraits, nextListed := peek(run[first:])
		opensCommonPair := len(listed) > first && common[listed]
		if traits&isParticle == 0 {
			tokens = append(tokens, Token{TermOf(run[:first]), Character, inCommonPair || opensCommonPair || traits&isCommon != 0, at})
		}
		if second > 0 && traits&nextTraits&isParticle == 0 && (nextListed == "" || !stop[nextListed]) {
			kind := Pair
			if (traits|nextTraits)&isParticle != 0 {
				kind = LoosePair
			}
			tokens = append(tokens, Token{TermOf(run[:first+second]), kind, opensCommonPair, at})
		}
		run, at, inCommonPair = run[first:], at+1, opensCommonPair
	}
	return tokens, at
}
