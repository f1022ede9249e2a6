package loop

import (
	"time"

	"ganglion/kit/run/slurm"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/engine"
	"ganglion/plugins/autoresearch-loop/internal/plan"
)

// Config is the plugin's section of the config.
type Config struct {
	Repo                 string   `json:"repo,omitempty" jsonschema_description:"The repository for a run that names none."`
	VerifyCommand        string   `json:"verify_command,omitempty" jsonschema_description:"The command for a run that gives none."`
	ScopeGlobs           []string `json:"scope_globs,omitempty" jsonschema_description:"The files that may be edited; by default all."`
	ProtectGlobs         []string `json:"protect_globs,omitempty" jsonschema_description:"Files that may never be edited."`
	SetupCommand         string   `json:"setup_command,omitempty" jsonschema_description:"The command that prepares a new worktree, such as npm ci, in place of a copy of your ignored files."`
	Links                []string `json:"links,omitempty" jsonschema_description:"Ignored data to share with the worktree instead of copying it, wherever the repository has it. It is writable there."`
	MaxIterations        int      `json:"max_iterations,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"The most attempts in a run: 50, or as many as a budget of runs buys."`
	ConvergenceThreshold int      `json:"convergence_threshold,omitempty" jsonschema:"minimum=1,maximum=1000,default=3" jsonschema_description:"Attempts in a row that may break the verify, and passes in a row that end a run to make it pass."`
	Plateau              int      `json:"plateau,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"Attempts without a gain that end a run: 15, or no limit under a budget of runs."`
	MaxMinutes           float64  `json:"max_minutes,omitempty" jsonschema:"exclusiveMinimum=0,maximum=100000,default=720" jsonschema_description:"The most time that a run may work."`
	MaxTokens            int      `json:"max_tokens,omitempty" jsonschema:"minimum=0,default=0" jsonschema_description:"A run's token budget; 0 is none."`
	TimeoutSeconds       int      `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=604800" jsonschema_description:"Time after which a command and all that it started are killed: 300, or more after a slow baseline."`
	MaxRuns              int      `json:"max_runs,omitempty" jsonschema:"minimum=0,maximum=1000000,default=0" jsonschema_description:"A run's budget of verify runs; 0 leaves that to max_minutes."`
	MaxCost              float64  `json:"max_cost,omitempty" jsonschema:"minimum=0,default=0" jsonschema_description:"A run's budget for the model in US dollars; 0 is none."`
	Parallel             int      `json:"parallel,omitempty" jsonschema:"minimum=1,maximum=32,default=1" jsonschema_description:"Attempts in flight at once."`
	Runner               string   `json:"runner,omitempty" jsonschema:"enum=local,enum=slurm,default=local" jsonschema_description:"Where the verify, the guard and the holdout run."`
	Slurm                Slurm    `json:"slurm,omitzero" jsonschema_description:"What each job asks Slurm for."`
	AttemptMinutes       float64  `json:"attempt_minutes,omitempty" jsonschema:"exclusiveMinimum=0,maximum=59,default=30" jsonschema_description:"The time that the agent has for one edit."`
	MaxRepeats           int      `json:"max_repeats,omitempty" jsonschema:"minimum=0,maximum=1000,default=0" jsonschema_description:"The most readings of each edit; 0 leaves that to the test."`
	KeepSimpler          bool     `json:"keep_simpler,omitempty" jsonschema:"default=false" jsonschema_description:"Keep an edit that scores the same with fewer lines."`
	CommitEachSuccess    bool     `json:"commit_each_success,omitempty" jsonschema:"default=true" jsonschema_description:"false squashes the keeps at the end."`
	RevertOnFail         bool     `json:"revert_on_fail,omitempty" jsonschema:"default=true" jsonschema_description:"false goes on from a failed edit."`
	AllowExec            bool     `json:"allow_exec,omitempty" jsonschema:"default=false" jsonschema_description:"Give attempts in the Gateway the exec tool too, under OpenClaw's own policy."`
}

// Slurm is what each job asks for.
type Slurm struct {
	Partition string   `json:"partition,omitempty" jsonschema_description:"By default the cluster's own."`
	GPUs      int      `json:"gpus,omitempty" jsonschema:"minimum=0,maximum=64,default=0" jsonschema_description:"For each job. For a type of GPU, leave it out and give --gres in args."`
	Time      string   `json:"time,omitempty" jsonschema_description:"As sbatch takes it, such as 0:20:00; by default a little over the timeout."`
	Args      []string `json:"args,omitempty" jsonschema_description:"Other options of sbatch, such as --account=lab or --mem=32G."`
}

func (s Slurm) options() slurm.Options {
	return slurm.Options{Partition: s.Partition, GPUs: s.GPUs, Time: s.Time, Args: s.Args}
}

// defaults are the settings of a run that gives none of its own.
func (c Config) defaults() plan.Defaults {
	return plan.Defaults{
		Repo:   c.Repo,
		Verify: c.VerifyCommand,
		Settings: api.Settings{
			Scope:                c.ScopeGlobs,
			Protect:              c.ProtectGlobs,
			Links:                c.Links,
			Setup:                c.SetupCommand,
			MaxIterations:        c.MaxIterations,
			ConvergenceThreshold: c.ConvergenceThreshold,
			Plateau:              c.Plateau,
			MaxMinutes:           c.MaxMinutes,
			MaxTokens:            c.MaxTokens,
			MaxRuns:              c.MaxRuns,
			MaxCost:              c.MaxCost,
			Parallel:             c.Parallel,
			Runner:               c.Runner,
			Timeout:              c.TimeoutSeconds,
			MaxRepeats:           c.MaxRepeats,
			KeepSimpler:          c.KeepSimpler,
			CommitEachSuccess:    c.CommitEachSuccess,
			RevertOnFail:         c.RevertOnFail,
		},
	}
}

func (c Config) agentLimits() engine.AgentLimits {
	return engine.AgentLimits{AllowExec: c.AllowExec, Timeout: time.Duration(c.AttemptMinutes * float64(time.Minute))}
}
