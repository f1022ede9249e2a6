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
			word := c.stem(text[:min(size, maxWordBytes)])
			if !word.stop && !strings.HasPrefix(text[size:], "'t") {
				tokens = append(tokens, Token{Term: word.term, Kind: Word, Common: word.common, At: at})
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
	result := stemmed{term: TermOf(stem), stop: stopWords()[word], common: commonWords()[base] || commonWords()[stem]}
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
	table := characterTraits()
	stop := stopPhrases()
	commonPairs := commonChinese()
	// peek gives the first character's size and traits, and the pair that it opens if that may be listed.
	peek := func(text string) (size int, traits uint8, listed string) {
		r, size := utf8.DecodeRuneInString(text)
		traits = table[min(r, 0xFFFF)]
		if traits&opensListedPair != 0 {
			_, second := utf8.DecodeRuneInString(text[size:])
			listed = text[:size+second]
		}
		return size, traits, listed
	}
	inCommonPair := false
	for run != "" {
		first, traits, listed := peek(run)
		if listed != "" && stop[listed] {
			run = run[len(listed):]
			at += 2
			inCommonPair = false
			continue
		}
		second, nextTraits, nextListed := peek(run[first:])
		opensCommonPair := len(listed) > first && commonPairs[listed]
		if traits&isParticle == 0 {
			common := inCommonPair || opensCommonPair || traits&isCommon != 0
			tokens = append(tokens, Token{Term: TermOf(run[:first]), Kind: Character, Common: common, At: at})
		}
		if second > 0 && traits&nextTraits&isParticle == 0 && (nextListed == "" || !stop[nextListed]) {
			kind := Pair
			if (traits|nextTraits)&isParticle != 0 {
				kind = LoosePair
			}
			tokens = append(tokens, Token{Term: TermOf(run[:first+second]), Kind: kind, Common: opensCommonPair, At: at})
		}
		run = run[first:]
		at++
		inCommonPair = opensCommonPair
	}
	return tokens, at
}
