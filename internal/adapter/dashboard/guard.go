package dashboard

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	policy = "default-src 'none'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
	// fallbackStyle is in the page, for when no other file loads. The delay hides the notice from a page that is only loading.
	fallbackStyle = "#fallback{grid-column:1/-1;max-width:34rem;margin:20vh auto;padding:0 1rem;" +
		"font:16px/1.6 system-ui,sans-serif;animation:fallback 1.5s step-end}@keyframes fallback{from{visibility:hidden}}"
	// sandboxed is the Origin of OpenClaw's frame, and of any other site's. Only the token tells them apart.
	sandboxed = "null"
)

var openTheAddress = lang.T(
	"Open the whole address that `ganglion dashboard` printed, or reload Ganglion's tab in OpenClaw.",
	"请打开 `ganglion dashboard` 输出的完整地址，或重新加载 OpenClaw 中的 Ganglion 标签页。")

func (h *Handler) protect(header http.Header) {
	ancestors := "'none'"
	if h.options.InGateway {
		ancestors = "'self'"
	}
	styleHash := sha256.Sum256([]byte(fallbackStyle))
	styles := "style-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) + "'"
	header.Set("Content-Security-Policy", policy+"; "+styles+"; frame-ancestors "+ancestors)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
}

func (h *Handler) fromOurOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	isFrameReading := origin == sandboxed && r.Method == http.MethodGet
	// Behind a proxy that rewrites Host, only the browser knows that the origin is the same.
	isSameOrigin := r.Header.Get("Sec-Fetch-Site") == "same-origin"
	if origin == "" || h.options.InGateway && (isFrameReading || isSameOrigin) {
		return true
	}
	parsed, err := url.Parse(origin)
	return err == nil && parsed.Host == r.Host
}

// allowFrame lets OpenClaw's frame read an answer. Call it only once the token has been checked.
func allowFrame(header http.Header, r *http.Request) {
	header.Set("Vary", "Origin")
	if r.Header.Get("Origin") == sandboxed {
		header.Set("Access-Control-Allow-Origin", sandboxed)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
}

// refuse answers in both languages, since the request is not read far enough to know which.
func refuse(w http.ResponseWriter, status int, code sdk.Code, message, hint lang.Text) {
	both := func(text lang.Text) lang.Text { return lang.Plain(text.English + " / " + text.Chinese) }
	writeError(w, status, sdk.Fail(code, both(message), both(hint)))
}

func writeError(w http.ResponseWriter, status int, failure *sdk.Error) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(sdk.ErrorReport{Error: failure}) // It fails only if the browser has gone.
}
