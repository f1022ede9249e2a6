package sdk

import (
	"encoding/json"
	"time"
)

// OnImport finds the files of other tools that a plugin can take over, and brings them in.
// It must leave them as they are, and bring nothing in twice.
var OnImport = Op[Import, Imported]{Name: "on.import", Timeout: 30 * time.Minute}

// Import says where to look, and whether to change anything.
type Import struct {
	// From is an absolute path to a file or a folder, to look at in place of the usual places.
	From   string `json:"from,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Privacy is the level for memories that have their old tool's default, P3, which it never enforced.
	Privacy string `json:"privacy,omitempty"`
}

// Imported is a plugin's part of `ganglion import`.
type Imported struct {
	Sources  []Source  `json:"sources"`
	Settings []Setting `json:"settings"`
}

// Source is one file that was found. Its texts are in the caller's language.
type Source struct {
	Plugin   string `json:"plugin"` // The host fills it in.
	Format   string `json:"format"`
	Path     string `json:"path"`
	Imported int    `json:"imported"` // Records brought in, or under DryRun those that would be.
	Skipped  int    `json:"skipped"`  // Records that are here already, or were forgotten since.
	// Unread has every line that could not be read. Line 0 stands for the whole file.
	Unread []Unread `json:"unread,omitempty"`
	Note   string   `json:"note,omitempty"` // What the user should know, or do next.
}

// Unread is a line that was left behind, and why.
type Unread struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Setting is a key of the plugin's config that an old setting stands for. The host writes it, unless the user has set that key.
type Setting struct {
	Key   string          `json:"key"` // Dotted, from the plugin's section down. The host puts the plugin's id before it.
	Value json.RawMessage `json:"value"`
	From  string          `json:"from"` // The old setting's name.
}
