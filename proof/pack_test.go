package proof

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"ganglion/sdk"
)

// setting is where and how a pack runs. The zero values are the plain binary and the default config.
type setting struct{ root, binary, section string }

// pack is the real binary, reached as OpenClaw's entry reaches it.
type pack struct {
	setting
	t    *testing.T
	host *exec.Cmd
	conn *jsonrpc2.Conn
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func environ(root string) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "OPENCLAW_STATE_DIR=" + root}
}

func start(t *testing.T, root string) *pack { return setting{root: root}.start(t) }

func (s setting) start(t *testing.T) *pack {
	t.Helper()
	p := &pack{setting: s, t: t, host: exec.Command(cmp.Or(s.binary, *binary), "bridge")}
	p.host.Env = environ(s.root)
	p.host.Stderr = t.Output()
	p.host.WaitDelay = time.Second
	in, _ := p.host.StdinPipe() // Neither fails before Start.
	out, _ := p.host.StdoutPipe()
	if err := p.host.Start(); err != nil {
		t.Fatal(err)
	}
	// An OpenClaw with no chat to send to, and no limit on commands.
	openclaw := jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method == "send" {
			return false, nil
		}
		return struct{}{}, nil
	})
	p.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewPlainObjectStream(pipes{out, in}), openclaw, jsonrpc2.SetLogger(quiet{}))
	t.Cleanup(p.stop)
	config := fmt.Appendf(nil, `{"openclaw": {"plugins": {"entries": {"ganglion": {"config": {%s}}}}}}`, s.section)
	if err := p.conn.Call(t.Context(), "start", json.RawMessage(config), nil); err != nil {
		t.Fatal(err)
	}
	return p
}

type quiet struct{}

func (quiet) Printf(string, ...any) {}

func (p *pack) stop() {
	_ = p.conn.Close()
	_ = p.host.Wait()
}

// call gives an operation's JSON and its rendered text, for the owner at a terminal.
func (p *pack) call(op, input string, args ...any) (string, error) {
	var response sdk.Response
	caller := sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI, Workspace: filepath.Join(p.root, "workspace"), Dir: p.root}
	err := p.conn.Call(p.t.Context(), "call", sdk.Request{Op: op, Caller: caller, Input: fmt.Appendf(nil, input, args...), Render: true}, &response)
	return string(response.Data) + "\n" + response.Text, err
}

func (p *pack) must(op, input string, args ...any) string {
	p.t.Helper()
	result, err := p.call(op, input, args...)
	if err != nil {
		p.t.Fatalf("%s: %v", op, err)
	}
	return result
}

// decoded gives an operation's result.
func decoded[Out any](p *pack, op, input string, args ...any) (out Out) {
	p.t.Helper()
	if err := json.NewDecoder(strings.NewReader(p.must(op, input, args...))).Decode(&out); err != nil {
		p.t.Fatalf("%s: %v", op, err)
	}
	return out
}

func copyOf(t *testing.T, root string) string {
	t.Helper()
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(root)); err != nil {
		t.Fatal(err)
	}
	return copied
}

func writeFile(t testing.TB, path string, content []byte) string {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // The write says why not.
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
