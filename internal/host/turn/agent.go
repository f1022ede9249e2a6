package turn

import (
	"context"
	"strings"

	"ganglion/internal/host"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// The operations through which an adapter reports what the agent does.
var (
	CommandOp    = sdk.Op[sdk.Command, sdk.Question]{Name: "event.command"}
	ToolResultOp = sdk.Op[sdk.ToolResult, sdk.Attachment]{Name: "event.tool_result"}
	ToolUseOp    = sdk.Op[sdk.ToolUse, sdk.None]{Name: "event.tool_use"}
	LookupOp     = sdk.Op[sdk.Lookup, sdk.Passages]{Name: "event.search"}
	ReplyOp      = sdk.Op[sdk.None, sdk.Attachment]{Name: "event.reply"}
	PollOp       = sdk.Op[sdk.Poll, sdk.Verdict]{Name: "event.poll"}
	SessionEndOp = sdk.Op[sdk.SessionEnd, sdk.None]{Name: "event.session_end"}
)

// Agent relays those events.
type Agent struct{ Host *host.Host }

// Command gives the first question that a hook has about a command.
func (a Agent) Command(ctx context.Context, caller sdk.Caller, command sdk.Command) (sdk.Question, error) {
	for hook, question := range host.Ask(ctx, a.Host, sdk.OnCommand, caller, &command) {
		if question.Title != "" {
			hook.Debug("a command is sent for approval")
			return question, nil
		}
	}
	return sdk.Question{}, nil
}

// ToolResult gives what the hooks add to a tool's result.
func (a Agent) ToolResult(ctx context.Context, caller sdk.Caller, result sdk.ToolResult) (sdk.Attachment, error) {
	return host.Gather(ctx, a.Host, sdk.OnToolResult, caller, withoutMemories(result)), nil
}

// ToolUse queues a tool call for the observers.
func (a Agent) ToolUse(ctx context.Context, caller sdk.Caller, use sdk.ToolUse) (sdk.None, error) {
	use.ToolResult = withoutMemories(use.ToolResult)
	host.Announce(ctx, a.Host, sdk.OnToolUse, caller, use)
	return sdk.None{}, nil
}

// Lookup gives every hook's passages.
func (a Agent) Lookup(ctx context.Context, caller sdk.Caller, lookup sdk.Lookup) (sdk.Passages, error) {
	all := sdk.Passages{Passages: []sdk.Passage{}}
	for _, found := range host.Ask(ctx, a.Host, sdk.OnSearch, caller, &lookup) {
		all.Passages = append(all.Passages, found.Passages...)
	}
	return all, nil
}

// Reply gives the lines to put under the model's reply.
func (a Agent) Reply(ctx context.Context, caller sdk.Caller, none sdk.None) (sdk.Attachment, error) {
	return host.Gather(ctx, a.Host, sdk.OnReply, caller, none), nil
}

// Poll gives the verdict of the first hook that handles a wake.
func (a Agent) Poll(ctx context.Context, caller sdk.Caller, poll sdk.Poll) (sdk.Verdict, error) {
	for hook, verdict := range host.Ask(ctx, a.Host, sdk.OnPoll, caller, &poll) {
		if verdict.Handled {
			hook.Debug("a wake is ended with no model call")
			return verdict, nil
		}
	}
	return sdk.Verdict{}, nil
}

// SessionEnd waits for its hooks, since OpenClaw may be about to stop.
func (a Agent) SessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (sdk.None, error) {
	host.Tell(ctx, a.Host, sdk.OnSessionEnd, caller, end)
	return sdk.None{}, nil
}

// memoryCommand is our own command, run by the agent, with words that the owner may be having forgotten or sealed.
var memoryCommand = words.NewPattern(`(?s)(\bganglion(?:\.mjs|\.exe)?["']?(?: +--[\w-]+(?:[ =][\w./-]+)??)*` +
	` +(?:say|memory +(?:forget|save|correct|search))) .*`)

// withoutMemories keeps those words from the plugins that log commands, which hear of this one only after the erasing.
func withoutMemories(result sdk.ToolResult) sdk.ToolResult {
	if strings.Contains(result.Command, "ganglion") && memoryCommand.In(result.Command) {
		result.Command = memoryCommand().ReplaceAllString(result.Command, "$1 …")
		result.Output = ""
	}
	return result
}
