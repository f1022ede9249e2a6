package configure

import (
	"context"
	"fmt"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

type pluginList struct {
	Plugins []pluginStatus `json:"plugins"`
	Note    string         `json:"note,omitempty"`
}

type pluginStatus struct {
	ID       string     `json:"id"`
	Enabled  bool       `json:"enabled"`
	Version  string     `json:"version,omitempty"`
	External bool       `json:"external,omitempty"`
	PID      int        `json:"pid,omitempty"` // In this host, if it has started the plugin.
	Error    *sdk.Error `json:"error,omitempty"`
}

func (l pluginList) Render(language lang.Code) string {
	lines := make([]string, len(l.Plugins))
	for i, status := range l.Plugins {
		state := lang.T("on", "已开启").In(language)
		if !status.Enabled {
			state = lang.T("off", "已关闭").In(language)
		} else if status.Error != nil {
			state = status.Error.Message + "\n  " + status.Error.Hint
		}
		lines[i] = fmt.Sprintf("%-20s %-8s %s", status.ID, status.Version, state)
	}
	return strings.TrimSpace(strings.Join(append(lines, l.Note), "\n"))
}

// List implements ListOp.
func (e Editor) List(_ context.Context, caller sdk.Caller, _ sdk.None) (pluginList, error) {
	return e.list(caller), nil
}

func (e Editor) list(caller sdk.Caller) (list pluginList) {
	for _, p := range e.Host.Plugins() {
		status := pluginStatus{ID: p.ID(), Enabled: p.Enabled, Version: p.Skill.Version, External: p.Outside}
		if p.Problem != nil {
			status.Error = sdk.Explain(p.Problem, caller.Lang)
		} else if p.Process != nil {
			status.PID = p.Process.PID()
		}
		list.Plugins = append(list.Plugins, status)
	}
	return list
}
