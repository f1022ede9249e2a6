// Package loop is the autoresearch-loop plugin: a model edits, and this code measures, keeps or discards, and repeats.
package loop

import (
	"ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
)

// Config is the plugin's section of the config.
type Config struct {
	Repo                 string   `json:"repo,omitempty" jsonschema_description:"The repository for a run that names none."`
	VerifyCommand        string   `json:"verify_command,omitempty" jsonschema_description:"The command for a run that gives none."`
	ScopeGlobs           []string `json:"scope_globs,omitempty" jsonschema_description:"The files that may be edited; by default all."`
	ProtectGlobs         []string `json:"protect_globs,omitempty" jsonschema_description:"Files that may never be edited."`
	SetupCommand         string   `json:"setup_command,omitempty" jsonschema_description:"The command that prepares a new worktree, such as npm ci."`
	Links                []string `json:"links,omitempty" jsonschema_description:"Ignored files and folders to link into the worktree wherever the repository has them. They are writable."`
	MaxIterations        int      `json:"max_iterations,omitempty" jsonschema:"minimum=1,maximum=1000,default=50" jsonschema_description:"The most attempts in a run."`
	ConvergenceThreshold int      `json:"convergence_threshold,omitempty" jsonschema:"minimum=1,maximum=1000,default=3" jsonschema_description:"Attempts in a row that may break the verify, and passes in a row that end a run to make it pass."`
	Plateau              int      `json:"plateau,omitempty" jsonschema:"minimum=1,maximum=1000,default=15" jsonschema_description:"Attempts without a gain that end a run."`
	MaxMinutes           float64  `json:"max_minutes,omitempty" jsonschema:"exclusiveMinimum=0,maximum=100000,default=720" jsonschema_description:"The most time that a run may work."`
	MaxTokens            int      `json:"max_tokens,omitempty" jsonschema:"minimum=0,default=0" jsonschema_description:"A run's token budget; 0 is none."`
	TimeoutSeconds       int      `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=604800,default=300" jsonschema_description:"Time after which a command and all that it started are killed."`
	AttemptMinutes       float64  `json:"attempt_minutes,omitempty" jsonschema:"exclusiveMinimum=0,maximum=59,default=30" jsonschema_description:"The time that the agent has for one edit."`
	MaxRepeats           int      `json:"max_repeats,omitempty" jsonschema:"minimum=0,maximum=1000,default=0" jsonschema_description:"The most readings of each edit; 0 leaves that to the test."`
	KeepSimpler          bool     `json:"keep_simpler,omitempty" jsonschema:"default=false" jsonschema_description:"Keep an edit that scores the same with fewer lines."`
	CommitEachSuccess    bool     `json:"commit_each_success,omitempty" jsonschema:"default=true" jsonschema_description:"false squashes the keeps at the end."`
	RevertOnFail         bool     `json:"revert_on_fail,omitempty" jsonschema:"default=true" jsonschema_description:"false goes on from a failed edit."`
	AllowExec            bool     `json:"allow_exec,omitempty" jsonschema:"default=false" jsonschema_description:"Give attempts in the Gateway the exec tool too, under OpenClaw's own policy."`
}

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:          "autoresearch-loop",
		Groups:      map[string]string{"loop": "Edit, verify, keep or discard, in a git worktree"},
		Data:        []string{"ganglion/agents/{agent}/loops"},
		RunsSecrets: true,
		Calls: []string{
			sdk.RunAgent.Name, sdk.Reach.Name, sdk.Notify.Name, sdk.Remind.Name, sdk.Progress.Name, notes.Similar.Name, notes.Match.Name, notes.Log.Name,
			api.Start.Name, api.Apply.Name, // A phrase goes through the host, which applies OpenClaw's exec policy.
		},
		Start: func(env sdk.Env, config Config, host sdk.Host) (*service, error) {
			return &service{Group: job.NewGroup(), env: env, config: config, host: host, runner: local.Runner{}}, nil
		},
		Slash: slashCommands,
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(api.Start, (*service).start),
			sdk.Handle(api.Begin, (*service).begin),
			sdk.Handle(api.Step, (*service).step),
			sdk.Handle(api.Stop, (*service).stop),
			sdk.Handle(api.Status, (*service).status),
			sdk.Handle(api.Summary, (*service).summary),
			sdk.Handle(api.Resume, (*service).resume),
			sdk.Handle(api.Apply, (*service).apply),
			sdk.Handle(api.List, (*service).list),
			sdk.Handle(api.Show, (*service).show),
			sdk.Handle(api.Export, (*service).export),
			sdk.Handle(api.MakePage, (*service).page),
			sdk.Handle(api.Clean, (*service).clean),

			sdk.Handle(sdk.OnMessage, (*service).onMessage).At(5).When("迭代", "循环", "跑起来", "research", "iterating"),
			sdk.Handle(sdk.OnTick, (*service).onTick),
			sdk.Handle(sdk.OnImport, (*service).onImport),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
		},
	})
}

type service struct {
	*job.Group
	env    sdk.Env
	config Config
	host   sdk.Host
	runner run.Runner // For the set-up, the verify, the guard and the holdout.
}
