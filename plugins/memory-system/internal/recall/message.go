package recall

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/facts"
)

// mostParts bounds the searches for one message. Of a longer one, the first and the last parts are judged.
const mostParts = 12

// Bearing gives the memories that bear on a message, the surest first. Each sentence is judged apart, since other talk
// around a question would thin out what it shares with its memory.
func (s *Searcher) Bearing(view *access.View, query Query) ([]Hit, error) {
	var all []Hit
	for i, part := range partsOf(query.Text) {
		ofPart := query
		ofPart.Text = part
		if i > 0 {
			ofPart.Vector = nil // It is the whole message's.
		}
		ranked, err := s.Rank(view, ofPart)
		if err != nil {
			return nil, err
		}
		relevant := ranked.Relevant(part)
		if i > 0 {
			// A turn of a conversation is found by the whole question, and by chance with a piece of one.
			relevant = slices.DeleteFunc(relevant, func(hit Hit) bool { return hit.Session != "" && !facts.LooksBack(part) })
		}
		all = append(all, relevant...)
	}
	all = withoutExpired(all, query.Text, view.Tx.Now())
	slices.SortStableFunc(all, func(a, b Hit) int { return cmp.Compare(b.sureness, a.sureness) })
	return distinct(all, query.Limit), nil
}

// withoutExpired marks the plans that are over, and keeps one only for a message that looks back.
func withoutExpired(hits []Hit, message string, now time.Time) (kept []Hit) {
	for _, hit := range hits {
		hit.Expired = hit.entry.HasExpired(now)
		if !hit.Expired || hit.isOnTheDay || facts.LooksBack(message) {
			kept = append(kept, hit)
		}
	}
	return kept
}

func distinct(hits []Hit, limit int) (kept []Hit) {
	for _, hit := range hits {
		if len(kept) < limit && !slices.ContainsFunc(kept, hit.isSame) {
			kept = append(kept, hit)
		}
	}
	return kept
}

// partsOf gives a message, and then its sentences if it has several.
func partsOf(message string) []string {
	parts := slices.DeleteFunc(words.Sentences(message), func(part string) bool { return !words.HasSubstance(part) })
	if len(parts) > mostParts {
		parts = slices.Concat(parts[:mostParts/3], parts[len(parts)-2*mostParts/3:])
	}
	if len(parts) == 1 && parts[0] == strings.TrimSpace(message) {
		return parts
	}
	return append([]string{message}, parts...)
}
