package words

import "slices"

// A Subject is what a text is about: its words, and in Chinese its pairs of characters, less the usual ones.
type Subject []Term

// SubjectOf gives each term once.
func SubjectOf(text string) (subject Subject) {
	for _, token := range new(Cutter).Cut(nil, text) {
		if (token.Kind == Word || token.Kind == Pair) && !token.Common {
			subject = append(subject, token.Term)
		}
	}
	slices.Sort(subject)
	return slices.Compact(subject)
}

// Within gives the part that another subject has too.
func (s Subject) Within(other Subject) Subject {
	return slices.DeleteFunc(slices.Clone(s), other.lacks)
}

// Without gives the part that another subject lacks.
func (s Subject) Without(other Subject) Subject {
	return slices.DeleteFunc(slices.Clone(s), func(term Term) bool { return !other.lacks(term) })
}

func (s Subject) lacks(term Term) bool {
	_, found := slices.BinarySearch(s, term)
	return !found
}
