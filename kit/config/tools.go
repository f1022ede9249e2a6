package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

type toolLists struct {
	Allow     []string `json:"allow"`
	AlsoAllow []string `json:"alsoAllow"`
	Deny      []string `json:"deny"`
}

// providerTools narrows the tools for one provider or model.
type providerTools struct {
	Profile string `json:"profile"`
	toolLists
}

// SandboxToolsPath is the list that lets more tools into every sandboxed session.
const SandboxToolsPath = "tools.sandbox.tools.alsoAllow"

// ToolLimit is a setting that keeps Ganglion's tools from an agent.
type ToolLimit struct {
	Agent string
	// Provider is set if it holds for that provider's or model's turns only.
	Provider string
	// Key is the list to mend: to take Ganglion out of if Denies, and else to put it in.
	Key    string
	Denies bool
}

// namesOurTools goes by the memory tool, which is the one that most people need.
func namesOurTools(patterns ...[]string) bool {
	return slices.ContainsFunc(slices.Concat(patterns...), func(pattern string) bool {
		pattern = strings.ToLower(strings.TrimSpace(pattern))
		matches, _ := path.Match(pattern, "ganglion_memory") // A bad pattern matches nothing.
		return matches || pattern == "ganglion" || pattern == "group:plugins"
	})
}

// ToolLimits gives each such setting once. It does not read the lists of a channel or a sender.
func (c OpenClaw) ToolLimits() (limits []ToolLimit) {
	agents := slices.Sorted(maps.Keys(c.Agents.Entries))
	if len(agents) == 0 {
		agents = []string{"main"}
	}
	for _, id := range agents {
		for _, limit := range c.toolLimitsOf(id) {
			limit.Agent = id
			if !slices.ContainsFunc(limits, func(other ToolLimit) bool { return other.Key == limit.Key }) {
				limits = append(limits, limit)
			}
		}
	}
	return limits
}

func (c OpenClaw) toolLimitsOf(id string) (limits []ToolLimit) {
	agent, ownKey := c.Agents.Entries[id], "agents.entries."+id+".tools"
	limits = slices.Concat(c.Tools.limits("tools"), agent.Tools.limits(ownKey))
	limits = slices.Concat(limits, c.Tools.providerLimits("tools"), agent.Tools.providerLimits(ownKey))
	isLetIn := namesOurTools(c.Tools.AlsoAllow, agent.Tools.AlsoAllow, c.Tools.Allow, agent.Tools.Allow)
	if cmp.Or(agent.Tools.Profile, c.Tools.Profile) == "minimal" && !isLetIn {
		limits = append(limits, ToolLimit{Key: "tools.alsoAllow"})
	}
	if cmp.Or(agent.Sandbox.Mode, c.Agents.Defaults.Sandbox.Mode, "off") == "off" {
		return limits
	}
	lists, key := cmp.Or(c.Tools.Sandbox.Tools, &toolLists{}), "tools.sandbox.tools"
	if own := agent.Tools.Sandbox.Tools; own != nil && (own.Allow != nil || own.AlsoAllow != nil || namesOurTools(own.Deny)) {
		lists, key = own, ownKey+".sandbox.tools"
	}
	// A sandbox has a list of its own unless one is given, and an empty one allows all.
	if lists.Allow == nil && !namesOurTools(lists.AlsoAllow) {
		limits = append(limits, ToolLimit{Key: key + ".alsoAllow"})
	}
	return append(limits, lists.limits(key)...)
}

func (p toolPolicy) providerLimits(key string) (limits []ToolLimit) {
	for _, provider := range slices.Sorted(maps.Keys(p.ByProvider)) {
		own, ownKey := p.ByProvider[provider], key+".byProvider."+provider
		found := own.limits(ownKey)
		if found == nil && own.Profile == "minimal" && !namesOurTools(own.Allow, own.AlsoAllow) {
			found = []ToolLimit{{Key: ownKey + ".alsoAllow"}}
		}
		for _, limit := range found {
			limit.Provider = provider
			limits = append(limits, limit)
		}
	}
	return limits
}

func (l toolLists) limits(key string) []ToolLimit {
	switch {
	case namesOurTools(l.Deny):
		return []ToolLimit{{Key: key + ".deny", Denies: true}}
	case len(l.Allow) > 0 && !namesOurTools(l.Allow, l.AlsoAllow):
		return []ToolLimit{{Key: key + ".allow"}}
	}
	return nil
}
