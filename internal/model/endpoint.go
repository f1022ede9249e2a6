package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxTries     = 4
	maxRetryWait = time.Minute
)

// Endpoint is an OpenAI-compatible chat server.
type Endpoint struct {
	BaseURL   string `json:"base_url,omitempty" jsonschema_description:"Address up to and including /v1."`
	Model     string `json:"model,omitempty" jsonschema_description:"Model name to ask for."`
	APIKeyEnv string `json:"api_key_env,omitempty" jsonschema_description:"Name of the environment variable that holds the key."`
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
}

type chatResponse struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		TotalTokens int `json:"total_tokens"`
	} `json:"usage"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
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
		if answer.status == http.StatusBadRequest && request.MaxTokens > 0 && bytes.Contains(answer.body, []byte("max_completion_tokens")) {
			request.MaxCompletionTokens = request.MaxTokens
			request.MaxTokens = 0
			continue
		}
		if err != nil && (try >= maxTries || errors.Is(err, syscall.ECONNREFUSED)) {
			return sdk.ModelReply{}, e.failure(sdk.Unavailable, err.Error(), checkSettings)
		}
		if err == nil && (!answer.isTransient() || try >= maxTries) {
			return e.reply(answer)
		}
		if err := job.Sleep(ctx, answer.wait(try)); err != nil {
			return sdk.ModelReply{}, err
		}
	}
}

type httpAnswer struct {
	status     int
	retryAfter string
	body       []byte
}

func (a httpAnswer) outOfCredit() bool {
	return a.status == http.StatusPaymentRequired || bytes.Contains(a.body, []byte("insufficient_quota"))
}

// isTransient tells a rate limit or an outage from a refusal that waiting will not change.
func (a httpAnswer) isTransient() bool {
	isRateLimit := a.status == http.StatusTooManyRequests && !a.outOfCredit()
	return isRateLimit || a.status == http.StatusRequestTimeout || a.status >= http.StatusInternalServerError
}

func (a httpAnswer) wait(try int) time.Duration {
	if seconds, err := strconv.ParseFloat(a.retryAfter, 64); err == nil {
		return time.Duration(min(seconds, maxRetryWait.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(a.retryAfter); err == nil {
		return min(time.Until(at), maxRetryWait)
	}
	return time.Second << (try - 1)
}

func (e Endpoint) post(ctx context.Context, chat chatRequest) (httpAnswer, error) {
	return postJSON(ctx, http.DefaultClient, strings.TrimRight(e.BaseURL, "/")+"/chat/completions", bearer(os.Getenv(e.APIKeyEnv)), chat)
}

func bearer(key string) http.Header {
	header := http.Header{}
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

func postJSON(ctx context.Context, client *http.Client, address string, header http.Header, content any) (httpAnswer, error) {
	payload, err := json.Marshal(content)
	if err != nil {
		return httpAnswer{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(payload))
	if err != nil {
		return httpAnswer{}, err
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return httpAnswer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return httpAnswer{status: response.StatusCode, retryAfter: response.Header.Get("Retry-After"), body: body}, err
}

var checkSettings = lang.T(
	"Check base_url, model and api_key_env under host.endpoint.",
	"请检查 host.endpoint 下的 base_url、model 和 api_key_env。")

func (e Endpoint) reply(a httpAnswer) (sdk.ModelReply, error) {
	var parsed chatResponse
	err := json.Unmarshal(a.body, &parsed)
	if a.status == http.StatusOK && err == nil && len(parsed.Choices) > 0 {
		choice := parsed.Choices[0]
		return sdk.ModelReply{Text: choice.Message.Content, Tokens: parsed.Usage.TotalTokens, Truncated: choice.FinishReason == "length"}, nil
	}
	hint := checkSettings
	switch {
	case a.status == http.StatusUnauthorized || a.status == http.StatusForbidden:
		hint = lang.T(
			"Check the key in the variable that host.endpoint.api_key_env names.",
			"请检查 host.endpoint.api_key_env 所指环境变量中的密钥。")
	case a.outOfCredit():
		hint = lang.T("The account is out of credit.", "账户额度已用完。")
	case a.isTransient():
		hint = lang.T("It was tried %d times. Wait, and try again.", "已尝试 %d 次。请稍后再试。", maxTries)
	case bytes.Contains(a.body, []byte("context")):
		hint = lang.T("Give the model a longer context, or ask for a shorter reply.", "请加大模型的上下文长度，或缩短回复长度上限。")
	}
	return sdk.ModelReply{}, e.failure(sdk.Failed, "HTTP "+strconv.Itoa(a.status)+" "+cmp.Or(parsed.Error.Message, string(a.body)), hint)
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
