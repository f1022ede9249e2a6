// Package dashboard serves the web page, and lets it call some of the host's operations as the owner.
//
// The page is at Options.Path. Its files and its calls are under Path/TOKEN/, so every request but
// the first proves that it comes from the page, with no cookie and no header to preflight.
package dashboard

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"html"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

//go:embed web
var web embed.FS

// The system's own table is not asked, since Windows' may call JavaScript plain text.
var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

// Options is what a Handler is made from.
type Options struct {
	Host sdk.Host
	Root string // OpenClaw's state folder.
	// Caller is the owner. Its agent is shown first, and its language, if it has one, is the page's default.
	Caller    sdk.Caller
	Workspace func(agent string) (string, error)
	// Path is where the page is, with no slash at the end.
	Path string
	// InGateway means that OpenClaw has authenticated each request, and may show the page in a sandboxed frame.
	InGateway bool
}

// Handler is the dashboard behind one token.
type Handler struct {
	options Options
	token   string
}

// NewToken returns a secret for New.
func NewToken() string { return rand.Text() }

// New returns the dashboard.
func New(options Options, token string) *Handler { return &Handler{options, token} }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.protect(w.Header())
	if !h.fromOurOrigin(r) {
		refuse(w, http.StatusForbidden, sdk.Denied, lang.T("the request comes from another site", "请求来自其他网站"), openTheAddress)
		return
	}
	rest := strings.Trim(strings.TrimPrefix(r.URL.Path, h.options.Path), "/")
	token, name, _ := strings.Cut(rest, "/")
	switch {
	case rest == "" && (h.options.InGateway || h.isToken(r.URL.Query().Get("token"))):
		h.servePage(w)
	case !h.isToken(token):
		refuse(w, http.StatusUnauthorized, sdk.Denied,
			lang.T("the token is missing, or is from an earlier start", "缺少令牌，或令牌来自上一次启动"),
			openTheAddress)
	case name == "api":
		allowFrame(w.Header(), r)
		h.serveCall(w, r)
	default:
		allowFrame(w.Header(), r)
		serveFile(w, r, name)
	}
}

func (h *Handler) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(h.token)) == 1
}

// servePage gives no leave to read across origins, since the page holds the token.
func (h *Handler) servePage(w http.ResponseWriter) {
	page, _ := web.ReadFile("web/index.html") // It is embedded.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = strings.NewReplacer(
		"{base}", html.EscapeString(h.options.Path+"/"+h.token),
		"{fallbackStyle}", fallbackStyle,
		"{agents}", html.EscapeString(strings.Join(h.agents(), "/")),
		"{language}", html.EscapeString(string(h.options.Caller.Lang)),
		"{gateway}", strconv.FormatBool(h.options.InGateway),
	).WriteString(w, string(page)) // It fails only if the browser has gone.
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	content, err := web.ReadFile("web/" + name)
	contentType := contentTypes[path.Ext(name)]
	if err != nil || contentType == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "private, max-age=86400, immutable") // Another build has another token.
	_, _ = w.Write(content)
}

// agents is the caller's agent, and then the others that have data.
func (h *Handler) agents() []string {
	agents := []string{h.options.Caller.Agent}
	folders, _ := os.ReadDir(filepath.Join(h.options.Root, "ganglion", "agents")) // A new install has none.
	for _, folder := range folders {
		if name := folder.Name(); !folder.Type().IsRegular() && !slices.Contains(agents, name) {
			agents = append(agents, name)
		}
	}
	return agents
}
