package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// caller is the owner at a terminal. Under OpenClaw it is whoever asked, and a stranger when that is not known.
func (a *app) caller(via sdk.Route) (caller sdk.Caller, err error) {
	caller = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: via}
	switch shell := os.Getenv("OPENCLAW_SHELL"); {
	case shell == "exec":
		caller = execCaller(a.options.OpenClaw)
		caller.Via = sdk.ViaExec
	case inGateway(), os.Getenv("OPENCLAW_CLI") != "" && shell != "tui-local":
		// OpenClaw marks all that it starts. A shell of another runtime, such as Codex, gets that mark and no word of who asked.
		caller = sdk.Caller{Via: sdk.ViaExec}
	}
	caller.Agent = strings.ToLower(cmp.Or(a.agent, caller.Agent, "main"))
	caller.Lang = a.language
	caller.Dir, _ = os.Getwd() // A folder that is gone names no repository.
	if a.workspace != "" {
		caller.Workspace, err = config.Expand(a.workspace)
	} else if caller.Workspace == "" {
		caller.Workspace, err = a.options.OpenClaw.Workspace(caller.Agent)
	}
	return caller, err
}

// inGateway reads the mark that our entry leaves in the Gateway's environment.
func inGateway() bool { return os.Getenv("GANGLION_GATEWAY") != "" }

type channelContext struct {
	Sender, Chat struct {
		ID string `json:"id"`
	}
}

func execCaller(openclaw config.OpenClaw) sdk.Caller {
	var chat channelContext
	encodedChat := os.Getenv("OPENCLAW_CHANNEL_CONTEXT")
	if encodedChat != "" && json.Unmarshal([]byte(encodedChat), &chat) != nil {
		return sdk.Caller{}
	}
	// Our entry passes all that it knows. OpenClaw itself names no channel and no kind of chat.
	var known sdk.Caller
	err := json.Unmarshal([]byte(os.Getenv("GANGLION_CALLER")), &known)
	if err == nil && (encodedChat == "" || known.Sender == chat.Sender.ID) {
		return known
	}
	if encodedChat == "" {
		return callerFromNoChannel()
	}
	caller := sdk.Caller{Sender: chat.Sender.ID, Chat: chat.Chat.ID, Owner: openclaw.IsOwner("", chat.Sender.ID), Audience: sdk.Group}
	if caller.Sender != "" && caller.Sender == caller.Chat {
		caller.Audience = sdk.Direct
	}
	return caller
}

// callerFromNoChannel is for a turn that our entry did not see. With the skill alone there is no entry, and OpenClaw says only that
// it is neither a channel's turn nor a subagent's. The launcher leaves the Gateway's mark while a scheduled job runs,
// which leaves the owner's own clients.
func callerFromNoChannel() sdk.Caller {
	if inGateway() || os.Getenv("OPENCLAW_SUBAGENT_EXEC") != "" {
		return sdk.Caller{}
	}
	return sdk.Caller{Owner: true, Audience: sdk.Direct}
}

func localeLanguage() lang.Code {
	if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "zh") {
		return lang.Chinese
	}
	return lang.English
}
