package memory

import (
	"context"
	"errors"
	"log/slog"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The hooks that need more than one part.

var learningExpense = sdk.Expense{
	Switches: []string{"learning.enabled", "auto_save.enabled"},
	ModelKey: "learning.model",
	Notice: lang.T(
		"To learn from ordinary talk, your agent's model reads your direct chat in batches. A call has about 10,000 characters, "+
			"a sixth of one ordinary turn, and by default there are at most 30 a day. "+
			"In the config's memory-system section, learning.enabled: false turns that off, and learning.model names a cheaper model.",
		"为了从日常聊天中学习，智能体的模型会分批阅读你的私聊。每次调用约 10,000 个字符，相当于一轮普通对话的六分之一，默认每天最多 30 次。"+
			"在配置的 memory-system 一节中，learning.enabled: false 可以关闭它，learning.model 可以指定更便宜的模型。"),
}

func (s *service) onTick(_ context.Context, caller sdk.Caller, none sdk.None) (sdk.None, error) {
	s.catchUp(s.agentOf(caller))
	return none, nil
}

func (s *service) onSessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (sdk.None, error) {
	a := s.agentOf(caller)
	none, summaryErr := a.learner().OnSessionEnd(ctx, caller, end)
	isDue, err := a.extractor().MakeDue(ctx, caller.Session)
	// Any other host ends before the model has answered.
	if isDue && a.reach(ctx).Resident {
		s.catchUp(a)
	}
	return none, errors.Join(summaryErr, err)
}

func (s *service) catchUp(a *agent) {
	s.background.Go(func(ctx context.Context) {
		if err := a.extractor().CatchUp(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("learning could not go on", "error", err)
		}
	})
}

func (s *service) onCheckup(ctx context.Context, caller sdk.Caller, none sdk.None) (sdk.Findings, error) {
	a := s.agentOf(caller)
	found, err := a.keeper().OnCheckup(ctx, caller, none)
	if err != nil {
		return found, err
	}
	found.Include(a.extractor().Checkup(caller.Lang))
	ofProfile, err := a.profiles().Checkup(ctx, caller)
	found.Include(ofProfile)
	return found, err
}
