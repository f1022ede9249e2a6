// Package settings defines and validates Ganglion's section of OpenClaw's config.
package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"time"

	"ganglion/internal/model"
	"ganglion/kit/config"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Settings is the part that is no built-in plugin's.
type Settings struct {
	Host     Shared             `json:"host,omitempty" jsonschema_description:"What all plugins share."`
	External map[string]Outside `json:"external,omitempty" jsonschema_description:"Outside plugins, by id."`
}

// Shared is what all plugins share.
type Shared struct {
	Language       lang.Code        `json:"language,omitempty" jsonschema:"enum=auto,enum=zh,enum=en,default=auto" jsonschema_description:"Language of replies; auto follows each message."`
	TimeZone       string           `json:"time_zone,omitempty" jsonschema_description:"IANA zone such as Asia/Shanghai. By default OpenClaw's userTimezone, else the system's."`
	OutputEncoding string           `json:"output_encoding,omitempty" jsonschema:"enum=utf-8,enum=gbk,default=utf-8" jsonschema_description:"Encoding of command output that is passed to the CLI, as in notes log --error."`
	LogLevel       string           `json:"log_level,omitempty" jsonschema:"enum=info,enum=debug,default=info" jsonschema_description:"debug says why each hook did what it did, and never what anyone said."`
	AgentCmd       string           `json:"agent_cmd,omitempty" jsonschema_description:"Command that stands in for the agent outside OpenClaw. It gets the prompt on standard input."`
	Endpoint       model.Endpoint   `json:"endpoint,omitempty" jsonschema_description:"OpenAI-compatible server for completions outside OpenClaw."`
	Embeddings     model.Embeddings `json:"embeddings,omitempty" jsonschema_description:"OpenAI-compatible server for recall by meaning. By default the one in OpenClaw's memory.search."`
}

// Level is log_level, unless GANGLION_LOG=debug asks for more, as for one command.
func (s Shared) Level() slog.Level {
	if s.LogLevel == "debug" || os.Getenv("GANGLION_LOG") == "debug" {
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

// Zone names the user's time zone. It is "" for the system's.
func (s Shared) Zone(openclaw config.OpenClaw) string {
	zone := cmp.Or(s.TimeZone, openclaw.Agents.Defaults.UserTimezone)
	if _, err := time.LoadLocation(zone); err != nil {
		return "" // OpenClaw too falls back to the system's zone.
	}
	return zone
}

// Outside declares an outside plugin.
type Outside struct {
	Enabled bool                       `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"Whether the plugin runs."`
	Path    string                     `json:"path" jsonschema:"minLength=1" jsonschema_description:"The plugin's binary. A relative path starts at the folder of openclaw.json."`
	SHA256  string                     `json:"sha256" jsonschema:"pattern=^[0-9a-fA-F]{64}$" jsonschema_description:"SHA-256 of the binary, checked before every start."`
	Skill   string                     `json:"skill,omitempty" jsonschema_description:"The plugin's SKILL.md. By default the one beside the binary."`
	Env     []string                   `json:"env,omitempty" jsonschema_description:"Environment variables to pass on, beyond the basic ones."`
	Config  map[string]json.RawMessage `json:"config,omitempty" jsonschema_description:"The plugin's own config, checked against its schema."`
}

type pluginSwitch struct {
	Enabled bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"false turns off the plugin's process, hooks, tool and skill."`
}

// IsOn reads the switch in a built-in plugin's section.
func IsOn(section json.RawMessage) bool {
	toggle := pluginSwitch{Enabled: true}
	_ = json.Unmarshal(section, &toggle) // There is no section when the config is bad.
	return toggle.Enabled
}

// SectionSchema is the schema of a built-in plugin's section of the config.
func SectionSchema(descriptor sdk.Descriptor) *manifest.Schema {
	section := manifest.SchemaOf[pluginSwitch]()
	// OpenClaw gates the skill on `enabled`, and fills no default inside an omitted object.
	section.Default = map[string]any{"enabled": true}
	for name, field := range manifest.Fields(descriptor.Config) {
		section.Properties.Set(name, field)
	}
	return section
}

// ConfigSchema is the schema of Ganglion's whole config.
func ConfigSchema(descriptors []sdk.Descriptor) *manifest.Schema {
	schema := manifest.SchemaOf[Settings]()
	for _, descriptor := range descriptors {
		schema.Properties.Set(descriptor.ID, SectionSchema(descriptor))
	}
	return schema
}

// Read validates the config, and returns the host's part and every section with its defaults.
func Read(document json.RawMessage, descriptors []sdk.Descriptor) (own Settings, sections map[string]json.RawMessage, err error) {
	// Each section is checked apart, so that one which the user has not written costs nothing.
	top := manifest.SchemaOf[Settings]()
	for _, descriptor := range descriptors {
		top.Properties.Set(descriptor.ID, &manifest.Schema{Type: "object"})
	}
	complete, err := manifest.NewValidator(top, config.SectionPath).Check(document)
	if err == nil {
		err = errors.Join(json.Unmarshal(complete, &own), json.Unmarshal(complete, &sections))
	}
	for _, descriptor := range descriptors {
		if id := descriptor.ID; err == nil {
			sections[id], err = manifest.NewValidator(SectionSchema(descriptor), config.SectionPath+"."+id).Check(sections[id])
		}
	}
	if err != nil {
		return Settings{}, nil, sdk.FailOn(sdk.InvalidConfig, err)
	}
	if _, err := time.LoadLocation(own.Host.TimeZone); err != nil {
		field := config.SectionPath + ".host.time_zone"
		return own, nil, sdk.FailOn(sdk.InvalidConfig, &manifest.Problem{
			Field:   field,
			Message: lang.T("%s cannot be %q", "%s 不能是 %q", field, own.Host.TimeZone),
			Mend:    lang.T("Use an IANA zone such as Asia/Shanghai.", "请使用 IANA 时区名，例如 Asia/Shanghai。"),
		})
	}
	return own, sections, nil
}
