package config

import (
	"strings"
	"testing"
)

func TestMemorySearch(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "from-env")
	t.Setenv("OTHER_KEY", "other")
	const (
		providers = `models: {providers: {box: {api: "ollama", baseUrl: "http://box.test:11435/", apiKey: "own"}, ` +
			`proxy: {api: "openai-completions", baseUrl: "http://proxy.test/v1", apiKey: "own"}}}`
		compatible = `provider: "openai-compatible", model: "e", remote: {baseUrl: "http://else.test/v1", `
	)
	for search, want := range map[string]string{
		``:                                   "",
		`provider: "none"`:                   "",
		`provider: "ollama", enabled: false`: "",
		`provider: "gemini", model: "g"`:     "",
		`provider: "openai"`:                 "https://api.openai.com/v1 text-embedding-3-small from-env",
		`provider: "Ollama"`:                 "http://127.0.0.1:11434/v1 nomic-embed-text",
		`provider: "box", model: "box/e"`:    "http://box.test:11435/v1 e own",
		`provider: "proxy", model: "e"`:      "http://proxy.test/v1 e own",
		// A provider's key does not follow another address.
		`provider: "proxy", model: "e", remote: {baseUrl: "http://else.test/v1/"}`: "http://else.test/v1 e",
		`remote: {baseUrl: "http://else.test/v1"}`:                                 "http://else.test/v1 text-embedding-3-small",
		compatible + `apiKey: "${OTHER_KEY}"}`:                                     "http://else.test/v1 e other",
		compatible + `apiKey: {source: "env", id: "OTHER_KEY"}}`:                   "http://else.test/v1 e other",
	} {
		isolate(t, map[string]string{"openclaw.json": "{memory: {search: {" + search + "}}, " + providers + "}"})
		loaded, err := Load()
		server, _ := loaded.MemorySearch()
		if got := strings.TrimSpace(server.BaseURL + " " + server.Model + " " + server.Key); err != nil || got != want {
			t.Errorf("%s gave %q, %v", search, got, err)
		}
	}
}
