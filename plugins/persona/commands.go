package persona

import (
	"context"
	"errors"
	"log/slog"

	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/mood"
	"ganglion/plugins/persona/internal/receipts"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// onCommand is the guard: it sends a destructive command of the agent's for approval.
func (s *service) onCommand(ctx context.Context, caller sdk.Caller, in sdk.Command) (sdk.Question, error) {
	if !s.config.Cognition.Enabled || !s.config.Cognition.Guard {
		slog.Debug("a command is not judged, since the guard is off")
		return sdk.Question{}, nil
	}
	judgement, err := s.judge(ctx, caller, api.JudgeInput{Command: in.Line, Dir: in.Dir})
	slog.Debug("the guard judged a command", "ask", judgement.Ask)
	if !judgement.Ask {
		return sdk.Question{}, err
	}
	return sdk.Question{
		Title:       lang.T("Ganglion: this command looks destructive", "Ganglion：这条命令可能造成破坏").In(caller.Lang),
		Description: lang.Clip(redact.Secrets(judgement.Reason), 160) + "\n" + lang.Clip(redact.Secrets(in.Line), 320),
	}, nil
}

// onToolUse keeps a receipt, and lets the outcome of a command move the mood.
func (s *service) onToolUse(ctx context.Context, caller sdk.Caller, use sdk.ToolUse) (none sdk.None, err error) {
	receipt, ok := receipts.Of(use, caller.Run, s.now())
	if !ok || !mayKeep(caller) {
		slog.Debug("a tool call leaves no receipt", "ran_or_wrote", ok, "may_keep", mayKeep(caller))
		return none, nil
	}
	// Looking at things is no success, and not finding one is no failure.
	if line := command.Parse(use.Command); use.Command != "" && line.Changes() {
		failed := line.Failed(use.ExitCode, use.Output)
		s.turns.Ran(caller, receipt, failed)
		if failed {
			err = s.feel(ctx, caller, mood.Failure)
		} else if use.ExitCode == 0 && !use.Background {
			err = s.feel(ctx, caller, mood.Success)
		}
	}
	if !s.config.Output.Enabled {
		return none, err
	}
	return none, errors.Join(err, s.receipts.Add(ctx, caller.Agent, receipt))
}

// onReply states a fact once, and makes nothing of what the reply says.
func (s *service) onReply(_ context.Context, caller sdk.Caller, _ sdk.None) (sdk.Attachment, error) {
	if !s.config.Output.Enabled || !s.config.Output.FailureLine {
		slog.Debug("a reply gets no failure line, since that is off")
		return sdk.Attachment{}, nil
	}
	return sdk.Attachment{Context: s.turns.TakeFailureLine(caller)}, nil
}

func (s *service) feel(ctx context.Context, caller sdk.Caller, event string) error {
	if !s.config.Emotion.Enabled {
		slog.Debug("the mood stays, since emotion is off", "event", sdk.Label(event))
		return nil
	}
	slog.Debug("an event moves the mood", "event", sdk.Label(event))
	return s.moods.Record(ctx, caller.Agent, event, s.now())
}
