// Package tasks is the task-tree plugin: it splits a goal, has a model write and repair scripts, and closes a task only on evidence.
package tasks

import (
	"context"
	"path/filepath"

	kitjob "ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/kit/run/sandbox"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Config is the plugin's section of the config.
type Config struct {
	MaxDepth       int      `json:"max_depth,omitempty" jsonschema:"minimum=1,maximum=20,default=4" jsonschema_description:"The most levels in a tree, counting the goal."`
	MaxTries       int      `json:"max_tries,omitempty" jsonschema:"minimum=1,maximum=50,default=4" jsonschema_description:"The most attempts at one task."`
	MaxModelCalls  int      `json:"max_model_calls,omitempty" jsonschema:"minimum=1,maximum=10000,default=60" jsonschema_description:"The model calls after which a run pauses."`
	MaxTokens      int      `json:"max_tokens,omitempty" jsonschema:"minimum=16,maximum=200000,default=4096" jsonschema_description:"The longest reply to ask for."`
	TimeoutSeconds int      `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=86400,default=120" jsonschema_description:"Time after which a script or a check, and all that it started, is killed."`
	Python         string   `json:"python,omitempty" jsonschema_description:"The interpreter; by default the project's virtual environment, else python3."`
	Wrapper        []string `json:"wrapper,omitempty" jsonschema_description:"The words of a command that scripts and checks run inside, with {dir} for the work folder; or just bubblewrap."`
	PassEnv        []string `json:"pass_env,omitempty" jsonschema_description:"Environment variables that scripts and checks get, beyond the basic ones."`
}

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:          "task-tree",
		Groups:      map[string]string{"task": "Tasks that close only on a check"},
		Data:        []string{"ganglion/agents/{agent}/tasks"},
		RunsSecrets: true,
		Calls: []string{
			sdk.Complete.Name, sdk.Reach.Name, sdk.Notify.Name, sdk.Remind.Name, sdk.Progress.Name, sdk.Confirm.Name, sdk.ExecLimit.Name, notes.Log.Name, notes.Similar.Name, notes.Match.Name, notes.Lessons.Name,
			api.Run.Name, api.Resume.Name, // A phrase goes through the host, which applies OpenClaw's exec policy.
		},
		Start: func(env sdk.Env, config Config, host sdk.Host) (*service, error) {
			runner := sandbox.Runner{Inner: local.Runner{}, Wrapper: config.Wrapper, Hidden: env.Root, Readable: virtualEnvFolders}
			return &service{Group: kitjob.NewGroup(), env: env, config: config, host: host, runner: runner}, nil
		},
		Slash: slashCommands,
		Handlers: []sdk.Handler[*service]{
			handle(api.Run, (*call).run),
			handle(api.Add, (*call).add),
			handle(api.Next, (*call).next),
			handle(api.Done, (*call).done),
			handle(api.Show, (*call).show),
			handle(api.List, (*call).list),
			handle(api.Edit, (*call).edit),
			handle(api.Remove, (*call).remove),
			handle(api.Stop, (*call).stop),
			handle(api.Resume, (*call).resume),
			handle(api.Approve, (*call).approve),
			handle(api.Experience, (*call).experience),
			handle(api.Import, (*call).importExperience),
			handle(api.CarryOn, (*call).carryOn),

			handle(sdk.OnMessage, (*call).onMessage).At(-5).When("任务", "拆解", "task", "批准", "approve"),
			handle(sdk.OnTick, (*call).onTick),
			handle(sdk.OnForget, (*call).onForget),
			handle(sdk.OnCheckup, (*call).onCheckup),
		},
	})
}

type service struct {
	*kitjob.Group
	env    sdk.Env
	config Config
	host   sdk.Host
	runner run.Runner // For scripts and checks.
}

// call is the service for one caller.
type call struct {
	*service
	ctx    context.Context
	caller sdk.Caller
}

func handle[In, Out any](op sdk.Op[In, Out], method func(*call, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return method(&call{s, ctx, caller}, in)
	})
}

func (c *call) path(names ...string) string {
	return filepath.Join(c.env.AgentDir(c.caller.Agent, "tasks"), filepath.Join(names...))
}

func (c *call) say(text lang.Text) string { return text.In(c.caller.Lang) }
