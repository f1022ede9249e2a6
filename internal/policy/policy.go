// Package policy keeps Ganglion from being a way round OpenClaw's exec policy.
package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf16"

	"ganglion/kit/config"
	"ganglion/kit/redact"
	"ganglion/kit/text/jsontext"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxQuestion is how much of a description OpenClaw shows, in UTF-16 units.
const maxQuestion = 512

// Exec is OpenClaw's config for commands, and what its approvals database adds for one agent.
type Exec struct {
	Config        config.OpenClaw `json:"config"`
	NeedsApproval bool            `json:"needs_approval"`
}

// Source is a running OpenClaw. It is asked each time, since its policy can change without a reload of ours.
type Source interface {
	ExecPolicy(ctx context.Context, caller sdk.Caller) (Exec, error)
}

// Policy goes by Inside, or outside OpenClaw by Config.
type Policy struct {
	Config config.OpenClaw
	Inside Source
}

// Permit refuses a call that would run a command which OpenClaw would not let the agent run.
func (p Policy) Permit(ctx context.Context, spec sdk.Spec, request sdk.Request) error {
	switch via := request.Caller.Via; {
	case via == sdk.ViaTool && !request.Caller.Approved && p.needsApproval(ctx, spec, request):
		return sdk.Fail(sdk.Denied, lang.T("%s needs the owner's approval, and has none", "%s 需要主人批准，目前尚未获批", spec.Name),
			lang.T(
				"The input must fit an approval request of %d characters. The owner can also run it in a terminal.",
				"输入内容须能放进 %d 个字符的审批请求。主人也可以在终端中运行。",
				maxQuestion))
	case (via == sdk.ViaChat || via == sdk.ViaExec) && (spec.RunsCommands || givesAny(request.Input, spec.Approve)):
		if limit := p.execLimit(ctx, request.Caller); limit != "" {
			return sdk.Fail(sdk.Denied,
				lang.T(
					"OpenClaw limits this agent's commands (%s), and Ganglion would run them outside that limit",
					"OpenClaw 限制了这个智能体执行命令（%s），而 Ganglion 会在该限制之外运行命令",
					limit),
				lang.T(
					"Ask the agent to use Ganglion's tool, which waits for your approval, or use `ganglion` in a terminal.",
					"请让智能体改用 Ganglion 的工具（会先请你批准），或在终端中使用 `ganglion`。"))
		}
	}
	return nil
}

func (p Policy) needsApproval(ctx context.Context, spec sdk.Spec, request sdk.Request) bool {
	return givesAny(request.Input, spec.Approve) || spec.RunsCommands && p.execLimit(ctx, request.Caller) != ""
}

// execLimit names what keeps the agent from running any command that it likes, if anything does.
func (p Policy) execLimit(ctx context.Context, caller sdk.Caller) string {
	policy := Exec{Config: p.Config}
	if p.Inside != nil {
		var err error
		policy, err = p.Inside.ExecPolicy(ctx, caller)
		if err != nil {
			return "its exec policy cannot be read: " + err.Error()
		}
	}
	if policy.NeedsApproval {
		return "exec approvals"
	}
	return policy.Config.ExecLimit(caller.Agent, caller.Session)
}

func givenFields(input json.RawMessage) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(input, &fields) // Validation names input that is no object.
	for name, value := range fields {
		if slices.Contains([]string{`""`, "false", "null", "[]"}, string(value)) {
			delete(fields, name)
		}
	}
	return fields
}

func givesAny(input json.RawMessage, names []string) bool {
	if len(names) == 0 {
		return false
	}
	given := givenFields(input)
	return slices.ContainsFunc(names, func(name string) bool { return given[name] != nil })
}

// Question words what the owner is asked before a tool call. It asks nothing when the call needs
// no approval, or is too long for the owner to see whole. What the plugin has foreseen goes before the fields.
func (p Policy) Question(ctx context.Context, operation sdk.Operation, request sdk.Request, foreseen sdk.Question) sdk.Question {
	if !p.needsApproval(ctx, operation.Spec, request) {
		return sdk.Question{}
	}
	warning := lang.T("Runs commands as you, with no sandbox.", "将以你的身份运行命令，没有沙箱。")
	parts := []string{cmp.Or(foreseen.Description, warning.In(request.Caller.Lang))}
	given := givenFields(request.Input)
	for name := range manifest.Fields(operation.Input) {
		if value := given[name]; value != nil {
			parts = append(parts, name+"="+readable.Replace(string(jsontext.Map(value, forApproval))))
		}
	}
	description := strings.Join(parts, " ")
	if len(utf16.Encode([]rune(description))) > maxQuestion {
		return sdk.Question{}
	}
	return sdk.Question{Title: "Ganglion: " + cmp.Or(foreseen.Title, strings.ReplaceAll(request.Op, ".", " ")), Description: description}
}

// forApproval masks secrets, unless the mask could hide something that would run.
func forApproval(_, value string) string {
	if redact.HidesCode(value) {
		return value
	}
	return redact.Secrets(value)
}

// readable undoes the escapes that Go's JSON adds for HTML.
var readable = strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">")

// NameLimit implements sdk.ExecLimit.
func (p Policy) NameLimit(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.Limit, error) {
	return sdk.Limit{Setting: p.execLimit(ctx, caller)}, nil
}
