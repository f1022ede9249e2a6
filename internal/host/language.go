package host

import (
	"sync"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Languages chooses the language of a reply. A report or a tool call has no message to take it from,
// so it takes that of the owner's last one.
type Languages struct {
	root       string
	configured lang.Code
	last       sync.Map // The owner's last lang.Code, by agent.
}

// Choose gives the configured language, or the guess when that is "auto".
func (l *Languages) Choose(guess lang.Code) lang.Code {
	if l.configured == lang.Chinese || l.configured == lang.English {
		return l.configured
	}
	return guess
}

// inNoLanguage is a bare slash command, or text with no letter.
var inNoLanguage = words.NewPattern(`^(?:/[\w@]+|\PL*)$`)

// OfMessage gives the language in which to answer a message.
func (l *Languages) OfMessage(caller sdk.Caller, text string) lang.Code {
	if caller.Owner && inNoLanguage.In(text) && l.ownersLast(caller.Agent) != "" {
		return l.Choose(l.ownersLast(caller.Agent))
	}
	return l.Choose(lang.Of(text))
}

// Note keeps the language of a message, if it is the owner's and shows one.
func (l *Languages) Note(caller sdk.Caller, text string) {
	isSame := (caller.Lang == lang.Chinese) == (l.ownersLast(caller.Agent) == lang.Chinese)
	if !caller.Owner || caller.Incognito || isSame || !words.HasSubstance(text) || text[0] == '/' {
		return
	}
	l.last.Store(caller.Agent, caller.Lang)
	_ = durable.WriteCache(l.file(caller.Agent), []byte(caller.Lang)) // The next message sets it again.
}

func (l *Languages) ownersLast(agent string) lang.Code {
	known, _ := l.last.Load(agent)
	if language, ok := known.(lang.Code); ok || !IsID(agent) {
		return language
	}
	stored, _ := durable.Read(l.file(agent)) // English will do.
	l.last.Store(agent, lang.Code(stored))
	return lang.Code(stored)
}

func (l *Languages) file(agent string) string {
	return sdk.Env{Root: l.root}.AgentDir(agent, "language")
}
