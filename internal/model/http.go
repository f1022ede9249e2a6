package model

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/sdk/lang"
)

const (
	maxTries     = 4
	maxRetryWait = time.Minute
)

// Fields are members of a JSON object that only the user and their provider know.
type Fields map[string]json.RawMessage

type httpAnswer struct {
	status     int
	retryAfter string
	body       []byte
}

// complaint is an error's body. OpenAI nests it under "error", and SiliconFlow does not.
type complaint struct {
	Code    json.RawMessage `json:"code"` // A string or a number.
	Message string          `json:"message"`
	Error   *complaint      `json:"error"`
}

func (a httpAnswer) complaint() complaint {
	var c complaint
	_ = json.Unmarshal(a.body, &c) // A body of another shape is shown as it is.
	if c.Error != nil {
		return *c.Error
	}
	return c
}

// creditCodes are Zhipu's, SiliconFlow's two, and DashScope's two. They come with a status that means something else.
var creditCodes = []string{"1113", "30001", "30011", "Arrearage", "AllocationQuota.FreeTierOnly"}

// quotaWords are in the answers of OpenAI and of Moonshot.
var quotaWords = []string{"insufficient_quota", "exceeded_current_quota"}

// tokenLimitLink ends DashScope's answer to too many tokens in a minute, which otherwise reads as OpenAI's empty account.
const tokenLimitLink = "#token-limit"

var noCredit = lang.T("The account is out of credit.", "账户额度已用完。")

func (a httpAnswer) outOfCredit() bool {
	code := strings.Trim(string(a.complaint().Code), `"`)
	overQuota := slices.ContainsFunc(quotaWords, a.mentions) && !a.mentions(tokenLimitLink)
	return a.status == http.StatusPaymentRequired || slices.Contains(creditCodes, code) || overQuota
}

func (a httpAnswer) mentions(word string) bool { return bytes.Contains(a.body, []byte(word)) }

func (a httpAnswer) isRateLimit() bool {
	return a.status == http.StatusTooManyRequests && !a.outOfCredit()
}

// isTransient tells a rate limit or an outage from a refusal that waiting will not change.
func (a httpAnswer) isTransient() bool {
	return a.isRateLimit() || a.status == http.StatusRequestTimeout || a.status >= http.StatusInternalServerError
}

// wait is how long the server asks to be left alone, or else a time that doubles with each try.
func (a httpAnswer) wait(try int) time.Duration {
	if seconds, err := strconv.ParseFloat(a.retryAfter, 64); err == nil {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(a.retryAfter); err == nil {
		return min(time.Until(at), time.Hour)
	}
	return time.Second << (try - 1)
}

func bearer(key string) http.Header {
	header := http.Header{}
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

// withFields encodes a request with the user's own fields, which win.
func withFields(request any, extra Fields) ([]byte, error) {
	payload, err := json.Marshal(request)
	if err != nil || len(extra) == 0 {
		return payload, err
	}
	var all Fields
	if err := json.Unmarshal(payload, &all); err != nil {
		return nil, err
	}
	maps.Copy(all, extra)
	return json.Marshal(all)
}

func postJSON(ctx context.Context, client *http.Client, address string, header http.Header, content any, extra Fields) (httpAnswer, error) {
	payload, err := withFields(content, extra)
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
