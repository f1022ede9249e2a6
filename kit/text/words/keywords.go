package words

import "slices"

var wordOrHan = NewPattern(`\p{Han}+|[\p{Latin}\p{Cyrillic}][\p{Latin}\p{Cyrillic}\d]{2,}`)

// Keywords gives a text's distinct telling words as they can be shown. For Chinese those are pairs of characters.
func (c *Cutter) Keywords(text string) (keywords []string) {
	for _, run := range wordOrHan().FindAllString(Fold(text), -1) {
		candidates := []string{run}
		kind := Word
		if runes := []rune(run); isHan(runes[0]) {
			candidates = nil
			kind = Pair
			for i := range len(runes) - 1 {
				candidates = append(candidates, string(runes[i:i+2]))
			}
		}
		for _, word := range candidates {
			isTelling := slices.ContainsFunc(c.Cut(nil, word), func(t Token) bool { return t.Kind == kind && !t.Common })
			if isTelling && !slices.Contains(keywords, word) {
				keywords = append(keywords, word)
			}
		}
	}
	return keywords
}

// Mentions reports whether a text has every word of a topic, in any form.
func Mentions(text, topic string) bool {
	var cutter Cutter
	has := cutter.Cut(nil, text)
	wanted := cutter.Cut(nil, topic)
	if len(wanted) == 0 {
		return Contains(Canonical(text), Canonical(topic))
	}
	return !slices.ContainsFunc(wanted, func(want Token) bool {
		return want.Kind != LoosePair && !slices.ContainsFunc(has, func(t Token) bool { return t.Term == want.Term })
	})
}
