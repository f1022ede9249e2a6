package cli_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/internal/adapter/cli"
	"ganglion/internal/host/load"
	"ganglion/kit/run"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const serveProbe = "serve-probe"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveProbe {
		sdk.Serve(probe())
		return
	}
	os.Exit(m.Run())
}

// everyType has a field of each type that a flag can fill.
type everyType struct {
	Text     string   `json:"text,omitempty"`
	PenName  string   `json:"pen_name,omitempty"`
	Level    string   `json:"level,omitempty" jsonschema:"enum=P0,enum=P1"`
	Count    int      `json:"count,omitempty" jsonschema:"maximum=100"`
	Ratio    float64  `json:"ratio,omitempty"`
	DryRun   *bool    `json:"dry_run,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	Sizes    []int    `json:"sizes,omitempty"`
	Position *point   `json:"position,omitempty"`
}

type point struct {
	X int `json:"x"`
}

type text struct {
	Text string `json:"text"`
}

// shown is a result with wording for people. The text "bad news" is an unsuccessful one.
type shown text

func (s shown) Render(lang.Code) string { return s.Text }
func (s shown) Succeeded() bool         { return s.Text != "bad news" }

type file struct {
	Path    string `json:"path"`
	Content string `json:"content,omitempty"`
}

func handle[In, Out any](spec sdk.Spec, answer func(sdk.Caller, In) (Out, error)) sdk.Handler[sdk.Host] {
	spec.Summary = "A probe"
	spec.Surfaces = sdk.CLI
	return sdk.Handle(sdk.Op[In, Out](spec), func(_ sdk.Host, _ context.Context, caller sdk.Caller, in In) (Out, error) {
		return answer(caller, in)
	})
}

func echo(_ sdk.Caller, in everyType) (everyType, error)       { return in, nil }
func show(_ sdk.Caller, in text) (shown, error)                { return shown(in), nil }
func whoAmI(caller sdk.Caller, _ sdk.None) (sdk.Caller, error) { return caller, nil }

func read(_ sdk.Caller, in file) (file, error) {
	content, err := os.ReadFile(in.Path)
	return file{Path: in.Path, Content: string(content)}, err
}

func fail(_ sdk.Caller, in text) (sdk.None, error) {
	return sdk.None{}, sdk.Fail(sdk.NotFound, lang.T("there is no %s", "没有 %s", in.Text), lang.T("Look again.", "请再找找。"))
}

func showProgress(host sdk.Host, ctx context.Context, caller sdk.Caller, in text) (sdk.None, error) {
	return sdk.Progress.Call(ctx, host, caller, sdk.Notice{Text: in.Text})
}

func probe() sdk.Plugin {
	progress := sdk.Op[text, sdk.None]{Name: "probe.progress", Summary: "A probe", Surfaces: sdk.CLI, Arg: "text"}
	return sdk.Define(sdk.Definition[sdk.None, sdk.Host]{
		ID:     "probe",
		Groups: map[string]string{"probe": "Probes"},
		Calls:  []string{sdk.Progress.Name},
		Start:  func(_ sdk.Env, _ sdk.None, host sdk.Host) (sdk.Host, error) { return host, nil },
		Handlers: []sdk.Handler[sdk.Host]{
			handle(sdk.Spec{Name: "probe.echo", Arg: "text"}, echo),
			handle(sdk.Spec{Name: "probe.show", Arg: "text"}, show),
			handle(sdk.Spec{Name: "probe.raw", Arg: "text", RawOutput: true}, show),
			handle(sdk.Spec{Name: "probe.guarded", Arg: "text", OwnerOnly: true}, show),
			handle(sdk.Spec{Name: "probe.read", Arg: "path", ArgIsFile: true}, read),
			handle(sdk.Spec{Name: "probe.fail", Arg: "text"}, fail),
			handle(sdk.Spec{Name: "probe.who_am_i"}, whoAmI),
			sdk.Handle(progress, showProgress),
		},
	})
}

// shell runs command lines in a state folder of its own, with none of OpenClaw's marks in the environment.
type shell struct {
	t     *testing.T
	root  string
	stdin string
}

// newShell takes the content of openclaw.json.
func newShell(t *testing.T, config string) shell {
	for _, name := range []string{
		"OPENCLAW_SHELL", "OPENCLAW_CLI", "OPENCLAW_CHANNEL_CONTEXT", "OPENCLAW_SUBAGENT_EXEC", "OPENCLAW_CONFIG_PATH",
		"OPENCLAW_WORKSPACE_DIR", "GANGLION_GATEWAY", "GANGLION_CALLER", "GANGLION_LOG", "LC_ALL", "LC_MESSAGES", "LANG",
	} {
		t.Setenv(name, "")
	}
	root := t.TempDir()
	t.Setenv("OPENCLAW_STATE_DIR", root)
	sdktest.NoError(t, os.WriteFile(filepath.Join(root, "openclaw.json"), []byte(config), 0o600))
	return shell{t: t, root: root}
}

type outcome struct {
	Code     int
	Out, Err string
}

func (s shell) run(args ...string) outcome {
	s.t.Helper()
	self, err := os.Executable()
	sdktest.NoError(s.t, err)
	builtin := load.Builtin{
		Plugin:  probe(),
		Skill:   "---\nname: probe\ndescription: under test\nversion: 1.0.0\n---\n",
		Command: []string{self, serveProbe},
	}
	var stdout strings.Builder
	stderr := run.NewTail(1 << 16) // The host and its plugin write to it at once.
	streams := cli.Streams{In: io.NopCloser(strings.NewReader(s.stdin)), Out: &stdout, Err: stderr}
	code := cli.Run(s.t.Context(), []load.Builtin{builtin}, args, streams)
	return outcome{Code: code, Out: stdout.String(), Err: sdktest.WithoutGoPluginsRace(stderr.String())}
}

// printed runs a command line under --json, checks its exit code, and decodes what it prints.
func printed[T any](s shell, code int, args ...string) (result T) {
	s.t.Helper()
	got := s.run(append([]string{"--json"}, args...)...)
	if got.Code != code {
		s.t.Fatalf("%q gave %+v; want the exit code %d", args, got, code)
	}
	sdktest.NoError(s.t, json.Unmarshal([]byte(got.Out), &result))
	return result
}
