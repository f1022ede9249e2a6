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

// agent is the model that makes the edits.
type agent struct {
	host   sdk.Host
	limits AgentLimits
}

// runsCommands reports whether whoever edits a run can run anything in the worktree.
func (a agent) runsCommands(r *record.Record) bool {
	return r.Editor != record.ByGateway || a.limits.AllowExec
}

// edit runs one turn of the agent in a lane's edit tree. In the Gateway it first pauses after attempts that got no answer.
func (a agent) edit(ctx context.Context, lane *record.Record, prompt string) (sdk.ModelReply, error) {
	if lane.Editor == record.ByGateway {
		if err := job.Sleep(ctx, time.Duration(streak(lane, api.AgentError))*outageWait); err != nil {
			return sdk.ModelReply{}, err
		}
	}
	tools := []string{"read", "ls", "write", "edit", "apply_patch"}
	if a.limits.AllowExec {
		tools = append(tools, "exec", "process")
	}
	turn := sdk.AgentTurn{Prompt: prompt, Dir: lane.EditTree().WorkDir(), Tools: tools, Confine: true, AgentCmd: lane.AgentCmd}
	ctx, cancel := context.WithTimeout(ctx, a.limits.Timeout)
	defer cancel()
	return sdk.RunAgent.Call(ctx, a.host, lane.Origin, turn)
}

// countCost adds a turn's tokens and price to the run.
func countCost(r *record.Record, prompt string, reply sdk.ModelReply, err error) {
	tokens, estimated := job.CountTokens(prompt, reply)
	if err == nil || !estimated { // A call that failed may have cost nothing.
		r.Tokens += tokens
		r.TokensEstimated = r.TokensEstimated || estimated
	}
	if reply.CostUSD != nil {
		r.CostUSD = new(r.Cost() + *reply.CostUSD)
	}
}
