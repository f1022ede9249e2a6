package setup

import (
	"encoding/json"
	"slices"
	"strings"

	"ganglion/kit/config"
	"ganglion/kit/durable"
)

const ledgerVersion = 1

// ledger is what an uninstall needs to put OpenClaw's config back as it was.
type ledger struct {
	Version int `json:"version"`
	// Absent are the objects that exist only because of setup.
	Absent []string `json:"absent"`
	// Entry is Ganglion's entry from before it was installed, as `import` may leave one.
	Entry json.RawMessage `json:"entry,omitempty"`
	Edits []edit          `json:"edits"`
}

// edit is a change outside Ganglion's entry.
type edit struct {
	Path   string          `json:"path"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after"`
}

// containers come inner first.
var containers = []string{"plugins.entries", "plugins", "commands", "session", "tools.sandbox.tools", "tools.sandbox", "tools"}

func ledgerFile(c config.OpenClaw) string { return c.Own("setup.json") }

func readLedger(c config.OpenClaw) (l ledger, found bool, err error) {
	// Where OpenClaw's own install came first, it made these.
	l = ledger{Version: ledgerVersion, Absent: []string{"plugins.entries", "plugins"}}
	found, err = durable.ReadDocument(ledgerFile(c), ledgerVersion, &l)
	return l, found, err
}

// record comes before the changes, so that an interrupted setup can be undone too.
func record(c config.OpenClaw, p Plan) error {
	l, found, err := readLedger(c)
	if err != nil {
		return err
	}
	if !found {
		l.Absent = slices.DeleteFunc(slices.Clone(containers), func(path string) bool {
			madeByInstall := p.installed && slices.Contains(l.Absent, path)
			return c.At(path) != nil && !madeByInstall
		})
		if !p.installed {
			l.Entry = c.At(entryPath)
		}
	}
	for _, change := range p.Changes {
		samePath := func(e edit) bool { return e.Path == change.Path }
		current := c.At(change.Path)
		if at := slices.IndexFunc(l.Edits, samePath); at >= 0 && slices.Equal(current, l.Edits[at].After) {
			l.Edits[at].After = change.Value
		} else if !strings.HasPrefix(change.Path, entryPath) {
			l.Edits = slices.DeleteFunc(l.Edits, samePath)
			l.Edits = append(l.Edits, edit{Path: change.Path, Before: current, After: change.Value})
		}
	}
	return durable.WriteDocument(ledgerFile(c), l)
}

// undo leaves a key that the user has changed since.
func (l ledger) undo(c config.OpenClaw) ([]config.Change, error) {
	changes := []config.Change{}
	if !slices.Equal(c.At(entryPath), l.Entry) {
		changes = append(changes, config.Change{Path: entryPath, Value: l.Entry})
	}
	for _, e := range l.Edits {
		if slices.Equal(c.At(e.Path), e.After) {
			changes = append(changes, config.Change{Path: e.Path, Value: e.Before})
		}
	}
	for _, path := range containers {
		after, err := c.With(changes)
		if err != nil {
			return nil, err
		}
		if slices.Contains(l.Absent, path) && string(after.At(path)) == "{}" && !c.HasInclude(path) {
			changes = slices.DeleteFunc(changes, func(change config.Change) bool { return strings.HasPrefix(change.Path, path+".") })
			changes = append(changes, config.Change{Path: path})
		}
	}
	return changes, nil
}
