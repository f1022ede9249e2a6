// Package api is what other plugins may import of persona: its operations and their types.
package api

import "ganglion/sdk"

const terminal = sdk.CLI | sdk.MCP

// The operations. Only Set is a tool of the agent's, since persona acts through hooks.
var (
	Init = sdk.Op[InitInput, Setup]{
		Name:     "persona.init",
		Summary:  "Set up the agent's name and manner, by questions or by flags",
		Surfaces: terminal, Effect: sdk.Changes,
		OwnerOnly: true,
		Timeout:   sdk.NoTimeout,
		Examples:  []string{"persona init", "persona init --name 小竹 --style friendly --detail brief", "persona init --reset"},
	}
	Set = sdk.Op[SetInput, Setup]{
		Name:     "persona.set",
		Summary:  "Change the agent's name, what it calls you, or its manner",
		Plain:    true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes,
		OwnerOnly: true,
		Examples:  []string{"persona set --name 大白 --user 老王", `persona set --manner "温柔一点，像朋友一样"`},
	}
	State = sdk.Op[StateInput, Standing]{
		Name:      "persona.state",
		Summary:   "Show the mood, its history and the profile",
		Surfaces:  terminal,
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"persona state"},
	}
	Analyze = sdk.Op[AnalyzeInput, Analysis]{
		Name:     "persona.analyze",
		Summary:  "Show a message's intent, sentiment and entities",
		Surfaces: terminal,
		Arg:      "text",
		ReadOnly: true,
		Examples: []string{`persona analyze "明天下午三点体检"`},
	}

	Judge = sdk.Op[JudgeInput, Judgement]{
		Name:      "persona.judge",
		Summary:   "Say whether the guard would ask about a command, without running it",
		Surfaces:  terminal,
		Arg:       "command",
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{`persona judge "git push --force"`},
	}
	ListReceipts = sdk.Op[ReceiptsInput, Receipts]{
		Name:      "persona.receipts",
		Summary:   "List the commands that the agent really ran, with their exit codes",
		Surfaces:  terminal,
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"persona receipts"},
	}
)

// Profile is who the agent is, and how it should work. An empty field has not been set.
type Profile struct {
	Name        string `json:"name,omitempty" jsonschema:"maxLength=40" jsonschema_description:"The agent's name."`
	Role        string `json:"role,omitempty" jsonschema:"maxLength=80" jsonschema_description:"Its role."`
	Emoji       string `json:"emoji,omitempty" jsonschema:"maxLength=16" jsonschema_description:"Its emoji."`
	User        string `json:"user,omitempty" jsonschema:"maxLength=40" jsonschema_description:"What it calls you."`
	Style       string `json:"style,omitempty" jsonschema:"enum=direct,enum=friendly,enum=formal,enum=casual,enum=technical" jsonschema_description:"How it speaks."`
	Approach    string `json:"approach,omitempty" jsonschema:"enum=act,enum=plan,enum=options" jsonschema_description:"Whether it acts at once, plans first, or offers options."`
	Uncertainty string `json:"uncertainty,omitempty" jsonschema:"enum=ask,enum=assume,enum=research" jsonschema_description:"What it does when unsure."`
	Detail      string `json:"detail,omitempty" jsonschema:"enum=brief,enum=normal,enum=thorough" jsonschema_description:"How much it says."`
	Manner      string `json:"manner,omitempty" jsonschema:"maxLength=200" jsonschema_description:"How it should be with you, in your own words."`
}

// SetInput is the input of Set.
type SetInput struct {
	Name   string `json:"name,omitempty" jsonschema:"maxLength=40" jsonschema_description:"The agent's name."`
	User   string `json:"user,omitempty" jsonschema:"maxLength=40" jsonschema_description:"What it calls you."`
	Manner string `json:"manner,omitempty" jsonschema:"maxLength=200" jsonschema_description:"How it should be with you, in your own words."`
}

// InitInput is the input of Init. Giving any field of the profile finishes the set-up.
type InitInput struct {
	Profile
	Defaults bool `json:"defaults,omitempty" jsonschema_description:"Take the defaults for what is left, and ask nothing."`
	Reset    bool `json:"reset,omitempty" jsonschema_description:"Erase the profile and its memories."`
}

// StateInput is the input of State.
type StateInput struct {
	Now string `json:"now,omitempty" jsonschema_description:"Show it as it would be at this time."`
}

// AnalyzeInput is the input of Analyze.
type AnalyzeInput struct {
	Text string `json:"text" jsonschema:"minLength=1,maxLength=50000" jsonschema_description:"A message, in Chinese or English."`
	Now  string `json:"now,omitempty" jsonschema_description:"The time from which its dates count."`
}

// JudgeInput is the input of Judge.
type JudgeInput struct {
	Command string `json:"command" jsonschema:"minLength=1,maxLength=50000" jsonschema_description:"The command line, quoted."`
	Dir     string `json:"dir,omitempty" jsonschema_description:"The work folder; by default the one that you are in."`
}

// ReceiptsInput is the input of ListReceipts.
type ReceiptsInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=200,default=20" jsonschema_description:"The most to give."`
}
