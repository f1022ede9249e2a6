package importer

import (
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/importer/legacy"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

// candidate is an old memory on its way in. Memories go by their text: the old ids are short, and two stores can share one.
type candidate struct {
	stored.Record
	old       legacy.Memory
	file      *legacy.File
	canonical string
	archived  bool
}

// intake turns old memories into candidates.
type intake struct {
	home  string
	level api.Privacy // For those that have their old tool's default.
	// unconfirmed marks every one so.
	unconfirmed bool
}

// candidatesIn leaves in each file only the memories that became candidates, and reports the others there.
func (in intake) candidatesIn(files []*legacy.File) (candidates []*candidate) {
	for _, file := range files {
		taken := file.Memories[:0]
		for _, old := range file.Memories {
			record, err := in.recordOf(old)
			if err != nil {
				file.Fail(old.Line, err)
				continue
			}
			if record.Unconfirmed {
				file.Remark(lang.T("What may not be your own words can be searched for, and is never attached to a turn.",
					"可能不是你本人所说的内容可以搜索到，但不会附加到对话中。"))
			}
			taken = append(taken, old)
			next := &candidate{Record: record, old: old, file: file, canonical: words.Canonical(record.Text), archived: file.Archived}
			candidates = append(candidates, next)
		}
		file.Memories = taken
	}
	return candidates
}

func (in intake) recordOf(old legacy.Memory) (stored.Record, error) {
	return stored.Tidied(stored.Record{
		Text:        old.Text,
		Time:        old.Time,
		Type:        old.Type,
		Privacy:     in.levelFor(old),
		Origin:      stored.OriginImport,
		Home:        in.home,
		Tags:        old.Tags,
		Emotion:     old.Emotion,
		Important:   old.Important,
		Unconfirmed: old.Overheard || in.unconfirmed,
	})
}

// levelFor keeps a level that somebody chose, except that P2 must not travel further than the default, which was the looser one.
func (in intake) levelFor(old legacy.Memory) api.Privacy {
	switch {
	case redact.HasSecret(old.Text):
		return api.P0
	case old.Privacy == "" || old.Privacy == api.P3:
		return in.level
	case old.Privacy == api.P2:
		return max(api.P1, min(api.P2, in.level))
	}
	return old.Privacy
}

func (c *candidate) wasForgotten(tx *store.Tx) bool {
	return tx.Forgotten.HasText(c.Home, c.Text) || tx.Forgotten.HasID(c.ID)
}

// tier brings what lasts out of the archive, where the old tools put everything by its age.
func (c *candidate) tier() api.Tier {
	switch {
	case c.Status == api.Superseded || c.archived && !c.Lasts():
		return api.Cold
	case c.BelongsInHot():
		return api.Hot
	}
	return api.Warm
}
