package loop

import (
	"time"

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
