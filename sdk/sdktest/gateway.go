package sdktest

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"testing"

	"ganglion/internal/pack"
	"ganglion/internal/policy"
	"ganglion/sdk"
)

// Gateway stands where OpenClaw's entry does: a scripted model, and a chat that keeps what it is sent. The e2e suite has the real one.
type Gateway struct {
	// Model answers both kinds of call; a completion has no Dir.
	Model  func(sdk.AgentTurn) (sdk.ModelReply, error)
	Policy policy.Exec

	mu      sync.Mutex
	sent    []string
	homes   []string // Of each that was sent.
	sendErr error
}

// InGateway starts a host as the Gateway does.
func InGateway(t testing.TB, root, section string) (*Rig, *Gateway) {
	gateway := &Gateway{}
	options := optionsFor(root, section)
	options.Inside = gateway
	options.Resident = true
	return open(t, options), gateway
}

// Tick is one beat of the Gateway's clock.
func (r *Rig) Tick() {
	r.T.Helper()
	Must(r, pack.TickOp, sdk.Caller{Owner: true, Audience: sdk.Background, Workspace: r.Root + "/workspace"}, sdk.None{})
}

// Complete implements pack.OpenClaw.
func (g *Gateway) Complete(_ context.Context, _ sdk.Caller, in sdk.Completion) (sdk.ModelReply, error) {
	return g.Model(sdk.AgentTurn{Prompt: in.System + "\n\n" + in.Prompt})
}

// RunAgent implements pack.OpenClaw.
func (g *Gateway) RunAgent(_ context.Context, _ sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	return g.Model(in)
}

// ExecPolicy implements pack.OpenClaw.
func (g *Gateway) ExecPolicy(context.Context, sdk.Caller) (policy.Exec, error) {
	return g.Policy, nil
}

// Send implements pack.OpenClaw.
func (g *Gateway) Send(_ context.Context, caller sdk.Caller, text string) (bool, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.sendErr == nil {
		g.sent = append(g.sent, text)
		g.homes = append(g.homes, caller.Home())
	}
	return g.sendErr == nil, g.sendErr
}

// ChannelOf implements pack.OpenClaw.
func (g *Gateway) ChannelOf(_ context.Context, caller sdk.Caller) (string, error) {
	return cmp.Or(caller.Channel, "telegram"), nil
}

// SentTo is what has been sent to a caller's chat.
func (g *Gateway) SentTo(caller sdk.Caller) (texts []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for i, home := range g.homes {
		if home == caller.Home() {
			texts = append(texts, g.sent[i])
		}
	}
	return texts
}

// FailSends makes the chat fail, until it is called with nil.
func (g *Gateway) FailSends(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sendErr = err
}

// Sent is all that has been sent.
func (g *Gateway) Sent() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.sent)
}
