// Package api is what other plugins may import of heartbeat: its operations and their types.
package api

import (
	"time"

	"ganglion/sdk"
)

const terminal = sdk.CLI | sdk.MCP

// The operations on jobs, reports and skills. All are the owner's.
var (
	Tick = sdk.Op[TickInput, Ticked]{
		Name: "heartbeat.tick", Summary: "Run what is due",
		Surfaces: terminal, RunsCommands: true, Timeout: sdk.NoTimeout,
		Examples: []string{"heartbeat tick", "heartbeat tick --job learning"},
	}
	Status = sdk.Op[At, Overview]{
		Name: "heartbeat.status", Summary: "List jobs",
		Surfaces: sdk.Everywhere, OwnerOnly: true, ReadOnly: true, Advertise: []string{},
		Examples: []string{"heartbeat status"},
	}
	Add = sdk.Op[Job, Changed]{
		Name: "heartbeat.add", Summary: "Schedule a prompt or command",
		Surfaces: sdk.Everywhere, Arg: "name", RunsCommands: true,
		Approve: []string{"name"}, Foresee: "heartbeat.foresee", Advertise: []string{"name", "schedule", "prompt", "command", "check"},
		Examples: []string{
			`heartbeat add 备份 --schedule "每天 2:30" --command ./backup.sh --check "test -s backup.tgz"`,
			`heartbeat add inbox --schedule 2h --prompt "Tell me of urgent mail" --if "test -s ~/mail/new"`,
		},
	}
	Foresee = sdk.Op[Job, sdk.Question]{Name: "heartbeat.foresee", Summary: "Say what adding a job would allow", OwnerOnly: true, ReadOnly: true}
	Remove  = sdk.Op[Named, Changed]{
		Name: "heartbeat.remove", Summary: "Delete a job", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes, Arg: "name", OwnerOnly: true,
		Examples: []string{"heartbeat remove inbox"},
	}
	Pause = sdk.Op[Named, Changed]{
		Name: "heartbeat.pause", Summary: "Keep a job from running",
		Surfaces: terminal, Effect: sdk.Changes, Arg: "name", OwnerOnly: true,
		Examples: []string{"heartbeat pause inbox"},
	}
	Resume = sdk.Op[Named, Changed]{
		Name: "heartbeat.resume", Summary: "Let a paused, blocked or failing job run again, as it now reads",
		Surfaces: terminal, Arg: "name", RunsCommands: true,
		Examples: []string{"heartbeat resume inbox"},
	}
	Import = sdk.Op[ImportInput, Changed]{
		Name: "heartbeat.import", Summary: "Copy the jobs of a HEARTBEAT.md",
		Surfaces: sdk.CLI, Arg: "file", ArgIsFile: true, RunsCommands: true, Timeout: sdk.NoTimeout,
		Examples: []string{"heartbeat import", "heartbeat import notes/HEARTBEAT.md --dry-run"},
	}
	MakeReport = sdk.Op[ReportInput, Report]{
		Name: "heartbeat.report", Summary: "Give the day's brief, or the week's report", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Adds, OwnerOnly: true, Advertise: []string{"weekly"},
		Examples: []string{"heartbeat report", "heartbeat report --weekly"},
	}
	History = sdk.Op[HistoryInput, Ticked]{
		Name: "heartbeat.history", Summary: "List past runs with their receipts",
		Surfaces: terminal, Arg: "job", OwnerOnly: true, ReadOnly: true,
		Examples: []string{"heartbeat history learning"},
	}
	ListProposals = sdk.Op[sdk.None, Proposals]{
		Name: "heartbeat.proposals", Summary: "List the open to-dos and proposals",
		Surfaces: terminal, OwnerOnly: true, ReadOnly: true,
		Examples: []string{"heartbeat proposals"},
	}
	Accept = sdk.Op[ProposalID, Changed]{
		Name: "heartbeat.accept", Summary: "Carry out a proposal, or tick off a to-do",
		Surfaces: sdk.CLI, Arg: "id", OwnerOnly: true, Timeout: 10 * time.Minute,
		Examples: []string{"heartbeat accept p_3fa2c1"},
	}
	Dismiss = sdk.Op[ProposalID, Changed]{
		Name: "heartbeat.dismiss", Summary: "Drop a proposal, which is then not made again",
		Surfaces: terminal, Effect: sdk.Changes, Arg: "id", OwnerOnly: true,
		Examples: []string{"heartbeat dismiss p_3fa2c1"},
	}

	ListSkills = sdk.Op[SkillsInput, SkillList]{
		Name: "skills.list", Summary: "List the installed skills by category, with what each lacks",
		Surfaces: terminal, OwnerOnly: true, ReadOnly: true,
		Examples: []string{"skills list", "skills list --category coding"},
	}
	SimilarSkills = sdk.Op[SimilarInput, SkillRanking]{
		Name: "skills.similar", Summary: "Rank the skills by a request, or by another skill",
		Surfaces: terminal, Arg: "text", OwnerOnly: true, ReadOnly: true,
		Examples: []string{"skills similar github", `skills similar "turn a recording into text"`},
	}
	UnusedSkills = sdk.Op[sdk.None, SkillRanking]{
		Name: "skills.unused", Summary: "List the skills never seen in use that bear on your topics, memories and commands",
		Surfaces: terminal, OwnerOnly: true, ReadOnly: true,
		Examples: []string{"skills unused"},
	}
)

// Job is one of the user's own jobs: a command, or a prompt for the model.
type Job struct {
	Name     string `json:"name" jsonschema:"minLength=1,maxLength=80" jsonschema_description:"The job's name."`
	Schedule string `json:"schedule" jsonschema:"minLength=1,maxLength=200" jsonschema_description:"Such as 30m, daily 09:00, 每周日 10:00, or a cron line."`
	Prompt   string `json:"prompt,omitempty" jsonschema:"maxLength=20000" jsonschema_description:"What the model is to do."`
	Command  string `json:"command,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"The command to run, in place of a prompt."`
	If       string `json:"if,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"A command that runs first. If it fails, the job is skipped at no cost."`
	Check    string `json:"check,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"A command that must pass afterwards for the job to be done."`
	Dir      string `json:"dir,omitempty" jsonschema_description:"Where it runs; the agent's workspace by default."`
	Timeout  int    `json:"timeout,omitempty" jsonschema:"minimum=1,maximum=86400" jsonschema_description:"Seconds for each of its steps."`
}

// At stands in for the clock.
type At struct {
	Now string `json:"now,omitempty" jsonschema_description:"Act as if it were this time."`
}

// TickInput is the input of Tick.
type TickInput struct {
	At
	Job string `json:"job,omitempty" jsonschema_description:"Run this job alone, due or not."`
}

// Named names a job.
type Named struct {
	Name string `json:"name" jsonschema:"minLength=1" jsonschema_description:"The job's name."`
}

// ImportInput is the input of Import.
type ImportInput struct {
	File   string `json:"file,omitempty" jsonschema_description:"The checklist; by default HEARTBEAT.md in the workspace."`
	DryRun bool   `json:"dry_run,omitempty" jsonschema_description:"Show the jobs, and change nothing."`
	Yes    bool   `json:"yes,omitempty" jsonschema_description:"Start every job without asking, the doubtful ones too."`
}

// ReportInput is the input of MakeReport.
type ReportInput struct {
	At
	Weekly bool `json:"weekly,omitempty" jsonschema_description:"Cover the last seven days, beside the seven before."`
}

// HistoryInput is the input of History.
type HistoryInput struct {
	Job   string `json:"job,omitempty" jsonschema_description:"A job's name; all by default."`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=10000,default=20" jsonschema_description:"The most runs to give."`
}

// ProposalID names a proposal.
type ProposalID struct {
	ID string `json:"id" jsonschema:"minLength=1" jsonschema_description:"The proposal's id."`
}

// SkillsInput is the input of ListSkills.
type SkillsInput struct {
	Category string `json:"category,omitempty" jsonschema:"enum=coding,enum=messaging,enum=notes,enum=planning,enum=media,enum=devices,enum=web,enum=data,enum=agent,enum=other" jsonschema_description:"Only this category."`
}

// SimilarInput is the input of SimilarSkills.
type SimilarInput struct {
	Text  string `json:"text" jsonschema:"minLength=1,maxLength=50000" jsonschema_description:"A request, or a skill's name."`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=5" jsonschema_description:"The most results to give."`
}
