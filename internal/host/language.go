package host

import (
	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A report or a tool call has no message to take its language from, so it takes that of the owner's last one.

// inNoLanguage is a bare slash command, or text with no letter.
var inNoLanguage = words.NewPattern(`^(?:/[\w@]+|\PL*)$`)

func (h *Host) agentFile(caller sdk.Caller, name string) string {
	return sdk.Env{Root: h.options.OpenClaw.Root}.AgentDir(caller.Agent, name)
}

func (h *Host) lastLanguage(caller sdk.Caller) lang.Code {
	known, _ := h.languages.Load(caller.Agent)
	if language, ok := known.(lang.Code); ok || !isID(caller.Agent) {
		return language
	}
	stored, _ := durable.Read(h.agentFile(caller, "language")) // English will do.
	h.languages.Store(caller.Agent, lang.Code(stored))
	return lang.Code(stored)
}

func (h *Host) noteLanguage(caller sdk.Caller, text string) {
	if !caller.Owner || caller.Incognito || (caller.Lang == lang.Chinese) == (h.lastLanguage(caller) == lang.Chinese) || !words.HasSubstance(text) || text[0] == '/' {
		return
	}
	h.languages.Store(caller.Agent, caller.Lang)
	_ = durable.WriteCache(h.agentFile(caller, "language"), []byte(caller.Lang)) // The next message sets it again.
}
