// Package host routes calls and events to plugins. Package pack puts one together, with all that serves them.
package host

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"ganglion/internal/faults"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Options is what a host is made from.
type Options struct {
	Root string // OpenClaw's state folder.
	// Language is host.language from the config.
	Language lang.Code
	// ConfigError fails every call but those that Remedies names.
	ConfigError error
	Remedies    []string
	// Permit has the last word on a call that is valid and that its caller may make.
	Permit func(ctx context.Context, spec sdk.Spec, request sdk.Request) error
	Faults *faults.Log
	Log    *slog.Logger
}

// Host is safe for concurrent use, once its plugins are added.
type Host struct {
	Languages *Languages

	options Options
	plugins []*Plugin
	routes  map[string]*route
}

// New returns a host with no plugins.
func New(options Options) *Host {
	languages := &Languages{root: options.Root, configured: options.Language}
	return &Host{Languages: languages, options: options, routes: map[string]*route{}}
}

// Add gives a plugin's operations their routes. It starts no process.
func (h *Host) Add(p *Plugin) {
	h.plugins = append(h.plugins, p)
	for _, operation := range p.Descriptor.Operations {
		if !operation.IsHook() {
			h.routes[operation.Name] = &route{operation: operation, plugin: p, input: manifest.NewValidator(operation.Input, "")}
		}
	}
}

// All gives every plugin in the order of adding, and so first the one that holds Ganglion's own operations.
func (h *Host) All() []*Plugin { return h.plugins }

// Plugins gives those that run as subprocesses.
func (h *Host) Plugins() []*Plugin {
	return slices.DeleteFunc(slices.Clone(h.plugins), func(p *Plugin) bool { return p.InProcess != nil })
}

// Group is a set of operations that makes one command and one agent tool.
type Group struct {
	Name, Summary string // Both empty for the top-level commands.
	Plugin        string
	Outside       bool
	Enabled       bool
	UsesModel     bool
	Operations    []sdk.Operation
}

// Groups lists the operations offered on a surface, those of disabled plugins too.
func (h *Host) Groups(surface sdk.Surface) []Group {
	var groups []Group
	for _, p := range h.plugins {
		for _, operation := range p.Descriptor.Operations {
			if operation.Surfaces&surface == 0 {
				continue
			}
			name, _ := operation.Split()
			at := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name })
			if at < 0 {
				at = len(groups)
				groups = append(groups, p.group(name))
			}
			groups[at].Operations = append(groups[at].Operations, operation)
		}
	}
	return groups
}

// Close lets each plugin see its queued events, stops it, and returns when all their processes are gone.
func (h *Host) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), lastEventsWait)
	defer cancel()
	_ = h.Drain(ctx) // What has not been seen by then is dropped.
	var stopping sync.WaitGroup
	for _, p := range h.plugins {
		if p.Process != nil {
			stopping.Go(p.Process.Close)
		}
	}
	stopping.Wait()
}

// SlashCommand is a chat command, for a channel's menu.
type SlashCommand struct {
	sdk.Slash
	Plugin    string        `json:"plugin"`
	Operation sdk.Operation `json:"-"`
}

// SlashCommands lists those of the plugins that are on.
func (h *Host) SlashCommands() (commands []SlashCommand) {
	for _, p := range h.plugins {
		for _, slash := range p.Descriptor.Slash {
			if p.Works() {
				commands = append(commands, SlashCommand{Slash: slash, Plugin: p.ID(), Operation: *p.Descriptor.Operation(slash.Op)})
			}
		}
	}
	return commands
}
