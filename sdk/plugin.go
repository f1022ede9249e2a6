// Package sdk is what a plugin author imports. Define operations with Op, bind
// them to a service with Handle, gather them with Define, and call Serve.
package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"
	_ "time/tzdata" // Windows and slim containers have no zone database.

	"ganglion/manifest"
	"ganglion/sdk/lang"
)

// Version is the version of Ganglion, which a SKILL.md's range is checked against.
const Version = "0.1.0"

// Plugin is one subprocess's worth of operations. Define builds one.
type Plugin interface {
	// ID is the plugin's name in config and in its SKILL.md.
	ID() string
	// Describe has no side effects, so the host can ask without starting the plugin.
	Describe() Descriptor
	Start(ctx context.Context, env Env, host Host) error
	// Call runs after Start, concurrently with other calls.
	Call(ctx context.Context, request Request) (Response, error)
	Stop(ctx context.Context) error
}

// Host is a plugin's way to other plugins and to the model. A call can come
// back to the same plugin, so hold no lock across it.
type Host interface {
	Call(ctx context.Context, request Request) (Response, error)
}

// Request is one call of an operation.
type Request struct {
	Op     string          `json:"op"`
	Caller Caller          `json:"caller"`
	Input  json.RawMessage `json:"input,omitempty"`
	Render bool            `json:"render,omitempty"` // Asks for Response.Text.
}

// Response is an operation's result.
type Response struct {
	Data json.RawMessage `json:"data,omitempty"`
	Text string          `json:"text,omitempty"`
	// Worded means that Text is the result for people, even if it is empty.
	Worded       bool `json:"worded,omitempty"`
	Unsuccessful bool `json:"unsuccessful,omitempty"` // See Outcome.
}

// Env is what a plugin is started with.
type Env struct {
	Root       string          `json:"root"`   // OpenClaw's state folder.
	Config     json.RawMessage `json:"config"` // The plugin's section: valid, with defaults applied.
	TimeZone   string          `json:"time_zone,omitempty"`
	ConfigFile string          `json:"config_file,omitempty"` // OpenClaw's own.
	// OutputEncoding is what commands print on this machine: utf-8 or gbk.
	OutputEncoding string `json:"output_encoding,omitempty"`
	// Embedder is the same as long as Embed's vectors can be compared. It is "" when Embed has no endpoint that it may use.
	Embedder string `json:"embedder,omitempty"`
	// LogLevel is the least that log/slog's default logger writes. See NewLogger.
	LogLevel slog.Level `json:"log_level,omitempty"`
}

// AgentDir is the folder for one agent's data of one kind, such as "memory".
func (e Env) AgentDir(agent, kind string) string {
	return filepath.Join(e.Root, "ganglion", "agents", agent, kind)
}

// Location is the user's time zone.
func (e Env) Location() (*time.Location, error) {
	if e.TimeZone == "" {
		return time.Local, nil
	}
	return time.LoadLocation(e.TimeZone)
}

// Definition declares a plugin with config type C and service type S.
type Definition[C, S any] struct {
	ID string
	// Groups describes each group of operations in one line, for help and for the agent's tool.
	Groups map[string]string
	// Calls names the operations that the plugin may call through the host.
	Calls []string
	// Start builds the service. If that is an io.Closer, it is closed at the end.
	Start    func(env Env, config C, host Host) (S, error)
	Handlers []Handler[S]
	// Phrases are tried in their order, and the first that matches counts.
	Phrases  []Phrase
	Slash    []Slash
	Features []Feature
	Expenses []Expense
	// Data names the plugin's files and folders under Env.Root, with forward slashes, and {agent} for the agent's id.
	// While none of them exists, the plugin is not started just for OnForget or OnSettle.
	Data []string
	// RunsSecrets is for a plugin that keeps commands as they were typed. The host then masks the secrets
	// in all that comes from it: its results and errors, its messages to the owner, and its prompts.
	RunsSecrets bool
}

// Define turns a definition into a Plugin.
func Define[C, S any](definition Definition[C, S]) Plugin {
	return &defined[C, S]{definition: definition}
}

type defined[C, S any] struct {
	definition Definition[C, S]
	service    S
}

func (p *defined[C, S]) ID() string { return p.definition.ID }

func (p *defined[C, S]) Describe() Descriptor {
	d := p.definition
	descriptor := Descriptor{
		ID:          d.ID,
		Groups:      d.Groups,
		Calls:       d.Calls,
		Config:      manifest.SchemaOf[C](),
		Phrases:     d.Phrases,
		Slash:       d.Slash,
		Features:    d.Features,
		Expenses:    d.Expenses,
		Data:        d.Data,
		RunsSecrets: d.RunsSecrets,
	}
	for _, handler := range p.definition.Handlers {
		operation := Operation{Spec: handler.spec, Result: handler.result}
		if !operation.IsHook() {
			operation.Input = handler.schema()
		}
		descriptor.Operations = append(descriptor.Operations, operation)
	}
	return descriptor
}

func (p *defined[C, S]) Start(_ context.Context, env Env, host Host) (err error) {
	var config C
	if err := json.Unmarshal(env.Config, &config); err != nil {
		return fmt.Errorf("decode the config of %s: %w", p.ID(), err)
	}
	p.service, err = p.definition.Start(env, config, host)
	return err
}

func (p *defined[C, S]) Call(ctx context.Context, request Request) (response Response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "%s panicked: %v\n%s", request.Op, cause, debug.Stack())
			err = fmt.Errorf("%s panicked: %v", request.Op, cause)
		}
	}()
	at := slices.IndexFunc(p.definition.Handlers, func(h Handler[S]) bool { return h.spec.Name == request.Op })
	if at < 0 {
		return response, Fail(NotFound,
			lang.T("%s has no operation %s", "%s 没有 %s 操作", p.ID(), request.Op),
			lang.T("Restart the Gateway after an upgrade.", "升级后请重启 Gateway。"))
	}
	return p.definition.Handlers[at].run(p.service, ctx, request)
}

func (p *defined[C, S]) Stop(context.Context) error {
	if closer, ok := any(p.service).(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
