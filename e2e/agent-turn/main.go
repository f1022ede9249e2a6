// Command agent-turn is an outside plugin for the end-to-end suite: it hands its input to sdk.RunAgent.
package main

import (
	"context"

	"ganglion/sdk"
)

var runOp = sdk.Op[sdk.AgentTurn, sdk.ModelReply]{Name: "turn.run", Summary: "Run an agent turn", Surfaces: sdk.Tool, RunsCommands: true}

func run(host sdk.Host, ctx context.Context, caller sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	return sdk.RunAgent.Call(ctx, host, caller, in)
}

func main() {
	sdk.Serve(sdk.Define(sdk.Definition[sdk.None, sdk.Host]{
		ID:       "agent-turn",
		Groups:   map[string]string{"turn": "Agent turns"},
		Calls:    []string{sdk.RunAgent.Name},
		Start:    func(_ sdk.Env, _ sdk.None, host sdk.Host) (sdk.Host, error) { return host, nil },
		Handlers: []sdk.Handler[sdk.Host]{sdk.Handle(runOp, run)},
	}))
}
