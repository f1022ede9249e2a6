package store

import (
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
)

// embeddedText is the text whose vector stands for a record. A P2 record's is masked, so that nobody finds it by what is hidden from them.
func embeddedText(record stored.Record) string {
	text := record.Text
	if record.Speaker != "" {
		text = record.Speaker + ": " + text
	}
	switch record.Privacy {
	case api.P0:
		return ""
	case api.P2:
		return redact.Details(text)
	}
	return text
}

// Corpus is the records that get vectors: the current ones, other than P0. It enters the store by itself.
func (s *Store) Corpus() vector.Corpus {
	return vector.Corpus{
		Gate:  s.gate,
		Index: s.tx.catalog.index,
		Cache: s.tx.vectors,
		Wants: func(facets search.Facets) bool {
			label := stored.Label(facets.Label)
			return label.Privacy() != api.P0 && !label.Has(stored.IsSuperseded)
		},
		Text: func(ref search.Ref) (string, error) {
			entry, err := s.tx.Load(ref)
			if entry.Outdated {
				return "", err
			}
			return embeddedText(entry.Record), err
		},
	}
}
