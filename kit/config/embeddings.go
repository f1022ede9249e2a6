package config

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
)

// EmbeddingServer is an OpenAI-compatible /embeddings endpoint.
type EmbeddingServer struct {
	BaseURL, Model, Key string
	Headers             map[string]string
	// QueryType and TextType are the input_type that some servers ask for.
	QueryType, TextType string
}

// secret is a text, or OpenClaw's reference to a variable. Its other references, to files and commands, read as empty.
type secret string

func (s *secret) UnmarshalJSON(value []byte) error {
	err := json.Unmarshal(value, (*string)(s))
	if err == nil {
		return nil
	}
	var reference struct{ Source, ID string }
	err = json.Unmarshal(value, &reference)
	if err == nil && reference.Source == "env" {
		*s = secret(os.Getenv(reference.ID))
	}
	return nil
}

type destination struct {
	BaseURL string            `json:"baseUrl"`
	APIKey  secret            `json:"apiKey"`
	Headers map[string]secret `json:"headers"`
	API     string            `json:"api"`
}

type memorySearch struct {
	Enabled           *bool       `json:"enabled"`
	Provider          string      `json:"provider"`
	Model             string      `json:"model"`
	Remote            destination `json:"remote"`
	InputType         string      `json:"inputType"`
	QueryInputType    string      `json:"queryInputType"`
	DocumentInputType string      `json:"documentInputType"`
}

// embeddingProviders are those of OpenClaw's that speak OpenAI's protocol, with their defaults.
var embeddingProviders = map[string]struct{ baseURL, model, keyEnv string }{
	"openai-compatible": {},
	"openai":            {"https://api.openai.com/v1", "text-embedding-3-small", "OPENAI_API_KEY"},
	"mistral":           {"https://api.mistral.ai/v1", "mistral-embed", "MISTRAL_API_KEY"},
	"ollama":            {"http://127.0.0.1:11434", "nomic-embed-text", ""},
	"lmstudio":          {"http://localhost:1234", "text-embedding-nomic-embed-text-v1.5", ""},
}

// MemorySearch gives the endpoint that the user set for OpenClaw's memory search, and the provider's name.
// With none set both are empty, and for a provider that only OpenClaw can reach the server is.
func (c OpenClaw) MemorySearch() (server EmbeddingServer, provider string) {
	var search memorySearch
	var providers map[string]destination
	// OpenClaw validates these. What has another type reads as unset.
	_ = json.Unmarshal(c.At("memory.search"), &search)
	provider = strings.ToLower(strings.TrimSpace(search.Provider))
	if provider == "" || provider == "auto" {
		provider = "openai"
		if search.Remote.BaseURL == "" && search.Remote.APIKey == "" && search.Model == "" {
			return server, ""
		}
	}
	if provider == "none" || search.Enabled != nil && !*search.Enabled {
		return server, ""
	}
	_ = json.Unmarshal(c.At("models.providers"), &providers)
	own := providers[cmp.Or(search.Provider, provider)]
	kind := provider
	if _, builtIn := embeddingProviders[kind]; !builtIn && own.API == "ollama" {
		kind = own.API
	} else if !builtIn && strings.HasPrefix(own.API, "openai-") {
		kind = "openai-compatible"
	}
	defaults, usable := embeddingProviders[kind]
	if !usable {
		return server, provider
	}
	home := versioned(kind, cmp.Or(own.BaseURL, defaults.baseURL))
	server = EmbeddingServer{
		BaseURL:   cmp.Or(versioned(kind, search.Remote.BaseURL), home),
		Model:     strings.TrimPrefix(cmp.Or(search.Model, defaults.model), provider+"/"),
		Headers:   map[string]string{},
		QueryType: cmp.Or(search.QueryInputType, search.InputType),
		TextType:  cmp.Or(search.DocumentInputType, search.InputType),
	}
	// A provider's credentials go to that provider's address only.
	if server.BaseURL == home {
		server.Key = os.Getenv(defaults.keyEnv)
		server.adopt(own)
	}
	server.adopt(search.Remote)
	return server, provider
}

func (s *EmbeddingServer) adopt(from destination) {
	s.Key = cmp.Or(string(from.APIKey), s.Key)
	for name, value := range from.Headers {
		s.Headers[name] = string(value)
	}
}

// versioned adds the /v1 that Ollama's and LM Studio's own addresses lack.
func versioned(kind, address string) string {
	address = strings.TrimRight(strings.TrimSpace(address), "/")
	if address == "" || kind != "ollama" && kind != "lmstudio" {
		return address
	}
	return strings.TrimSuffix(strings.TrimSuffix(address, "/v1"), "/api") + "/v1"
}
