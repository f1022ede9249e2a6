package dashboard

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxCallBytes holds the longest memory, however it is escaped.
const maxCallBytes = 256 << 10

var reload = lang.T("Reload the page.", "请重新加载页面。")

var statuses = map[sdk.Code]int{
	sdk.InvalidInput: http.StatusBadRequest,
	sdk.Denied:       http.StatusForbidden,
	sdk.NotFound:     http.StatusNotFound,
	sdk.Disabled:     http.StatusConflict,
	sdk.Unavailable:  http.StatusServiceUnavailable,
	sdk.Timeout:      http.StatusGatewayTimeout,
}

// call is the body of a POST, or the parameter "call" of a GET.
type call struct {
	Op       string          `json:"op"`
	Input    json.RawMessage `json:"input"`
	Agent    string          `json:"agent"`
	Language lang.Code       `json:"language"`
	// Reveal asks for the text of P0 memories, which is otherwise withheld.
	Reveal bool `json:"reveal"`
}

func (h *Handler) serveCall(w http.ResponseWriter, r *http.Request) {
	encoded := []byte(r.URL.Query().Get("call"))
	posted := r.Method == http.MethodPost
	if posted {
		encoded, _ = io.ReadAll(io.LimitReader(r.Body, maxCallBytes+1)) // What is cut short is not JSON.
	}
	c := call{Input: json.RawMessage("{}")}
	if len(encoded) > maxCallBytes {
		refuse(w, http.StatusRequestEntityTooLarge, sdk.InvalidInput,
			lang.T("the request is larger than %d KB", "请求超过 %d KB", maxCallBytes>>10),
			lang.T("Send less.", "请缩短内容。"))
		return
	}
	if err := json.Unmarshal(encoded, &c); err != nil {
		refuse(w, http.StatusBadRequest, sdk.InvalidInput, lang.T("the request is not a call in JSON", "请求不是 JSON 格式的调用"), reload)
		return
	}
	data, err := h.answer(r.Context(), c, posted)
	if err != nil {
		failure := sdk.Explain(err, c.Language)
		writeError(w, cmp.Or(statuses[failure.Code], http.StatusInternalServerError), failure)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_, _ = w.Write(data) // It fails only if the browser has gone.
}

func (h *Handler) answer(ctx context.Context, c call, posted bool) (json.RawMessage, error) {
	if err := check(c, posted); err != nil {
		return nil, err
	}
	caller, err := h.callerOf(c)
	if err != nil {
		return nil, err
	}
	if allowed[c.Op].changes {
		ctx = context.WithoutCancel(ctx) // Closing the page must not cut a change short.
	}
	response, err := h.options.Host.Call(ctx, sdk.Request{Op: c.Op, Caller: caller, Input: c.Input})
	if err != nil || c.Reveal {
		return response.Data, err
	}
	return withhold(response.Data)
}

func (h *Handler) callerOf(c call) (caller sdk.Caller, err error) {
	caller = h.options.Caller
	caller.Agent = cmp.Or(c.Agent, caller.Agent)
	caller.Dir = ""
	caller.Lang = lang.English
	if c.Language == lang.Chinese {
		caller.Lang = lang.Chinese
	}
	if !slices.Contains(h.agents(), caller.Agent) {
		return caller, sdk.Fail(sdk.NotFound, lang.T("the agent %q has no data", "智能体 %q 没有数据", lang.Clip(caller.Agent, 64)), reload)
	}
	caller.Workspace, err = h.options.Workspace(caller.Agent)
	return caller, err
}
