package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/sdktest"
)

// expected is what the store should hold of one memory.
type expected struct {
	Text    string
	Privacy api.Privacy
	Tier    api.Tier
}

// machine changes a store and a plain model of it in step.
type machine struct {
	f        fixture
	memories map[string]expected
	texts    map[string][]string // Every text that an id has had.
	hidden   []string            // The texts that no file may hold.
	backups  []string            // Of the day's file.
	made     int
}

func (m *machine) newText() string {
	m.made++
	return fmt.Sprintf("fact%dzq", m.made)
}

func (m *machine) anyID(t *rapid.T) string {
	if len(m.memories) == 0 {
		t.Skip("there is no memory")
	}
	// Ids are random, so their order would differ from run to run.
	ids := slices.SortedFunc(maps.Keys(m.memories), func(a, b string) int { return strings.Compare(m.texts[a][0], m.texts[b][0]) })
	return ids[rapid.IntRange(0, len(ids)-1).Draw(t, "memory")]
}

func (m *machine) anyBackup(t *rapid.T) string {
	if len(m.backups) == 0 {
		t.Skip("there is no backup")
	}
	return m.backups[rapid.IntRange(0, len(m.backups)-1).Draw(t, "backup")]
}

func (m *machine) note(id string, now expected) {
	m.memories[id] = now
	m.texts[id] = append(m.texts[id], now.Text)
	if now.Privacy == api.P0 {
		m.hidden = append(m.hidden, m.texts[id]...)
	}
}

func (m *machine) add(t *rapid.T) {
	now := expected{Text: m.newText(), Privacy: rapid.SampledFrom([]api.Privacy{api.P1, api.P3, api.P0}).Draw(t, "level"), Tier: api.Warm}
	m.note(m.f.add(now.Text, now.Privacy), now)
	m.backups = append(m.backups, m.f.file(testDay))
}

// edit is an action that alters any one memory.
func (m *machine) edit(alter func(*rapid.T, *expected)) func(*rapid.T) {
	return func(t *rapid.T) {
		id := m.anyID(t)
		now := m.memories[id]
		alter(t, &now)
		m.f.edit(id, func(e *stored.Entry) {
			e.Text = now.Text
			e.Privacy = now.Privacy
			e.Tier = now.Tier
		})
		m.note(id, now)
	}
}

func (m *machine) erase(t *rapid.T) {
	id := m.anyID(t)
	m.f.erase(id)
	delete(m.memories, id)
	m.hidden = append(m.hidden, m.texts[id]...)
}

// copyBack puts an old version of the day's file beside it, as a sync tool does. A line that is not outdated stays as a second one.
func (m *machine) copyBack(t *rapid.T) {
	m.f.put("daily/copy of "+m.newText()[4:]+".md", m.anyBackup(t))
	m.f.change(func(*Tx, *Batch) {})
	m.f.change(func(tx *Tx, batch *Batch) {
		err := tx.Scan(func(ref search.Ref) bool { return strings.Contains(ref.File.Name, "copy of") }, batch.Remove)
		sdktest.NoError(m.f.t, err)
		batch.Retire()
	})
}

func (m *machine) check(t *rapid.T) {
	got := map[string]expected{}
	entries := m.f.all()
	for _, entry := range entries {
		got[entry.ID] = expected{Text: entry.Text, Privacy: entry.Privacy, Tier: entry.Tier}
	}
	if len(entries) != len(m.memories) || !maps.Equal(got, m.memories) {
		t.Fatalf("the store has %d lines, %v, and should have %v", len(entries), got, m.memories)
	}
	everything := m.f.everything()
	for _, text := range m.hidden {
		if strings.Contains(everything, text) {
			t.Fatalf("%s can be read in:\n%s", text, everything)
		}
	}
}

func TestNoOrderOfChangesLosesAMemoryOrShowsAWithdrawnText(outer *testing.T) {
	sdktest.PropertyTimes(outer, 10, func(t *rapid.T) {
		m := &machine{f: newFixture(outer), memories: map[string]expected{}, texts: map[string][]string{}}
		t.Repeat(map[string]func(*rapid.T){
			"":        m.check,
			"add":     m.add,
			"correct": m.edit(func(_ *rapid.T, now *expected) { now.Text = m.newText() }),
			"seal":    m.edit(func(_ *rapid.T, now *expected) { now.Privacy = api.P0 }),
			"move": m.edit(func(t *rapid.T, now *expected) {
				now.Tier = rapid.SampledFrom([]api.Tier{api.Hot, api.Warm, api.Cold}).Draw(t, "tier")
			}),
			"erase":     m.erase,
			"copy back": m.copyBack,
			"restore":   func(t *rapid.T) { m.f.restore(testDay, m.anyBackup(t)) },
			"reopen":    func(*rapid.T) { m.f = m.f.reopened() },
		})
	})
}
