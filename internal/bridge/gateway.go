package bridge

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// gateway reaches the agent's own model through the entry.
type gateway struct {
	conn   *jsonrpc2.Conn
	lastID atomic.Uint64
}

type modelParams[In any] struct {
	Caller sdk.Caller `json:"caller"`
	Input  In         `json:"input"`
}

func (g *gateway) Complete(ctx context.Context, caller sdk.Caller, in sdk.Completion) (sdk.ModelReply, error) {
	return g.ask(ctx, "complete", modelParams[sdk.Completion]{caller, in})
}

func (g *gateway) RunAgent(ctx context.Context, caller sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	return g.ask(ctx, "run_agent", modelParams[sdk.AgentTurn]{caller, in})
}

func (g *gateway) ask(ctx context.Context, method string, params any) (sdk.ModelReply, error) {
	id := jsonrpc2.ID{Num: g.lastID.Add(1)}
	var reply sdk.ModelReply
	err := g.conn.Call(ctx, method, params, &reply, jsonrpc2.PickID(id))
	if ctx.Err() != nil {
		_ = g.conn.Notify(context.WithoutCancel(ctx), "cancel", cancelParams{id})
		return reply, ctx.Err()
	}
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		err = errors.New(strings.TrimSuffix(refusal.Message, "."))
	}
	if err != nil {
		return reply, sdk.Fail(sdk.Failed, lang.T("OpenClaw's model gave no answer: %v", "OpenClaw 的模型没有回答：%v", err), lang.T("Check that the agent answers in a chat.", "请确认智能体在聊天中能正常回答。"))
	}
	return reply, nil
}
