package bridge_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ganglion/internal/adapter/openclaw/bridge"
	"ganglion/internal/host/load"
	"ganglion/internal/pack"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const (
	serveProbe = "serve-probe"
	// patience only keeps a failure from hanging.
	patience = time.Minute
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveProbe {
		sdk.Serve(probe())
		return
	}
	os.Exit(m.Run())
}

type probeConfig struct {
	Prefix string `json:"prefix,omitempty"`
}

type probeService struct {
	config probeConfig
	host   sdk.Host
}

type input struct {
	Text string `json:"text"`
}

type echoed struct {
	Text string    `json:"text"`
	Via  sdk.Route `json:"via"`
	PID  int       `json:"pid"`
}

func (s probeService) echo(_ context.Context, caller sdk.Caller, in input) (echoed, error) {
	return echoed{Text: s.config.Prefix + in.Text, Via: caller.Via, PID: os.Getpid()}, nil
}

func (s probeService) ask(ctx context.Context, caller sdk.Caller, in input) (sdk.ModelReply, error) {
	return sdk.Complete.Call(ctx, s.host, caller, sdk.Completion{Prompt: in.Text})
}

func probe() sdk.Plugin {
	echo := sdk.Op[input, echoed]{Name: "probe.echo", Summary: "Echo", Surfaces: sdk.Everywhere}
	run := sdk.Op[input, echoed]{Name: "probe.run", Summary: "Run", Surfaces: sdk.Everywhere, RunsCommands: true, Approve: []string{"text"}}
	ask := sdk.Op[input, sdk.ModelReply]{Name: "probe.ask", Summary: "Ask the model", Surfaces: sdk.Everywhere, Timeout: sdk.NoTimeout}
	return sdk.Define(sdk.Definition[probeConfig, probeService]{
		ID:     "probe",
		Groups: map[string]string{"probe": "Probes"},
		Calls:  []string{sdk.Complete.Name},
		Start: func(_ sdk.Env, own probeConfig, host sdk.Host) (probeService, error) {
			return probeService{config: own, host: host}, nil
		},
		Handlers: []sdk.Handler[probeService]{
			sdk.Handle(echo, probeService.echo),
			sdk.Handle(run, probeService.echo),
			sdk.Handle(ask, probeService.ask),
		},
	})
}

// message is one line of the protocol, in either direction.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      int             `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int        `json:"code"`
	Message string     `json:"message"`
	Data    *sdk.Error `json:"data,omitempty"`
}

// entry stands where OpenClaw's entry does, at the other end of two pipes.
type entry struct {
	t      *testing.T
	input  *io.PipeWriter
	lines  chan string
	ended  chan struct{}
	lastID int
}

func connect(t *testing.T) *entry {
	t.Parallel()
	self, err := os.Executable()
	sdktest.NoError(t, err)
	root := t.TempDir()
	options := pack.Options{Log: io.Discard}
	options.OpenClaw.Paths = config.Paths{Root: root, File: filepath.Join(root, "openclaw.json")}
	options.Builtins = []load.Builtin{{
		Plugin:  probe(),
		Skill:   "---\nname: probe\ndescription: under test\nversion: 1.0.0\n---\n",
		Command: []string{self, serveProbe},
	}}
	bridgeIn, entryOut := io.Pipe()
	entryIn, bridgeOut := io.Pipe()
	e := &entry{t: t, input: entryOut, lines: make(chan string, 16), ended: make(chan struct{})}
	go func() {
		defer close(e.ended)
		bridge.Serve(context.Background(), options, bridgeIn, bridgeOut)
		_ = bridgeOut.Close()
	}()
	go func() {
		for scanner := bufio.NewScanner(entryIn); scanner.Scan(); {
			e.lines <- scanner.Text()
		}
	}()
	t.Cleanup(e.hangUp)
	return e
}

// started gives an entry whose bridge has answered "start".
func started(t *testing.T) *entry {
	e := connect(t)
	resultOf[sdk.None](t, e.request("start", `{"openclaw":{}}`))
	return e
}

func (e *entry) hangUp() {
	_ = e.input.Close()
	e.awaitEnd()
}

func (e *entry) awaitEnd() {
	e.t.Helper()
	select {
	case <-e.ended:
	case <-time.After(patience):
		e.t.Fatal("the bridge did not end")
	}
}

func (e *entry) write(m message) {
	e.t.Helper()
	m.Version = "2.0"
	sdktest.NoError(e.t, json.NewEncoder(e.input).Encode(m))
}

func (e *entry) read() (m message) {
	e.t.Helper()
	select {
	case line := <-e.lines:
		sdktest.NoError(e.t, json.Unmarshal([]byte(line), &m))
	case <-time.After(patience):
		e.t.Fatal("the bridge sent nothing")
	}
	sdktest.Equal(e.t, m.Version, "2.0")
	return m
}

// send gives the id of the request, and does not wait for its answer.
func (e *entry) send(method, params string) int {
	e.t.Helper()
	e.lastID++
	e.write(message{ID: e.lastID, Method: method, Params: json.RawMessage(params)})
	return e.lastID
}

func (e *entry) cancel(id int) {
	e.t.Helper()
	e.write(message{Method: "cancel", Params: fmt.Appendf(nil, `{"id":%d}`, id)})
}

// answerTo fails unless the next line answers that request.
func (e *entry) answerTo(id int) message {
	e.t.Helper()
	m := e.read()
	if m.ID != id || m.Method != "" {
		e.t.Fatalf("got %+v; want the answer to request %d", m, id)
	}
	return m
}

// asked fails unless the next line is a request of the bridge's for that method.
func (e *entry) asked(method string) message {
	e.t.Helper()
	m := e.read()
	if m.Method != method {
		e.t.Fatalf("got %+v; want a request for %s", m, method)
	}
	return m
}

func (e *entry) request(method, params string) message {
	e.t.Helper()
	return e.answerTo(e.send(method, params))
}

func decoded[T any](t *testing.T, encoded json.RawMessage) (value T) {
	t.Helper()
	sdktest.NoError(t, json.Unmarshal(encoded, &value))
	return value
}

func resultOf[T any](t *testing.T, answer message) T {
	t.Helper()
	if answer.Error != nil {
		t.Fatal(answer.Error.Message)
	}
	return decoded[T](t, answer.Result)
}

// dataOf gives the operation's own result, out of the answer to a "call".
func dataOf[T any](t *testing.T, answer message) T {
	t.Helper()
	return decoded[T](t, resultOf[sdk.Response](t, answer).Data)
}

// failureOf checks that an answer is an error in the form that the entry reads.
func failureOf(t *testing.T, answer message) *sdk.Error {
	t.Helper()
	if answer.Error == nil || answer.Error.Data == nil {
		t.Fatalf("got %+v with the result %s; want an error with data", answer.Error, answer.Result)
	}
	sdktest.Equal(t, answer.Error.Code, 1)
	sdktest.Holds(t, answer.Error.Message, answer.Error.Data.Message)
	return answer.Error.Data
}
