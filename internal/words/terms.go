package words

import (
	"strings"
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

func cutUnspaced(tokens []Token, run string, at int) ([]Token, int) {
	stop, particle, common := stopPhrases(), particles(), commonChinese()
	inCommonPair := false
	for run != "" {
		_, first := utf8.DecodeRuneInString(run)
		_, second := utf8.DecodeRuneInString(run[first:])
		character, pair := run[:first], run[:first+second]
		if stop[pair] {
			run, at, inCommonPair = run[len(pair):], at+2, false
			continue
		}
		opensCommonPair := second > 0 && common[pair]
		weak, nextWeak := particle[character], particle[pair[first:]]
		if !weak {
			tokens = append(tokens, Token{TermOf(character), Character, inCommonPair || opensCommonPair || common[character], at})
		}
		_, third := utf8.DecodeRuneInString(run[len(pair):])
		if second > 0 && (!weak || !nextWeak) && !stop[run[first:len(pair)+third]] {
			kind := Pair
			if weak || nextWeak {
				kind = LoosePair
			}
			tokens = append(tokens, Token{TermOf(pair), kind, opensCommonPair, at})
		}
		run, at, inCommonPair = run[first:], at+1, opensCommonPair
	}
	return tokens, at
}
