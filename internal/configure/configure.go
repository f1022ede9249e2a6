// Package configure lists the plugins, and changes Ganglion's config for the commands that do so.
package configure

import (
	"context"
	"slices"
	"strings"

	"ganglion/internal/adapter/openclaw"
	"ganglion/internal/host"
	"ganglion/internal/settings"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The commands.
var (
	ListOp = sdk.Op[sdk.None, pluginList]{
		Name: "plugins.list", Summary: "List the plugins, and whether each is on",
		Surfaces: sdk.CLI, Examples: []string{"plugins list --json"},
	}
	EnableOp = sdk.Op[pluginName, pluginList]{
		Name:      "plugins.enable",
		Summary:   "Turn a plugin on, in OpenClaw's config",
		Surfaces:  sdk.CLI,
		Arg:       "id",
		OwnerOnly: true,
		Timeout:   sdk.NoTimeout,
		Examples:  []string{"plugins enable persona"},
	}
	DisableOp = sdk.Op[pluginName, pluginList]{
		Name:      "plugins.disable",
		Summary:   "Turn a plugin off, and keep its data",
		Surfaces:  sdk.CLI,
		Arg:       "id",
		OwnerOnly: true,
		Timeout:   sdk.NoTimeout,
		Examples:  []string{"plugins disable persona"},
	}
)

type pluginName struct {
	ID string `json:"id" jsonschema:"minLength=1" jsonschema_description:"The plugin, as plugins list names it."`
}

// Editor changes the config file. The running host keeps the config that it was started with.
type Editor struct {
	Host     *host.Host
	OpenClaw config.OpenClaw
}

// Enable implements EnableOp.
func (e Editor) Enable(ctx context.Context, caller sdk.Caller, in pluginName) (pluginList, error) {
	return e.switchTo(ctx, caller, in.ID, true)
}

// Disable implements DisableOp.
func (e Editor) Disable(ctx context.Context, caller sdk.Caller, in pluginName) (pluginList, error) {
	return e.switchTo(ctx, caller, in.ID, false)
}

func (e Editor) switchTo(ctx context.Context, caller sdk.Caller, id string, on bool) (pluginList, error) {
	list := e.list(caller)
	at := slices.IndexFunc(list.Plugins, func(status pluginStatus) bool { return strings.EqualFold(status.ID, strings.TrimSpace(id)) })
	if at < 0 {
		return list, sdk.Fail(sdk.NotFound,
			lang.T("there is no plugin %q", "没有 %q 这个插件", id),
			lang.T("`ganglion plugins list` names them.", "`ganglion plugins list` 会列出全部插件。"))
	}
	status := &list.Plugins[at]
	if status.Enabled == on {
		return list, nil
	}
	section := config.SectionPath + "."
	if status.External {
		section += "external."
	}
	status.Enabled = on
	list.Note = e.RestartNote(caller)
	return list, e.Apply(ctx, []config.Change{openclaw.Set(section+status.ID+".enabled", on)})
}

// Apply changes Ganglion's own config. It validates first, since a config that fails our schema stops the Gateway.
func (e Editor) Apply(ctx context.Context, changes []config.Change) error {
	current := e.OpenClaw
	section, err := current.SectionWith(changes)
	if err != nil || len(changes) == 0 {
		return err
	}
	var descriptors []sdk.Descriptor
	for _, p := range e.Host.Plugins() {
		if !p.Outside {
			descriptors = append(descriptors, p.Descriptor)
		}
	}
	if _, _, err := settings.Read(section, descriptors); err != nil {
		return err
	}
	if current.Plugins.Entries.Ganglion == nil {
		return durable.WriteDocument(current.StandbyFile(), section)
	}
	return openclaw.Configure(ctx, changes)
}

// RestartNote is for a change that the agent makes in a turn: OpenClaw reloads no plugin that has work in flight.
func (e Editor) RestartNote(caller sdk.Caller) string {
	if caller.Via != sdk.ViaExec || e.OpenClaw.Plugins.Entries.Ganglion == nil {
		return ""
	}
	return lang.T("The Gateway takes this up once it is restarted.", "重启 Gateway 后生效。").In(caller.Lang)
}
