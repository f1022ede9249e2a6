package store

import (
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/stored"
)

// Erase removes a memory, with every copy of its line and its earlier texts, and leaves tombstones.
func (b *Batch) Erase(id string) {
	lines, err := b.tx.catalog.copies(id)
	b.fail(err)
	b.Retire()
	if len(b.erasedIDs) == 0 {
		b.EraseEarlier(func(event history.Event, _ string) bool { return b.erasedIDs[event.ID] })
	}
	alias := b.Disguise(id)
	b.erasedIDs[id] = true
	b.erasedIDs[alias] = true
	for _, line := range lines {
		if change := b.edits[placeOf(line.Ref)]; change.record != nil && change.record.ID != line.ID {
			continue // EraseOne has made another memory of it.
		}
		line = b.tx.Unseal(line)
		b.Remove(line)
		b.erased = append(b.erased, line.Record)
	}
}

// EraseOne is Erase, but for a line that someone copied within its file and gave other words.
// That is another memory, and gets an id of its own.
func (b *Batch) EraseOne(entry stored.Entry) {
	lines, err := b.tx.catalog.copies(entry.ID)
	b.fail(err)
	for _, line := range lines {
		line = b.tx.Unseal(line)
		isReworded := line.Ref.File.Name == entry.Ref.File.Name && line.Text != entry.Text
		if isReworded && !line.Outdated && !line.Locked && !b.Touches(line) {
			line.ID = stored.NewID()
			b.edit(line.Ref, &line.Record)
		}
	}
	b.Erase(entry.ID)
}

// EraseEarlier removes from the history the earlier texts that picks selects, and leaves tombstones.
func (b *Batch) EraseEarlier(picks func(event history.Event, earlier string) bool) {
	b.revisions = append(b.revisions, func(event *history.Event) {
		earlier := b.tx.History.Earlier(*event)
		if !picks(*event, earlier) {
			return
		}
		b.Disguise(event.ID)
		b.fail(b.tx.Forgotten.AddTexts(event.Home, earlier))
		event.Before = ""
		event.BeforeSealed = nil
		event.BeforeTags = nil
	})
}

// SealEarlier encrypts in the history the earlier texts that picks selects.
func (b *Batch) SealEarlier(picks func(history.Event) bool) {
	b.revisions = append(b.revisions, func(event *history.Event) {
		if event.Before != "" && picks(*event) {
			b.Disguise(event.ID)
			sealEvent(event, b.seal)
		}
	})
}

// DropTorn removes the torn lines that doomed picks, given the id and the text that are left of each.
func (b *Batch) DropTorn(doomed func(id, text string) bool) {
	for _, name := range b.tx.catalog.index.Damaged() {
		content, _, flaws := examine(b.tx.catalog, search.File{Name: name})
		for _, flaw := range flaws {
			if flaw.Torn == nil {
				continue
			}
			ref := flaw.Torn.Over(content)
			if doomed(markdown.Remains(content[ref.Offset:][:ref.Size])) {
				b.edit(ref, nil)
			}
		}
	}
}
