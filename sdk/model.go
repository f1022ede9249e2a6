package sdk

import "time"

// The host's operations that reach the model. List them in Definition.Calls.
// With no model to reach, they fail with Unavailable.
var (
	// Complete answers one prompt, with no tools.
	Complete = Op[Completion, ModelReply]{Name: "model.complete", Summary: "Complete a prompt", Timeout: 10 * time.Minute}
	// RunAgent runs one agent turn, with tools, in a folder.
	RunAgent = Op[AgentTurn, ModelReply]{Name: "model.run_agent", Summary: "Run an agent turn in a folder", OwnerOnly: true, Timeout: time.Hour}
)

// Completion is the input of Complete.
type Completion struct {
	Prompt    string `json:"prompt" jsonschema:"minLength=1"`
	System    string `json:"system,omitempty"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"minimum=0"`
}

// AgentTurn is the input of RunAgent.
type AgentTurn struct {
	Prompt string `json:"prompt" jsonschema:"minLength=1"`
	Dir    string `json:"dir" jsonschema:"minLength=1"`
	// Tools limits OpenClaw's agent to these tools. It cannot limit an agent command.
	Tools []string `json:"tools,omitempty"`
}

// ModelReply is what the model said.
type ModelReply struct {
	Text      string `json:"text"`
	Tokens    int    `json:"tokens,omitempty"` // Zero when the provider does not count them.
	Truncated bool   `json:"truncated,omitempty"`
}
