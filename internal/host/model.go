package host

import (
	"cmp"
	"context"

	"ganglion/internal/model"
	"ganglion/sdk"
)

func (h *Host) standalone() model.Standalone {
	return model.Standalone{AgentCmd: cmp.Or(h.agentCmd, h.settings.Host.AgentCmd), Endpoint: h.settings.Host.Endpoint}
}

func (h *Host) model() model.Backend {
	if h.options.Inside != nil {
		return h.options.Inside
	}
	return h.standalone()
}

func (h *Host) reach(context.Context, sdk.Caller, sdk.None) (sdk.Reachable, error) {
	if h.options.Inside != nil {
		return sdk.Reachable{OpenClaw: true, Resident: h.options.Resident}, nil
	}
	own := h.standalone()
	return sdk.Reachable{AgentCmd: own.AgentCmd, AgentCmdGiven: h.agentCmd != "", Endpoint: own.Endpoint.BaseURL != ""}, nil
}

func (h *Host) complete(ctx context.Context, caller sdk.Caller, in sdk.Completion) (sdk.ModelReply, error) {
	return h.model().Complete(ctx, caller, in)
}

func (h *Host) runAgent(ctx context.Context, caller sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	return h.model().RunAgent(ctx, caller, in)
}
