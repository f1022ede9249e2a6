package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
)

type skillSettings struct {
	AllowBundled []string              `json:"allowBundled"`
	Entries      map[string]SkillEntry `json:"entries"`
	Load         struct {
		ExtraDirs []string `json:"extraDirs"`
	} `json:"load"`
}

// SkillEntry is skills.entries.<name>.
type SkillEntry struct {
	Enabled *bool              `json:"enabled"`
	APIKey  Present            `json:"apiKey"`
	Env     map[string]Present `json:"env"`
}

// Present is whether a setting is truthy. Its value, which may be a key, is not kept.
type Present bool

// UnmarshalJSON implements json.Unmarshaler.
func (p *Present) UnmarshalJSON(value []byte) error {
	*p = Present(!slices.Contains([]string{"null", "false", "0", `""`}, string(value)))
	return nil
}

// IsSet reports whether a dotted path is truthy, as a skill's requires.config asks.
func (c OpenClaw) IsSet(path string) bool {
	node := c.At(path)
	if node == nil {
		onByDefault := strings.HasPrefix(path, "browser.") || strings.HasPrefix(path, "plugins.entries.ganglion.")
		return onByDefault && strings.HasSuffix(strings.ToLower(path), "enabled")
	}
	var set Present
	return json.Unmarshal(node, &set) == nil && bool(set)
}

// HasVariable reports whether OpenClaw gets an environment variable from the process, its config or its .env file.
func (c OpenClaw) HasVariable(name string) bool {
	if os.Getenv(name) != "" || c.IsSet("env."+name) || c.IsSet("env.vars."+name) {
		return true
	}
	file, _ := durable.ReadText(filepath.Join(c.Root, ".env")) // There is often none.
	for line := range strings.Lines(string(file)) {
		key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if strings.TrimSpace(key) == name && strings.Trim(value, `"' `) != "" {
			return true
		}
	}
	return false
}
