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

// The status and message are in https://help.aliyun.com/en/model-studio/error-code.
// The body is from a user's report, https://github.com/infiniflow/ragflow/issues/8972.
func TestDashScopesQwen3(t *testing.T) {
	dashScope := func(sent string) (int, string) {
		if strings.Contains(sent, `"enable_thinking":false`) {
			return 200, hello
		}
		return 400, `{"error": {"code": "invalid_parameter_error", "param": null, "type": "invalid_request_error",
			"message": "parameter.enable_thinking must be set to false for non-streaming calls"}, "id": "chatcmpl-1", "request_id": "1"}`
	}
	for requests, extra := range map[int]Fields{2: nil, 1: {"enable_thinking": json.RawMessage("false")}} {
		if reply, said, sent := ask(t, Endpoint{ExtraBody: extra}, dashScope); reply.Text != "hello" || len(sent) != requests {
			t.Error(reply, said, sent)
		}
	}
}

func TestReasoningThatUsedUpTheLimitGetsRoom(t *testing.T) {
	for _, message := range []string{
		// DeepSeek, in a user's report: https://github.com/deepseek-ai/DeepSeek-V3/issues/1610.
		`{"content": "", "reasoning_content": "hm"}`,
		// vLLM names the field in https://docs.vllm.ai/en/v0.35.0/features/reasoning_outputs/.
		// The null is from a user's report, https://github.com/vllm-project/vllm/issues/52640.
		`{"content": null, "reasoning": "hm"}`,
		// The tag is in README.md of github.com/MiniMax-AI/MiniMax-M2.
		`{"content": "<think>hm"}`,
		// From no source: the limit falls inside the answer, or the reasoning is not shown.
		`{"content": "hel", "reasoning_content": "hm"}`,
		`{"content": "hel", "reasoning": "hm"}`,
		`{"content": null}`,
	} {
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

func TestACutAnswerWithNoReasoningIsKept(t *testing.T) {
	for _, message := range []string{`{"content": "hel"}`, `{"content": "hel", "reasoning": null}`, `{"content": "hel", "reasoning": ""}`} {
		reply, said, sent := ask(t, Endpoint{}, func(string) (int, string) {
			return 200, fmt.Sprintf(`{"choices": [{"message": %s, "finish_reason": "length"}]}`, message)
		})
		if reply.Text != "hel" || !reply.Truncated || len(sent) != 1 {
			t.Error(message, reply, said, sent)
		}
	}
}

func TestNoCreditIsSaidAndNotTriedAgain(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
	}{
		// Zhipu: the status and code are in https://docs.z.ai/api-reference/api-code.
		// The body is from a user's report, https://github.com/langgenius/dify/issues/5850.
		{429, `{"error": {"code": "1113", "message": "余额不足"}}`},
		// SiliconFlow: the body is in https://docs.siliconflow.cn/faqs/error-code.
		// The status and code are from a user's report, https://github.com/FoundationAgents/OpenManus/issues/438.
		{403, `{"code": 30011, "message": "no paid balance", "data": null}`},
		// DashScope: the code is in https://help.aliyun.com/en/model-studio/error-code. The status and body are from users' reports,
		// https://github.com/1Panel-dev/MaxKB/issues/5297 and https://github.com/hsliuping/TradingAgents-CN/issues/170.
		{400, `{"error": {"code": "Arrearage", "param": null, "message": "overdue", "type": "Arrearage"}, "id": "chatcmpl-1", "request_id": "1"}`},
		// DashScope, in a user's report that breaks off inside the code: https://github.com/axoviq-ai/synthadoc/issues/215.
		{403, `{"error": {"message": "free quota used up", "type": "AllocationQuota.FreeTierOnly", "param": null, "code": "AllocationQuota.FreeTierOnly"}}`},
		// DeepSeek: the status is in https://api-docs.deepseek.com/quick_start/error_codes.
		// The body is from a user's report, https://github.com/harry0703/MoneyPrinterTurbo/issues/770.
		{402, `{"error": {"message": "no balance", "type": "unknown_error", "param": null, "code": "invalid_request_error"}}`},
		// Moonshot, in a user's report: https://github.com/MoonshotAI/kimi-code/pull/1857.
		{429, `{"error": {"message": "suspended", "type": "exceeded_current_quota_error"}}`},
		// OpenAI, in a user's report: https://github.com/simonw/llm/issues/494.
		{429, `{"error": {"message": "pay", "type": "insufficient_quota", "param": null, "code": "insufficient_quota"}}`},
	} {
		_, said, sent := ask(t, Endpoint{}, func(string) (int, string) { return c.status, c.body })
		if !strings.Contains(said, "out of credit") || len(sent) != 1 {
			t.Error(said, sent)
		}
		endpoint := vectortest.New(t)
		endpoint.Script(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
			http.Error(w, c.body, c.status)
			return true
		})
		_, err := embedderAt(endpoint.URL, Embeddings{}).Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: []string{"a", "b"}})
		if !strings.Contains(sdk.Wording(err, lang.English).English, "out of credit") || len(endpoint.Sent()) != 2 {
			t.Error(c.body, err)
		}
	}
}

// The limit on tokens a minute is in https://help.aliyun.com/en/model-studio/rate-limit.
// The code and the link are from a user's report, https://github.com/can1357/oh-my-pi/issues/8496.
func TestDashScopesTokenLimitIsTriedAgain(t *testing.T) {
	const limited = `{"error": {"code": "insufficient_quota", "param": null, "type": "insufficient_quota",
		"message": "Over quota, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit"}}`
	requests := 0
	reply, said, sent := ask(t, Endpoint{}, func(string) (int, string) {
		requests++
		if requests == 1 {
			return 429, limited
		}
		return 200, hello
	})
	if reply.Text != "hello" || len(sent) != 2 {
		t.Error(reply, said, sent)
	}
}

// OpenAI's 429 may have the header: https://developers.openai.com/ja-JP/api/docs/guides/error-codes.
// Azure's counts seconds, in a user's report: https://github.com/icereed/paperless-gpt/issues/814. The fraction keeps the test short.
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

// DashScope's limit of ten is in https://help.aliyun.com/en/model-studio/text-embedding-synchronous-api.
// The status and body are from a user's report, https://github.com/memodb-io/memobase/issues/142.
func TestABatchLimitIsLearnedOnce(t *testing.T) {
	endpoint := vectortest.New(t)
	var sizes []int
	endpoint.Script(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
		sizes = append(sizes, len(texts))
		refused := len(texts) > 10 || slices.Contains(texts, "poison")
		if refused {
			http.Error(w, `{"error": {"message": "too many", "type": "InvalidParameter", "param": null, "code": "InvalidParameter"}}`, http.StatusBadRequest)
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

// The limit of 64 and the status are from a user's report, https://github.com/apecloud/ApeRAG/pull/724,
// and the body from https://github.com/apecloud/ApeRAG/issues/716.
func TestSiliconFlowsBatchLimit(t *testing.T) {
	endpoint := vectortest.New(t)
	endpoint.Script(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
		if len(texts) > 64 {
			http.Error(w, `{"code": 20042, "message": "too many", "data": null}`, http.StatusRequestEntityTooLarge)
		}
		return len(texts) > 64
	})
	got, err := embedderAt(endpoint.URL, Embeddings{}).Embed(t.Context(), sdk.Caller{}, sdk.Texts{Texts: slices.Repeat([]string{"a"}, 65)})
	if err != nil || slices.ContainsFunc(got.Vectors, func(vector []float32) bool { return len(vector) == 0 }) {
		t.Error(got, err)
	}
}
