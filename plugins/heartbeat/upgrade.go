package heartbeat

import (
	"cmp"
	"os"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/text/jsontext"
	"ganglion/sdk"
)

func (b *beat) hasFiles() bool {
	_, err := os.Stat(b.path(""))
	return err == nil
}

func (b *beat) onSettle(none sdk.None) (sdk.None, error) {
	if err := b.flush(); err != nil {
		return none, err
	}
	return none, b.upgradeFiles()
}

func (b *beat) upgradeFiles() error {
	if l, err := b.loadLearned(); err != nil || l.Version == learnedVersion || !b.hasFiles() {
		return err
	}
	return b.updateLearned(func(*learned) {})
}

// upgrade puts version 1's hashes of questions and of closed proposals under the key, since they confirm a guess at the words. Hold the lock.
func (b *beat) upgrade(l *learned) error {
	if l.Version == learnedVersion {
		return nil
	}
	content, err := durable.Read(b.path(eventsFile))
	if err != nil {
		return err
	}
	renamed := map[string]string{}
	keyed := jsontext.Map(content, func(key, value string) string {
		if key != "question" || len(value) != len(hashOf("")) {
			return value
		}
		renamed[proposalID(auditKind, value)] = proposalID(auditKind, l.ring.Sum(value))
		return l.ring.Sum(value)
	})
	for i, p := range l.Open {
		l.Open[i].ID = cmp.Or(renamed[p.ID], p.ID)
	}
	for i, id := range l.Closed {
		l.Closed[i] = l.ring.Sum(cmp.Or(renamed[id], id))
	}
	l.Version = learnedVersion
	if slices.Equal(keyed, content) {
		return nil
	}
	return durable.Write(b.path(eventsFile), keyed)
}
