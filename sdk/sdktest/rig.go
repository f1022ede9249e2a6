// Package sdktest runs plugins under the real host in tests, with the test binary as each subprocess.
//
//	func TestMain(m *testing.M) {
//		sdktest.Register(New())
//		os.Exit(m.Run())
//	}
package sdktest

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ganglion/internal/host/load"
	"ganglion/internal/host/turn"
	"ganglion/internal/pack"
	"ganglion/kit/config"
	"ganglion/kit/run"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	serveFlag = "serve-plugin"
	logBytes  = 256 << 10
)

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

// Rig is a host that ends with its test.
type Rig struct {
	*pack.Pack
	T    testing.TB
	Root string // OpenClaw's state folder.

	log *run.Tail
}

// New starts a host with the registered plugins, on an empty state folder. section is Ganglion's config as JSON, or "".
func New(t testing.TB, section string) *Rig { return Open(t, t.TempDir(), section) }

// Open starts one on a given state folder, as after a restart or in a second process.
func Open(t testing.TB, root, section string) *Rig { return open(t, optionsFor(root, section)) }

// InTerminal starts one as a command does. A person types these lines, one for each question, and then ends the input.
func InTerminal(t testing.TB, root, section string, typed ...string) (r *Rig, questions *[]string) {
	questions = new([]string)
	options := optionsFor(root, section)
	options.Terminal.Ask = func(_ context.Context, question string) sdk.Answer {
		*questions = append(*questions, question)
		if len(*questions) > len(typed) {
			return sdk.Answer{}
		}
		return sdk.Answer{Answered: true, Text: typed[len(*questions)-1]}
	}
	return open(t, options), questions
}

func optionsFor(root, section string) pack.Options {
	self, _ := os.Executable() // Starting a plugin fails clearly without it.
	options := pack.Options{}
	options.OpenClaw.Paths = config.Paths{Root: root, File: filepath.Join(root, "openclaw.json")}
	options.OpenClaw.Plugins.Entries.Ganglion = &config.Entry{Config: json.RawMessage(section)}
	for _, plugin := range served {
		options.Builtins = append(options.Builtins, load.Builtin{
			Plugin:  plugin,
			Skill:   fmt.Sprintf("---\nname: %s\ndescription: under test\nversion: 1.0.0\n---\n", plugin.ID()),
			Command: []string{self, serveFlag, plugin.ID()},
		})
	}
	return options
}

func open(t testing.TB, options pack.Options) *Rig {
	t.Helper()
	for _, plugin := range served {
		NoError(t, plugin.Describe().Check())
	}
	r := &Rig{T: t, Root: options.OpenClaw.Root, log: run.NewTail(logBytes)}
	options.Log = r.log
	r.Pack = pack.New(context.Background(), options)
	t.Cleanup(func() {
		r.Close()
		// Under -race a plugin's process only prints what it finds.
		if strings.Contains(r.Log(), "DATA RACE") {
			t.Error("a plugin has a data race")
		}
		if t.Failed() && r.Log() != "" {
			t.Logf("The host's log:\n%s", r.Log())
		}
	})
	return r
}

// Log is what the host and the plugins have logged. A test that fails prints it, and GANGLION_LOG=debug adds why each hook did what it did.
func (r *Rig) Log() string { return WithoutGoPluginsRace(r.log.String()) }

var raceReportLine = regexp.MustCompile(`(?m)^(?:(?:={18}|WARNING: DATA RACE|(?:Read|Write) at |Previous (?:read|write) |Goroutine \d| ).*)?\n`)

// WithoutGoPluginsRace drops what a plugin's process may print under -race through no fault of the plugin's:
// go-plugin replaces os.Stderr while its own connection reads that variable.
// It goes by counts and lines, since the reports of two processes can run into each other.
func WithoutGoPluginsRace(log string) string {
	reports := strings.Count(log, "DATA RACE")
	if reports == 0 || reports > strings.Count(log, "yamux.DefaultConfig") {
		return log
	}
	return raceReportLine.ReplaceAllString(log, "")
}

// Settle waits until every plugin has seen its queued events. Say, Hear and Stored do so by themselves.
func (r *Rig) Settle() { _ = r.Drain(context.Background()) } // Each event has a timeout.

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

// Turn is a chat message with what a channel says of it.
type Turn = turn.Turn

// Hear runs a message through the hooks that decide and observe, and gives the verdict.
func (r *Rig) Hear(caller sdk.Caller, message Turn) sdk.Verdict {
	r.T.Helper()
	defer r.Settle()
	return Must(r, turn.MessageOp, caller, message)
}

// Say runs a message through the hooks as OpenClaw's entry does, up to the model.
func (r *Rig) Say(caller sdk.Caller, text string) Said {
	r.T.Helper()
	said := Said{Verdict: r.Hear(caller, Turn{Text: text})}
	if !said.Handled {
		said.Context = Must(r, turn.PromptOp, caller, Turn{Text: text}).Context
	}
	return said
}

// Converse is Say, and then the end of the turn with the model's answer.
func (r *Rig) Converse(caller sdk.Caller, text, answer string) Said {
	r.T.Helper()
	defer r.Settle()
	said := r.Say(caller, text)
	if !said.Handled {
		Must(r, turn.EndOp, caller, turn.Ended{Turn: Turn{Text: text}, Answer: answer, Private: said.Private})
	}
	return said
}

// Stored is the content of every file under a folder of the root, as one text.
func (r *Rig) Stored(folder string) string {
	r.Settle()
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
