package store

import (
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

var (
	// oldRecordsKey goes by the list that follows, in JSON or YAML, so that a damaged front matter is still known and prose is not.
	oldRecordsKey  = words.NewPattern(`(?im)^[^\n"]{0,16}memories[ \t]*:([\s\p{Zs}]*\[\s*(?:\{|\]\s*---)|[ \t\r]*\n\s*- (?:id|content|type|access_count):)`)
	frontMatterEnd = words.NewPattern(`(?m)^[ \t]*---[ \t\r]*$`)
)

// OldRecords finds the list of records in the front matter of an agent-bootstrap day file: from after its key to the closing rule.
func OldRecords(text string) (start, end int, ok bool) {
	const headBytes = 4 << 10
	key := oldRecordsKey().FindStringSubmatchIndex(text[:min(len(text), headBytes)])
	if key == nil {
		return 0, 0, false
	}
	if rule := frontMatterEnd().FindStringIndex(text[key[2]:]); rule != nil {
		return key[2], key[2] + rule[0], true
	}
	return key[2], len(text), true
}

// Cover keeps passages of the workspace's files out of searches, once records hold what they say.
func (s *Store) Cover(passages []string) error {
	return s.addStones(&s.covered, sdk.OwnerKey, passages)
}

// isHidden reports whether a passage of the workspace was forgotten, or imported. Its file still has it.
func (s *Store) isHidden(passage Entry) bool {
	return s.Forgot(passage.Home, passage.Text) || s.hasStone(&s.covered, passage.Home, passage.Text)
}

// Usage is how often an old tool used a memory, and when it last did.
type Usage struct {
	ID    string
	Count int
	Last  time.Time
}

// AddUses logs earlier uses, each at the one time that is known.
func (s *Store) AddUses(earlier []Usage) error {
	var uses []use
	for _, usage := range earlier {
		for range min(usage.Count, keptUses) {
			uses = append(uses, use{1, s.Resolve(usage.ID), usage.Last})
		}
	}
	return durable.AppendLines(s.uses.path, uses...)
}
