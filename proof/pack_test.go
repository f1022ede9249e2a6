package proof

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"ganglion/sdk"
)

// pack is the real binary, reached as OpenClaw's entry reaches it.
type pack struct {
	t    *testing.T
	root string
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

func start(t *testing.T, root string) *pack {
	t.Helper()
	p := &pack{t: t, root: root, host: exec.Command(binary, "bridge")}
	p.host.Env = environ(root)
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
	if err := p.conn.Call(t.Context(), "start", json.RawMessage(`{"openclaw": {}}`), nil); err != nil {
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

// store is one kind of record that Ganglion acknowledges.
type store struct {
	name, folder string
	write, input string // The input takes a token.
	list, filter string
	field        string // Of the listing, which holds the token.
	// single means that each write replaces the last.
	single bool
}

const agentFolder = "ganglion/agents/main/"

var stores = []store{
	{name: "memory", folder: agentFolder + "memory", write: "memory.save", input: `{"text": %q}`, list: "memory.export", filter: `{}`, field: "text"},
	{name: "P0", folder: agentFolder + "memory", write: "memory.save", input: `{"text": %q, "privacy": "P0"}`, list: "memory.export", filter: `{}`, field: "text"},
	{name: "notes", folder: "memory/experiments", write: "notes.log", input: `{"task": %q, "outcome": "failure"}`, list: "notes.search", filter: `{"query": "tok", "limit": 1000}`, field: "task"},
	{name: "jobs", folder: agentFolder + "heartbeat", write: "heartbeat.add", input: `{"name": %q, "schedule": "daily 09:00", "command": "true"}`, list: "heartbeat.status", filter: `{}`, field: "name"},
	{name: "tasks", folder: agentFolder + "tasks", write: "task.add", input: `{"title": %q}`, list: "task.list", filter: `{"all": true}`, field: "title"},
	{name: "persona", folder: agentFolder + "persona", write: "persona.init", input: `{"name": %q}`, list: "persona.state", filter: `{}`, field: "name", single: true},
}

// token is a word that no two records share, and that ends in a letter so that a cut shows.
func (s store) token(writer, n int) string { return fmt.Sprintf("tok%s%dn%dz", s.name, writer, n) }

func (s store) held(p *pack) (map[string]int, error) {
	listing, err := p.call(s.list, "%s", s.filter)
	if _, problems, found := strings.Cut(listing, `"problems":["`); found {
		err = errors.New(problems) // Heartbeat lists its own jobs even when the checklist is refused.
	}
	counts := map[string]int{}
	for _, match := range regexp.MustCompile(`"`+s.field+`":"(tok\w+z)"`).FindAllStringSubmatch(listing, -1) {
		counts[match[1]]++
	}
	return counts, err
}

// missing gives the acknowledged tokens that are not there, and fails the test for any that is there twice.
// In a single store, a later write that was not acknowledged may have landed.
func (s store) missing(p *pack, acknowledged []string, unacknowledged ...string) (lost []string, err error) {
	p.t.Helper()
	held, err := s.held(p)
	if s.single && len(acknowledged) > 0 {
		acknowledged = acknowledged[len(acknowledged)-1:]
		for _, token := range unacknowledged {
			held[acknowledged[0]] += held[token]
		}
	}
	for token, count := range held {
		if count > 1 {
			p.t.Fatalf("%s has %s %d times", s.name, token, count)
		}
	}
	for _, token := range acknowledged {
		if held[token] == 0 {
			lost = append(lost, token)
		}
	}
	return lost, err
}

func (s store) check(p *pack, acknowledged []string, unacknowledged ...string) {
	p.t.Helper()
	if lost, err := s.missing(p, acknowledged, unacknowledged...); len(lost) > 0 || err != nil {
		p.t.Fatalf("%s lost %.300s: %v", s.name, fmt.Sprint(lost), err)
	}
}

func (s store) fill(p *pack, writer, count int) (tokens []string) {
	p.t.Helper()
	for n := range count {
		p.must(s.write, s.input, s.token(writer, n))
		tokens = append(tokens, s.token(writer, n))
	}
	return tokens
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
