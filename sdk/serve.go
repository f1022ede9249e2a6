package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"ganglion/internal/proc"
	"ganglion/internal/wire"
	"ganglion/sdk/lang"
)

const stopGrace = time.Second

// Serve is the whole of a plugin's main function. With the one argument
// "describe" it prints the descriptor. Otherwise it serves the host that
// started it, and ends the process when that host is gone. Print nothing before it.
func Serve(p Plugin) {
	if len(os.Args) == 2 && os.Args[1] == "describe" {
		if err := json.NewEncoder(os.Stdout).Encode(p.Describe()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	s := &server{plugin: p, stderr: os.Stderr}
	if os.Getenv(wire.Handshake.MagicCookieKey) == wire.Handshake.MagicCookieValue {
		go s.endWithHost(os.Stdin)
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		GRPCServer:      wire.NewServer,
		Logger:          hclog.NewNullLogger(),
		Plugins: plugin.PluginSet{wire.Name: wire.Plugin{Handler: func(broker *plugin.GRPCBroker) wire.Handler {
			s.broker = broker
			return s.handle
		}}},
	})
	s.end()
}

type server struct {
	plugin Plugin
	broker *plugin.GRPCBroker
	stderr io.Writer // The process's own. go-plugin replaces os.Stderr with a stream that can lose its last lines.

	lifecycle sync.Mutex
	started   bool
}

// endWithHost waits on the lifeline: a pipe that only the host holds open and never writes to.
func (s *server) endWithHost(lifeline io.Reader) {
	_, _ = io.Copy(io.Discard, lifeline)
	s.end()
}

func (s *server) end() {
	time.AfterFunc(stopGrace, proc.ExitWithGroup)
	_ = s.stop(context.Background()) // Nobody is left to tell.
	proc.ExitWithGroup()
}

func (s *server) handle(ctx context.Context, message wire.Message) wire.Reply {
	var request Request
	var response Response
	var err error
	switch message.Method {
	case wire.Start:
		err = s.start(ctx, message)
	case wire.Stop:
		err = s.stop(ctx)
	case wire.Call:
		if err = json.Unmarshal(message.Body, &request); err == nil {
			response, err = s.plugin.Call(ctx, request)
		}
	case wire.Ping:
	}
	if err != nil {
		return wire.Pack(nil, Explain(err, request.Caller.Lang))
	}
	return wire.Pack[Error](response, nil)
}

func (s *server) start(ctx context.Context, message wire.Message) error {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	var env Env
	if err := json.Unmarshal(message.Body, &env); err != nil {
		return err
	}
	slog.SetDefault(NewLogger(s.stderr, env.LogLevel).With("plugin", Label(s.plugin.ID())))
	conn, err := s.broker.Dial(message.Broker)
	if err != nil {
		return fmt.Errorf("reach the host: %w", err)
	}
	conn.Connect() // The broker's offer expires after five seconds.
	err = s.plugin.Start(ctx, env, remoteHost{conn})
	s.started = err == nil
	return err
}

func (s *server) stop(ctx context.Context) error {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if !s.started {
		return nil
	}
	s.started = false
	return s.plugin.Stop(ctx)
}

type remoteHost struct{ conn *grpc.ClientConn }

func (h remoteHost) Call(ctx context.Context, request Request) (Response, error) {
	var response Response
	body, err := json.Marshal(request)
	if err != nil {
		return response, err
	}
	chain := wire.ChainOf(ctx)
	chain.Depth++
	reply, err := wire.Send(ctx, h.conn, wire.Message{Method: wire.Call, Chain: chain, Body: body})
	if err != nil {
		if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
			<-ctx.Done() // gRPC can notice before the context's own timer does.
		}
		if ctx.Err() != nil {
			return response, ctx.Err()
		}
		// The host is gone, and this process is about to follow.
		return response, Fail(Canceled, lang.T("the host cannot be reached: %v", "无法连接宿主进程：%v", err), lang.T("Try again.", "请重试。"))
	}
	err = wire.Unpack(reply, &response, &Error{})
	return response, err
}
