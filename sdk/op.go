package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"ganglion/manifest"
	"ganglion/sdk/lang"
)

// Surface is a set of places where an operation is offered. Other plugins can
// call an operation whatever its surfaces are.
type Surface int

// The surfaces.
const (
	Tool Surface = 1 << iota // An action of the agent's tool for the group.
	CLI
	MCP
	Everywhere = Tool | CLI | MCP
)

// Effect is what an operation may do at worst. MCP clients ask their user by it.
// One that names none, and is not ReadOnly, may destroy things and reach beyond this machine.
type Effect string

// The effects that stay on this machine.
const (
	Adds    Effect = "adds"    // Nothing that is there is lost or changed.
	Changes Effect = "changes" // It may delete or overwrite.
)

// NoTimeout lets an operation run until its caller cancels it.
const NoTimeout time.Duration = -1

// Spec is what an operation declares beside its types.
type Spec struct {
	// Name is "group.action", in lower case with underscores. It gives the
	// command `group action`, the MCP tool group_action, and an action of the
	// agent tool ganglion_group.
	Name     string   `json:"name"`
	Summary  string   `json:"summary,omitempty"`
	Examples []string `json:"examples,omitempty"` // Command lines, without the leading "ganglion".
	Surfaces Surface  `json:"surfaces,omitempty"`

	// Arg is the input field that the command's words fill; the others are flags.
	Arg string `json:"arg,omitempty"`
	// ArgIsFile makes the CLI pass Arg as an absolute path, with "-" for standard input.
	ArgIsFile bool `json:"arg_is_file,omitempty"`
	// Output names the input field that holds a command's output, which the CLI decodes by host.output_encoding.
	Output string `json:"output,omitempty"`
	// RawOutput makes the CLI print the rendered text even under --json.
	RawOutput bool `json:"raw_output,omitempty"`

	Effect    Effect `json:"effect,omitempty"`
	ReadOnly  bool   `json:"read_only,omitempty"`  // Safe to repeat if the plugin dies during the call.
	OwnerOnly bool   `json:"owner_only,omitempty"` // Refused to strangers and in groups.
	// RunsCommands implies OwnerOnly, and MCP offers it only under --allow-run.
	RunsCommands bool          `json:"runs_commands,omitempty"`
	Timeout      time.Duration `json:"timeout,omitempty"` // One minute when zero.
	// Approve names input fields, such as commands. A tool call that gives one waits for the owner's approval.
	Approve []string `json:"approve,omitempty"`
	// Foresee names an operation of the plugin's that takes the same input, changes nothing, and gives a Question.
	// Its Description opens the request for approval. If it fails, nobody is asked, and the call fails with its error.
	Foresee string `json:"foresee,omitempty"`
	// Advertise, if set, is all the fields that the agent's tool lists, since those ride in every request. It still takes the others.
	Advertise []string `json:"advertise,omitempty"`
	// Plain says that its name and fields tell the model enough, so the tool leaves out its Summary.
	Plain bool `json:"plain,omitempty"`

	// Order places a hook among the others for its event, lowest first.
	Order int `json:"order,omitempty"`
	// Cues, if set, spare OnMessage and its process every message that has none of them. Write them in lower case and simplified characters.
	Cues []string `json:"cues,omitempty"`
	// Unanswered spares OnHeard the messages that a hook has handled or made private.
	Unanswered bool `json:"unanswered,omitempty"`
	// SparesSay keeps `ganglion say` from starting the plugin just to tell OnHeard of a message that a hook has handled.
	SparesSay bool `json:"spares_say,omitempty"`
	// NeededData, if set, spares a hook its event, and the plugin a start, while none of these places exists.
	NeededData []string `json:"needed_data,omitempty"`
	// DataSettings are keys of the plugin's config that count as NeededData while they have a value.
	DataSettings []string `json:"data_settings,omitempty"`
}

// Split returns the two parts of the name. The group of a top-level command is "".
func (s Spec) Split() (group, action string) {
	if group, action, ok := strings.Cut(s.Name, "."); ok {
		return group, action
	}
	return "", s.Name
}

// Op defines an operation once. Its fields are those of [Spec]. In and Out are structs; In's tags give the input schema.
type Op[In, Out any] Spec

// Renderer is an Out that has wording for people. Any other Out is shown as JSON.
type Renderer interface {
	Render(language lang.Code) string
}

// Outcome is an Out that can be a complete answer and still bad news, on which the CLI exits with 1.
type Outcome interface {
	Succeeded() bool
}

// Call runs the operation through the host on behalf of caller.
func (op Op[In, Out]) Call(ctx context.Context, host Host, caller Caller, in In) (Out, error) {
	var out Out
	input, err := json.Marshal(in)
	if err != nil {
		return out, fmt.Errorf("encode the input of %s: %w", op.Name, err)
	}
	response, err := host.Call(ctx, Request{Op: op.Name, Caller: caller, Input: input})
	if err != nil {
		return out, err
	}
	if err := json.Unmarshal(response.Data, &out); err != nil {
		return out, fmt.Errorf("decode the result of %s: %w", op.Name, err)
	}
	return out, nil
}

// Handler is an operation bound to a method of the service S.
type Handler[S any] struct {
	spec   Spec
	schema func() *manifest.Schema
	result reflect.Type
	run    func(S, context.Context, Request) (Response, error)
}

// Handle binds an operation, or an event such as OnMessage, to a method expression.
func Handle[S, In, Out any](op Op[In, Out], method func(S, context.Context, Caller, In) (Out, error)) Handler[S] {
	run := func(service S, ctx context.Context, request Request) (Response, error) {
		var in In
		if err := json.Unmarshal(request.Input, &in); err != nil {
			return Response{}, Fail(InvalidInput,
				lang.T("bad input for %s: %v", "%s 的输入有误：%v", op.Name, err),
				lang.T("Correct the value.", "请修正该值。"))
		}
		out, err := method(service, ctx, request.Caller, in)
		if err != nil {
			return Response{}, err
		}
		var response Response
		if renderer, ok := any(out).(Renderer); ok && request.Render {
			response.Text = renderer.Render(request.Caller.Lang)
			response.Worded = true
		}
		if outcome, ok := any(out).(Outcome); ok {
			response.Unsuccessful = !outcome.Succeeded()
		}
		response.Data, err = json.Marshal(out)
		return response, err
	}
	return Handler[S]{Spec(op), manifest.SchemaOf[In], reflect.TypeFor[Out](), run}
}

// At sets a hook's Order.
func (h Handler[S]) At(order int) Handler[S] {
	h.spec.Order = order
	return h
}

// When sets a hook's Cues.
func (h Handler[S]) When(cues ...string) Handler[S] {
	h.spec.Cues = cues
	return h
}

// IfUnanswered sets a hook's Unanswered.
func (h Handler[S]) IfUnanswered() Handler[S] {
	h.spec.Unanswered = true
	return h
}

// SparingSay sets a hook's SparesSay.
func (h Handler[S]) SparingSay() Handler[S] {
	h.spec.SparesSay = true
	return h
}

// IfData spares a hook its event while none of the places that it reads exists. Write them as in Definition.Data.
func (h Handler[S]) IfData(places ...string) Handler[S] {
	h.spec.NeededData = places
	return h
}

// OrSetting widens IfData to a config that gives one of these keys a value. A key is dotted, from the plugin's section down.
// A default is a value too, so name keys that have none.
func (h Handler[S]) OrSetting(keys ...string) Handler[S] {
	h.spec.DataSettings = keys
	return h
}
