package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/redact"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// textBytes of a text are sent. Most text of that size fits the 512 tokens of a small model.
	textBytes = 1200
	// shortBytes fit any model, so a refusal of them is not about length.
	shortBytes = 150
	// lateQuery is how long a query runs on after its caller has given up.
	// A server drops a model that it is still loading when its client leaves.
	lateQuery    = 30 * time.Second
	firstPause   = 15 * time.Second
	longestPause = 10 * time.Minute
	// probeText shows whether the endpoint works, with no text of the user's.
	probeText = "hello"
)

// Embeddings is host.embeddings in the config.
type Embeddings struct {
	Enabled *bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"false keeps every search to keywords."`
	Endpoint
	AllowRemote bool   `json:"allow_remote,omitempty" jsonschema:"default=false" jsonschema_description:"Send memories, notes, skills' descriptions and messages to an endpoint that is not on this machine. Never P0 or secrets."`
	TimeoutMS   int    `json:"timeout_ms,omitempty" jsonschema:"minimum=1,maximum=2000,default=1000" jsonschema_description:"How long a turn or a search waits for the endpoint before it goes on with keywords."`
	QueryPrefix string `json:"query_prefix,omitempty" jsonschema_description:"Put before each query, for a model that was trained with one."`
	TextPrefix  string `json:"text_prefix,omitempty" jsonschema_description:"Put before each stored text, likewise."`
}

// Embedder serves sdk.Embed.
type Embedder struct {
	settings Embeddings
	server   config.EmbeddingServer
	// Provider is OpenClaw's name for the endpoint, if its config gave one.
	Provider string

	mu          sync.Mutex
	pause       time.Duration
	pausedUntil time.Time
}

// NewEmbedder uses the endpoint in the settings, or else that of OpenClaw's memory search.
func NewEmbedder(settings Embeddings, openclaw config.OpenClaw) *Embedder {
	e := &Embedder{settings: settings}
	switch {
	case settings.Enabled != nil && !*settings.Enabled:
		return e
	case settings.BaseURL == "":
		e.server, e.Provider = openclaw.MemorySearch()
	default:
		e.server.BaseURL = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(settings.BaseURL), "/"), "/embeddings")
	}
	e.server.Model = cmp.Or(settings.Model, e.server.Model)
	e.server.Key = cmp.Or(os.Getenv(settings.APIKeyEnv), e.server.Key)
	return e
}

// Host is where the endpoint is, or "" if there is none.
func (e *Embedder) Host() string {
	if address, err := url.Parse(e.server.BaseURL); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		return address.Host
	}
	return ""
}

// Malformed reports whether an address is given, and is none.
func (e *Embedder) Malformed() bool { return e.server.BaseURL != "" && e.Host() == "" }

// Model is the name that is asked for.
func (e *Embedder) Model() string { return e.server.Model }

// Remote reports whether the endpoint is not on loopback.
func (e *Embedder) Remote() bool {
	name := (&url.URL{Host: e.Host()}).Hostname()
	return !strings.EqualFold(name, "localhost") && !net.ParseIP(name).IsLoopback()
}

// AwaitsConsent reports whether the endpoint is on another machine, to which the user has not let us send.
func (e *Embedder) AwaitsConsent() bool {
	return e.Host() != "" && e.Remote() && !e.settings.AllowRemote
}

// ID is sdk.Env's Embedder. The address is part of it, since a server with one model answers to any name.
func (e *Embedder) ID() string {
	if e.Host() == "" || e.AwaitsConsent() {
		return ""
	}
	return fmt.Sprintf("%s %q %q %q", e.Host(), e.server.Model, e.settings.TextPrefix, e.server.TextType)
}

// Embed implements sdk.Embed.
func (e *Embedder) Embed(ctx context.Context, caller sdk.Caller, in sdk.Texts) (sdk.Vectors, error) {
	if e.ID() == "" || caller.Incognito && e.Remote() {
		return sdk.Vectors{}, sdk.Fail(sdk.Unavailable,
			lang.T("there is no embeddings endpoint that may be used", "没有可以使用的向量接口"),
			lang.T("`ganglion doctor` says why.", "`ganglion doctor` 会说明原因。"))
	}
	var texts []string
	var places []int
	for i, text := range in.Texts {
		text = strings.TrimSpace(text)
		if text != "" && !redact.HasSecret(text) {
			texts = append(texts, firstBytes(text, textBytes))
			places = append(places, i)
		}
	}
	result := sdk.Vectors{Vectors: make([][]float32, len(in.Texts))}
	if len(texts) == 0 {
		return result, nil
	}
	var vectors [][]float32
	var err error
	if in.Query {
		vectors, err = e.embedQueries(ctx, texts)
	} else {
		vectors, err = e.embedInParts(ctx, texts, false)
	}
	for i, vector := range vectors {
		result.Vectors[places[i]] = vector
	}
	return result, err
}

// Probe asks for one vector, and gives its length.
func (e *Embedder) Probe(ctx context.Context) (dimensions int, err error) {
	vectors, _, err := e.request(ctx, []string{probeText}, true)
	if err != nil {
		return 0, err
	}
	return len(vectors[0]), nil
}

// Patience is how long a query waits.
func (e *Embedder) Patience() time.Duration {
	return time.Duration(cmp.Or(e.settings.TimeoutMS, 1000)) * time.Millisecond
}

func firstBytes(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

// embedQueries gives up soon, and then fails at once for a pause that doubles with each failure in a row.
func (e *Embedder) embedQueries(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	e.mu.Lock()
	paused := time.Now().Before(e.pausedUntil)
	e.mu.Unlock()
	if paused {
		return nil, e.failure("it has just failed, and is left alone for a while")
	}
	type answer struct {
		vectors [][]float32
		err     error
	}
	answered := make(chan answer, 1)
	go func() {
		late, cancel := context.WithTimeout(context.WithoutCancel(ctx), lateQuery)
		defer cancel()
		vectors, err := e.embedInParts(late, texts, true)
		answered <- answer{vectors, err}
	}()
	select {
	case got := <-answered:
		vectors = got.vectors
		err = got.err
	case <-time.After(e.Patience()):
		err = e.failure("no answer in " + e.Patience().String())
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err == nil {
		e.pause = 0
	} else if now := time.Now(); now.After(e.pausedUntil) {
		e.pause = min(max(2*e.pause, firstPause), longestPause)
		e.pausedUntil = now.Add(e.pause)
	}
	return vectors, err
}

// embedInParts halves a batch that the endpoint refuses, and then the text that it refuses, so that no text holds up the others.
func (e *Embedder) embedInParts(ctx context.Context, texts []string, query bool) ([][]float32, error) {
	vectors, refused, err := e.request(ctx, texts, query)
	switch {
	case !refused:
		return vectors, err
	case len(texts) > 1:
		first, err := e.embedInParts(ctx, texts[:len(texts)/2], query)
		if err != nil {
			return nil, err
		}
		second, err := e.embedInParts(ctx, texts[len(texts)/2:], query)
		return append(first, second...), err
	case len(texts[0]) > shortBytes:
		return e.embedInParts(ctx, []string{firstBytes(texts[0], len(texts[0])/2)}, query)
	}
	if _, err := e.Probe(ctx); err != nil {
		return nil, err
	}
	// The endpoint works, so either it has just recovered or the fault is the text's.
	vectors, refused, err = e.request(ctx, texts, query)
	if refused {
		return [][]float32{nil}, nil
	}
	return vectors, err
}

type embeddingRequest struct {
	Model     string   `json:"model"`
	Input     []string `json:"input"`
	InputType string   `json:"input_type,omitempty"`
}

type embeddingResponse struct {
	Data []embedding `json:"data"`
}

type embedding struct {
	Index  int       `json:"index"`
	Vector []float32 `json:"embedding"`
}

// noRedirects follows no redirect, which could lead the texts off this machine.
var noRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// refusals are how servers answer an input that is too long or too many. llama.cpp's is 500.
var refusals = []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError}

func (e *Embedder) request(ctx context.Context, texts []string, query bool) (vectors [][]float32, refused bool, err error) {
	prefix := e.settings.TextPrefix
	content := embeddingRequest{Model: e.server.Model, InputType: e.server.TextType}
	if query {
		prefix = e.settings.QueryPrefix
		content.InputType = e.server.QueryType
	}
	for _, text := range texts {
		content.Input = append(content.Input, prefix+text)
	}
	header := bearer(e.server.Key)
	for name, value := range e.server.Headers {
		header.Set(name, value)
	}
	answer, err := postJSON(ctx, noRedirects, e.server.BaseURL+"/embeddings", header, content)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The address may hold a key.
	}
	if err != nil {
		return nil, false, e.failure(err.Error())
	}
	if answer.status != http.StatusOK {
		return nil, slices.Contains(refusals, answer.status), e.failure(fmt.Sprintf("HTTP %d %s", answer.status, answer.body))
	}
	var parsed embeddingResponse
	if json.Unmarshal(answer.body, &parsed) != nil || len(parsed.Data) != len(texts) {
		return nil, false, e.failure("its answer does not hold a vector for each text")
	}
	slices.SortStableFunc(parsed.Data, func(a, b embedding) int { return a.Index - b.Index })
	for _, one := range parsed.Data {
		vectors = append(vectors, one.Vector)
		if len(one.Vector) == 0 || len(one.Vector) != len(vectors[0]) {
			return nil, false, e.failure("its vectors are empty or differ in length")
		}
	}
	return vectors, false, nil
}

// failure leaves out the key, which some servers quote.
func (e *Embedder) failure(detail string) error {
	if e.server.Key != "" {
		detail = strings.ReplaceAll(detail, e.server.Key, redact.Marker)
	}
	return sdk.Fail(sdk.Unavailable,
		lang.T("the embeddings endpoint at %s failed: %s", "向量接口 %s 出错：%s", e.Host(), lang.Clip(lang.OneLine(detail), 300)),
		lang.T(
			"Searches use keywords meanwhile. Check that it runs, and base_url, model and api_key_env under host.embeddings.",
			"在此期间按关键词搜索。请确认它在运行，并检查 host.embeddings 下的 base_url、model 和 api_key_env。"))
}
