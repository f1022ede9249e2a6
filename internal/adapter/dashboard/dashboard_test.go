package dashboard

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

type memory struct {
	Text    string   `json:"text"`
	Tags    []string `json:"tags"`
	Privacy string   `json:"privacy"`
}

type history struct {
	Agent    string   `json:"agent"`
	Before   string   `json:"before"`
	Versions []memory `json:"versions"`
}

type named struct {
	ID   string `json:"id,omitempty"`
	File string `json:"file,omitempty"`
}

// The host imports no plugin, so this one stands in under three of memory-system's names.
func TestMain(m *testing.M) {
	answer := func(_ sdk.None, _ context.Context, caller sdk.Caller, _ named) (history, error) {
		versions := []memory{{Text: "walrus", Tags: []string{"walrus"}, Privacy: "P0"}, {Text: "tea", Privacy: "P1"}}
		return history{Agent: caller.Agent, Before: "old walrus", Versions: versions}, nil
	}
	var handlers []sdk.Handler[sdk.None]
	for _, name := range []string{"memory.history", "memory.share", "memory.import"} {
		handlers = append(handlers, sdk.Handle(sdk.Op[named, history]{Name: name, Summary: name, OwnerOnly: true}, answer))
	}
	sdktest.Register(sdk.Define(sdk.Definition[sdk.None, sdk.None]{
		ID: "probe", Groups: map[string]string{"memory": "Memory"}, Handlers: handlers,
		Start: func(sdk.Env, sdk.None, sdk.Host) (sdk.None, error) { return sdk.None{}, nil },
	}))
	os.Exit(m.Run())
}

func testOptions(t *testing.T) Options {
	rig := sdktest.New(t, "")
	rig.Write("ganglion/agents/work/tasks.txt", "")
	return Options{
		Host:      rig,
		Root:      rig.Root,
		Caller:    sdk.Caller{Agent: "main", Owner: true, Audience: sdk.Direct, Via: sdk.ViaDashboard},
		Workspace: func(string) (string, error) { return rig.Root, nil },
	}
}

func TestWhatIsServedAndWhatIsRefused(t *testing.T) {
	server, err := Listen(testOptions(t), 0)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	origin, _, _ := strings.Cut(server.URL, "/?")
	page := "/?token=" + server.Token
	api := "/" + server.Token + "/api"
	const read = `{"op":"memory.history"}`

	for name, c := range map[string]struct {
		path, body, header string
		status             int
		holds              string
	}{
		"the page":                  {page, "", "", 200, `data-agents="main/work"`},
		"by localhost":              {page, "", "Host localhost:9", 200, "main.js"},
		"a file":                    {"/" + server.Token + "/main.js", "", "", 200, "import"},
		"the page's source":         {"/" + server.Token + "/index.html", "", "", 404, ""},
		"no token":                  {"/", "", "", 401, "token"},
		"a wrong token":             {page + "x", "", "", 401, "token"},
		"a file with none":          {"/main.js", "", "", 401, "token"},
		"a call with none":          {"/api", read, "", 401, "token"},
		"another host":              {page, "", "Host example.com", 403, "localhost"},
		"another origin":            {api, read, "Origin https://example.com", 403, "another site"},
		"another port":              {api, read, "Origin http://127.0.0.1:9", 403, "another site"},
		"a sandboxed origin":        {page, "", "Origin null", 403, "another site"},
		"a call":                    {api, read, "Origin " + origin, 200, `"text":"tea"`},
		"another agent":             {api, `{"op":"memory.history","agent":"work"}`, "", 200, `"agent":"work"`},
		"an unknown agent":          {api, `{"op":"memory.history","agent":"../x"}`, "", 404, "has no data"},
		"a secret asked for":        {api, `{"op":"memory.history","reveal":true}`, "", 200, `"text":"walrus"`},
		"a secret by GET":           {api + "?call=" + url.QueryEscape(`{"op":"memory.history","reveal":true}`), "", "", 403, "POST"},
		"a change by GET":           {api + "?call=" + url.QueryEscape(`{"op":"memory.share"}`), "", "", 403, "POST"},
		"a guess by GET":            {api + "?call=" + url.QueryEscape(`{"op":"memory.browse","input":{"privacy":"P0","query":"x"}}`), "", "", 403, "POST"},
		"a profile's change by GET": {api + "?call=" + url.QueryEscape(`{"op":"memory.profile","input":{"add":"x"}}`), "", "", 403, "POST"},
		"an unlisted call":          {api, `{"op":"memory.import","language":"zh"}`, "", 403, "仪表盘不提供"},
		"an unlisted field":         {api, `{"op":"memory.history","input":{"file":"x"}}`, "", 403, "does not pass"},
		"a forced merge":            {api, `{"op":"loop.apply","input":{"force":true}}`, "", 403, "does not pass"},
		"not JSON":                  {api, "{", "", 400, "JSON"},
		"too much":                  {api, read + strings.Repeat(" ", maxCallBytes), "", 413, "256 KB"},
	} {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, origin+c.path, strings.NewReader(c.body))
		if c.body != "" {
			request.Method = http.MethodPost
		}
		if header, value, _ := strings.Cut(c.header, " "); header == "Host" {
			request.Host = value
		} else if header != "" {
			request.Header.Set(header, value)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(name, err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		showsSecret := strings.Contains(string(body), "walrus")
		wantsSecret := strings.Contains(c.holds, "walrus")
		if response.StatusCode != c.status || !strings.Contains(string(body), c.holds) || showsSecret != wantsSecret {
			t.Errorf("%s: %d %s", name, response.StatusCode, body)
		}
	}

	if _, err := Listen(Options{}, server.Port); !sdk.HasCode(err, sdk.Unavailable) {
		t.Errorf("a port in use gave %v", err)
	}
	stop()
	if <-ended != nil {
		t.Error("the server did not stop cleanly")
	}
}

// Any site can make a sandboxed frame, and the browser sends it OpenClaw's cookie.
func TestASandboxedFrameReadsOnlyWithTheToken(t *testing.T) {
	options := testOptions(t)
	options.Path = "/route"
	options.InGateway = true
	call := "/api?call=" + url.QueryEscape(`{"op":"memory.history"}`)
	for target, readable := range map[string]bool{
		"/route/":              false,
		"/route/guess" + call:  false,
		"/route/guess/main.js": false,
		"/route/token" + call:  true,
		"/route/token/main.js": true,
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
		response := httptest.NewRecorder()
		request.Header.Set("Origin", sandboxed)
		New(options, "token").ServeHTTP(response, request)
		if got := response.Header().Get("Access-Control-Allow-Origin") != ""; got != readable || readable && response.Code != http.StatusOK {
			t.Errorf("%s: %d %v", target, response.Code, response.Header())
		}
	}
}
