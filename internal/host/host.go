// Package host runs plugins as subprocesses and routes calls and events to them.
package host

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"ganglion/internal/model"
	"ganglion/kit/config"
	"ganglion/kit/job"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Builtin is a plugin that ships in our binary.
type Builtin struct {
	Plugin  sdk.Plugin // Only described here; it runs in Command's process.
	Skill   string     // Its SKILL.md.
	Command []string
}

// Options is what a host is made from.
type Options struct {
	Builtins []Builtin
	OpenClaw config.OpenClaw
	// ConfigError is why OpenClaw could not be read, if it could not.
	ConfigError error
	// OpenClawVersion and Inside are set inside OpenClaw, and Resident in its Gateway.
	OpenClawVersion string
	Inside          OpenClaw
	Resident        bool
	// Progress shows a line to whoever waits at a terminal. It may be nil.
	Progress func(text string)
	// Confirm asks them a question. It is nil when there is nobody to ask.
	Confirm func(ctx context.Context, question string) sdk.Answer
	Log     io.Writer
}

// OpenClaw is what the host can ask of the OpenClaw that it runs in.
type OpenClaw interface {
	model.Backend
	// Send delivers a message to the owner's chat, and reports whether there is one.
	Send(ctx context.Context, caller sdk.Caller, text string) (bool, error)
	// ExecPolicy is asked for each time, since it can change without a reload of ours.
	ExecPolicy(ctx context.Context, caller sdk.Caller) (ExecPolicy, error)
}

// ExecPolicy is OpenClaw's config for commands, and what its approvals database adds for one agent.
type ExecPolicy struct {
	Config        config.OpenClaw `json:"config"`
	NeedsApproval bool            `json:"needs_approval"`
}

// Host is safe for concurrent use.
type Host struct {
	options     Options
	settings    settings
	configError error
	agentCmd    string // From the flag.
	embedder    *model.Embedder
	catchingUp  sync.Map // The agents whose texts are being embedded in the background.
	work        *job.Group
	faults      *faultLog
	plugins     []*member // The host's own operations come first.
	routes      map[string]*route
	reminders   reminders
	notices     notices
	languages   sync.Map // The owner's last lang.Code, by agent.
}

// member is a plugin as the host knows it.
type member struct {
	descriptor sdk.Descriptor
	skill      manifest.Skill
	enabled    bool
	outside    bool
	problem    error       // Why it cannot run.
	supervisor *supervisor // Nil for the host's own operations, and when there is a problem.
	callee     sdk.Host
}

// New starts no process. With a bad config it still describes its operations,
// and fails every call but `doctor` with the cause.
func New(ctx context.Context, options Options) *Host {
	h := &Host{options: options, work: job.NewGroup(), routes: map[string]*route{}, faults: &faultLog{options.OpenClaw.Own("faults.jsonl"), options.Log}}
	descriptors := make([]sdk.Descriptor, len(options.Builtins))
	for i, builtin := range options.Builtins {
		descriptors[i] = builtin.Plugin.Describe()
	}
	own, sections, err := readSettings(options.OpenClaw.Section(), descriptors)
	h.settings, h.configError = own, cmp.Or(options.ConfigError, err)
	h.embedder = h.newEmbedder()
	h.add(h.core(ctx))
	for i, builtin := range options.Builtins {
		h.add(h.builtin(builtin, descriptors[i], sections[descriptors[i].ID]))
	}
	for _, id := range slices.Sorted(maps.Keys(own.External)) {
		h.add(h.outside(ctx, id, own.External[id]))
	}
	return h
}

func (h *Host) builtin(builtin Builtin, descriptor sdk.Descriptor, section json.RawMessage) *member {
	toggle := pluginSwitch{Enabled: true}
	_ = json.Unmarshal(section, &toggle) // There is no section when the config is bad.
	m := &member{descriptor: descriptor, enabled: toggle.Enabled}
	if m.skill, m.problem = h.checkSkill(descriptor.ID, builtin.Skill); m.problem == nil {
		h.supervise(m, launch{command: builtin.Command, environ: os.Environ()}, section)
	}
	return m
}

func (h *Host) checkSkill(id, markdown string) (manifest.Skill, error) {
	skill, err := manifest.ParseSkill(markdown)
	if err == nil && skill.Name != id {
		err = &manifest.Problem{Field: "name", Message: lang.T("SKILL.md names %q, and the config names %q", "SKILL.md 中的名称是 %q，配置中的是 %q", skill.Name, id),
			Mend: lang.T("Use the plugin's own name as its id.", "请用插件自己的名称作为 id。")}
	}
	if err == nil {
		err = skill.RunsOn(manifest.Versions{Ganglion: sdk.Version, OpenClaw: h.options.OpenClawVersion})
	}
	return skill, sdk.FailOn(sdk.InvalidConfig, err)
}

func (h *Host) supervise(m *member, how launch, section json.RawMessage) {
	how.env = sdk.Env{Root: h.options.OpenClaw.Root, Config: section, TimeZone: h.timeZone(), ConfigFile: h.options.OpenClaw.File, OutputEncoding: h.OutputEncoding(), Embedder: h.embedder.ID()}
	how.log, how.callback = h.options.Log, h.callbackFor(m)
	m.supervisor = &supervisor{id: m.descriptor.ID, launch: how, faults: h.faults}
	m.callee = m.supervisor
}

func (h *Host) timeZone() string {
	zone := cmp.Or(h.settings.Host.TimeZone, h.options.OpenClaw.Agents.Defaults.UserTimezone)
	if _, err := time.LoadLocation(zone); err != nil {
		return "" // OpenClaw too falls back to the system's zone.
	}
	return zone
}

func (h *Host) add(m *member) {
	h.plugins = append(h.plugins, m)
	for _, operation := range m.descriptor.Operations {
		if !operation.IsHook() {
			h.routes[operation.Name] = &route{operation, m, manifest.NewValidator(operation.Input, "")}
		}
	}
}

// UseAgentCmd overrides host.agent_cmd. Call it before any operation.
func (h *Host) UseAgentCmd(command string) { h.agentCmd = command }

// OutputEncoding is host.output_encoding.
func (h *Host) OutputEncoding() string { return h.settings.Host.OutputEncoding }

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
	for _, m := range h.plugins {
		usesModel := slices.Contains(m.descriptor.Calls, sdk.Complete.Name) || slices.Contains(m.descriptor.Calls, sdk.RunAgent.Name)
		for _, operation := range m.descriptor.Operations {
			if operation.Surfaces&surface == 0 {
				continue
			}
			name, _ := operation.Split()
			at := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name })
			if at < 0 {
				at = len(groups)
				groups = append(groups, Group{name, m.descriptor.Groups[name], m.descriptor.ID, m.outside, m.enabled, usesModel, nil})
			}
			groups[at].Operations = append(groups[at].Operations, operation)
		}
	}
	return groups
}

// Close stops every plugin, and returns when their processes are gone.
func (h *Host) Close() {
	_ = h.work.Close() // It never fails.
	var stopping sync.WaitGroup
	for _, m := range h.plugins {
		if m.supervisor != nil {
			stopping.Go(m.supervisor.close)
		}
	}
	stopping.Wait()
}
