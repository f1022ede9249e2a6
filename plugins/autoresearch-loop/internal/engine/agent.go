package engine

import (
	"context"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
)

// outageWait, times the errors so far, lets a provider's outage pass before the next attempt in the Gateway.
const outageWait = 2 * time.Minute

// AgentLimits bound the agent that makes the edits.
type AgentLimits struct {
	AllowExec bool          // OpenClaw's agent gets the exec tool beside the file tools.
	Timeout   time.Duration // For one edit.
}

// agent is the model that edits one run.
type agent struct {
	host   sdk.Host
	limits AgentLimits
	run    *record.Record
}

// runsCommands reports whether whoever edits can run anything in the worktree.
func (a agent) runsCommands() bool { return a.run.Editor != record.ByGateway || a.limits.AllowExec }

// waitOutOutage pauses after attempts in which the Gateway's agent did not answer.
func (a agent) waitOutOutage(ctx context.Context) error {
	if a.run.Editor != record.ByGateway {
		return nil
	}
	return job.Sleep(ctx, time.Duration(streak(a.run, api.AgentError))*outageWait)
}

// edit runs one turn of the agent in the edit tree, counts its tokens, and gives its reply.
func (a agent) edit(ctx context.Context, prompt string) (string, error) {
	r := a.run
	tools := []string{"read", "ls", "write", "edit", "apply_patch"}
	if a.limits.AllowExec {
		tools = append(tools, "exec", "process")
	}
	turn := sdk.AgentTurn{Prompt: prompt, Dir: r.EditTree().WorkDir(), Tools: tools, Confine: true, AgentCmd: r.AgentCmd}
	ctx, cancel := context.WithTimeout(ctx, a.limits.Timeout)
	defer cancel()
	reply, err := sdk.RunAgent.Call(ctx, a.host, r.Origin, turn)
	tokens, estimated := job.CountTokens(prompt, reply)
	if err == nil || !estimated { // A call that failed may have cost nothing.
		r.Tokens += tokens
		r.TokensEstimated = r.TokensEstimated || estimated
	}
	return reply.Text, err
}
