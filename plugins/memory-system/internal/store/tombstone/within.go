package tombstone

import (
	"encoding/hex"
	"math"
	"slices"

	"ganglion/kit/digest"
	"ganglion/kit/text/words"
)

// A digest knows its text only when it is given exactly that. To find the text inside a longer one, a stone also has a hint
// of two bytes: one of the keyed digest of the text's opening, and its length masked by another.

// openingRunes is the length of the shortest text that has a hint.
const openingRunes = 2

// hints holds, for each first byte, the second bytes that go with it.
type hints map[byte][]byte

func (h hints) add(encoded string) {
	hint, _ := hex.DecodeString(encoded) // A damaged hint finds nothing.
	if len(hint) == 2 && !slices.Contains(h[hint[0]], hint[1]) {
		h[hint[0]] = append(h[hint[0]], hint[1])
	}
}

func openingSum(ring digest.Ring, opening []rune) []byte {
	sum, _ := hex.DecodeString(ring.Sum("opening " + string(opening))) // It is hex.
	return sum
}

// hintFor is "" for a text that stands in others by chance, or is longer than a byte can say.
func hintFor(ring digest.Ring, text string) string {
	canonical := words.Canonical(text)
	runes := []rune(canonical)
	if len(runes) < openingRunes || len(runes) > math.MaxUint8 || !words.IsTelling(canonical) {
		return ""
	}
	sum := openingSum(ring, runes[:openingRunes])
	return hex.EncodeToString([]byte{sum[0], sum[1] ^ byte(len(runes))})
}

// Within gives those of a home's texts that stand in any of some longer ones, in canonical form.
func (s *Set) Within(home string, texts ...string) (found []string) {
	if len(s.hints) == 0 {
		return nil
	}
	keys := s.keys.Existing()
	for i := range keys {
		lengthsAt := s.lengthsUnder(keys[i:])
		for _, text := range texts {
			found = append(found, s.within(home, words.Canonical(text), lengthsAt)...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// lengthsUnder gives a function for the lengths of the texts that may have an opening. It takes each opening's digest once.
func (s *Set) lengthsUnder(ring digest.Ring) func(opening []rune) []int {
	known := map[[openingRunes]rune][]int{}
	return func(opening []rune) []int {
		lengths, isKnown := known[[openingRunes]rune(opening)]
		if isKnown {
			return lengths
		}
		sum := openingSum(ring, opening)
		for _, masked := range s.hints[sum[0]] {
			lengths = append(lengths, int(masked^sum[1]))
		}
		known[[openingRunes]rune(opening)] = lengths
		return lengths
	}
}

func (s *Set) within(home, canonical string, lengthsAt func([]rune) []int) (found []string) {
	for rest := []rune(canonical); len(rest) >= openingRunes; rest = rest[1:] {
		for _, length := range lengthsAt(rest[:openingRunes]) {
			if length > len(rest) {
				continue
			}
			part := words.Canonical(string(rest[:length]))
			if s.HasText(home, part) && words.Contains(canonical, part) {
				found = append(found, part)
			}
		}
	}
	return found
}
