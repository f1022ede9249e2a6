// Package api is what other plugins may import of autoresearch-loop: its operations and their types.
package api

import (
	"time"

	"ganglion/sdk"
)

const terminal = sdk.CLI | sdk.MCP

// The operations. All are the owner's.
var (
	Start = sdk.Op[StartInput, Ended]{
		Name:         "loop.start",
		Summary:      "Iterate until a limit",
		Surfaces:     sdk.Everywhere,
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Approve:      []string{"goal"},
		Advertise:    []string{"goal", "verify", "repo", "metric", "direction"},
		Examples: []string{
			`loop start --goal 优化性能瓶颈 --verify "make bench" --agent-cmd "my-agent --edit"`,
			`loop start --goal "fix the tests" --verify "pytest -q"`,
			`loop start --goal "lower val_bpb" --verify "uv run train.py" --max-runs 130 --parallel 4 --runner slurm`,
		},
	}
	Begin = sdk.Op[StartInput, Ended]{
		Name:         "loop.begin",
		Summary:      "Start a run in which you make the edits; gives the worktree and a brief",
		Surfaces:     terminal,
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Examples:     []string{`loop begin --goal "speed up the parser" --verify "npm run bench"`},
	}
	Step = sdk.Op[StepInput, Ended]{
		Name:         "loop.step",
		Summary:      "Judge your edits in the worktree; gives the next brief",
		Surfaces:     terminal,
		Arg:          "id",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Examples:     []string{`loop step --summary "cache the lookup table"`},
	}
	Stop = sdk.Op[Which, Run]{
		Name:    "loop.stop",
		Summary: "Stop", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes,
		Arg:       "id",
		OwnerOnly: true,
		Advertise: []string{"id"},
		Examples:  []string{"loop stop"},
	}
	Steer = sdk.Op[SteerInput, Run]{
		Name:      "loop.steer",
		Summary:   "Give a run guidance, an idea or new limits while it goes on",
		Surfaces:  terminal,
		Arg:       "text",
		OwnerOnly: true,
		Approve:   []string{"text", "idea"}, // They lead to code that the verify runs.
		Examples:  []string{`loop steer "try the cache first"`, `loop steer --idea "a cosine schedule"`, "loop steer --max-runs 200"},
	}
	Status = sdk.Op[Which, Run]{
		Name:    "loop.status",
		Summary: "Results so far", Plain: true,
		Surfaces:  sdk.Everywhere,
		Arg:       "id",
		OwnerOnly: true,
		ReadOnly:  true,
		Advertise: []string{"id"},
		Examples:  []string{"loop status"},
	}
	Summary = sdk.Op[Which, Report]{
		Name:      "loop.summary",
		Summary:   "Show a run with every attempt",
		Surfaces:  terminal,
		Arg:       "id",
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"loop summary"},
	}
	Resume = sdk.Op[ResumeInput, Ended]{
		Name:         "loop.resume",
		Summary:      "Go on with a run that was interrupted",
		Surfaces:     terminal,
		Arg:          "id",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Examples:     []string{"loop resume", "loop resume --reopen --max-iterations 100"},
	}
	Apply = sdk.Op[ApplyInput, Run]{
		Name:         "loop.apply",
		Summary:      "Merge into the user's branch",
		Surfaces:     sdk.Everywhere,
		Arg:          "id",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Approve:      []string{"force"},
		Advertise:    []string{"id"},
		Examples:     []string{"loop apply", "loop apply --skip 7"},
	}
	List = sdk.Op[sdk.None, Runs]{
		Name:      "loop.list",
		Summary:   "List the runs, newest first",
		Surfaces:  terminal,
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"loop list"},
	}
	Show = sdk.Op[ShowInput, Shown]{
		Name:      "loop.show",
		Summary:   "Show one attempt's diff and receipt, kept or not",
		Surfaces:  terminal,
		Arg:       "id",
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"loop show --iteration 3"},
	}
	Export = sdk.Op[Which, Table]{
		Name:      "loop.export",
		Summary:   "Print a run's history as TSV",
		Surfaces:  sdk.CLI,
		Arg:       "id",
		RawOutput: true,
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"loop export > results.tsv"},
	}
	MakePage = sdk.Op[Which, Page]{
		Name:      "loop.report",
		Summary:   "Print a run as one HTML page, with its chart, diffs and receipts",
		Surfaces:  sdk.CLI,
		Arg:       "id",
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"loop report > report.html"},
	}
	Clean = sdk.Op[ForceInput, Run]{
		Name:     "loop.clean",
		Summary:  "Remove an ended run's worktree, and its branch once that is merged",
		Surfaces: terminal, Effect: sdk.Changes,
		Arg:       "id",
		OwnerOnly: true,
		Timeout:   10 * time.Minute,
		Examples:  []string{"loop clean"},
	}
)

// StartInput is the input of Start and Begin. What it leaves out comes from the config.
type StartInput struct {
	Goal      string `json:"goal" jsonschema:"minLength=1,maxLength=2000" jsonschema_description:"What to achieve."`
	Verify    string `json:"verify,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"The command that judges each edit; verify_command in the config by default."`
	Repo      string `json:"repo,omitempty" jsonschema_description:"A folder in the git repository; by default the one that you are in, else repo in the config, else the last one used."`
	Metric    string `json:"metric,omitempty" jsonschema:"maxLength=200" jsonschema_description:"A name that the verify prints with a number, a benchmark or its unit, or wall_ms."`
	Direction string `json:"direction,omitempty" jsonschema:"enum=min,enum=max" jsonschema_description:"Which way the metric is better; by default read from its name and the goal."`
	Pattern   string `json:"pattern,omitempty" jsonschema:"maxLength=500" jsonschema_description:"A regular expression whose first group is the metric."`

	Scope    []string `json:"scope,omitempty" jsonschema:"maxItems=100" jsonschema_description:"A glob of files that may be edited; repeat it for more."`
	Protect  []string `json:"protect,omitempty" jsonschema:"maxItems=100" jsonschema_description:"A glob of files that may not be edited; repeat it for more."`
	Link     []string `json:"link,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Ignored data to share with the worktree instead of copying it. It is writable there; repeat it for more."`
	Setup    string   `json:"setup,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"A command that prepares a new worktree, in place of a copy of your ignored files."`
	Guard    string   `json:"guard,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"A command that must also pass for an edit to be kept; by default the project's tests, if the verify runs none."`
	Holdout  string   `json:"holdout,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"A command that is run only at the end, and that the model is not told of."`
	Bound    []string `json:"bound,omitempty" jsonschema:"maxItems=20" jsonschema_description:"A limit on another number that the verify prints, such as peak_vram_mb<40GB; repeat it for more."`
	Parallel int      `json:"parallel,omitempty" jsonschema:"minimum=1,maximum=32" jsonschema_description:"Attempts in flight at once."`
	Runner   string   `json:"runner,omitempty" jsonschema:"enum=local,enum=slurm" jsonschema_description:"Where the verify, the guard and the holdout run."`

	MaxIterations        int     `json:"max_iterations,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"The most attempts."`
	ConvergenceThreshold int     `json:"convergence_threshold,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"Attempts in a row that may break the verify, and passes in a row that end a run to make it pass."`
	Plateau              int     `json:"plateau,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"Attempts without a gain that end the run."`
	MaxMinutes           float64 `json:"max_minutes,omitempty" jsonschema:"exclusiveMinimum=0,maximum=100000" jsonschema_description:"The most time that the run may work."`
	MaxTokens            int     `json:"max_tokens,omitempty" jsonschema:"minimum=1" jsonschema_description:"The model's token budget."`
	MaxRuns              int     `json:"max_runs,omitempty" jsonschema:"minimum=1,maximum=1000000" jsonschema_description:"The budget of verify runs, with the baseline's."`
	MaxCost              float64 `json:"max_cost,omitempty" jsonschema:"exclusiveMinimum=0" jsonschema_description:"The model's budget in US dollars, where OpenClaw knows its price."`
	Timeout              int     `json:"timeout,omitempty" jsonschema:"minimum=1,maximum=604800" jsonschema_description:"Seconds after which a command and all that it started are killed; by default it follows the baseline."`
	MaxRepeats           int     `json:"max_repeats,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"The most readings of each edit, for a slow verify. The summary then says what a keep is worth."`
	KeepSimpler          *bool   `json:"keep_simpler,omitempty" jsonschema_description:"Keep an edit that scores the same with fewer lines."`
	CommitEachSuccess    *bool   `json:"commit_each_success,omitempty" jsonschema_description:"With =false, squash the keeps at the end."`
	RevertOnFail         *bool   `json:"revert_on_fail,omitempty" jsonschema_description:"With =false, go on from a failed edit."`
}

// Which names a run.
type Which struct {
	ID   string `json:"id,omitempty" jsonschema_description:"The run's id; by default this repository's latest."`
	Repo string `json:"repo,omitempty" jsonschema_description:"A folder in the repository; by default the one that you are in."`
}

// StepInput is the input of Step.
type StepInput struct {
	Which
	Summary string `json:"summary,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"What you changed, in a line."`
}

// ResumeInput is the input of Resume.
type ResumeInput struct {
	Which
	Reopen        bool `json:"reopen,omitempty" jsonschema_description:"Go on with a run that has ended or was stopped, with its budgets renewed."`
	MaxIterations int  `json:"max_iterations,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"A new limit, counting the attempts so far."`
}

// SteerInput is the input of Steer. A limit counts what has been used so far.
type SteerInput struct {
	Which
	Text  string   `json:"text,omitempty" jsonschema:"maxLength=500" jsonschema_description:"Guidance for every later brief."`
	Idea  []string `json:"idea,omitempty" jsonschema:"maxItems=30" jsonschema_description:"An idea for one attempt, ahead of the model's own; repeat it for more."`
	Clear bool     `json:"clear,omitempty" jsonschema_description:"First drop the earlier guidance and ideas."`

	MaxIterations int     `json:"max_iterations,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"The most attempts."`
	Plateau       int     `json:"plateau,omitempty" jsonschema:"minimum=1,maximum=1000" jsonschema_description:"Attempts without a gain that end the run."`
	MaxRuns       int     `json:"max_runs,omitempty" jsonschema:"minimum=1,maximum=1000000" jsonschema_description:"The budget of verify runs."`
	MaxMinutes    float64 `json:"max_minutes,omitempty" jsonschema:"exclusiveMinimum=0,maximum=100000" jsonschema_description:"The most time that the run may work."`
	MaxTokens     int     `json:"max_tokens,omitempty" jsonschema:"minimum=1" jsonschema_description:"The model's token budget."`
	MaxCost       float64 `json:"max_cost,omitempty" jsonschema:"exclusiveMinimum=0" jsonschema_description:"The model's budget in US dollars."`
}

// ApplyInput is the input of Apply.
type ApplyInput struct {
	Which
	Force bool  `json:"force,omitempty" jsonschema_description:"Go ahead despite a failed holdout, or no gain left after a skip."`
	Skip  []int `json:"skip,omitempty" jsonschema:"maxItems=100" jsonschema_description:"A keep to leave out, by its attempt's number; repeat it for more. The rest is measured again."`
}

// ForceInput is the input of Clean.
type ForceInput struct {
	Which
	Force bool `json:"force,omitempty" jsonschema_description:"Go ahead despite unsaved edits in the worktree."`
}

// ShowInput is the input of Show.
type ShowInput struct {
	Which
	Iteration int `json:"iteration,omitempty" jsonschema:"minimum=1" jsonschema_description:"The attempt's number; the last by default."`
}
