package host

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"ganglion/internal/wire"
	"ganglion/kit/config"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxCallDepth   = 8
	maxInputBytes  = 8 << 20
	defaultTimeout = time.Minute
)

type route struct {
	operation sdk.Operation
	plugin    *member
	input     *manifest.Validator
}

// Call runs an operation. Its error is always an *sdk.Error in the caller's language.
func (h *Host) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	request.Caller = h.completed(request.Caller)
	response, err := h.route(ctx, request)
	if err != nil {
		return response, sdk.Explain(err, request.Caller.Lang)
	}
	return response, nil
}

// completed fills in the agent and the language, which a tool call or a job does not bring.
func (h *Host) completed(caller sdk.Caller) sdk.Caller {
	caller.Agent = strings.ToLower(cmp.Or(caller.Agent, "main"))
	if caller.Lang == "" && caller.Owner {
		caller.Lang = h.lastLanguage(caller)
	}
	caller.Lang = h.Language(caller.Lang)
	return caller
}

// Language is the configured language, or the guess when that is "auto".
func (h *Host) Language(guess lang.Code) lang.Code {
	if set := h.settings.Host.Language; set == lang.Chinese || set == lang.English {
		return set
	}
	return guess
}

func (h *Host) route(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	target := h.routes[request.Op]
	if target == nil {
		return sdk.Response{}, sdk.Fail(sdk.NotFound, lang.T("there is no operation %q", "没有 %q 这个操作", request.Op), lang.T("`ganglion plugins list` shows what is installed.", "`ganglion plugins list` 会列出已安装的插件。"))
	}
	if err := h.admit(ctx, target, request); err != nil {
		return sdk.Response{}, err
	}
	var err error
	if request.Input, err = target.input.Check(request.Input); err != nil {
		return sdk.Response{}, sdk.FailOn(sdk.InvalidInput, err)
	}
	if err := h.permit(ctx, target.operation.Spec, request); err != nil {
		return sdk.Response{}, err
	}
	return target.plugin.call(ctx, target.operation.Spec, request)
}

func (h *Host) admit(ctx context.Context, target *route, request sdk.Request) error {
	id, spec := target.plugin.descriptor.ID, target.operation.Spec
	switch {
	case h.configError != nil && spec.Name != doctorOp.Name:
		return h.configError
	case !target.plugin.enabled:
		return sdk.Fail(sdk.Disabled, lang.T("%s is turned off", "%s 已关闭", id), lang.T("Set %s.%s.enabled to true.", "请把 %s.%s.enabled 设为 true。", config.SectionPath, id))
	case target.plugin.problem != nil:
		return target.plugin.problem
	case !isID(request.Caller.Agent):
		return sdk.Fail(sdk.InvalidInput, lang.T("%q is not an agent id", "%q 不是有效的 agent id", request.Caller.Agent), lang.T("Use up to 64 letters, digits, - and _.", "请使用不超过 64 个字母、数字、- 或 _。"))
	case (spec.OwnerOnly || spec.RunsCommands) && !request.Caller.OwnerInPrivate():
		return sdk.Fail(sdk.Denied, lang.T("%s is for the owner, in a direct chat or a terminal", "%s 仅限主人在私聊或终端中使用", spec.Name),
			lang.T("OpenClaw's commands.ownerAllowFrom says who the owner is.", "主人由 OpenClaw 的 commands.ownerAllowFrom 指定。"))
	case len(request.Input) > maxInputBytes:
		return sdk.Fail(sdk.InvalidInput, lang.T("the input is larger than %d MB", "输入超过 %d MB", maxInputBytes>>20), lang.T("Send less at a time.", "请分批发送。"))
	case wire.Depth(ctx) > maxCallDepth:
		return sdk.Fail(sdk.Denied, lang.T("plugin calls are nested more than %d deep at %s", "插件调用嵌套超过 %d 层（%s）", maxCallDepth, spec.Name), lang.T("Two plugins probably call each other in a circle.", "可能有插件在循环调用。"))
	}
	return nil
}

// isID reports whether a name is safe as a folder name on every system.
func isID(name string) bool {
	return name != "" && len(name) <= 64 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

func (m *member) call(ctx context.Context, spec sdk.Spec, request sdk.Request) (sdk.Response, error) {
	if timeout := cmp.Or(spec.Timeout, defaultTimeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	response, err := m.callee.Call(ctx, request)
	if spec.ReadOnly && isDeath(err) {
		response, err = m.callee.Call(ctx, request)
	}
	if m.descriptor.RunsSecrets {
		return maskedResponse(response, err)
	}
	return response, err
}

// callbackFor serves the calls that one plugin makes to the host.
func (h *Host) callbackFor(m *member) wire.Handler {
	return func(ctx context.Context, message wire.Message) wire.Reply {
		var request sdk.Request
		var response sdk.Response
		err := json.Unmarshal(message.Body, &request)
		if err == nil && !slices.Contains(m.descriptor.Calls, request.Op) {
			err = sdk.Fail(sdk.Denied, lang.T("%s has not declared that it calls %s", "%s 没有声明会调用 %s", m.descriptor.ID, request.Op), lang.T("Add it to the plugin's Calls.", "请把它加入该插件的 Calls。"))
		}
		if m.descriptor.RunsSecrets {
			request = maskedRequest(request)
		}
		if err == nil {
			response, err = h.Call(ctx, request)
		}
		if err != nil {
			return wire.Pack(nil, sdk.Explain(err, request.Caller.Lang))
		}
		return wire.Pack[sdk.Error](response, nil)
	}
}
