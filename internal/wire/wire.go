// Package wire is the go-plugin protocol between the host and a plugin: one
// gRPC method that carries JSON, served by both ends.
package wire

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// MaxMessage bounds one request or reply, in bytes.
const MaxMessage = 256 << 20

// Window is the flow-control window. A fixed one spares each call the pings that would size it.
const Window = 1 << 20

// Name is the key of the one plugin that a subprocess serves.
const Name = "ganglion"

// Handshake tells a Ganglion plugin from any other program.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "GANGLION_PLUGIN", MagicCookieValue: "code-decides"}

// Method says what a message asks for.
type Method string

// The methods. A plugin sends only Call to the host.
const (
	Start Method = "start"
	Call  Method = "call"
	Ping  Method = "ping"
	Stop  Method = "stop"
)

// Message is a request. Body is an sdk.Env for Start and an sdk.Request for Call.
type Message struct {
	Method Method `json:"method"`
	Broker uint32 `json:"broker,omitempty"` // With Start: where the host listens for calls.
	Chain
	Body json.RawMessage `json:"body,omitempty"`
}

// Reply holds an sdk.Response or an sdk.Error. A transport error means that the other process failed.
type Reply struct {
	Body  json.RawMessage `json:"body,omitempty"`
	Error json.RawMessage `json:"error,omitempty"`
}

// Handler answers messages.
type Handler func(context.Context, Message) Reply

// Chain is what a call passes on to the calls that it causes.
type Chain struct {
	// Depth is how many plugin calls enclose this one.
	Depth int `json:"depth,omitempty"`
	// Observing means that the first of them was a queued event.
	Observing bool `json:"observing,omitempty"`
}

type chainKey struct{}

// ChainOf gives the chain of the work that ctx belongs to.
func ChainOf(ctx context.Context) Chain {
	chain, _ := ctx.Value(chainKey{}).(Chain)
	return chain
}

// WithChain sets it.
func WithChain(ctx context.Context, chain Chain) context.Context {
	return context.WithValue(ctx, chainKey{}, chain)
}

// NewServer returns a gRPC server that takes messages up to MaxMessage.
func NewServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.StaticStreamWindowSize(Window), grpc.StaticConnWindowSize(Window),
		grpc.MaxRecvMsgSize(MaxMessage), grpc.MaxSendMsgSize(MaxMessage),
	)...)
}

// Register serves handler on server.
func Register(server *grpc.Server, handler Handler) {
	exchange := func(_ any, ctx context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		var in wrapperspb.BytesValue
		if err := decode(&in); err != nil {
			return nil, err
		}
		var message Message
		if err := json.Unmarshal(in.GetValue(), &message); err != nil {
			return nil, err
		}
		out, err := json.Marshal(handler(WithChain(ctx, message.Chain), message))
		return wrapperspb.Bytes(out), err
	}
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "ganglion.Peer",
		Methods:     []grpc.MethodDesc{{MethodName: "Exchange", Handler: exchange}},
	}, nil)
}

// Send delivers a message. The deadline and cancellation of ctx reach the handler.
func Send(ctx context.Context, conn *grpc.ClientConn, message Message) (Reply, error) {
	var reply Reply
	in, err := json.Marshal(message)
	if err != nil {
		return reply, err
	}
	var out wrapperspb.BytesValue
	if err := conn.Invoke(ctx, "/ganglion.Peer/Exchange", wrapperspb.Bytes(in), &out, grpc.MaxCallRecvMsgSize(MaxMessage)); err != nil {
		return reply, err
	}
	return reply, json.Unmarshal(out.GetValue(), &reply)
}

// Pack builds the reply to a call that gave result, or failed if failure is not nil.
func Pack[Failure any](result any, failure *Failure) Reply {
	// Both are the sdk's plain structs, which always encode.
	if failure != nil {
		encoded, _ := json.Marshal(failure)
		return Reply{Error: encoded}
	}
	encoded, _ := json.Marshal(result)
	return Reply{Body: encoded}
}

// Unpack decodes a reply into result, or returns it as failure.
func Unpack(reply Reply, result any, failure error) error {
	if reply.Error == nil {
		return json.Unmarshal(reply.Body, result)
	}
	if err := json.Unmarshal(reply.Error, failure); err != nil {
		return err
	}
	return failure
}

// Link is the host's end of a plugin.
type Link struct {
	Conn   *grpc.ClientConn
	Broker *plugin.GRPCBroker
}

// Plugin adapts the protocol to go-plugin. The host leaves Handler nil.
type Plugin struct {
	plugin.NetRPCUnsupportedPlugin
	Handler func(*plugin.GRPCBroker) Handler
}

// GRPCServer runs in the plugin.
func (p Plugin) GRPCServer(broker *plugin.GRPCBroker, server *grpc.Server) error {
	Register(server, p.Handler(broker))
	return nil
}

// GRPCClient runs in the host and returns a Link.
func (Plugin) GRPCClient(_ context.Context, broker *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return Link{conn, broker}, nil
}
