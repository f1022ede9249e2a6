package sdk

import "time"

// The host's operations that reach the model. List them in Definition.Calls.
// With no model to reach, they fail with Unavailable.
var (
	// Complete answers one prompt, with no tools.
	Complete = Op[Completion, ModelReply]{Name: "model.complete", Summary: "Complete a prompt", Timeout: 10 * time.Minute}
	// RunAgent runs one agent turn, with tools, in a folder.
	RunAgent = Op[AgentTurn, ModelReply]{Name: "model.run_agent", Summary: "Run an agent turn in a folder", OwnerOnly: true, Timeout: time.Hour}
	// Reach says what the other two can use, without using it.
	Reach = Op[None, Reachable]{Name: "model.reach", Summary: "Say how the model is reached", OwnerOnly: true}
)

// Reachable is the result of Reach.
type Reachable struct {
	OpenClaw bool `json:"openclaw,omitempty"`
	// Resident means that the host is the Gateway's, so work can go on after the call that starts it.
	Resident bool   `json:"resident,omitempty"`
	AgentCmd string `json:"agent_cmd,omitempty"`
	// AgentCmdGiven tells the flag from the config.
	AgentCmdGiven bool `json:"agent_cmd_given,omitempty"`
	Endpoint      bool `json:"endpoint,omitempty"`
}

// Agent reports whether RunAgent can work.
func (r Reachable) Agent() bool { return r.OpenClaw || r.AgentCmd != "" }

// Completion is the input of Complete.
type Completion struct {
	Prompt    string `json:"prompt" jsonschema:"minLength=1"`
	System    string `json:"system,omitempty"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"minimum=0"`
	// Model names another than the usual one. An agent command ignores it.
	Model string `json:"model,omitempty"`
	// Dir and AgentCmd are for an agent command, as in AgentTurn.
	Dir      string `json:"dir,omitempty"`
	AgentCmd string `json:"command,omitempty"`
}

// AgentTurn is the input of RunAgent.
type AgentTurn struct {
	Prompt string `json:"prompt" jsonschema:"minLength=1"`
	Dir    string `json:"dir" jsonschema:"minLength=1"`
	// Tools limits OpenClaw's agent to these tools. It cannot limit an agent command.
	Tools []string `json:"tools,omitempty"`
	// Confine keeps OpenClaw's file tools inside Dir.
	Confine bool `json:"confine,omitempty"`
	// ForOwner lets OpenClaw's agent search the owner's memories, and keeps its messaging tools to the owner's own chat.
	ForOwner bool `json:"for_owner,omitempty"`
	// AgentCmd replaces the host's agent command, for work that resumes. OpenClaw ignores it.
	AgentCmd string `json:"command,omitempty"`
}

// ModelReply is what the model said.
type ModelReply struct {
	Text      string `json:"text"`
	Tokens    int    `json:"tokens,omitempty"` // Zero when the provider does not count them.
	Truncated bool   `json:"truncated,omitempty"`
	// CostUSD is what an agent turn cost. It is nil where OpenClaw does not know the price.
	CostUSD *float64 `json:"cost_usd,omitempty"`
	// ToolCalls counts the tools that an agent turn ran. It is nil for an agent command, which does not say.
	ToolCalls *int `json:"tool_calls,omitempty"`
	// Sources are the web addresses in the results of those tools.
	Sources []string `json:"sources,omitempty"`
}

// Embed turns texts into vectors, through the user's embeddings endpoint. Env.Embedder says whether there is one.
var Embed = Op[Texts, Vectors]{Name: "model.embed", Summary: "Turn texts into vectors", Timeout: 5 * time.Minute}

// Texts is the input of Embed. Only the start of a long text counts.
type Texts struct {
	Texts []string `json:"texts" jsonschema:"minItems=1,maxItems=64"`
	// Query means that someone is waiting. The call then fails soon if the endpoint is slow, and at once if it has just failed.
	Query bool `json:"query,omitempty"`
}

// Vectors has one vector for each text. It is empty for a text that holds a secret, which is not sent, or that the endpoint refuses.
type Vectors struct {
	Vectors [][]float32 `json:"vectors"`
}
