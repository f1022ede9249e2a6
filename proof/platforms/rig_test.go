package platforms

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const isWindows = runtime.GOOS == "windows"

var binary = os.Getenv("GANGLION_BINARY")

func TestMain(m *testing.M) {
	if name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); name == "helper" || name == "sh" {
		os.Exit(helper(os.Args[1], os.Args[2:]))
	}
	// The space and the Chinese are in many a Windows user's home.
	programs := must(os.MkdirTemp("", "程序 files "))
	if binary == "" {
		binary = filepath.Join(programs, program("ganglion"))
		must(exec.Command("go", "build", "-o", binary, "../../cmd/ganglion").Output())
	}
	for _, name := range []string{program("helper"), "sh.exe"} {
		write(filepath.Join(programs, name), string(must(os.ReadFile(must(os.Executable())))))
	}
	write(filepath.Join(programs, "openclaw"), "#!/bin/sh\nexec helper openclaw \"$@\"\n")
	write(filepath.Join(programs, "openclaw.cmd"), "@helper.exe openclaw %*\r\n")
	must(0, os.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH")))
	code := m.Run()
	_ = os.RemoveAll(programs)
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func program(name string) string {
	if isWindows {
		return name + ".exe"
	}
	return name
}

func write(path, content string) string {
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(content), 0o700))
	return path
}

// A machine has a state folder and a work folder.
type machine struct {
	t          *testing.T
	state, dir string
	env        []string
}

func newMachine(t *testing.T) machine {
	// Not t.TempDir, whose removal Wine 8 cannot do. scripts/emulate removes what is left.
	scratch := must(os.MkdirTemp("", "ganglion"))
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	home := filepath.Join(scratch, "李 娜")
	m := machine{t: t, state: filepath.Join(home, ".openclaw"), dir: filepath.Join(home, "项目")}
	m.env = append(os.Environ(), "HOME="+home, "USERPROFILE="+home, "OPENCLAW_STATE_DIR="+m.state, "LANG=C.UTF-8", "TMP="+home)
	write(filepath.Join(m.dir, "cost"), "100")
	write(filepath.Join(m.state, "workspace", "AGENTS.md"), "")
	return m
}

func (m machine) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

// says runs ganglion, and checks that its output has each part of want, which "…" parts. With no words to look for, it must succeed.
func (m machine) says(want string, args ...string) string {
	m.t.Helper()
	output, err := m.command(binary, args...).CombinedOutput()
	for part := range strings.SplitSeq(want, "…") {
		if !strings.Contains(string(output), part) || want == "" && err != nil {
			m.t.Fatalf("ganglion %q gave no %q: %v\n%s", args, part, err, output)
		}
	}
	return string(output)
}

func (m machine) git(args ...string) string {
	m.t.Helper()
	output, err := m.command("git", append([]string{"-c", "user.name=u", "-c", "user.email=u@example.com"}, args...)...).Output()
	if err != nil {
		m.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func (m machine) makeRepository() {
	m.git("init", "-q", "-b", "main")
	m.git("add", ".")
	m.git("commit", "-qm", "First")
}

// client is an MCP client of `ganglion mcp`.
type client struct {
	in     *json.Encoder
	out    *json.Decoder
	lastID int
	// progress counts the notifications so far.
	progress int
}

func (m machine) serve(args ...string) *client {
	cmd := m.command(binary, append([]string{"mcp"}, args...)...)
	in := must(cmd.StdinPipe())
	c := &client{in: json.NewEncoder(in), out: json.NewDecoder(must(cmd.StdoutPipe()))}
	must(0, cmd.Start())
	m.t.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	c.request("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	must(0, c.in.Encode(json.RawMessage(`{"jsonrpc": "2.0", "method": "notifications/initialized"}`)))
	return c
}

func (c *client) request(method, params string) json.RawMessage {
	c.lastID++
	must(0, c.in.Encode(json.RawMessage(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, c.lastID, method, params))))
	for {
		var message struct {
			ID     int
			Method string
			Result json.RawMessage
		}
		must(0, c.out.Decode(&message))
		if message.Method == "notifications/progress" {
			c.progress++
		} else if message.ID == c.lastID {
			return message.Result
		}
	}
}

func (c *client) call(tool, arguments string) json.RawMessage {
	var result struct{ StructuredContent json.RawMessage }
	params := fmt.Sprintf(`{"name": %q, "arguments": %s, "_meta": {"progressToken": 1}}`, tool, arguments)
	must(0, json.Unmarshal(c.request("tools/call", params), &result))
	return result.StructuredContent
}
