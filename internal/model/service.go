package model

import (
	"cmp"
	"context"
	"strings"

	"ganglion/sdk"
)

// Service serves the operations that reach the model: OpenClaw's own inside it, and else the user's command or endpoint.
type Service struct {
	Inside     Backend // Nil outside OpenClaw.
	Resident   bool
	Configured Standalone
	// AgentCmdFlag overrides the configured command. Set it before any call.
	AgentCmdFlag string
}

func (s *Service) standalone() Standalone {
	return Standalone{AgentCmd: cmp.Or(s.AgentCmdFlag, s.Configured.AgentCmd), Endpoint: s.Configured.Endpoint}
}

func (s *Service) backend() Backend {
	if s.Inside != nil {
		return s.Inside
	}
	return s.standalone()
}

// Reach implements sdk.Reach.
func (s *Service) Reach(context.Context, sdk.Caller, sdk.None) (sdk.Reachable, error) {
	if s.Inside != nil {
		return sdk.Reachable{OpenClaw: true, Resident: s.Resident}, nil
	}
	own := s.standalone()
	return sdk.Reachable{AgentCmd: own.AgentCmd, AgentCmdGiven: s.AgentCmdFlag != "", Endpoint: own.Endpoint.BaseURL != ""}, nil
}

// roomToReason is what a second try adds to the limit on tokens.
const roomToReason = 8192

// Complete implements sdk.Complete. A reply whose reasoning used up the limit is asked for once more, with room.
func (s *Service) Complete(ctx context.Context, caller sdk.Caller, in sdk.Completion) (sdk.ModelReply, error) {
	first, err := s.backend().Complete(ctx, caller, in)
	if err != nil || !first.Truncated || strings.TrimSpace(first.Text) != "" || in.MaxTokens == 0 {
		return first, err
	}
	in.MaxTokens += roomToReason
	second, err := s.backend().Complete(ctx, caller, in)
	second.Tokens += first.Tokens
	return second, err
}

// RunAgent implements sdk.RunAgent.
func (s *Service) RunAgent(ctx context.Context, caller sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	return s.backend().RunAgent(ctx, caller, in)
}
