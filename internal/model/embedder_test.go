package model

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/config"
	"ganglion/kit/vector/vectortest"
	"ganglion/sdk"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("NO_PROXY", "*")
	os.Exit(m.Run())
}

func embedderAt(address string, settings Embeddings) *Embedder {
	settings.BaseURL = address
	settings.APIKeyEnv = "EMBEDDINGS_KEY"
	if settings.TimeoutMS == 0 {
		settings.TimeoutMS = 60_000
	}
	return NewEmbedder(settings, config.OpenClaw{})
}

func TestARemoteEndpointGetsNothingWithoutConsent(t *testing.T) {
	endpoint := vectortest.New(t)
	// This reaches the same server, and is not a loopback address.
	address := strings.Replace(endpoint.URL, "127.0.0.1", "0.0.0.0", 1)
	in := sdk.Texts{Texts: []string{"hello"}}
	allowed := embedderAt(address, Embeddings{AllowRemote: true})
	_, unasked := embedderAt(address, Embeddings{}).Embed(t.Context(), sdk.Caller{}, in)
	_, incognito := allowed.Embed(t.Context(), sdk.Caller{Incognito: true}, in)
	if sent := endpoint.Sent(); unasked == nil || incognito == nil || sent != nil {
		t.Fatal(unasked, incognito, sent)
	}
	if got, err := allowed.Embed(t.Context(), sdk.Caller{}, in); err != nil || len(got.Vectors[0]) == 0 {
		t.Fatal(got, err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	first, second := vectortest.New(t), vectortest.New(t)
	first.Script(func(w http.ResponseWriter, r *http.Request, _ []string) bool {
		http.Redirect(w, r, second.URL+"/embeddings", http.StatusTemporaryRedirect)
		return true
	})
	if _, err := embedderAt(first.URL, Embeddings{}).Probe(t.Context()); err == nil || second.Sent() != nil {
		t.Fatal(err)
	}
}

func TestNoTextHoldsUpTheOthers(t *testing.T) {
	endpoint := vectortest.New(t)
	endpoint.Script(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
		refused := slices.ContainsFunc(texts, func(text string) bool { return len(text) > 400 || text == "doc: poison" })
		if refused {
			http.Error(w, "input is too large", http.StatusInternalServerError)
		}
		return refused
	})
	texts := []string{"first", strings.Repeat("长", 900), "poison", strings.Repeat("word ", 500) + "my password is hunter2abc", " ", "last"}
	embedder := embedderAt(endpoint.URL+"/embeddings/", Embeddings{TextPrefix: "doc: "})
	got, err := embedder.Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: texts})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []bool{true, true, false, false, false, true} {
		if has := got.Vectors[i] != nil; has != want {
			t.Errorf("text %d has a vector: %v", i, has)
		}
	}
	last := vectortest.Model{Dimensions: 200}.Vector("doc: last")
	if !slices.Equal(got.Vectors[5], last) || strings.Contains(strings.Join(endpoint.Sent(), ""), "word") {
		t.Error("a vector is another text's, or a text with a secret was sent")
	}
}

func TestAFailingEndpointIsLeftAlone(t *testing.T) {
	t.Setenv("EMBEDDINGS_KEY", "the-key")
	for name, answer := range map[string]func(http.ResponseWriter, *http.Request){
		"silent": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"refusing": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
		},
		"broken": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "no model", http.StatusInternalServerError)
		},
		"no JSON": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
		"empty":   func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"data": [{"embedding": []}]}`)) },
	} {
		endpoint := vectortest.New(t)
		endpoint.Script(func(w http.ResponseWriter, r *http.Request, _ []string) bool {
			answer(w, r)
			return true
		})
		var settings Embeddings
		if name == "silent" {
			settings.TimeoutMS = 20
		}
		e := embedderAt(endpoint.URL, settings)
		for _, query := range []string{"first", "second"} {
			_, err := e.Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: []string{query}, Query: true})
			if !sdk.HasCode(err, sdk.Unavailable) || strings.Contains(err.Error(), "the-key") {
				t.Errorf("%s gave %v", name, err)
			}
		}
		if slices.Contains(endpoint.Sent(), "second") {
			t.Errorf("%s was asked again at once", name)
		}
	}
}
