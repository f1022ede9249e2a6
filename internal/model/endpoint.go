package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"

	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Endpoint is an OpenAI-compatible chat server.
type Endpoint struct {
	BaseURL   string                     `json:"base_url,omitempty" jsonschema_description:"Address up to and including /v1."`
	Model     string                     `json:"model,omitempty" jsonschema_description:"Model name to ask for."`
	APIKeyEnv string                     `json:"api_key_env,omitempty" jsonschema_description:"Name of the environment variable that holds the key."`
	ExtraBody map[string]json.RawMessage `json:"extra_body,omitempty" jsonschema_description:"More fields for each request, as the provider documents them."`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model     string        `json:"model"`
	Messages  []chatMessage `json:"messages"`
	MaxTokens int           `json:"max_tokens,omitempty"`
	// MaxCompletionTokens is what OpenAI's reasoning models take instead, and older servers do not know.
	MaxCompletionTokens int `json:"max_completion_tokens,omitempty"`
	// EnableThinking is sent only to a server that asks for it, as DashScope does for Qwen3.
	EnableThinking *bool `json:"enable_thinking,omitempty"`
}

// adapt changes the request as a refusal asks, and reports whether it did.
func (r *chatRequest) adapt(refusal httpAnswer) bool {
	switch {
	case refusal.status != http.StatusBadRequest:
		return false
	case r.MaxTokens > 0 && refusal.mentions("max_completion_tokens"):
		r.MaxCompletionTokens, r.MaxTokens = r.MaxTokens, 0
	case r.EnableThinking == nil && refusal.mentions("enable_thinking"):
		r.EnableThinking = new(false)
	default:
		return false
	}
	return true
}

type chatResponse struct {
	Choices []choice `json:"choices"`
	Usage   struct {
		TotalTokens int `json:"total_tokens"`
	} `json:"usage"`
}

type choice struct {
	Message struct {
		Content          string `json:"content"`
		ReasoningContent string `json:"reasoning_content"`
		// Reasoning is vLLM's name for it. No standard gives its type, and another must not spoil the reply.
		Reasoning any `json:"reasoning"`
	} `json:"message"`
	FinishReason string `json:"finish_reason"`
}

func (c choice) isCut() bool { return c.FinishReason == "length" }

// answer leaves out the model's reasoning. It is empty if that left no room for a whole answer.
func (c choice) answer() string {
	reasoning, _ := c.Message.Reasoning.(string)
	text, reasoned := c.Message.Content, c.Message.ReasoningContent != "" || reasoning != ""
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
		text, reasoned = strings.TrimSpace(text), true
	}
	if reasoned && c.isCut() {
		return ""
	}
	return text
}

func (e Endpoint) complete(ctx context.Context, in sdk.Completion) (sdk.ModelReply, error) {
	request := chatRequest{Model: cmp.Or(in.Model, e.Model), MaxTokens: in.MaxTokens}
	if in.System != "" {
		request.Messages = append(request.Messages, chatMessage{"system", in.System})
	}
	request.Messages = append(request.Messages, chatMessage{"user", in.Prompt})
	for try := 1; ; try++ {
		answer, err := e.post(ctx, request)
		if ctx.Err() != nil {
			return sdk.ModelReply{}, ctx.Err()
		}
		if request.adapt(answer) {
			continue
		}
		if err != nil && (try >= maxTries || errors.Is(err, syscall.ECONNREFUSED)) {
			return sdk.ModelReply{}, e.failure(sdk.Unavailable, err.Error(), checkSettings)
		}
		if err == nil && (!answer.isTransient() || try >= maxTries) {
			return e.reply(answer)
		}
		if err := job.Sleep(ctx, min(answer.wait(try), maxRetryWait)); err != nil {
			return sdk.ModelReply{}, err
		}
	}
}

func (e Endpoint) post(ctx context.Context, chat chatRequest) (httpAnswer, error) {
	address := strings.TrimRight(e.BaseURL, "/") + "/chat/completions"
	return postJSON(ctx, http.DefaultClient, address, bearer(os.Getenv(e.APIKeyEnv)), chat, e.ExtraBody)
}

var checkSettings = lang.T(
	"Check base_url, model and api_key_env under host.endpoint.",
	"请检查 host.endpoint 下的 base_url、model 和 api_key_env。")

func (e Endpoint) reply(a httpAnswer) (sdk.ModelReply, error) {
	var parsed chatResponse
	err := json.Unmarshal(a.body, &parsed)
	if a.status == http.StatusOK && err == nil && len(parsed.Choices) > 0 {
		first := parsed.Choices[0]
		return sdk.ModelReply{Text: first.answer(), Tokens: parsed.Usage.TotalTokens, Truncated: first.isCut()}, nil
	}
	hint := checkSettings
	switch {
	case a.outOfCredit():
		hint = noCredit
	case a.status == http.StatusUnauthorized || a.status == http.StatusForbidden:
		hint = lang.T(
			"Check the key in the variable that host.endpoint.api_key_env names.",
			"请检查 host.endpoint.api_key_env 所指环境变量中的密钥。")
	case a.isTransient():
		hint = lang.T("It was tried %d times. Wait, and try again.", "已尝试 %d 次。请稍后再试。", maxTries)
	case a.mentions("context"):
		hint = lang.T("Give the model a longer context, or ask for a shorter reply.", "请加大模型的上下文长度，或缩短回复长度上限。")
	}
	return sdk.ModelReply{}, e.failure(sdk.Failed, "HTTP "+strconv.Itoa(a.status)+" "+cmp.Or(a.complaint().Message, string(a.body)), hint)
}

// failure leaves out the key, which some servers quote.
func (e Endpoint) failure(code sdk.Code, detail string, hint lang.Text) error {
	if key := os.Getenv(e.APIKeyEnv); key != "" {
		detail = strings.ReplaceAll(detail, key, redact.Marker)
	}
	return sdk.Fail(code,
		lang.T("the model endpoint gave no completion: %s", "模型接口没有返回结果：%s", lang.Clip(lang.OneLine(detail), 300)),
		hint)
}
