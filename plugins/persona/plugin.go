// Package persona is the persona plugin: set-up, mood, understanding, judgement and style,
// each by code and each with an effect on the agent.
package persona

import (
	"time"

	"ganglion/kit/text/when"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/mood"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/receipts"
	"ganglion/plugins/persona/internal/setup"
	"ganglion/plugins/persona/internal/style"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const dataFolder = "ganglion/agents/{agent}/persona"

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:      "persona",
		Groups:  map[string]string{"persona": "The agent's name and manner"},
		Calls:   []string{sdk.Await.Name, sdk.Confirm.Name, sdk.Offers.Name, memory.Save.Name, memory.Correct.Name, memory.Forget.Name},
		Start:   start,
		Phrases: phrases,
		Slash: []sdk.Slash{
			{Name: "emotion", Op: api.State.Name, Summary: lang.T("Show the agent's mood", "查看情感状态")},
			{Name: "receipts", Op: api.ListReceipts.Name, Summary: lang.T("List the commands that really ran", "列出真正运行过的命令")},
		},
		Features: features,
		Data:     []string{dataFolder},
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(api.Init, (*service).init),
			sdk.Handle(api.Set, (*service).set),
			sdk.Handle(api.State, (*service).state),
			sdk.Handle(api.Analyze, (*service).analyze),
			sdk.Handle(api.Judge, (*service).judge),
			sdk.Handle(api.ListReceipts, (*service).listReceipts),

			// After memory-system, so that 记住 is never taken for an answer.
			sdk.Handle(sdk.OnMessage, (*service).onMessage).At(8),
			sdk.Handle(sdk.OnHeard, (*service).onHeard).IfUnanswered(),
			// Last, so that the standing preference is next to the request.
			sdk.Handle(sdk.OnPrompt, (*service).onPrompt).At(20),
			// An opening needs a style, and only the profile or the config can give one.
			sdk.Handle(sdk.OnSpeak, (*service).onSpeak).IfData(dataFolder + "/" + profile.File).OrSetting("output.style"),
			sdk.Handle(sdk.OnToolUse, (*service).onToolUse),
			sdk.Handle(sdk.OnCommand, (*service).onCommand),
			sdk.Handle(sdk.OnReply, (*service).onReply),
			sdk.Handle(sdk.OnSessionEnd, (*service).onSessionEnd),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
			sdk.Handle(sdk.OnImport, (*service).onImport),
		},
	})
}

type service struct {
	env    sdk.Env
	config Config
	host   sdk.Host
	zone   *time.Location

	profiles profile.Store
	moods    mood.Store
	receipts receipts.Log
	turns    receipts.Turns
	styles   style.Config
	guide    setup.Guide
}

func start(env sdk.Env, config Config, host sdk.Host) (*service, error) {
	zone, err := env.Location()
	folderOf := func(agent string) string { return env.AgentDir(agent, "persona") }
	s := &service{
		env:      env,
		config:   config,
		host:     host,
		zone:     zone,
		profiles: profile.Store{FolderOf: folderOf},
		moods:    mood.Store{FolderOf: folderOf},
		receipts: receipts.Log{FolderOf: folderOf},
		styles:   style.Config{Enabled: config.Output.Enabled, Default: config.Output.Style},
	}
	s.guide = setup.Guide{Profiles: s.profiles, Styles: s.styles, Host: host, Now: s.now}
	return s, err
}

func (s *service) now() time.Time { return time.Now().In(s.zone) }

// timeOrNow reads the time that an operation was given, if it was given one.
func (s *service) timeOrNow(text string) (time.Time, error) {
	if text == "" {
		return s.now(), nil
	}
	given, err := when.Parse(text, s.zone)
	return given.In(s.zone), err
}

// isOwnersChat reports whether the caller is the owner in a direct chat. Nobody else moves the mood, teaches a style or leaves receipts.
func isOwnersChat(caller sdk.Caller) bool { return caller.Owner && caller.Audience == sdk.Direct }

// mayKeep reports whether what the caller says or does may be stored.
func mayKeep(caller sdk.Caller) bool { return isOwnersChat(caller) && !caller.Incognito }
