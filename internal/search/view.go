package search

import "ganglion/internal/words"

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
	weights      []float32
	docs, length int
	threads      []int32 // For each document, the first of its conversation.
	threaded     bool
	speakers     map[words.Term]bool
}

func (s *segment) seenBy(view View) *viewCache {
	cache := &s.view
	if cache.threads == nil {
		cache.weights, cache.threads = make([]float32, s.size()), make([]int32, s.size())
		for doc := range cache.threads {
			cache.threads[doc] = int32(doc)
			if s.row(doc)[rowTraits]&traitContinues != 0 {
				cache.threads[doc], cache.threaded = cache.threads[doc-1], true
			}
		}
	}
	if cache.key == view.Key {
		return cache
	}
	cache.key, cache.docs, cache.length = view.Key, 0, 0
	cache.speakers = map[words.Term]bool{}
	clear(cache.weights)
	for _, source := range s.Sources {
		for doc := source.First; source.live && doc < source.First+source.Count; doc++ {
			if cache.weights[doc] = view.Weight(s.row(doc).facets()); cache.weights[doc] > 0 {
				cache.docs, cache.length = cache.docs+1, cache.length+s.row(doc).length()
				if speaker := words.Term(s.row(doc).uint32(rowSpeaker)); speaker != 0 {
					cache.speakers[speaker] = true
				}
			}
		}
	}
	return cache
}

// spread counts the visible documents that hold a term.
func (s *segment) spread(term words.Term) (docs int) {
	list := s.lookup(term)
	if s.view.docs == s.size() {
		return list.left
	}
	for list.left > 0 {
		if list.next(); s.view.weights[list.doc] > 0 {
			docs++
		}
	}
	return docs
}
