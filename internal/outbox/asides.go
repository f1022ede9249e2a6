package outbox

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ganglion/kit/erasure"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxAsides       = 2
	asideCharacters = 700
)

// asides make up for our replies and messages being absent from the chat's transcript. They last as long as the host.
type asides struct {
	mu      sync.Mutex
	byAgent map[string][]sdk.Notice
}

// Remind implements sdk.Remind.
func (o *Outbox) Remind(_ context.Context, caller sdk.Caller, notice sdk.Notice) (sdk.None, error) {
	r := &o.asides
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byAgent == nil {
		r.byAgent = map[string][]sdk.Notice{}
	}
	others := slices.DeleteFunc(r.byAgent[caller.Agent], func(other sdk.Notice) bool { return other.Topic == notice.Topic })
	r.byAgent[caller.Agent] = append(others[max(0, len(others)+1-maxAsides):], notice)
	return sdk.None{}, nil
}

func (r *asides) take(caller sdk.Caller) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !caller.OwnerInPrivate() || len(r.byAgent[caller.Agent]) == 0 {
		return ""
	}
	var texts []string
	for _, notice := range r.byAgent[caller.Agent] {
		texts = append(texts, lang.Clip(notice.Text, asideCharacters))
	}
	delete(r.byAgent, caller.Agent)
	return sdk.Fence("notice", "From Ganglion, on what happened outside this transcript.", strings.Join(texts, "\n\n"))
}

func (r *asides) mask(caller sdk.Caller, phrases erasure.Phrases) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, notice := range r.byAgent[caller.Agent] {
		r.byAgent[caller.Agent][i].Text = phrases.Mask(notice.Text)
	}
}
