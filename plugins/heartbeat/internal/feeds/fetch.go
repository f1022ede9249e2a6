package feeds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxResponseBytes = 8 << 20
	fetchTimeout     = 20 * time.Second
)

type response struct {
	status int
	header http.Header
	body   []byte
}

// hostOf is all of an address that is shown, since the rest may hold a token.
func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return lang.Clip(address, 20)
}

// fetch gets an address, unless it has not changed since it was known. A status of 400 or more comes with an error.
func fetch(ctx context.Context, address string, known learned.Feed) (response, error) {
	answer, err := get(ctx, address, known)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	if err != nil {
		return response{}, fmt.Errorf("%s: %w", hostOf(address), err)
	}
	if answer.status >= http.StatusBadRequest {
		return answer, fmt.Errorf("%s: HTTP %d", hostOf(address), answer.status)
	}
	return answer, nil
}

func get(ctx context.Context, address string, known learned.Feed) (response, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return response{}, err
	}
	request.Header.Set("User-Agent", "Ganglion/"+sdk.Version)
	if known.ETag != "" {
		request.Header.Set("If-None-Match", known.ETag)
	}
	if known.Modified != "" {
		request.Header.Set("If-Modified-Since", known.Modified)
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = answer.Body.Close() }()
	body, err := io.ReadAll(http.MaxBytesReader(nil, answer.Body, maxResponseBytes))
	return response{status: answer.StatusCode, header: answer.Header, body: body}, err
}
