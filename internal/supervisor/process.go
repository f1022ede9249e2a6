package supervisor

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"ganglion/internal/proc"
	"ganglion/internal/wire"
	"ganglion/sdk"
)

const (
	// StartTimeout is how long a plugin may take to answer once it is started.
	StartTimeout = 10 * time.Second
	stopTimeout  = 2 * time.Second
	// maxSocketDir keeps a socket's path within the 104 bytes that Unix systems allow.
	maxSocketDir = 60
)

// Launch is how to start one plugin.
type Launch struct {
	Command  []string
	Environ  []string
	Checksum []byte // Of an outside binary.
	Env      sdk.Env
	Callback wire.Handler
	Stderr   io.Writer
}

// process is one life of a plugin.
type process struct {
	client *plugin.Client
	conn   *grpc.ClientConn
	pid    int
	kill   func() // Ends the plugin and its descendants, and waits. Safe to repeat.
}

// lifeline is the write end of the pipe that every plugin has as its standard
// input. It closes when this process dies, however that happens. go-plugin
// hands os.Stdin to its children, so adapters take the real one first.
var lifeline = sync.OnceValues(func() (*os.File, error) {
	read, write, err := os.Pipe()
	if err == nil {
		os.Stdin = read
	}
	return write, err
})

func (l Launch) start() (*process, error) {
	if _, err := lifeline(); err != nil {
		return nil, err
	}
	socketDir, err := makeSocketDir()
	if err != nil {
		return nil, err
	}
	// One multiplexed connection carries everything, so the socket can go once that is open.
	defer func() { _ = os.RemoveAll(socketDir) }()

	cmd := exec.Command(l.Command[0], l.Command[1:]...)
	cmd.Env = append(slices.Clip(l.Environ), plugin.EnvUnixSocketDir+"="+socketDir)
	adopt := proc.Isolate(cmd)
	client := plugin.NewClient(l.clientConfig(cmd))
	_, startErr := client.Start()
	if cmd.Process == nil {
		return nil, startErr
	}
	killGroup, err := adopt()
	if err != nil {
		client.Kill()
		return nil, errors.Join(startErr, err)
	}
	kill := sync.OnceFunc(func() {
		killGroup() // First, since client.Kill hangs on a frozen child.
		awaitExit(client)
	})
	p := &process{client: client, pid: cmd.Process.Pid, kill: kill}
	if startErr == nil {
		startErr = l.connect(p)
	}
	if startErr != nil {
		p.kill()
		return nil, startErr
	}
	return p, nil
}

// awaitExit is bounded because go-plugin waits for output that an escaped grandchild can hold open.
func awaitExit(client *plugin.Client) {
	done := make(chan struct{})
	go func() {
		client.Kill()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(stopTimeout):
	}
}

func (l Launch) clientConfig(cmd *exec.Cmd) *plugin.ClientConfig {
	clientConfig := &plugin.ClientConfig{
		HandshakeConfig:     wire.Handshake,
		Plugins:             plugin.PluginSet{wire.Name: wire.Plugin{}},
		Cmd:                 cmd,
		SkipHostEnv:         true,
		AllowedProtocols:    []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCBrokerMultiplex: true,
		GRPCDialOptions:     []grpc.DialOption{grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window)},
		AutoMTLS:            runtime.GOOS == "windows", // There the socket is a TCP port, open to every user.
		StartTimeout:        StartTimeout,
		Logger:              hclog.NewNullLogger(),
		Stderr:              l.Stderr,
		SyncStderr:          l.Stderr,
	}
	if l.Checksum != nil {
		clientConfig.SecureConfig = &plugin.SecureConfig{Checksum: l.Checksum, Hash: sha256.New()}
	}
	return clientConfig
}

func (l Launch) connect(p *process) error {
	// Dispense has no deadline of its own.
	watchdog := time.AfterFunc(StartTimeout, p.kill)
	defer watchdog.Stop()
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := protocol.Dispense(wire.Name)
	if err != nil {
		return err
	}
	link, ok := dispensed.(wire.Link)
	if !ok {
		return fmt.Errorf("go-plugin dispensed %T", dispensed)
	}
	p.conn = link.Conn
	broker := link.Broker.NextId()
	listening := make(chan struct{})
	go link.Broker.AcceptAndServe(broker, func(options []grpc.ServerOption) *grpc.Server {
		defer close(listening)
		server := wire.NewServer(options)
		wire.Register(server, l.Callback)
		return server
	})
	ctx, cancel := context.WithTimeout(context.Background(), StartTimeout)
	defer cancel()
	select {
	case <-listening:
	case <-ctx.Done():
	}
	env, err := json.Marshal(l.Env)
	if err != nil {
		return err
	}
	reply, err := wire.Send(ctx, p.conn, wire.Message{Method: wire.Start, Broker: broker, Body: env})
	if err != nil {
		return err
	}
	return wire.Unpack(reply, &sdk.Response{}, &sdk.Error{})
}

// signal sends a message that has no body, and reports whether the plugin answered in time.
func (p *process) signal(method wire.Method, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	_, err := wire.Send(ctx, p.conn, wire.Message{Method: method})
	return err == nil
}

func makeSocketDir() (string, error) {
	parent := os.TempDir()
	if len(parent) > maxSocketDir && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "ganglion")
}
