package search

import (
	"ganglion/kit/text/words"
)

// View is one reader's sight of an index. What it hides has no effect on any score.
type View struct {
	// Key is the same for views that weigh alike, which saves weighing again. It must not be empty.
	Key string
	// Weight multiplies a document's score; 0 hides the document.
	Weight func(Facets) float32
}

// viewCache is a segment as the latest view sees it.
type viewCache struct {
	key          string
	slots        []slot
	docs, length int
	speakers     map[words.Term]bool
}

// slot is what the ranker's inner loops need of a document, packed close.
type slot struct {
	weight float32
	thread int32 // The first document of its conversation.
	length uint16
	// links has bit i set if the document i-2 places on is another turn of the conversation, and linkAsks if this one asks a question.
	links uint8
}

// linkAsks is the bit that the document itself would have.
const linkAsks = 1 << 2

func (s *segment) makeSlots() []slot {
	slots := make([]slot, s.size())
	for doc := range slots {
		slots[doc].thread = int32(doc)
		slots[doc].length = uint16(s.row(doc).length())
		if s.row(doc)[rowTraits]&traitContinues != 0 {
			slots[doc].thread = slots[doc-1].thread
		}
		for back := 1; back <= 2 && doc-back >= int(slots[doc].thread); back++ {
			slots[doc].links |= linkAsks >> back
			slots[doc-back].links |= linkAsks << back
		}
	}
	for doc := range slots {
		if slots[doc].links != 0 && s.row(doc)[rowTraits]&traitAsks != 0 {
			slots[doc].links |= linkAsks
		}
	}
	return slots
}

func (s *segment) seenBy(view View) *viewCache {
	if s.view.key == view.Key {
		return &s.view
	}
	cache := viewCache{key: view.Key, slots: s.view.slots, speakers: map[words.Term]bool{}}
	if cache.slots == nil {
		cache.slots = s.makeSlots()
	}
	for _, source := range s.Sources {
		for doc := source.First; doc < source.First+source.Count; doc++ {
			slot := &cache.slots[doc]
			row := s.row(doc)
			slot.weight = 0
			if source.live {
				slot.weight = view.Weight(row.facets())
			}
			if slot.weight == 0 {
				continue
			}
			cache.docs++
			cache.length += int(slot.length)
			if speaker := words.Term(row.uint32(rowSpeaker)); speaker != 0 {
				cache.speakers[speaker] = true
			}
		}
	}
	s.view = cache
	return &s.view
}

// spread counts the visible documents that hold a term.
func (s *segment) spread(term words.Term) (docs int) {
	list := s.lookup(term)
	if s.view.docs == s.size() {
		return list.left
	}
	for list.left > 0 {
		list.next()
		if s.view.slots[list.doc].weight > 0 {
			docs++
		}
	}
	return docs
}
