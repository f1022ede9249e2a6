package host

import (
	"context"
	"slices"
	"strings"

	"ganglion/internal/adapter/openclaw"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	enableOp = sdk.Op[pluginName, pluginList]{
		Name: "plugins.enable", Summary: "Turn a plugin on, in OpenClaw's config", Surfaces: sdk.CLI, Arg: "id", OwnerOnly: true, Timeout: sdk.NoTimeout, Examples: []string{"plugins enable persona"},
	}
	disableOp = sdk.Op[pluginName, pluginList]{
		Name: "plugins.disable", Summary: "Turn a plugin off, and keep its data", Surfaces: sdk.CLI, Arg: "id", OwnerOnly: true, Timeout: sdk.NoTimeout, Examples: []string{"plugins disable persona"},
	}
)

type pluginName struct {
	ID string `json:"id" jsonschema:"minLength=1" jsonschema_description:"The plugin, as plugins list names it."`
}

func switchTo(on bool) func(*Host, context.Context, sdk.Caller, pluginName) (pluginList, error) {
	return func(h *Host, ctx context.Context, caller sdk.Caller, in pluginName) (pluginList, error) {
		list, err := h.listPlugins(ctx, caller, sdk.None{})
		at := slices.IndexFunc(list.Plugins, func(status pluginStatus) bool { return strings.EqualFold(status.ID, strings.TrimSpace(in.ID)) })
		if at < 0 {
			return list, sdk.Fail(sdk.NotFound, lang.T("there is no plugin %q", "没有 %q 这个插件", in.ID), lang.T("`ganglion plugins list` names them.", "`ganglion plugins list` 会列出全部插件。"))
		}
		if status := &list.Plugins[at]; status.Enabled != on {
			section := config.SectionPath + "."
			if status.External {
				section += "external."
			}
			status.Enabled, err = on, h.reconfigure(ctx, []config.Change{openclaw.Set(section+status.ID+".enabled", on)})
			list.Note = h.restartNote(caller)
		}
		return list, err
	}
}

// reconfigure changes Ganglion's own config. It validates first, since a config that fails our schema stops the Gateway.
func (h *Host) reconfigure(ctx context.Context, changes []config.Change) error {
	current := h.options.OpenClaw
	section, err := current.SectionWith(changes)
	if err != nil || len(changes) == 0 {
		return err
	}
	var descriptors []sdk.Descriptor
	for _, m := range h.plugins[1:] {
		if !m.outside {
			descriptors = append(descriptors, m.descriptor)
		}
	}
	if _, _, err := readSettings(section, descriptors); err != nil {
		return err
	}
	if current.Plugins.Entries.Ganglion == nil {
		return durable.WriteDocument(current.StandbyFile(), section)
	}
	return openclaw.Configure(ctx, changes)
}

// configKey is where a plugin's own settings stand, from the top of Ganglion's config.
func (m *member) configKey() string {
	if m.outside {
		return "external." + m.descriptor.ID + ".config"
	}
	return m.descriptor.ID
}

// restartNote is for a change that the agent makes in a turn: OpenClaw reloads no plugin that has work in flight.
func (h *Host) restartNote(caller sdk.Caller) string {
	if caller.Via != sdk.ViaExec || h.options.OpenClaw.Plugins.Entries.Ganglion == nil {
		return ""
	}
	return lang.T("The Gateway takes this up once it is restarted.", "重启 Gateway 后生效。").In(caller.Lang)
}
