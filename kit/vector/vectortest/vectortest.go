// Package vectortest is a scripted embeddings endpoint on loopback.
package vectortest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"

	"ganglion/sdk"
)

// CatchUp is `ganglion embed`.
var CatchUp = sdk.Op[sdk.None, struct{ Coverage []sdk.Coverage }]{Name: "embed"}

// Model finds two texts alike when they hold words of one topic, and otherwise not.
type Model struct {
	Topics     [][]string
	Dimensions int
	Seed       uint64
}

// Vector has a part that all texts share, as real models' vectors do.
func (m Model) Vector(text string) []float32 {
	vector := make([]float32, m.Dimensions)
	add := func(name string, weight float64) {
		random := rand.New(rand.NewPCG(m.Seed, xxhash.Sum64String(name)))
		for i := range vector {
			vector[i] += float32(weight * random.NormFloat64())
		}
	}
	add("", 3)
	add(text, 1)
	for _, topic := range m.Topics {
		if slices.ContainsFunc(topic, func(word string) bool { return strings.Contains(strings.ToLower(text), word) }) {
			add("topic "+topic[0], 2)
		}
	}
	return vector
}

// Endpoint serves a Model, and keeps what it is sent.
type Endpoint struct {
	URL string

	mu     sync.Mutex
	model  Model
	sent   []string
	script func(w http.ResponseWriter, r *http.Request, texts []string) bool
}

// New starts an endpoint that ends with its test.
func New(t testing.TB, topics ...[]string) *Endpoint {
	e := &Endpoint{model: Model{Topics: topics, Dimensions: 200}}
	server := httptest.NewServer(http.HandlerFunc(e.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	e.URL = server.URL + "/v1"
	return e
}

// Host is the member "host" of a config that uses the endpoint.
func (e *Endpoint) Host() string {
	return fmt.Sprintf(`"host": {"embeddings": {"base_url": %q, "model": "scripted", "timeout_ms": 2000}}`, e.URL)
}

// Script sees each request first, and reports whether it has answered.
func (e *Endpoint) Script(script func(w http.ResponseWriter, r *http.Request, texts []string) bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.script = script
}

// Swap puts another model behind the same name.
func (e *Endpoint) Swap(dimensions int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.model.Dimensions = dimensions
	e.model.Seed++
}

// Sent gives the texts that have come since it was last called.
func (e *Endpoint) Sent() (texts []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	texts = e.sent
	e.sent = nil
	return texts
}

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if r.URL.Path != "/v1/embeddings" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	e.mu.Lock()
	e.sent = append(e.sent, request.Input...)
	model, script := e.model, e.script
	e.mu.Unlock()
	if script != nil && script(w, r, request.Input) {
		return
	}
	type embedding struct {
		Index  int       `json:"index"`
		Vector []float32 `json:"embedding"`
	}
	var response struct {
		Data []embedding `json:"data"`
	}
	for i, text := range slices.Backward(request.Input) { // The protocol promises no order.
		response.Data = append(response.Data, embedding{i, model.Vector(text)})
	}
	_ = json.NewEncoder(w).Encode(response) // The client may have given up.
}
