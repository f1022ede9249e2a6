// Package persona is the persona plugin: set-up, mood, understanding, judgement and style, each by code and each with an effect on the agent.
package persona

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"ganglion/kit/text/when"
	notes "ganglion/plugins/experiment-notes/api"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Config is the plugin's section of the config.
type Config struct {
	Bootstrap struct {
		System
		Offer bool `json:"offer,omitempty" jsonschema:"default=true" jsonschema_description:"Offer it once, to an agent that has no identity."`
	} `json:"bootstrap,omitempty" jsonschema_description:"The guided set-up, and the identity that it gives the model."`
	Emotion   System `json:"emotion,omitempty" jsonschema_description:"Mood, energy, connection, stress and XP."`
	Input     System `json:"input,omitempty" jsonschema_description:"Intent, sentiment and dates, for emotion and corrections."`
	Cognition struct {
		System
		Guard bool `json:"guard,omitempty" jsonschema:"default=false" jsonschema_description:"Send destructive commands to OpenClaw's approval flow."`
	} `json:"cognition,omitempty" jsonschema_description:"Learning from feedback, pointing to task-tree, and the command guard."`
	Output struct {
		System
		Style       string `json:"style,omitempty" jsonschema:"enum=direct,enum=friendly,enum=formal,enum=casual,enum=technical" jsonschema_description:"The style, until the set-up or your feedback gives one."`
		FailureLine bool   `json:"failure_line,omitempty" jsonschema:"default=false" jsonschema_description:"Add a line under a reply whose last real command still fails."`
	} `json:"output,omitempty" jsonschema_description:"Style and receipts."`
}

// System is the switch of one of the five.
type System struct {
	Enabled bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"Whether it has any effect."`
}

var features = []sdk.Feature{
	{Name: "guard", Key: "cognition.guard", Question: lang.T("Ask you before the agent runs a destructive command? With nobody there to approve, it does not run.", "智能体运行危险命令前先请你批准吗？没人批准时命令不会运行。")},
	{Name: "failure-line", Key: "output.failure_line", Question: lang.T("Add a line under a reply whose last command failed?", "最后一条命令失败时，在回复下方加一行说明吗？")},
}

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:     "persona",
		Groups: map[string]string{"persona": "The agent's identity, mood and manner"},
		Calls:  []string{sdk.Confirm.Name, sdk.Offers.Name, memory.Save.Name, memory.Correct.Name, memory.Forget.Name, notes.Correction.Name},
		Start: func(env sdk.Env, config Config, host sdk.Host) (*service, error) {
			zone, err := env.Location()
			return &service{env: env, config: config, host: host, zone: zone, turns: map[string]*turn{}}, err
		},
		Slash:    slashCommands,
		Features: features,
		Data:     []string{"ganglion/agents/{agent}/persona"},
		Handlers: []sdk.Handler[*service]{
			handle(api.Init, (*call).init),
			handle(api.State, (*call).state),
			handle(api.Analyze, (*call).analyze),
			handle(api.Judge, (*call).judge),
			handle(api.ListReceipts, (*call).listReceipts),

			// After memory-system, so that 记住 is never taken for an answer.
			handle(sdk.OnMessage, (*call).onMessage).At(8),
			// Last, so that the standing preference is next to the request.
			handle(sdk.OnPrompt, (*call).onPrompt).At(20),
			handle(sdk.OnSpeak, (*call).onSpeak),
			handle(sdk.OnToolUse, (*call).onToolUse),
			handle(sdk.OnCommand, (*call).onCommand),
			handle(sdk.OnReply, (*call).onReply),
			handle(sdk.OnSessionEnd, (*call).onSessionEnd),
			handle(sdk.OnForget, (*call).onForget),
			handle(sdk.OnCheckup, (*call).onCheckup),
			handle(sdk.OnImport, (*call).onImport),
		},
	})
}

type service struct {
	env    sdk.Env
	config Config
	host   sdk.Host
	zone   *time.Location

	mu    sync.Mutex
	turns map[string]*turn // The owner's latest, by agent.
}

// call is the service for one caller, at one time.
type call struct {
	*service
	ctx    context.Context
	caller sdk.Caller
	now    time.Time
}

func handle[In, Out any](op sdk.Op[In, Out], method func(*call, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return method(&call{s, ctx, caller, time.Now().In(s.zone)}, in)
	})
}

func (c *call) setClock(text string) error {
	if text == "" {
		return nil
	}
	now, err := when.Parse(text, c.zone)
	c.now = now.In(c.zone)
	return err
}

func (c *call) path(name string) string {
	return filepath.Join(c.env.AgentDir(c.caller.Agent, "persona"), name)
}

func (c *call) say(text lang.Text) string { return text.In(c.caller.Lang) }

// withOwner is the owner in a direct chat. Nobody else moves the mood, teaches a style or leaves receipts.
func (c *call) withOwner() bool { return c.caller.Owner && c.caller.Audience == sdk.Direct }

func (c *call) mayKeep() bool { return c.withOwner() && !c.caller.Incognito }

func off(system string) error {
	return sdk.Fail(sdk.Disabled, lang.T("persona's %s is turned off", "persona 的 %s 已关闭", system), lang.T("Set persona.%s.enabled to true.", "请把 persona.%s.enabled 设为 true。", system))
}
