package model

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxTries     = 3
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
}

type chatResponse struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		TotalTokens int `json:"total_tokens"`
	} `json:"usage"`
}

func (e Endpoint) complete(ctx context.Context, in sdk.Completion) (sdk.ModelReply, error) {
	request := chatRequest{Model: e.Model, MaxTokens: in.MaxTokens}
	if in.System != "" {
		request.Messages = append(request.Messages, chatMessage{"system", in.System})
	}
	request.Messages = append(request.Messages, chatMessage{"user", in.Prompt})
	payload, err := json.Marshal(request)
	if err != nil {
		return sdk.ModelReply{}, err
	}
	for try := 1; ; try++ {
		answer, err := e.post(ctx, payload)
		if ctx.Err() != nil {
			return sdk.ModelReply{}, ctx.Err()
		}
		if err != nil {
			return sdk.ModelReply{}, endpointFailure(sdk.Unavailable, err.Error())
		}
		passing := answer.status == http.StatusTooManyRequests || answer.status >= http.StatusInternalServerError
		if !passing || try == maxTries {
			return answer.reply()
		}
		wait := time.Duration(try) * time.Second
		if seconds, err := strconv.Atoi(answer.retryAfter); err == nil {
			wait = min(time.Duration(seconds)*time.Second, maxRetryWait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

type httpAnswer struct {
	status     int
	retryAfter string
	body       []byte
}

func (e Endpoint) post(ctx context.Context, payload []byte) (httpAnswer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(e.BaseURL, "/")+"/chat/completions", bytes.NewReader(payload))
	if err != nil {
		return httpAnswer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := os.Getenv(e.APIKeyEnv); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return httpAnswer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return httpAnswer{response.StatusCode, response.Header.Get("Retry-After"), body}, err
}

func (a httpAnswer) reply() (sdk.ModelReply, error) {
	var parsed chatResponse
	if a.status != http.StatusOK || json.Unmarshal(a.body, &parsed) != nil || len(parsed.Choices) == 0 {
		return sdk.ModelReply{}, endpointFailure(sdk.Failed, "HTTP "+strconv.Itoa(a.status)+" "+lang.Clip(strings.TrimSpace(string(a.body)), 300))
	}
	choice := parsed.Choices[0]
	return sdk.ModelReply{Text: choice.Message.Content, Tokens: parsed.Usage.TotalTokens, Truncated: choice.FinishReason == "length"}, nil
}

func endpointFailure(code sdk.Code, detail string) error {
	return sdk.Fail(code, lang.T("the model endpoint gave no completion: %s", "模型接口没有返回结果：%s", detail),
		lang.T("Check base_url, model and api_key_env under host.endpoint.", "请检查 host.endpoint 下的 base_url、model 和 api_key_env。"))
}
