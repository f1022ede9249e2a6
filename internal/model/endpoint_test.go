package model

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func TestEndpointErrors(t *testing.T) {
	t.Setenv("MODEL_KEY", "the-key")
	const answered = `{"choices": [{"message": {"content": "hi"}, "finish_reason": "length"}]}`
	for _, c := range []struct {
		status   int
		body     string
		failures int
		want     string
	}{
		{429, `{"error": {"message": "slow down"}}`, 2, "3 hi true"},
		{503, "<html>", 9, "4 the model endpoint gave no completion: HTTP 503 <html>\nIt was tried 4 times"},
		{
			429,
			`{"error": {"message": "pay", "code": "insufficient_quota"}}`,
			9,
			"1 the model endpoint gave no completion: HTTP 429 pay\nThe account is out of credit",
		},
		{
			401,
			`{"error": {"message": "Incorrect key the-key"}}`,
			9,
			"1 the model endpoint gave no completion: HTTP 401 Incorrect key [redacted]\nCheck the key",
		},
		// OpenAI, in a user's report: https://github.com/microsoft/clarity-agent/issues/59.
		{
			400,
			`{"error": {"message": "Use max_completion_tokens", "type": "invalid_request_error", "param": "max_tokens", "code": "unsupported_parameter"}}`,
			1,
			"2 hi true",
		},
		{400, `{"error": "too long for the context"}`, 9, "longer context"},
		{200, `{"choices": []}`, 9, "1 the model endpoint gave no completion: HTTP 200"},
		{200, `{"choices": [{"message": {"content": null}}]}`, 9, "1  false"},
	} {
		requests := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sent, _ := io.ReadAll(r.Body)
			requests++
			if requests > c.failures && (c.status != 400 || strings.Contains(string(sent), `"max_completion_tokens":5`)) {
				_, _ = io.WriteString(w, answered)
				return
			}
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		reply, err := Endpoint{BaseURL: server.URL, APIKeyEnv: "MODEL_KEY"}.complete(t.Context(), sdk.Completion{Prompt: "x", MaxTokens: 5})
		server.Close()
		got := fmt.Sprintf("%d %s %v", requests, reply.Text, reply.Truncated)
		if err != nil {
			got = fmt.Sprint(requests, " ", sdk.Wording(err, lang.English).English)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%d %s gives %q", c.status, c.body, got)
		}
	}
}
