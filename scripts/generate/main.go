// Command generate writes the files that derive from the Go types. With -check it
// writes nothing, and fails if any is stale. Run it from the repository's root.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"ganglion/internal/adapter/openclaw/tools"
	"ganglion/internal/host/load"
	"ganglion/internal/pack"
	"ganglion/internal/settings"
	"ganglion/manifest"
	"ganglion/plugins"
	"ganglion/sdk"
	"ganglion/skills"
)

type pluginManifest struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Version     string `json:"version"`
	Activation  struct {
		OnStartup bool `json:"onStartup"`
	} `json:"activation"`
	Contracts struct {
		Tools      []string `json:"tools"`
		Middleware []string `json:"agentToolResultMiddleware"`
	} `json:"contracts"`
	ToolMetadata map[string]toolMetadata `json:"toolMetadata"`
	CLICommands  []cliCommand            `json:"cliCommands"`
	Skills       []string                `json:"skills"`
	ConfigSchema *manifest.Schema        `json:"configSchema"`
}

// toolMetadata names the tool profiles that offer a tool. "minimal" means what it says, so that is left to the user.
type toolMetadata struct {
	Profiles []string `json:"profiles"`
}

type cliCommand struct {
	Name           string `json:"name"`
	Description    string `json:"description"`
	HasSubcommands bool   `json:"hasSubcommands"`
}

func main() {
	check := flag.Bool("check", false, "fail if a generated file is stale")
	flag.Parse()
	files, err := generate()
	for path, content := range files {
		if old, _ := os.ReadFile(path); err != nil || bytes.Equal(old, content) {
			continue
		}
		if *check {
			err = fmt.Errorf("%s is stale; run `go run ./scripts/generate`", path)
		} else {
			err = os.WriteFile(path, content, 0o644)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate() (map[string][]byte, error) {
	var builtins []load.Builtin
	var descriptors []sdk.Descriptor
	documents := map[string]any{}
	for _, plugin := range plugins.All() {
		descriptor := plugin.Describe()
		if err := descriptor.Check(); err != nil {
			return nil, err
		}
		builtins = append(builtins, load.Builtin{Plugin: plugin, Skill: skills.Markdown(plugin.ID())})
		descriptors = append(descriptors, descriptor)
		documents[filepath.Join("skills", plugin.ID(), "config.schema.json")] = settings.SectionSchema(descriptor)
	}
	h := pack.New(context.Background(), pack.Options{Builtins: builtins, Log: io.Discard}).Host
	definitions := tools.Definitions(h.Groups(sdk.Tool))
	root := pluginManifest{
		ID:           "ganglion",
		Name:         "Ganglion",
		Description:  "Memory and checked work for an OpenClaw agent, in Chinese and English",
		CLICommands:  []cliCommand{{Name: "ganglion", Description: "Run Ganglion's own command, such as `setup` or `doctor`"}},
		Version:      sdk.Version,
		Skills:       []string{"./skills"},
		ConfigSchema: settings.ConfigSchema(descriptors),
	}
	root.Activation.OnStartup = true
	root.Contracts.Middleware = []string{"openclaw", "codex"}
	root.ToolMetadata = map[string]toolMetadata{}
	for _, tool := range definitions {
		root.ToolMetadata[tool.Name] = toolMetadata{Profiles: []string{"coding", "messaging", "full"}}
		root.Contracts.Tools = append(root.Contracts.Tools, tool.Name)
	}
	documents["openclaw.plugin.json"] = root
	documents["entry/tools.json"] = definitions
	documents["entry/slash.json"] = h.SlashCommands()

	notices, err := thirdPartyNotices()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		"docs/commands.md":    commandsPage(h),
		"docs/config.md":      configPage(root.ConfigSchema),
		"THIRD_PARTY_NOTICES": notices,
	}
	for path, document := range documents {
		encoded, err := json.MarshalIndent(document, "", "  ")
		if err != nil {
			return nil, err
		}
		files[path] = append(encoded, '\n')
	}
	return files, nil
}
