package host

import (
	"context"
	"errors"
	"iter"
	"strings"

	"ganglion/internal/wire"
	"ganglion/sdk"
)

// Ask puts an event to its hooks in turn, and yields the answers of those that did not fail.
// It reads *in afresh for each, so the consumer may change it between answers.
func Ask[In, Out any](ctx context.Context, h *Host, event sdk.Op[In, Out], caller sdk.Caller, in *In) iter.Seq2[Hook, Out] {
	return func(yield func(Hook, Out) bool) {
		for _, hook := range h.Hooks(event.Name, caller.Agent) {
			out, err := event.Call(ctx, hook, caller, *in)
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				hook.Skip(err)
			} else if !yield(hook, out) {
				return
			}
		}
	}
}

// Gather joins what the hooks of an event attach.
func Gather[In any](ctx context.Context, h *Host, event sdk.Op[In, sdk.Attachment], caller sdk.Caller, in In) (all sdk.Attachment) {
	for _, attachment := range Ask(ctx, h, event, caller, &in) {
		all.Context = strings.TrimSpace(all.Context + "\n" + attachment.Context)
	}
	return all
}

// Tell waits for the hooks of an event that have nothing to say.
func Tell[In any](ctx context.Context, h *Host, event sdk.Op[In, sdk.None], caller sdk.Caller, in In) {
	for range Ask(ctx, h, event, caller, &in) {
		continue
	}
}

// Queue has a hook observe an event, and does not wait for it.
func Queue[In any](ctx context.Context, hook Hook, event sdk.Op[In, sdk.None], caller sdk.Caller, in In) {
	err := hook.Plugin.queue.add(ctx, func() {
		// Only a host that has closed cancels an observer, and a fault for each event left would push the real ones out.
		if _, err := event.Call(observing(), hook, caller, in); err != nil && !errors.Is(err, context.Canceled) {
			hook.Skip(err)
		}
	})
	if err != nil {
		hook.Skip(err)
	}
}

func observing() context.Context {
	return wire.WithChain(context.Background(), wire.Chain{Observing: true})
}

// AskAfterQueue is for an event that must come after all that is queued, and must not be lost: it is delivered even if ctx ends first.
// An observer gets no answer, since it may be in that very queue.
func AskAfterQueue[In, Out any](ctx context.Context, hook Hook, event sdk.Op[In, Out], caller sdk.Caller, in In) (none Out, _ error) {
	var out Out
	done := make(chan error, 1)
	hook.Plugin.queue.push(func() {
		var err error
		out, err = event.Call(observing(), hook, caller, in)
		done <- err
	})
	hook.Plugin.queue.release()
	if wire.ChainOf(ctx).Observing {
		return none, nil
	}
	select {
	case err := <-done:
		return out, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Announce queues an event for all its hooks.
func Announce[In any](ctx context.Context, h *Host, event sdk.Op[In, sdk.None], caller sdk.Caller, in In) {
	for _, hook := range h.Hooks(event.Name, caller.Agent) {
		Queue(ctx, hook, event, caller, in)
	}
}

// WithOpening puts what the OnSpeak hooks have to say above a message of Ganglion's own.
func (h *Host) WithOpening(ctx context.Context, caller sdk.Caller, speech sdk.Speech, text string) string {
	if text == "" {
		return ""
	}
	if opening := Gather(ctx, h, sdk.OnSpeak, caller, speech); opening.Context != "" {
		return opening.Context + "\n" + text
	}
	return text
}
