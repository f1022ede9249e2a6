package search

import (
	"slices"

	"ganglion/kit/text/words"
)

// mostBoost is above anything that boost returns for this query.
func (r *ranker) mostBoost() float32 {
	most := float32(openerBoost * 1.01)
	if len(r.names) > 0 {
		most *= speakerBoost
	}
	if r.asksWhen {
		most *= whenBoost
	}
	return most
}

func (r *ranker) boost(row row, slot slot, doc int) float32 {
	boost := float32(1)
	traits := row[rowTraits]
	if slices.Contains(r.names, words.Term(row.uint32(rowSpeaker))) {
		boost *= speakerBoost
	}
	if r.asksWhen && traits&traitTellsTime != 0 {
		boost *= whenBoost
	}
	if slot.links != 0 && int(slot.thread) == doc {
		boost *= openerBoost
	}
	if slot.links&linkAsks != 0 {
		boost *= askPenalty
	}
	return boost
}

// nearness is 1 within a period that the query names, and less in the days after.
func (r *ranker) nearness(minute uint32, hasWords bool) (near float32) {
	for _, p := range r.periods {
		if p.needsWords && !hasWords {
			continue
		}
		if minute >= p.from && minute < p.to {
			return 1
		}
		if minute >= p.to && minute < p.to+reportLag {
			near = 0.6
		}
	}
	return near
}
