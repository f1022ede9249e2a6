package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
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
	// limitedUntil is when the endpoint's Retry-After ends.
	limitedUntil time.Time
	// batchLimit is the most texts that it is sent at once, or 0 while it has refused no number.
	batchLimit int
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
	id := fmt.Sprintf("%s %q %q %q", e.Host(), e.server.Model, e.settings.TextPrefix, e.server.TextType)
	if len(e.settings.ExtraBody) > 0 { // It may set the dimensions.
		extra, _ := json.Marshal(e.settings.ExtraBody) // It was read as JSON.
		id += " " + string(extra)
	}
	return id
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
		vectors, err = e.embedInBatches(ctx, texts, false)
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
		vectors, err := e.embedInBatches(late, texts, true)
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
