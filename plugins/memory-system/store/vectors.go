package store

import (
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
)

// embedded is the text whose vector stands for a record. A P2 record's is masked, so that nobody finds it by what is hidden from them.
func (r Record) embedded() string {
	text := r.Text
	if r.Speaker != "" {
		text = r.Speaker + ": " + text
	}
	switch r.Privacy {
	case api.P0:
		return ""
	case api.P2:
		return redact.Details(text)
	}
	return text
}

// Corpus is the records that get vectors: the current ones, other than P0.
func (s *Store) Corpus() vector.Corpus {
	return vector.Corpus{
		Gate: s.Gate, Index: s.index, Cache: s.vectors,
		Wants: func(facets search.Facets) bool {
			label := Label(facets.Label)
			return label.Privacy() != api.P0 && !label.Has(IsSuperseded)
		},
		Text: func(ref search.Ref) (string, error) {
			entry, err := s.Load(ref)
			if entry.Outdated {
				return "", err
			}
			return entry.embedded(), err
		},
	}
}

// outdate has Commit erase the vector of a record's old text, unless the new one is the same.
func (b *Batch) outdate(old Record, now string) {
	if text := old.embedded(); text != now && text != "" {
		b.outdated = append(b.outdated, text)
	}
}
