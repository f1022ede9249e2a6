package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// longestEmbedWait is the longest Retry-After that a catch-up sits out. After a longer one, a later catch-up goes on.
const longestEmbedWait = time.Minute

// embedInBatches sends as many texts at once as the endpoint takes.
func (e *Embedder) embedInBatches(ctx context.Context, texts []string, query bool) (vectors [][]float32, _ error) {
	for len(vectors) < len(texts) {
		batch := texts[len(vectors):]
		e.mu.Lock()
		batch = batch[:min(len(batch), cmp.Or(e.batchLimit, len(batch)))]
		e.mu.Unlock()
		got, refused, err := e.request(ctx, batch, query)
		if refused {
			got, err = e.afterRefusal(ctx, batch, query)
		}
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, got...)
	}
	return vectors, nil
}

// afterRefusal halves a batch, and then the text that is refused, so that no text holds up the others.
func (e *Embedder) afterRefusal(ctx context.Context, texts []string, query bool) ([][]float32, error) {
	switch {
	case len(texts) > 1:
		return e.embedInHalves(ctx, texts, query)
	case len(texts[0]) > shortBytes:
		return e.embedInBatches(ctx, []string{firstBytes(texts[0], len(texts[0])/2)}, query)
	}
	if _, err := e.Probe(ctx); err != nil {
		return nil, err
	}
	// The endpoint works, so either it has just recovered or the fault is the text's.
	vectors, refused, err := e.request(ctx, texts, query)
	if refused {
		return [][]float32{nil}, nil
	}
	return vectors, err
}

// embedInHalves learns the endpoint's limit: if both halves pass as they are, it was their number that it refused.
func (e *Embedder) embedInHalves(ctx context.Context, texts []string, query bool) (vectors [][]float32, _ error) {
	half := (len(texts) + 1) / 2
	passed := 0
	for part := range slices.Chunk(texts, half) {
		got, refused, err := e.request(ctx, part, query)
		if refused {
			got, err = e.afterRefusal(ctx, part, query)
		} else {
			passed += len(part)
		}
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, got...)
	}
	if passed == len(texts) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.batchLimit = half
	}
	return vectors, nil
}

type embeddingRequest struct {
	Model     string   `json:"model"`
	Input     []string `json:"input"`
	InputType string   `json:"input_type,omitempty"`
}

type embeddingResponse struct {
	Data []embedding `json:"data"`
}

type embedding struct {
	Index  int       `json:"index"`
	Vector []float32 `json:"embedding"`
}

// noRedirects follows no redirect, which could lead the texts off this machine.
var noRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// refusals are how servers answer an input that is too long or too many. llama.cpp's is 500.
var refusals = []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError}

func (e *Embedder) request(ctx context.Context, texts []string, query bool) (vectors [][]float32, refused bool, err error) {
	prefix := e.settings.TextPrefix
	content := embeddingRequest{Model: e.server.Model, InputType: e.server.TextType}
	if query {
		prefix = e.settings.QueryPrefix
		content.InputType = e.server.QueryType
	}
	for _, text := range texts {
		content.Input = append(content.Input, prefix+text)
	}
	answer, err := e.post(ctx, content, !query)
	if err != nil {
		return nil, false, err
	}
	if answer.status != http.StatusOK {
		detail := fmt.Sprintf("HTTP %d %s", answer.status, answer.body)
		if answer.outOfCredit() {
			return nil, false, e.failureWith(detail, noCredit)
		}
		return nil, slices.Contains(refusals, answer.status), e.failure(detail)
	}
	var parsed embeddingResponse
	if json.Unmarshal(answer.body, &parsed) != nil || len(parsed.Data) != len(texts) {
		return nil, false, e.failure("its answer does not hold a vector for each text")
	}
	slices.SortStableFunc(parsed.Data, func(a, b embedding) int { return a.Index - b.Index })
	for _, one := range parsed.Data {
		vectors = append(vectors, one.Vector)
		if len(one.Vector) == 0 || len(one.Vector) != len(vectors[0]) {
			return nil, false, e.failure("its vectors are empty or differ in length")
		}
	}
	return vectors, false, nil
}

// post sends nothing while a Retry-After lasts. Work that mayWait sits out a short one, and tries again.
func (e *Embedder) post(ctx context.Context, content embeddingRequest, mayWait bool) (httpAnswer, error) {
	header := bearer(e.server.Key)
	for name, value := range e.server.Headers {
		header.Set(name, value)
	}
	for try := 1; ; try++ {
		e.mu.Lock()
		wait := time.Until(e.limitedUntil)
		e.mu.Unlock()
		if wait > 0 && (!mayWait || wait > longestEmbedWait) {
			return httpAnswer{}, e.failureWith("HTTP 429", lang.T(
				"It asks for a pause of %s. Searches use keywords meanwhile.", "它要求暂停 %s，在此期间按关键词搜索。", wait.Round(time.Second)))
		}
		if err := job.Sleep(ctx, wait); err != nil {
			return httpAnswer{}, err
		}
		answer, err := postJSON(ctx, noRedirects, e.server.BaseURL+"/embeddings", header, content, e.settings.ExtraBody)
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // The address may hold a key.
		}
		if err != nil {
			return answer, e.failure(err.Error())
		}
		if !answer.isRateLimit() {
			return answer, nil
		}
		e.mu.Lock()
		e.limitedUntil = time.Now().Add(answer.wait(try))
		e.mu.Unlock()
		if !mayWait || try == maxTries {
			return answer, nil
		}
	}
}

func (e *Embedder) failure(detail string) error {
	return e.failureWith(detail, lang.T(
		"Searches use keywords meanwhile. Check that it runs, and base_url, model and api_key_env under host.embeddings.",
		"在此期间按关键词搜索。请确认它在运行，并检查 host.embeddings 下的 base_url、model 和 api_key_env。"))
}

// failureWith leaves out the key, which some servers quote.
func (e *Embedder) failureWith(detail string, hint lang.Text) error {
	if e.server.Key != "" {
		detail = strings.ReplaceAll(detail, e.server.Key, redact.Marker)
	}
	return sdk.Fail(sdk.Unavailable,
		lang.T("the embeddings endpoint at %s failed: %s", "向量接口 %s 出错：%s", e.Host(), lang.Clip(lang.OneLine(detail), 300)),
		hint)
}
