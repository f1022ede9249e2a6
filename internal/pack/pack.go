// Package pack puts Ganglion together: a host, its plugins, and the services that Ganglion itself offers them and its users.
package pack

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"slices"

	"ganglion/internal/adapter/openclaw/setup"
	"ganglion/internal/doctor"
	"ganglion/internal/embedding"
	"ganglion/internal/faults"
	"ganglion/internal/host"
	"ganglion/internal/host/load"
	"ganglion/internal/model"
	"ganglion/internal/outbox"
	"ganglion/internal/policy"
	"ganglion/internal/settings"
	"ganglion/internal/terminal"
	"ganglion/kit/config"
	"ganglion/sdk"
)

// Options is what a pack is made from.
type Options struct {
	Builtins []load.Builtin
	OpenClaw config.OpenClaw
	// ConfigError is why OpenClaw could not be read, if it could not.
	ConfigError error
	// OpenClawVersion and Inside are set inside OpenClaw, and Resident in its Gateway.
	OpenClawVersion string
	Inside          OpenClaw
	Resident        bool
	Terminal        terminal.Terminal
	Log             io.Writer
}

// OpenClaw is what a pack can ask of the OpenClaw that it runs in.
type OpenClaw interface {
	model.Backend
	outbox.Sender
	policy.Source
}

// Pack is safe for concurrent use.
type Pack struct {
	*host.Host
	Settings settings.Settings

	options   Options
	log       *slog.Logger
	faults    *faults.Log
	policy    policy.Policy
	model     *model.Service
	embedding *embedding.Service
	outbox    *outbox.Outbox
	doctor    doctor.Doctor
}

// New starts no process. With a bad config it still describes its operations,
// and fails every call but `doctor` and `setup --uninstall` with the cause.
func New(ctx context.Context, options Options) *Pack {
	descriptors := make([]sdk.Descriptor, len(options.Builtins))
	for i, builtin := range options.Builtins {
		descriptors[i] = builtin.Plugin.Describe()
	}
	own, sections, err := settings.Read(options.OpenClaw.Section(), descriptors)
	options.ConfigError = cmp.Or(options.ConfigError, err)
	p := &Pack{Settings: own, options: options}
	p.makeServices()
	p.Add(p.ownPlugin(ctx))
	loader := p.loader()
	for i, builtin := range options.Builtins {
		p.Add(loader.Builtin(builtin, descriptors[i], sections[descriptors[i].ID]))
	}
	for _, id := range slices.Sorted(maps.Keys(own.External)) {
		p.Add(loader.Outside(ctx, id, own.External[id]))
	}
	return p
}

func (p *Pack) makeServices() {
	options, shared := p.options, p.Settings.Host
	p.log = sdk.NewLogger(options.Log, shared.Level())
	p.faults = faults.Open(options.OpenClaw.Own("faults.jsonl"), p.log)
	p.policy = policy.Policy{Config: options.OpenClaw, Inside: options.Inside}
	p.Host = host.New(host.Options{
		Root:        options.OpenClaw.Root,
		Language:    shared.Language,
		ConfigError: options.ConfigError,
		Remedies:    []string{doctor.Op.Name, setup.Op.Name},
		Permit:      p.permit,
		Faults:      p.faults,
		Log:         p.log,
	})
	p.outbox = outbox.New(outbox.Options{
		Host:     p.Host,
		Paths:    options.OpenClaw.Paths,
		Faults:   p.faults,
		Sender:   options.Inside,
		Resident: options.Resident,
	})
	p.model = &model.Service{
		Inside:     options.Inside,
		Resident:   options.Resident,
		Configured: model.Standalone{AgentCmd: shared.AgentCmd, Endpoint: shared.Endpoint},
	}
	// It is read once, since OpenClaw restarts its Gateway when memory.search changes.
	whole, _ := p.wholeConfig() // doctor reports a file that cannot be read.
	p.embedding = embedding.New(p.Host, shared.Embeddings, whole)
	p.doctor = doctor.Doctor{
		Host:        p.Host,
		Embedding:   p.embedding,
		Faults:      p.faults,
		Paths:       options.OpenClaw.Paths,
		Config:      p.wholeConfig,
		ConfigError: options.ConfigError,
		IsInside:    options.Inside != nil,
	}
}

func (p *Pack) loader() load.Loader {
	openclaw, shared := p.options.OpenClaw, p.Settings.Host
	return load.Loader{
		Host:            p.Host,
		Paths:           openclaw.Paths,
		OpenClawVersion: p.options.OpenClawVersion,
		Faults:          p.faults,
		Stderr:          p.options.Log,
		Env: sdk.Env{
			Root:           openclaw.Root,
			TimeZone:       shared.Zone(openclaw),
			ConfigFile:     openclaw.File,
			OutputEncoding: shared.OutputEncoding,
			Embedder:       p.embedding.ID(),
			LogLevel:       shared.Level(),
		},
	}
}

// wholeConfig reads the file inside OpenClaw, whose entry sends only our part.
func (p *Pack) wholeConfig() (config.OpenClaw, error) {
	if p.options.Inside == nil {
		return p.options.OpenClaw, nil
	}
	return config.LoadFrom(p.options.OpenClaw.Paths)
}

// UseAgentCmd overrides host.agent_cmd. Call it before any operation.
func (p *Pack) UseAgentCmd(command string) { p.model.AgentCmdFlag = command }

// Close stops the work in the background and every plugin, and returns when their processes are gone.
func (p *Pack) Close() {
	p.embedding.Close()
	p.Host.Close()
	p.outbox.Close()
}

// ownPlugin defines Ganglion's own operations as a plugin's are, and runs them in this process.
func (p *Pack) ownPlugin(ctx context.Context) *host.Plugin {
	plugin := sdk.Define(p.definition())
	err := plugin.Start(ctx, sdk.Env{Config: json.RawMessage("{}")}, p)
	return &host.Plugin{Descriptor: plugin.Describe(), Enabled: true, InProcess: plugin, Problem: err}
}
