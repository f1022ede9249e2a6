package sdk

import (
	"time"
)

// The events that a plugin observes, with Handle. They are queued, and no turn waits for them.
// A plugin's queue is emptied before its next call, so it sees everything in order.
var (
	// OnHeard tells of a person's chat message, and of what the deciding hooks made of it.
	OnHeard = Op[Message, None]{Name: "on.heard", Timeout: 3 * time.Second}
	// OnToolUse tells of every tool call that has ended.
	OnToolUse = Op[ToolUse, None]{Name: "on.tool_use", Timeout: 3 * time.Second}
	// OnTurnEnd tells of a turn that the model has answered.
	OnTurnEnd = Op[Exchange, None]{Name: "on.turn_end", Timeout: 3 * time.Second}
)

// The events that are waited for. A hook that fails or passes its timeout is skipped, and the turn goes on.
var (
	// OnMessage decides on a person's chat message before the model sees it. The first hook that handles it ends the turn.
	// A plugin that declares Phrases gets only the messages that match one with no Op, and those that it awaits.
	OnMessage = Op[Message, Verdict]{Name: "on.message", Timeout: 4 * time.Second}
	// OnSpeak may add an opening to a message of Ganglion's own: the reply to a phrase, or a notice to the owner.
	OnSpeak = Op[Speech, Attachment]{Name: "on.speak", Timeout: time.Second}
	// OnPrompt may attach text to a turn that goes to the model.
	OnPrompt = Op[Prompt, Attachment]{Name: "on.prompt", Timeout: 3 * time.Second}
	// OnCommand sees a command before the agent runs it. The first hook with a question sends it to OpenClaw's approval flow.
	OnCommand = Op[Command, Question]{Name: "on.command", Timeout: 3 * time.Second}
	// OnReply may add a line under the final reply of Caller.Run, in a chat channel.
	OnReply = Op[None, Attachment]{Name: "on.reply", Timeout: 3 * time.Second}
	// OnToolResult sees the agent's commands and file edits, and may add to a result before the model reads it.
	OnToolResult = Op[ToolResult, Attachment]{Name: "on.tool_result", Timeout: 3 * time.Second}
	// OnPoll sees a wake of OpenClaw's heartbeat. A hook that handles it ends it with no model call.
	OnPoll = Op[Poll, Verdict]{Name: "on.poll", Timeout: 3 * time.Second}
	// OnSessionEnd fires when Caller.Session ends, is reset or is about to be compacted.
	OnSessionEnd = Op[SessionEnd, None]{Name: "on.session_end", Timeout: 3 * time.Second}
	// OnSearch adds results to OpenClaw's own memory search.
	OnSearch = Op[Lookup, Passages]{Name: "on.search", Timeout: 3 * time.Second}
	// OnTick fires for each agent when the Gateway starts, and then every half minute. Do long work in a goroutine.
	OnTick = Op[None, None]{Name: "on.tick", Timeout: 10 * time.Second}
	// OnEmbed asks a plugin to get vectors for its texts, through Embed. It fires only when there is an endpoint:
	// after each tick, on `ganglion embed`, and to count for `ganglion doctor`.
	OnEmbed = Op[CatchUp, Coverage]{Name: "on.embed", Timeout: NoTimeout}
	// OnSettle fires for each agent before a backup and after a restore. Write down what is held in memory, and bring old files up to date.
	OnSettle = Op[None, None]{Name: "on.settle"}
	// OnCheckup adds findings to `ganglion doctor`.
	OnCheckup = Op[None, Findings]{Name: "on.checkup"}
)

// None is the input or result of an operation that has none.
type None struct{}

// Message is what a person typed or spoke, without the channel's envelope.
type Message struct {
	Text string `json:"text"`
	// Quoted is what came with it in other people's words: the message that it replies to or forwards, or a picture's description.
	Quoted string `json:"quoted,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"` // Decide, and change nothing.
	// Late means that the model will answer whatever the verdict is.
	Late bool `json:"late,omitempty"`

	// Intent is that of the Phrase that matched, in OnMessage, and that of the verdict in OnHeard. It is "" if there was none.
	Intent string `json:"intent,omitempty"`
	// Object is the first group of the Phrase that matched, in OnMessage.
	Object string `json:"object,omitempty"`
	// Handled tells OnHeard that a hook has answered, and the model will not.
	Handled bool `json:"handled,omitempty"`
}

// Exchange is both sides of a turn. It is not sent for a message that was Private, or if anything was erased meanwhile.
// Either side may hold a secret, so pass what you keep through kit/redact.
type Exchange struct {
	Text   string `json:"text"`             // The person's own words.
	Quoted string `json:"quoted,omitempty"` // As in Message.
	Answer string `json:"answer"`           // The model's.
}

// Verdict is what a hook made of a message. It may name an intent and still leave the turn to the model.
type Verdict struct {
	Handled bool   `json:"handled"`
	Intent  string `json:"intent"`
	Reply   string `json:"reply"`
	Text    string `json:"text,omitempty"` // The phrase's object, such as the fact to remember.
	Goal    string `json:"goal,omitempty"` // With Verify, the parts of a phrase that starts work.
	Verify  string `json:"verify,omitempty"`
	// Notice is for the model, on this person's next turn that reaches it. It may be this one.
	Notice string `json:"notice,omitempty"`
	// Private keeps the message from the later hooks, since it holds words that must not be kept. OnHeard gets it with no text.
	Private bool `json:"private,omitempty"`
	// ForModel keeps the message from the later deciding hooks, since an answer to one part of it would lose the rest.
	ForModel bool `json:"for_model,omitempty"`
}

// Speech says which kind of message is about to be sent. A hook gets no say in its facts, so it gets no text.
type Speech struct {
	Intent string `json:"intent,omitempty"` // Of the phrase that it answers; "" for a notice.
}

// Prompt is a turn on its way to the model.
type Prompt struct {
	Text   string `json:"text"`
	Quoted string `json:"quoted,omitempty"` // As in Message.
	Budget int    `json:"budget"`           // Characters left; a longer attachment is dropped.
	DryRun bool   `json:"dry_run,omitempty"`
}

// Attachment is text to put before the user's message. Build it with Fence.
type Attachment struct {
	Context string `json:"context"`
}

// Command is a shell command that has not run yet.
type Command struct {
	Line string `json:"line"`
	Dir  string `json:"dir,omitempty"` // "" for the workspace.
}

// ToolResult is a command of the agent's, or a file that was written.
type ToolResult struct {
	Command  string `json:"command,omitempty"`
	Dir      string `json:"dir,omitempty"`
	ExitCode int    `json:"exit_code,omitempty"`
	Output   string `json:"output,omitempty"` // Its start and its end, if long.
	Edited   string `json:"edited,omitempty"`
	Change   string `json:"change,omitempty"` // What the edit did, in a few lines.

	// Running means that it has moved to the background. If its end is seen, it comes again.
	Running bool `json:"running,omitempty"`
	// NoExitCode means that the runtime gave none, and Fragment that Output is a short piece of it, with its line breaks lost.
	NoExitCode bool `json:"no_exit_code,omitempty"`
	Fragment   bool `json:"fragment,omitempty"`
}

// ToolUse is one tool call. The ToolResult is filled in for a command.
type ToolUse struct {
	ToolResult
	Tool   string `json:"tool"`
	Path   string `json:"path,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// DurationMS, for a command that OpenClaw moved to the background, is its time until then.
	DurationMS int64 `json:"duration_ms,omitempty"`
	Background bool  `json:"background,omitempty"`
}

// Poll is the prompt of a wake.
type Poll struct {
	Text      string `json:"text"`
	HasEvents bool   `json:"has_events,omitempty"` // Something waits in the session's queue, or may.
}

// SessionEnd gives OpenClaw's reason, such as "new", "reset", "idle" or "compaction".
type SessionEnd struct {
	Reason string `json:"reason"`
}

// Lookup asks for passages by words, or for one by its ID.
type Lookup struct {
	Query string `json:"query,omitempty"`
	ID    string `json:"id,omitempty"`
	Limit int    `json:"limit,omitempty"`
}

// Passages answers a Lookup.
type Passages struct {
	Passages []Passage `json:"passages"`
}

// Passage is one piece of stored text.
type Passage struct {
	ID    string    `json:"id"`
	Text  string    `json:"text"`
	Score float64   `json:"score"` // From 0 to 1.
	Time  time.Time `json:"time"`
}

// CatchUp is the input of OnEmbed.
type CatchUp struct {
	CountOnly  bool `json:"count_only,omitempty"`
	Background bool `json:"background,omitempty"` // Nobody waits, and it will be asked again in half a minute.
}

// Coverage is how many of a plugin's texts have vectors. Those neither embedded nor waiting hold a secret, or were refused.
type Coverage struct {
	Kind     string `json:"kind"` // Such as "memories".
	Name     string `json:"name"` // The kind, in the caller's language.
	Total    int    `json:"total"`
	Embedded int    `json:"embedded"`
	Waiting  int    `json:"waiting"`
	Error    *Error `json:"error,omitempty"` // Why the work stopped.
}

// RestoredFolder is where a restore puts the Markdown files of the memory store, inside that store, for OnSettle to take in.
const RestoredFolder = ".restored"

// RestoredLines is a file in RestoredFolder with each line that the restore has brought back, to any store.
const RestoredLines = ".lines"
