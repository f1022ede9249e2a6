// Package bridge serves OpenClaw's entry: JSON-RPC 2.0, one object a line, in both directions.
//
// The entry sends "start" and waits for its answer; then "call", "tool",
// "approval", "dashboard" and "ping". We send "complete", "run_agent", "send"
// and "exec_policy". Either side may send the notification "cancel" with the
// id of a request of its own.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"ganglion/internal/adapter/openclaw/tools"
	"ganglion/internal/pack"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// applicationError is the JSON-RPC code of an error whose data is an sdk.Error.
const applicationError = 1

type startParams struct {
	OpenClawVersion string          `json:"openclaw_version"`
	OpenClaw        json.RawMessage `json:"openclaw"` // The live config, in the shape of openclaw.json.
	Resident        bool            `json:"resident"`
}

type toolParams struct {
	Tool      string          `json:"tool"`
	Caller    sdk.Caller      `json:"caller"`
	Arguments json.RawMessage `json:"arguments"`
}

type cancelParams struct {
	ID jsonrpc2.ID `json:"id"`
}

type bridge struct {
	options pack.Options

	mu      sync.Mutex
	pack    *pack.Pack
	running map[jsonrpc2.ID]context.CancelFunc
}

type stdio struct {
	io.ReadCloser
	io.Writer
}

// Serve runs until the input ends, as it does when OpenClaw dies.
func Serve(ctx context.Context, options pack.Options, in io.ReadCloser, out io.Writer) {
	ctx, cancel := context.WithCancel(ctx)
	b := &bridge{options: options, running: map[jsonrpc2.ID]context.CancelFunc{}}
	stream := jsonrpc2.NewPlainObjectStream(stdio{in, out})
	conn := jsonrpc2.NewConn(ctx, stream, b, jsonrpc2.SetLogger(log.New(options.Log, "", 0)))
	select {
	case <-conn.DisconnectNotify():
	case <-ctx.Done():
	}
	cancel()
	if p := b.started(); p != nil {
		p.Close()
	}
}

// Handle runs on the reading goroutine, so a request is on record before its cancellation can arrive.
func (b *bridge) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if request.Notif {
		if request.Method == "cancel" {
			b.cancelLocked(request)
		}
		return
	}
	callCtx, cancel := context.WithCancel(ctx)
	b.running[request.ID] = cancel
	go func() {
		defer cancel()
		result, err := b.answer(callCtx, conn, request)
		b.mu.Lock()
		delete(b.running, request.ID)
		b.mu.Unlock()
		// A reply fails only when the entry is gone, which ends Serve.
		if err != nil {
			failure := &jsonrpc2.Error{Code: applicationError, Message: err.Error()}
			failure.SetError(sdk.Explain(err, lang.English))
			_ = conn.ReplyWithError(ctx, request.ID, failure)
			return
		}
		_ = conn.Reply(ctx, request.ID, result)
	}()
}

// cancelLocked passes over a notification that is malformed or late, since it cannot be answered.
func (b *bridge) cancelLocked(notification *jsonrpc2.Request) {
	var params cancelParams
	if err := decode(notification, &params); err != nil {
		return
	}
	if cancel := b.running[params.ID]; cancel != nil {
		cancel()
	}
}

func (b *bridge) answer(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	p := b.started()
	switch {
	case request.Method == "ping":
		return sdk.None{}, nil
	case request.Method == "start" && p == nil:
		return sdk.None{}, b.start(ctx, conn, request)
	case request.Method == "call" && p != nil:
		var call sdk.Request
		if err := decode(request, &call); err != nil {
			return nil, err
		}
		return p.Call(ctx, call)
	case request.Method == "dashboard" && p != nil:
		var params webRequest
		if err := decode(request, &params); err != nil {
			return nil, err
		}
		return b.serveDashboard(ctx, p, params)
	case (request.Method == "tool" || request.Method == "approval") && p != nil:
		var params toolParams
		if err := decode(request, &params); err != nil {
			return nil, err
		}
		if request.Method == "approval" {
			return tools.Approval(ctx, p, params.Tool, params.Caller, params.Arguments), nil
		}
		return tools.Invoke(ctx, p, params.Tool, params.Caller, params.Arguments)
	}
	return nil, fmt.Errorf("unexpected request %q", request.Method)
}

func (b *bridge) start(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) error {
	var params startParams
	if err := decode(request, &params); err != nil {
		return err
	}
	options := b.options
	options.OpenClawVersion = params.OpenClawVersion
	options.Inside = &gateway{conn: conn}
	options.Resident = params.Resident
	if err := json.Unmarshal(params.OpenClaw, &options.OpenClaw); err != nil {
		return err
	}
	p := pack.New(ctx, options)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pack = p
	return nil
}

func (b *bridge) started() *pack.Pack {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pack
}

func decode(request *jsonrpc2.Request, params any) error {
	if request.Params == nil {
		return errors.New(request.Method + " has no params")
	}
	return json.Unmarshal(*request.Params, params)
}
