package store

import (
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk/lang"
)

// embeddedCharacters of each part count, so that a long error leaves room for its fix.
const embeddedCharacters = 600

// embedded is the text whose vector stands for a record. Another tool may have written secrets into it.
func embedded(record api.Record) string {
	command, failure, fix := record.Parts()
	parts := slices.DeleteFunc([]string{record.Task, record.Lesson, fix, failure, command}, func(part string) bool { return part == "" })
	for i, part := range parts {
		parts[i] = lang.Clip(redact.Secrets(part), embeddedCharacters)
	}
	return strings.Join(parts, "\n")
}

// Corpus is the notes that get vectors: the experiments of every agent.
func (s *Store) Corpus() vector.Corpus {
	return vector.Corpus{
		Gate:  s.gate,
		Index: s.tx.index,
		Cache: s.tx.vectors,
		Wants: isExperiment,
		Text: func(ref search.Ref) (string, error) {
			line, err := s.tx.index.Read(ref)
			if record, ok := Decode(line, ref.File.Of); ok && !s.tx.Ledger.IsDeleted(record.ID) {
				return embedded(record), nil
			}
			return "", err
		},
	}
}

func isExperiment(facets search.Facets) bool { return facets.Label&(isLesson|isUnreadable) == 0 }
