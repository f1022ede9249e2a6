package mcp

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// pulse is well inside the minute after which clients give up on a silent call.
const pulse = 5 * time.Second

// Progress tells a client how its long calls are going. The zero value is ready.
type Progress struct {
	mu    sync.Mutex
	calls []*call // Oldest first.
}

// call is one in flight.
type call struct {
	notify func(text string)
}

// Print passes on a plugin's line. A line does not say which call it is of, so it goes to the one that has run longest.
func (p *Progress) Print(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.calls) > 0 {
		p.calls[0].notify(text)
	}
}

// follow reports on a call until end, if its client asked for that.
func (p *Progress) follow(ctx context.Context, request *mcp.CallToolRequest) (end func()) {
	token, sent := request.Params.GetProgressToken(), 0.0
	c := &call{notify: func(text string) {
		if token == nil {
			return
		}
		sent++
		note := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: text}
		_ = request.Session.NotifyProgress(ctx, note) // A client that has gone ends the call too.
	}}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, c)
	ended := make(chan struct{})
	go p.keepAlive(c, ended)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.calls = slices.DeleteFunc(p.calls, func(other *call) bool { return other == c })
		close(ended)
	}
}

func (p *Progress) keepAlive(c *call, ended <-chan struct{}) {
	for {
		select {
		case <-ended:
			return
		case <-time.After(pulse):
		}
		p.mu.Lock()
		if slices.Contains(p.calls, c) {
			c.notify("")
		}
		p.mu.Unlock()
	}
}
