package host

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"ganglion/internal/wire"
	"ganglion/kit/config"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxCallDepth  = 8
	maxInputBytes = 8 << 20
)

type route struct {
	operation sdk.Operation
	plugin    *Plugin
	input     *manifest.Validator
}

// Call runs an operation. Its error is always an *sdk.Error in the caller's language.
func (h *Host) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	request.Caller = h.completed(request.Caller)
	response, err := h.route(ctx, request)
	if err != nil {
		h.options.Log.Debug("a call failed", "op", h.labelOf(request.Op), "via", request.Caller.Via, "error", err)
		return response, sdk.Explain(err, request.Caller.Lang)
	}
	return response, nil
}

// labelOf keeps out of the log a name that is no operation's, since anyone may have typed it.
func (h *Host) labelOf(op string) sdk.Label {
	if h.routes[op] == nil {
		return "unknown"
	}
	return sdk.Label(op)
}

// completed fills in the agent and the language, which a tool call or a job does not bring.
func (h *Host) completed(caller sdk.Caller) sdk.Caller {
	caller.Agent = strings.ToLower(cmp.Or(caller.Agent, "main"))
	if caller.Lang == "" && caller.Owner {
		caller.Lang = h.Languages.ownersLast(caller.Agent)
	}
	caller.Lang = h.Languages.Choose(caller.Lang)
	return caller
}

func (h *Host) route(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	target, input, err := h.check(ctx, request)
	if err != nil {
		return sdk.Response{}, err
	}
	request.Input = input
	if err := h.options.Permit(ctx, target.operation.Spec, request); err != nil {
		return sdk.Response{}, err
	}
	return target.plugin.call(ctx, target.operation.Spec, request)
}

// Preview gives the operation and the caller that Call would use, or why it would refuse before asking Permit.
func (h *Host) Preview(ctx context.Context, request sdk.Request) (sdk.Operation, sdk.Caller, error) {
	request.Caller = h.completed(request.Caller)
	target, _, err := h.check(ctx, request)
	if err != nil {
		return sdk.Operation{}, request.Caller, err
	}
	return target.operation, request.Caller, nil
}

// check finds a request's route, and gives its input with the defaults filled in.
func (h *Host) check(ctx context.Context, request sdk.Request) (*route, json.RawMessage, error) {
	target := h.routes[request.Op]
	if target == nil {
		return nil, nil, sdk.Fail(sdk.NotFound,
			lang.T("there is no operation %q", "没有 %q 这个操作", request.Op),
			lang.T("`ganglion plugins list` shows what is installed.", "`ganglion plugins list` 会列出已安装的插件。"))
	}
	if err := h.admit(ctx, target, request); err != nil {
		return nil, nil, err
	}
	input, err := target.input.Check(request.Input)
	return target, input, sdk.FailOn(sdk.InvalidInput, err)
}

func (h *Host) admit(ctx context.Context, target *route, request sdk.Request) error {
	id := target.plugin.ID()
	spec := target.operation.Spec
	switch {
	case h.options.ConfigError != nil && !slices.Contains(h.options.Remedies, spec.Name):
		return h.options.ConfigError
	case !target.plugin.Enabled:
		return sdk.Fail(sdk.Disabled,
			lang.T("%s is turned off", "%s 已关闭", id),
			lang.T("Set %s.%s.enabled to true.", "请把 %s.%s.enabled 设为 true。", config.SectionPath, id))
	case target.plugin.Problem != nil:
		return target.plugin.Problem
	case !IsID(request.Caller.Agent):
		return sdk.Fail(sdk.InvalidInput,
			lang.T("%q is not an agent id", "%q 不是有效的 agent id", request.Caller.Agent),
			lang.T("Use up to 64 letters, digits, - and _.", "请使用不超过 64 个字母、数字、- 或 _。"))
	case !MayCall(request.Caller, spec):
		return sdk.Fail(sdk.Denied,
			lang.T("%s is for the owner, in a direct chat or a terminal", "%s 仅限主人在私聊或终端中使用", spec.Name),
			lang.T("OpenClaw's commands.ownerAllowFrom says who the owner is.", "主人由 OpenClaw 的 commands.ownerAllowFrom 指定。"))
	case len(request.Input) > maxInputBytes:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("the input is larger than %d MB", "输入超过 %d MB", maxInputBytes>>20),
			lang.T("Send less at a time.", "请分批发送。"))
	case wire.ChainOf(ctx).Depth > maxCallDepth:
		return sdk.Fail(sdk.Denied,
			lang.T("plugin calls are nested more than %d deep at %s", "插件调用嵌套超过 %d 层（%s）", maxCallDepth, spec.Name),
			lang.T("Two plugins probably call each other in a circle.", "可能有插件在循环调用。"))
	}
	return nil
}

// MayCall reports whether an operation is open to a caller.
func MayCall(caller sdk.Caller, spec sdk.Spec) bool {
	return caller.OwnerInPrivate() || !spec.OwnerOnly && !spec.RunsCommands
}

// IsID reports whether a name is safe as a folder name on every system.
func IsID(name string) bool {
	return name != "" && len(name) <= 64 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// Offers implements sdk.Offers.
func (h *Host) Offers(_ context.Context, _ sdk.Caller, op sdk.Named) (sdk.Offer, error) {
	target := h.routes[op.Name]
	return sdk.Offer{Offered: target != nil && target.plugin.Works()}, nil
}

type callingPluginKey struct{}

// CallingPlugin is the id of the plugin that made the call that ctx belongs to, or "".
func CallingPlugin(ctx context.Context) string {
	id, _ := ctx.Value(callingPluginKey{}).(string)
	return id
}

// CallbackFor serves the calls that one plugin makes to the host.
func (h *Host) CallbackFor(p *Plugin) wire.Handler {
	return func(ctx context.Context, message wire.Message) wire.Reply {
		var request sdk.Request
		if err := json.Unmarshal(message.Body, &request); err != nil {
			return wire.Pack(nil, sdk.Explain(err, lang.English))
		}
		response, err := h.callFrom(ctx, p, request)
		if err != nil {
			return wire.Pack(nil, sdk.Explain(err, request.Caller.Lang))
		}
		return wire.Pack[sdk.Error](response, nil)
	}
}

func (h *Host) callFrom(ctx context.Context, p *Plugin, request sdk.Request) (sdk.Response, error) {
	if !slices.Contains(p.Descriptor.Calls, request.Op) {
		return sdk.Response{}, sdk.Fail(sdk.Denied,
			lang.T("%s has not declared that it calls %s", "%s 没有声明会调用 %s", p.ID(), request.Op),
			lang.T("Add it to the plugin's Calls.", "请把它加入该插件的 Calls。"))
	}
	if p.Descriptor.RunsSecrets {
		request = maskedRequest(request)
	}
	return h.Call(context.WithValue(ctx, callingPluginKey{}, p.ID()), request)
}
