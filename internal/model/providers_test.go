package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// ask has a server answer each request's body with a status and a body, and gives the bodies that it was sent.
func ask(t *testing.T, endpoint Endpoint, answer func(sent string) (int, string)) (reply sdk.ModelReply, said string, sent []string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		sent = append(sent, string(request))
		status, body := answer(string(request))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	endpoint.BaseURL = server.URL
	service := Service{Configured: Standalone{Endpoint: endpoint}}
	reply, err := service.Complete(t.Context(), sdk.Caller{}, sdk.Completion{Prompt: "x", MaxTokens: 500})
	server.Close()
	if err != nil {
		said = sdk.Wording(err, lang.English).English
	}
	return reply, said, sent
}

const hello = `{"choices": [{"message": {"content": "hello"}, "finish_reason": "stop"}], "usage": {"total_tokens": 7}}`

// Source: Alibaba Cloud Model Studio, "Error messages", under InvalidParameter.
func TestDashScopesQwen3(t *testing.T) {
	dashScope := func(sent string) (int, string) {
		if strings.Contains(sent, `"enable_thinking":false`) {
			return 200, hello
		}
		return 400, `{"error": {"code": "invalid_parameter_error", "message": "parameter.enable_thinking must be set to false for non-streaming calls"}}`
	}
	for requests, extra := range map[int]Fields{2: nil, 1: {"enable_thinking": json.RawMessage("false")}} {
		if reply, said, sent := ask(t, Endpoint{ExtraBody: extra}, dashScope); reply.Text != "hello" || len(sent) != requests {
			t.Error(reply, said, sent)
		}
	}
}

// Sources: DeepSeek's "Reasoning Model" guide for reasoning_content, and MiniMax's OpenAI-compatible API for <think>.
func TestReasoningThatUsedUpTheLimitGetsRoom(t *testing.T) {
	for _, message := range []string{`{"content": "", "reasoning_content": "hm"}`, `{"content": "hel", "reasoning_content": "hm"}`,
		`{"content": "<think>hm"}`, `{"content": null}`} {
		reply, said, sent := ask(t, Endpoint{}, func(sent string) (int, string) {
			if strings.Contains(sent, `"max_tokens":500`) {
				return 200, fmt.Sprintf(`{"choices": [{"message": %s, "finish_reason": "length"}], "usage": {"total_tokens": 500}}`, message)
			}
			return 200, strings.Replace(hello, `"hello"`, `"<think>hm</think>\nhello"`, 1)
		})
		if reply.Text != "hello" || reply.Truncated || reply.Tokens != 507 || len(sent) != 2 {
			t.Error(message, reply, said, sent)
		}
	}
}

// Sources: the error code pages of Zhipu's BigModel, SiliconFlow, Alibaba Cloud Model Studio and DeepSeek.
func TestNoCreditIsSaidAndNotTriedAgain(t *testing.T) {
	for status, body := range map[int]string{
		429: `{"error": {"code": "1113", "message": "余额不足"}}`,
		403: `{"code": 30011, "message": "balance", "data": null}`,
		400: `{"error": {"code": "Arrearage", "message": "Access denied"}}`,
		402: `{"error": {"message": "Insufficient Balance"}}`,
	} {
		if _, said, sent := ask(t, Endpoint{}, func(string) (int, string) { return status, body }); !strings.Contains(said, "out of credit") || len(sent) != 1 {
			t.Error(said, sent)
		}
		endpoint := vectortest.New(t)
		endpoint.Script(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
			http.Error(w, body, status)
			return true
		})
		_, err := embedderAt(endpoint.URL, Embeddings{}).Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: []string{"a", "b"}})
		if !strings.Contains(sdk.Wording(err, lang.English).English, "out of credit") || len(endpoint.Sent()) != 2 {
			t.Error(status, err)
		}
	}
}

func TestEmbeddingsHonourRetryAfter(t *testing.T) {
	for retryAfter, want := range map[string]string{"0.01": "3 requests, 0 failed", "600": "1 requests, 2 failed"} {
		endpoint, requests, failed := vectortest.New(t), 0, 0
		endpoint.Script(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
			requests++
			if requests == 1 {
				w.Header().Set("Retry-After", retryAfter)
				w.WriteHeader(http.StatusTooManyRequests)
			}
			return requests == 1
		})
		embedder := embedderAt(endpoint.URL, Embeddings{})
		for _, query := range []bool{false, true} {
			if _, err := embedder.Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: []string{"a"}, Query: query}); err != nil {
				failed++
			}
		}
		if got := fmt.Sprintf("%d requests, %d failed", requests, failed); got != want {
			t.Error(retryAfter, got)
		}
	}
}

// Source: Model Studio's text-embedding-v3 and v4 take ten texts in a request.
func TestABatchLimitIsLearnedOnce(t *testing.T) {
	endpoint := vectortest.New(t)
	var sizes []int
	endpoint.Script(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
		sizes = append(sizes, len(texts))
		refused := len(texts) > 10 || slices.Contains(texts, "poison")
		if refused {
			w.WriteHeader(http.StatusBadRequest)
		}
		return refused
	})
	embedder := embedderAt(endpoint.URL, Embeddings{})
	embed := func(texts ...string) []int {
		sizes = nil
		if got, err := embedder.Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: texts}); err != nil || len(got.Vectors[len(texts)-1]) == 0 {
			t.Fatal(got, err)
		}
		return sizes
	}
	embed("poison", "a", "b", "c") // One bad text is no limit.
	sixteen := slices.Repeat([]string{"a"}, 16)
	if got := fmt.Sprint(embed(sixteen...), embed(sixteen...)); got != "[16 8 8] [8 8]" {
		t.Error(got)
	}
}
