package memory

import (
	"context"
	"strings"

	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// How close in meaning a memory must be to a message, to be attached without a shared word. docs/figures.md gives what these cost and save.
const (
	questionCloseness = 0.4  // For a question about its sender, or one that looks back.
	otherCloseness    = 0.55 // For any other message.
	chatterCloseness  = 0.6  // For a turn of an imported conversation, unless the message looks back.
)

// ponder gets the vector of the query that recall will be given. Call it outside the store.
func (v *visit) ponder(query string) *visit {
	v.sense = v.store.Corpus().Cache.Ask(v.ctx, v.host, v.caller, strings.TrimSpace(query))
	return v
}

// recalls is reads for an operation that recalls by meaning. With an empty query it asks the endpoint nothing.
func recalls[In, Out any](op sdk.Op[In, Out], query func(*visit, In) string, method func(*visit, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		v := s.visit(ctx, caller)
		if s.env.Embedder != "" {
			v.ponder(query(v, in))
		}
		return within(v, (*store.Store).Read, method, in)
	})
}

func (v *visit) promptQuery(in sdk.Prompt) string {
	if v.roomIn(in) <= 0 {
		return ""
	}
	return subjectOf(in)
}

func (s *service) onEmbed(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) (sdk.Coverage, error) {
	return s.visit(ctx, caller).store.Corpus().CatchUp(ctx, s.host, caller, in, lang.T("memories", "记忆"))
}
