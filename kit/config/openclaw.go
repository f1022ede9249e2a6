package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// OpenClaw is the part of openclaw.json that Ganglion reads.
type OpenClaw struct {
	Paths  `json:"-"`
	Exists bool `json:"-"`

	Plugins struct {
		Entries struct {
			Ganglion *Entry `json:"ganglion"`
		} `json:"entries"`
	} `json:"plugins"`
	Commands struct {
		OwnerAllowFrom []json.RawMessage `json:"ownerAllowFrom"` // Strings or numbers.
	} `json:"commands"`
	Agents struct {
		Defaults agent            `json:"defaults"`
		Entries  map[string]agent `json:"entries"`
	} `json:"agents"`
	Session struct {
		DMScope    string `json:"dmScope"`
		GroupScope string `json:"groupScope"`
	} `json:"session"`
	Channels map[string]json.RawMessage `json:"channels"`
	Tools    toolPolicy                 `json:"tools"`
	Skills   skillSettings              `json:"skills"`

	document, standby json.RawMessage
}

// Entry is plugins.entries.ganglion.
type Entry struct {
	Enabled *bool           `json:"enabled"`
	Config  json.RawMessage `json:"config"`
	Hooks   struct {
		AllowConversationAccess bool  `json:"allowConversationAccess"`
		AllowPromptInjection    *bool `json:"allowPromptInjection"`
	} `json:"hooks"`
}

type agent struct {
	Model             models     `json:"model"`
	Workspace         string     `json:"workspace"`
	UserTimezone      string     `json:"userTimezone"`
	BootstrapMaxChars int        `json:"bootstrapMaxChars"`
	Tools             toolPolicy `json:"tools"`
	Sandbox           struct {
		Mode string `json:"mode"`
	} `json:"sandbox"`
}

// Load reads the config that the environment selects. With no file, everything has its default.
func Load() (OpenClaw, error) {
	paths, err := Locate()
	if err != nil {
		return OpenClaw{}, unreadable(err)
	}
	return LoadFrom(paths)
}

// LoadFrom is Load for a plugin, which is told where the config is.
func LoadFrom(paths Paths) (OpenClaw, error) {
	loaded, err := loadFile(paths)
	if err == nil && loaded.Plugins.Entries.Ganglion == nil {
		if loaded.standby, err = paths.Standby(); err != nil {
			return loaded, sdk.Fail(sdk.InvalidConfig,
				lang.T("cannot read Ganglion's config: %v", "无法读取 Ganglion 配置：%v", err),
				lang.T("Correct the file, or move it away to use the defaults.", "请修正该文件，或把它移走以使用默认设置。"))
		}
	}
	return loaded, err
}

func loadFile(paths Paths) (OpenClaw, error) {
	loaded := OpenClaw{Paths: paths}
	if _, err := os.Stat(loaded.File); errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	}
	loaded.Exists = true
	tree, err := new(reader).file(loaded.File, 0)
	if err != nil {
		return loaded, unreadable(err)
	}
	loaded.document, err = json.Marshal(tree)
	if err == nil {
		err = json.Unmarshal(loaded.document, &loaded)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be of type %s", cmp.Or(mismatch.Field, "the whole file"), mismatch.Value)
	}
	if err != nil {
		return loaded, unreadable(fmt.Errorf("%s: %w", loaded.File, err))
	}
	return loaded, nil
}

func unreadable(err error) error {
	return sdk.Fail(sdk.InvalidConfig, lang.T("cannot read OpenClaw's config: %v", "无法读取 OpenClaw 配置：%v", err),
		lang.T("Correct the file; `openclaw config validate` checks it.", "请修正该文件，可用 `openclaw config validate` 检查。"))
}

// IsOwner reports whether commands.ownerAllowFrom lists a sender. An empty channel matches every channel.
func (c OpenClaw) IsOwner(channel, sender string) bool {
	return sender != "" && sender != "*" && slices.ContainsFunc(c.Owners(), func(entry string) bool {
		prefix, id, _ := strings.Cut(entry, ":")
		return entry == sender || id == sender && (channel == "" || strings.EqualFold(prefix, channel))
	})
}

// Owners is commands.ownerAllowFrom as text.
func (c OpenClaw) Owners() []string { return Texts(c.Commands.OwnerAllowFrom) }

// Texts reads a list of ids, which may be strings or numbers.
func Texts(list []json.RawMessage) (texts []string) {
	for _, raw := range list {
		texts = append(texts, strings.Trim(string(raw), `"`))
	}
	return texts
}

// Workspace is the folder where an agent keeps MEMORY.md.
func (c OpenClaw) Workspace(agentID string) (string, error) {
	if own := c.Agents.Entries[agentID].Workspace; own != "" {
		return Expand(own)
	}
	_, listed := c.Agents.Entries[agentID]
	shared := c.Agents.Defaults.Workspace
	switch {
	case len(c.Agents.Entries) == 1 && listed, len(c.Agents.Entries) == 0 && agentID == "main":
		return Expand(cmp.Or(shared, setting("OPENCLAW_WORKSPACE_DIR"), filepath.Join(c.Root, "workspace")))
	case shared != "":
		return Expand(filepath.Join(shared, agentID))
	}
	return filepath.Join(c.Root, "workspace-"+agentID), nil
}
