package bridge

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"ganglion/internal/policy"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// gateway reaches OpenClaw through the entry.
type gateway struct {
	conn   *jsonrpc2.Conn
	lastID atomic.Uint64
}

type askParams[In any] struct {
	Caller sdk.Caller `json:"caller"`
	Input  In         `json:"input"`
}

func (g *gateway) Complete(ctx context.Context, caller sdk.Caller, in sdk.Completion) (sdk.ModelReply, error) {
	return askModel(ctx, g, "complete", caller, in)
}

func (g *gateway) RunAgent(ctx context.Context, caller sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	return askModel(ctx, g, "run_agent", caller, in)
}

func (g *gateway) Send(ctx context.Context, caller sdk.Caller, text string) (bool, error) {
	return ask[bool](ctx, g, "send", caller, sdk.Notice{Text: text})
}

func (g *gateway) ChannelOf(ctx context.Context, caller sdk.Caller) (string, error) {
	return ask[string](ctx, g, "channel_of", caller, sdk.None{})
}

func (g *gateway) ExecPolicy(ctx context.Context, caller sdk.Caller) (policy.Exec, error) {
	return ask[policy.Exec](ctx, g, "exec_policy", caller, sdk.None{})
}

func askModel[In any](ctx context.Context, g *gateway, method string, caller sdk.Caller, in In) (sdk.ModelReply, error) {
	reply, err := ask[sdk.ModelReply](ctx, g, method, caller, in)
	if err != nil && ctx.Err() == nil {
		err = sdk.Fail(sdk.Failed,
			lang.T("OpenClaw's model gave no answer: %v", "OpenClaw 的模型没有回答：%v", err),
			lang.T("Check that the agent answers in a chat.", "请确认智能体在聊天中能正常回答。"))
	}
	return reply, err
}

func ask[Out, In any](ctx context.Context, g *gateway, method string, caller sdk.Caller, in In) (out Out, err error) {
	id := jsonrpc2.ID{Num: g.lastID.Add(1)}
	err = g.conn.Call(ctx, method, askParams[In]{caller, in}, &out, jsonrpc2.PickID(id))
	if ctx.Err() != nil {
		_ = g.conn.Notify(context.WithoutCancel(ctx), "cancel", cancelParams{id})
		return out, ctx.Err()
	}
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		err = errors.New(strings.TrimSuffix(refusal.Message, "."))
	}
	return out, err
}
