package outbox

import (
	"context"
	"sync"

	"ganglion/kit/job"
	"ganglion/sdk"
)

// presence is a lease that the Gateway's host holds, so that any process can tell whether messages get sent.
type presence struct {
	lease   job.Lease
	mu      sync.Mutex
	release func()
}

// Attend marks this host as the Gateway's. Call it on each tick, since the host before it may still have been closing.
func (o *Outbox) Attend(ctx context.Context) {
	p := &o.presence
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.release == nil {
		p.release, _ = p.lease.Take(ctx, job.Poll) // Until it has the lease, a terminal warns for nothing.
	}
}

// Close ends what Attend began.
func (o *Outbox) Close() {
	p := &o.presence
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.release != nil {
		p.release()
		p.release = nil
	}
}

// FindWay implements sdk.FindWay.
func (o *Outbox) FindWay(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.Way, error) {
	if !o.Resident {
		return sdk.Way{Running: o.presence.lease.Held(ctx)}, nil
	}
	channel, err := o.Sender.ChannelOf(ctx, caller)
	return sdk.Way{Running: true, NoChannel: channel == "", Channel: channel}, err
}
