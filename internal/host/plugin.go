package host

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/internal/supervisor"
	"ganglion/internal/wire"
	"ganglion/manifest"
	"ganglion/sdk"
)

const defaultTimeout = time.Minute

// Plugin is a plugin as the host knows it. It has a Problem, or else one of Process and InProcess.
type Plugin struct {
	Descriptor sdk.Descriptor
	Skill      manifest.Skill
	Config     json.RawMessage // Its section, with the defaults applied.
	Enabled    bool
	Outside    bool
	Problem    error // Why it cannot run.
	Process    *supervisor.Supervisor
	InProcess  sdk.Host

	queue queue
}

// ID is the plugin's name.
func (p *Plugin) ID() string { return p.Descriptor.ID }

// Works reports whether the plugin is on, and can run.
func (p *Plugin) Works() bool { return p.Enabled && p.Problem == nil }

// ConfigKey is where a plugin's own settings stand, from the top of Ganglion's config.
func (p *Plugin) ConfigKey() string {
	if p.Outside {
		return "external." + p.ID() + ".config"
	}
	return p.ID()
}

func (p *Plugin) group(name string) Group {
	calls := p.Descriptor.Calls
	return Group{
		Name:      name,
		Summary:   p.Descriptor.Groups[name],
		Plugin:    p.ID(),
		Outside:   p.Outside,
		Enabled:   p.Enabled,
		UsesModel: slices.Contains(calls, sdk.Complete.Name) || slices.Contains(calls, sdk.RunAgent.Name),
	}
}

// hasData holds too for a plugin that does not say where its data is.
func (p *Plugin) hasData(root, agent string) bool {
	return len(p.Descriptor.Data) == 0 || anyExists(p.Descriptor.Data, root, agent)
}

// hasDataFor reports whether a hook may find the data that it needs. An event that is still queued may be about to write it.
func (p *Plugin) hasDataFor(hook sdk.Spec, root, agent string) bool {
	if len(hook.NeededData) == 0 || p.queue.size() > 0 {
		return true
	}
	return anyExists(hook.NeededData, root, agent) || slices.ContainsFunc(hook.DataSettings, p.hasSetting)
}

func (p *Plugin) hasSetting(key string) bool {
	value := p.Config
	for name := range strings.SplitSeq(key, ".") {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(value, &fields) // What is no object has no fields.
		value = fields[name]
	}
	return value != nil
}

func anyExists(places []string, root, agent string) bool {
	return slices.ContainsFunc(places, func(place string) bool {
		_, err := os.Stat(filepath.Join(root, strings.ReplaceAll(place, "{agent}", agent)))
		return err == nil
	})
}

func (p *Plugin) call(ctx context.Context, spec sdk.Spec, request sdk.Request) (sdk.Response, error) {
	if timeout := cmp.Or(spec.Timeout, defaultTimeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	if p.InProcess != nil {
		return p.InProcess.Call(ctx, request)
	}
	// A call that an observer makes does not wait for a queue, or two observers that call each other would wait for ever.
	// A plugin's call to itself may be an observer's that was not given its context.
	if !wire.ChainOf(ctx).Observing && CallingPlugin(ctx) != p.ID() {
		if err := p.queue.drain(ctx); err != nil {
			return sdk.Response{}, err
		}
	}
	response, err := p.Process.Call(ctx, request)
	if spec.ReadOnly && supervisor.IsDeath(err) {
		response, err = p.Process.Call(ctx, request)
	}
	if p.Descriptor.RunsSecrets {
		return maskedResponse(response, err)
	}
	return response, err
}
