package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

type toolPolicy struct {
	Profile string `json:"profile"`
	toolLists
	ByProvider map[string]providerTools `json:"byProvider"`
	Sandbox    struct {
		Tools *toolLists `json:"tools"`
	} `json:"sandbox"`
	Exec struct {
		Mode     string `json:"mode"`
		Security string `json:"security"`
		Ask      string `json:"ask"`
		Host     string `json:"host"`
	} `json:"exec"`
}

func namesExec(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.ToLower(strings.TrimSpace(pattern))
		matches, _ := path.Match(pattern, "exec") // A bad pattern matches nothing.
		return matches || pattern == "bash" || pattern == "group:runtime"
	})
}

// ExecLimit names the setting that keeps an agent's exec tool from running any command on this machine, or is "".
func (c OpenClaw) ExecLimit(agentID, session string) string {
	agent := c.Agents.Entries[agentID]
	own, shared := agent.Tools, c.Tools
	for _, policy := range []toolPolicy{own, shared} {
		if namesExec(policy.Deny) {
			return "tools.deny"
		}
		if len(policy.Allow) > 0 && !namesExec(policy.Allow) {
			return "tools.allow"
		}
		if provider := policy.providerWithoutExec(agent.Model.over(c.Agents.Defaults.Model)); provider != "" {
			return "tools.byProvider." + provider
		}
	}
	profile := cmp.Or(own.Profile, shared.Profile)
	if (profile == "minimal" || profile == "messaging") && !namesExec(slices.Concat(own.AlsoAllow, shared.AlsoAllow)) {
		return "tools.profile: " + profile
	}
	sandbox := cmp.Or(agent.Sandbox.Mode, c.Agents.Defaults.Sandbox.Mode)
	if sandbox == "non-main" && session == "agent:"+agentID+":main" {
		sandbox = "off"
	}
	for _, setting := range []struct{ key, value, free string }{
		{"sandbox.mode", sandbox, "off"},
		{"tools.exec.mode", cmp.Or(own.Exec.Mode, shared.Exec.Mode), "full"},
		{"tools.exec.security", cmp.Or(own.Exec.Security, shared.Exec.Security), "full"},
		{"tools.exec.ask", cmp.Or(own.Exec.Ask, shared.Exec.Ask), "off"},
		{"tools.exec.host", cmp.Or(own.Exec.Host, shared.Exec.Host), "auto gateway"},
	} {
		if setting.value != "" && !words.Among(setting.free, setting.value) {
			return setting.key + ": " + setting.value
		}
	}
	return ""
}

// models is a model setting, which is a name or an object.
type models struct {
	Primary   string   `json:"primary"`
	Fallbacks []string `json:"fallbacks"`
}

func (m *models) UnmarshalJSON(value []byte) error {
	type object models
	if json.Unmarshal(value, &m.Primary) == nil {
		return nil
	}
	return json.Unmarshal(value, (*object)(m))
}

// over gives the models that an agent may be using.
func (m models) over(defaults models) []string {
	return slices.Concat([]string{cmp.Or(m.Primary, defaults.Primary)}, m.Fallbacks, defaults.Fallbacks)
}

// providerWithoutExec gives a provider or a model among those whose own lists take exec away.
func (p toolPolicy) providerWithoutExec(names []string) string {
	for _, provider := range slices.Sorted(maps.Keys(p.ByProvider)) {
		own := p.ByProvider[provider]
		isNarrowed := len(own.Allow) > 0 || own.Profile == "minimal" || own.Profile == "messaging"
		lacksExec := namesExec(own.Deny) || isNarrowed && !namesExec(slices.Concat(own.Allow, own.AlsoAllow))
		mayBeIts := func(name string) bool {
			prefix, _, hasProvider := strings.Cut(name, "/") // With none it is OpenClaw's default, or an alias.
			return !hasProvider || strings.EqualFold(prefix, provider) || strings.EqualFold(name, provider)
		}
		if lacksExec && slices.ContainsFunc(names, mayBeIts) {
			return provider
		}
	}
	return ""
}
