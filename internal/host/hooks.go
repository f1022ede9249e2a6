package host

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"ganglion/sdk"
)

// Hook is one plugin's handler of an event.
type Hook struct {
	Plugin *Plugin
	sdk.Spec
	host *Host
}

// Call implements sdk.Host, so that an event's Call can take a hook.
func (k Hook) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	started := time.Now()
	response, err := k.Plugin.call(ctx, k.Spec, request)
	if err != nil {
		k.Debug("a hook failed", "error", err, "took", time.Since(started))
	} else {
		k.Debug("a hook ran", "took", time.Since(started))
	}
	// A plugin that is off is only asked about its files, and leaves no process behind.
	if !k.Plugin.Enabled {
		k.Plugin.Process.Rest()
	}
	return response, err
}

// Debug logs what became of a hook, and why.
func (k Hook) Debug(message string, args ...any) {
	if log := k.host.options.Log; log.Enabled(context.Background(), slog.LevelDebug) {
		log.With("plugin", sdk.Label(k.Plugin.ID()), "hook", sdk.Label(k.Name)).Debug(message, args...) //nolint:sloglint // Each caller gives a constant.
	}
}

// Skip records that the hook failed, and that the work goes on without it.
func (k Hook) Skip(cause error) {
	// The supervisor has recorded what makes a plugin unavailable.
	if !sdk.HasCode(cause, sdk.Unavailable) {
		k.host.options.Faults.Record(k.Plugin.ID(), k.Name+" was skipped", cause)
	}
}

// Hook gives a plugin's hook for an event, if it has one.
func (h *Host) Hook(p *Plugin, event string) (Hook, bool) {
	operation := p.Descriptor.Operation(event)
	if operation == nil {
		return Hook{}, false
	}
	return Hook{Plugin: p, Spec: operation.Spec, host: h}, true
}

// Hooks gives those of the plugins that work, in their order.
func (h *Host) Hooks(event, agent string) (hooks []Hook) {
	for _, p := range h.plugins {
		hook, ok := h.Hook(p, event)
		switch {
		case !ok:
		case !p.Works():
			hook.Debug("a hook was left out, since its plugin is off or cannot run")
		case !p.hasDataFor(hook.Spec, h.options.Root, agent):
			hook.Debug("a hook was left out, since its plugin has no data")
		default:
			hooks = append(hooks, hook)
		}
	}
	slices.SortStableFunc(hooks, func(a, b Hook) int { return cmp.Compare(a.Order, b.Order) })
	return hooks
}

// Keepers gives the hooks of an event that is about stored data. A plugin that is off still has its files.
func (h *Host) Keepers(event, agent string) (hooks []Hook) {
	for _, p := range h.plugins {
		hook, ok := h.Hook(p, event)
		if ok && p.Problem == nil && (p.Process.PID() != 0 || p.queue.size() > 0 || p.hasData(h.options.Root, agent)) {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}
