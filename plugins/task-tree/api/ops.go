// Package api is what other plugins may import of task-tree: its operations and their types.
package api

import (
	"time"

	"ganglion/sdk"
)

const terminal = sdk.CLI | sdk.MCP

// The operations. All are the owner's.
var (
	Run = sdk.Op[RunInput, Outcome]{
		Name:         "task.run",
		Summary:      "Split a goal; write and repair scripts",
		Surfaces:     sdk.Everywhere,
		Arg:          "goal",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Approve:      []string{"check", "yes"},
		Advertise:    []string{"goal", "check"},
		Examples: []string{
			`task run "把 sales.csv 按月汇总到 out.csv" --check "test -s out.csv" --agent-cmd "my-model"`,
			"task run t3 --yes --verbose",
		},
	}
	Add = sdk.Op[AddInput, Task]{
		Name:     "task.add",
		Summary:  "Track a task",
		Surfaces: sdk.Everywhere, Effect: sdk.Adds,
		Arg:       "title",
		OwnerOnly: true,
		Approve:   []string{"check"},
		Advertise: []string{"title", "parent", "check"},
		Examples: []string{
			`task add "Publish the report" --check "test -s report.pdf"`,
			`task add 画图 --parent t1 --after t2`,
		},
	}
	Next = sdk.Op[Within, Offer]{
		Name:    "task.next",
		Summary: "What is ready", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Adds,
		Arg:       "id",
		OwnerOnly: true,
		Advertise: []string{},
		Examples:  []string{"task next"},
	}
	Done = sdk.Op[Named, Outcome]{
		Name:         "task.done",
		Summary:      "Check and close",
		Surfaces:     sdk.Everywhere,
		Arg:          "id",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Examples:     []string{"task done t2"},
	}
	Show = sdk.Op[Named, Task]{
		Name:     "task.show",
		Summary:  "Evidence",
		Surfaces: sdk.Everywhere, Effect: sdk.Adds,
		Arg:       "id",
		OwnerOnly: true,
		Examples:  []string{"task show t1"},
	}
	List = sdk.Op[ListInput, Tasks]{
		Name:     "task.list",
		Summary:  "Show the tree",
		Surfaces: terminal, Effect: sdk.Adds,
		OwnerOnly: true,
		Examples:  []string{"task list --all"},
	}
	Edit = sdk.Op[EditInput, Task]{
		Name:     "task.edit",
		Summary:  "Change a task's title, check or dependencies, or reopen it",
		Surfaces: terminal, Effect: sdk.Changes,
		Arg:          "id",
		RunsCommands: true,
		Examples:     []string{"task edit t3 --after t2", "task edit t3 --reopen"},
	}
	Remove = sdk.Op[Named, Removed]{
		Name:     "task.remove",
		Summary:  "Delete a task and all below it",
		Surfaces: terminal, Effect: sdk.Changes,
		Arg:       "id",
		OwnerOnly: true,
		Examples:  []string{"task remove t3"},
	}
	Stop = sdk.Op[Within, Tasks]{
		Name:    "task.stop",
		Summary: "Stop", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes,
		Arg:       "id",
		OwnerOnly: true,
		Advertise: []string{},
		Examples:  []string{"task stop"},
	}
	Resume = sdk.Op[ResumeInput, Outcome]{
		Name:         "task.resume",
		Summary:      "Go on with a run, without redoing what is done",
		Surfaces:     terminal,
		Arg:          "id",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Examples:     []string{"task resume", "task resume t1 --retry"},
	}
	Approve = sdk.Op[ApproveInput, Outcome]{
		Name:         "task.approve",
		Summary:      "Run the code that is waiting, and go on",
		Surfaces:     terminal,
		Arg:          "code",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
		Examples:     []string{"task approve 3fa2c1"},
	}
	Experience = sdk.Op[ExperienceInput, Lessons]{
		Name:      "task.experience",
		Summary:   "Print what runs have learned",
		Surfaces:  terminal,
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"task experience"},
	}
	Import = sdk.Op[ImportInput, Imported]{
		Name:      "task.import",
		Summary:   "Bring in a plain-text experience.txt",
		Surfaces:  sdk.CLI,
		Arg:       "file",
		ArgIsFile: true,
		OwnerOnly: true,
		Timeout:   10 * time.Minute,
		Examples:  []string{"task import experience.txt"},
	}
	// CarryOn is for heartbeat. It works on the first open goal that nobody has stopped.
	CarryOn = sdk.Op[CarryOnInput, Carried]{
		Name:         "task.carry_on",
		Summary:      "Work on an open goal",
		RunsCommands: true,
		Timeout:      sdk.NoTimeout,
	}
)

// Driving is how a run is watched and allowed.
type Driving struct {
	Yes     bool `json:"yes,omitempty" jsonschema_description:"Run this goal's generated code without asking."`
	Verbose bool `json:"verbose,omitempty" jsonschema_description:"Show every prompt and reply."`
}

// RunInput is the input of Run.
type RunInput struct {
	Goal  string `json:"goal" jsonschema:"minLength=1,maxLength=4000" jsonschema_description:"What to achieve, or the id of a task."`
	Check string `json:"check,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"A command that passes only when the goal is reached."`
	Dir   string `json:"dir,omitempty" jsonschema_description:"The work folder; by default the one that you are in, and in chat the workspace."`
	Driving
}

// AddInput is the input of Add.
type AddInput struct {
	Title  string   `json:"title" jsonschema:"minLength=1,maxLength=4000" jsonschema_description:"What is to be done."`
	Parent string   `json:"parent,omitempty" jsonschema_description:"The id of the task that this is a part of."`
	Check  string   `json:"check,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"A command that passes only when it is done."`
	After  []string `json:"after,omitempty" jsonschema:"maxItems=100" jsonschema_description:"The id of a task that must be done first; repeat it for more."`
	Dir    string   `json:"dir,omitempty" jsonschema_description:"The work folder; by default its parent's, or the one that you are in."`
}

// Named names a task.
type Named struct {
	ID string `json:"id" jsonschema:"minLength=1" jsonschema_description:"The task's id."`
}

// Within narrows an operation to one task and those below it.
type Within struct {
	ID string `json:"id,omitempty" jsonschema_description:"A task's id; by default all of them."`
}

// ListInput is the input of List.
type ListInput struct {
	All bool `json:"all,omitempty" jsonschema_description:"Also the goals that are done."`
}

// EditInput is the input of Edit.
type EditInput struct {
	Named
	Title  string   `json:"title,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"A new title."`
	Check  *string  `json:"check,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"A new check; empty for none."`
	After  []string `json:"after,omitempty" jsonschema:"maxItems=100" jsonschema_description:"One more task that must be done first."`
	Reopen bool     `json:"reopen,omitempty" jsonschema_description:"Make a done or blocked task open, with fresh tries."`
}

// ResumeInput is the input of Resume.
type ResumeInput struct {
	ID    string `json:"id,omitempty" jsonschema_description:"A task's id; by default the latest run that is unfinished."`
	Retry bool   `json:"retry,omitempty" jsonschema_description:"Give its blocked tasks fresh tries."`
	Driving
}

// ApproveInput is the input of Approve.
type ApproveInput struct {
	Code string `json:"code" jsonschema:"minLength=1" jsonschema_description:"The approval code that was shown with the script."`
	Driving
}

// ExperienceInput is the input of Experience.
type ExperienceInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=50" jsonschema_description:"The most to give."`
}

// ImportInput is the input of Import.
type ImportInput struct {
	File string `json:"file" jsonschema:"minLength=1" jsonschema_description:"One lesson a line, or in <error> and <msg> tags; - for standard input."`
}

// CarryOnInput is the input of CarryOn. With no model calls, it only says whether there is a goal.
type CarryOnInput struct {
	ModelCalls int `json:"model_calls"`
}
