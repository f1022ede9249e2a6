package bridge

import (
	"bytes"
	"context"
	"net/http"

	"ganglion/internal/adapter/dashboard"
	"ganglion/internal/pack"
	"ganglion/sdk"
)

// webRequest is a request to the Gateway's route, which OpenClaw has authenticated.
type webRequest struct {
	Route   string            `json:"route"`
	Token   string            `json:"token"` // The entry's, so that an open page outlives a host.
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"body"`
	// Agent is the first agent, and Workspaces has each one's folder.
	Agent      string            `json:"agent"`
	Workspaces map[string]string `json:"workspaces"`
}

// webResponse is an http.ResponseWriter that is sent back whole.
type webResponse struct {
	Status  int         `json:"status"`
	Headers http.Header `json:"headers"`
	Body    []byte      `json:"body,omitempty"`
}

func (r *webResponse) Header() http.Header    { return r.Headers }
func (r *webResponse) WriteHeader(status int) { r.Status = status }
func (r *webResponse) Write(content []byte) (int, error) {
	r.Body = append(r.Body, content...)
	return len(content), nil
}

func (b *bridge) serveDashboard(ctx context.Context, p *pack.Pack, in webRequest) (*webResponse, error) {
	request, err := http.NewRequestWithContext(ctx, in.Method, in.URL, bytes.NewReader(in.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range in.Headers {
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response := &webResponse{Status: http.StatusOK, Headers: http.Header{}}
	options := dashboard.Options{
		Host:      p,
		Root:      b.options.OpenClaw.Root,
		Path:      in.Route,
		InGateway: true,
		Caller:    sdk.Caller{Agent: in.Agent, Owner: true, Audience: sdk.Direct, Via: sdk.ViaDashboard, Lang: p.Languages.Choose("")},
		Workspace: func(agent string) (string, error) { return in.Workspaces[agent], nil },
	}
	dashboard.New(options, in.Token).ServeHTTP(response, request)
	return response, nil
}
