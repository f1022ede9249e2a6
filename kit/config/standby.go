package config

import (
	"encoding/json"
	"strings"

	"ganglion/kit/durable"
)

// SectionPath is where Ganglion's config stands in openclaw.json.
const SectionPath = "plugins.entries.ganglion.config"

// StandbyFile holds Ganglion's config while the plugin is not installed. In openclaw.json
// OpenClaw would take it for an unfinished upgrade, and refuse to change it.
func (p Paths) StandbyFile() string { return p.Own("config.json") }

// Standby is that file's content, or nil.
func (p Paths) Standby() (section json.RawMessage, err error) {
	if content, err := durable.Read(p.StandbyFile()); content == nil || p.Root == "" {
		return nil, err
	}
	tree, err := new(reader).file(p.StandbyFile(), 0)
	if tree == nil {
		return nil, err
	}
	return json.Marshal(tree)
}

// Section is Ganglion's own config, as the user wrote it.
func (c OpenClaw) Section() json.RawMessage {
	if entry := c.Plugins.Entries.Ganglion; entry != nil {
		return entry.Config
	}
	return c.standby
}

// Setting is the value at a dotted path in Section, or nil.
func (c OpenClaw) Setting(path string) json.RawMessage { return at(c.Section(), path) }

// SectionWith is Section as it would be after changes to it.
func (c OpenClaw) SectionWith(changes []Change) (json.RawMessage, error) {
	var inside []Change
	for _, change := range changes {
		inside = append(inside, Change{strings.TrimPrefix(change.Path, SectionPath+"."), change.Value})
	}
	return apply(c.Section(), inside)
}
