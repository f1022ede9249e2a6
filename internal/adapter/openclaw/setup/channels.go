package setup

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ganglion/kit/config"
)

// dmAccess is who may send a channel, or one account of it, a direct message.
type dmAccess struct {
	Enabled   *bool               `json:"enabled"`
	Policy    string              `json:"dmPolicy"`
	AllowFrom []json.RawMessage   `json:"allowFrom"`
	Accounts  map[string]dmAccess `json:"accounts"`
}

// channels gives the chat channels that are on.
func channels(c config.OpenClaw) map[string]dmAccess {
	byChannel := map[string]dmAccess{}
	for name, section := range c.Channels {
		var d dmAccess
		_ = json.Unmarshal(section, &d) // What cannot be read counts as open.
		if name != "defaults" && name != "modelByChannel" && !isOff(d.Enabled) {
			byChannel[name] = d
		}
	}
	return byChannel
}

// listedSenders are the people whom the channels admit by name, as CHANNEL:ID. One of them is likely the owner.
func listedSenders(c config.OpenClaw) (senders []string) {
	byChannel := channels(c)
	for _, name := range slices.Sorted(maps.Keys(byChannel)) {
		for _, id := range config.Texts(byChannel[name].AllowFrom) {
			if id != "*" {
				senders = append(senders, name+":"+strings.TrimPrefix(id, name+":"))
			}
		}
	}
	return senders
}

func (d dmAccess) admitsStrangers(c config.OpenClaw, channel string) bool {
	if d.Policy == "disabled" && len(d.Accounts) == 0 || isOff(d.Enabled) {
		return false
	}
	for _, account := range d.Accounts {
		if account.Policy == "" {
			account.Policy = d.Policy
		}
		if account.admitsStrangers(c, channel) {
			return true
		}
	}
	// Pairing, the default, admits people whom the config does not name.
	isOpen := d.Policy != "allowlist" && len(d.Accounts) == 0
	isStranger := func(id string) bool { return !c.IsOwner(channel, strings.TrimPrefix(id, channel+":")) }
	return isOpen || slices.ContainsFunc(config.Texts(d.AllowFrom), isStranger)
}

func hasOneSession(c config.OpenClaw) bool {
	return c.Session.DMScope == "" || c.Session.DMScope == "main"
}

// sharesSession reports whether someone else's direct messages could land in the owner's session.
func sharesSession(c config.OpenClaw) bool {
	for name, d := range channels(c) {
		if hasOneSession(c) && d.admitsStrangers(c, name) {
			return true
		}
	}
	return false
}

func hasOwner(c config.OpenClaw) bool {
	return slices.ContainsFunc(c.Owners(), func(owner string) bool { return owner != "*" })
}

// hasOwnerRoute follows addressOf in entry/chats.js.
func hasOwnerRoute(c config.OpenClaw) bool {
	byChannel := channels(c)
	return slices.ContainsFunc(c.Owners(), func(owner string) bool {
		channel, id, named := strings.Cut(owner, ":")
		if !named {
			return len(byChannel) == 1 && owner != "*"
		}
		_, on := byChannel[strings.ToLower(channel)]
		return on && id != "*"
	})
}
