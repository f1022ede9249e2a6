// Package hosttest runs plugins under a real host in tests, with the test binary as each subprocess.
package sdktest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ganglion/internal/host"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const serveFlag = "serve-plugin"

var served []sdk.Plugin

// Some callers.
var (
	Owner        = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaChat, Session: "agent:main:main", Lang: lang.English}
	Stranger     = sdk.Caller{Audience: sdk.Direct, Via: sdk.ViaChat, Channel: "telegram", Sender: "222", Chat: "222", Session: "agent:main:main"}
	OwnerInGroup = sdk.Caller{Owner: true, Audience: sdk.Group, Via: sdk.ViaChat, Channel: "telegram", Sender: "111", Chat: "-1", Session: "group"}
	GuestInGroup = sdk.Caller{Audience: sdk.Group, Via: sdk.ViaChat, Channel: "telegram", Sender: "222", Chat: "-1", Session: "group"}
)

// Register names the plugins under test. Call it first in TestMain: in a subprocess it does not return.
func Register(plugins ...sdk.Plugin) {
	served = plugins
	for _, plugin := range plugins {
		if len(os.Args) == 3 && os.Args[1] == serveFlag && os.Args[2] == plugin.ID() {
			sdk.Serve(plugin)
			os.Exit(0)
		}
	}
}

// Options gives a host the registered plugins, a state folder, and Ganglion's section of the config as JSON.
func Options(root, section string) host.Options {
	self, _ := os.Executable() // Starting a plugin fails clearly without it.
	options := host.Options{Log: io.Discard}
	options.OpenClaw.Paths = config.Paths{Root: root, File: filepath.Join(root, "openclaw.json")}
	options.OpenClaw.Plugins.Entries.Ganglion = &config.Entry{Config: json.RawMessage(section)}
	for _, plugin := range served {
		skill := fmt.Sprintf("---\nname: %s\ndescription: under test\nversion: 1.0.0\n---\n", plugin.ID())
		options.Builtins = append(options.Builtins, host.Builtin{Plugin: plugin, Skill: skill, Command: []string{self, serveFlag, plugin.ID()}})
	}
	return options
}

// Rig is a host that ends with its test.
type Rig struct {
	*host.Host
	T    testing.TB
	Root string
}

// New starts a host on an empty state folder.
func New(t testing.TB, section string) *Rig { return Open(t, Options(t.TempDir(), section)) }

// Open starts a host.
func Open(t testing.TB, options host.Options) *Rig {
	h := host.New(context.Background(), options)
	t.Cleanup(h.Close)
	return &Rig{h, t, options.OpenClaw.Root}
}

// Must calls an operation that has to succeed.
func Must[In, Out any](r *Rig, op sdk.Op[In, Out], caller sdk.Caller, in In) Out {
	r.T.Helper()
	out, err := op.Call(r.T.Context(), r, caller, in)
	if err != nil {
		r.T.Fatalf("%s(%+v): %v", op.Name, in, err)
	}
	return out
}

// Refused calls an operation that has to fail with a code, and returns the error.
func Refused[In, Out any](r *Rig, code sdk.Code, op sdk.Op[In, Out], caller sdk.Caller, in In) sdk.Error {
	r.T.Helper()
	out, err := op.Call(r.T.Context(), r, caller, in)
	if !sdk.HasCode(err, code) {
		r.T.Fatalf("%s(%+v) = %+v, %v; want the code %s", op.Name, in, out, err, code)
	}
	return *sdk.Explain(err, caller.Lang)
}

// Said is what came of a chat message.
type Said struct {
	sdk.Verdict
	Context string
}

// Say runs a message through the hooks as OpenClaw's entry does.
func (r *Rig) Say(caller sdk.Caller, text string) Said {
	r.T.Helper()
	said := Said{Verdict: Must(r, sdk.Op[host.Turn, sdk.Verdict]{Name: "event.message"}, caller, host.Turn{Text: text})}
	if !said.Handled {
		said.Context = Must(r, sdk.Op[host.Turn, sdk.Attachment]{Name: "event.prompt"}, caller, host.Turn{Text: text}).Context
	}
	return said
}

// Stored is the content of every file under a folder of the root, as one text.
func (r *Rig) Stored(folder string) string {
	var all strings.Builder
	_ = filepath.WalkDir(filepath.Join(r.Root, folder), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // A folder has none.
		all.Write(content)
		return nil
	})
	return all.String()
}

// Write makes a file under the root, and returns its path.
func (r *Rig) Write(name, content string) string {
	r.T.Helper()
	path := filepath.Join(r.Root, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.T.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.T.Fatal(err)
	}
	return path
}

// Eventually waits for something that another process brings about. Its limit only keeps a failure from hanging.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
