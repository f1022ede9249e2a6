package tasks

import (
	"context"
	"fmt"
	"log/slog"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/phrase"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	longestPhrase = 8000 // In bytes.
	lessonsInChat = 15
)

// onMessage gets the messages that match a phrase.
func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	intent := sdk.Label(message.Intent)
	if reason := s.whyNotOurs(ctx, caller, message); reason != "" {
		slog.Debug("a phrase is left to the model", "phrase", intent, "reason", reason)
		return sdk.Verdict{}, nil
	}
	verdict := sdk.Verdict{Handled: true, Intent: phrase.VerdictIntent(message.Intent), Text: message.Object}
	if message.Intent == phrase.Run {
		in := phrase.ReadGoal(message.Object)
		verdict.Goal = in.Goal
		verdict.Verify = in.Check
	}
	switch {
	case !caller.OwnerInPrivate():
		slog.Debug("a phrase is refused, since it is not the owner's in a direct chat", "phrase", intent)
		refusal := lang.T("Only the owner can use the task tree, in a direct chat.", "只有主人可以在私聊中使用任务树。")
		verdict.Reply = refusal.In(caller.Lang)
	case message.DryRun || message.Late && message.Intent == phrase.Run:
		slog.Debug("a phrase is not carried out", "phrase", intent, "dry_run", message.DryRun, "late", message.Late)
		verdict.Reply = lang.T("task-tree would answer this.", "这条消息会由 task-tree 处理。").In(caller.Lang)
	default:
		result, err := s.perform(ctx, caller, message.Intent, message.Object)
		slog.Debug("a phrase is carried out", "phrase", intent, "error", err)
		verdict.Reply = sdk.ReplyWith(result, err, caller.Lang)
	}
	return verdict, nil
}

// whyNotOurs says why a message that matched should still go to the model, or gives "".
func (s *service) whyNotOurs(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Label {
	switch {
	case message.Intent == "":
		return "no phrase matched"
	case len(message.Text) > longestPhrase:
		return "it is too long"
	case phrase.AsksAboutTheFeature(message):
		return "it asks about the feature"
	case message.Intent == phrase.Tick && !phrase.IsSlash(message) && (!caller.OwnerInPrivate() || s.tracker.StepMeant(ctx, caller, message.Object) == ""):
		return "everyday words, which name no one step of the owner's list"
	case phrase.NeedsRun(message) && !caller.OwnerInPrivate():
		return "everyday words, and not the owner's in a direct chat"
	case phrase.NeedsRun(message) && !s.engine.HasUnfinishedRun(ctx, caller):
		return "everyday words, and no run is unfinished"
	}
	return ""
}

// tick closes a step of a person's list, and shows the list. Any other task may have a check to run.
func (s *service) tick(ctx context.Context, caller sdk.Caller, said string) (sdk.Renderer, error) {
	id := s.tracker.StepMeant(ctx, caller, said)
	if id == "" {
		return api.Done.Call(ctx, s.host, caller, api.Named{ID: said})
	}
	if _, err := s.tracker.Done(ctx, caller, api.Named{ID: id}); err != nil {
		return nil, err
	}
	return s.tracker.ListOf(ctx, caller, id)
}

// perform does what the owner has said. Starting or resuming a run goes through the host, which applies OpenClaw's exec policy.
// An approval does not, since the owner has read that very code.
func (s *service) perform(ctx context.Context, caller sdk.Caller, intent, object string) (sdk.Renderer, error) {
	switch intent {
	case phrase.List:
		return s.list(ctx, caller, api.ListInput{})
	case phrase.Next:
		return s.next(ctx, caller, api.Within{})
	case phrase.Show:
		return s.show(ctx, caller, api.Named{ID: object})
	case phrase.Experience:
		return s.experience(ctx, caller, api.ExperienceInput{Limit: lessonsInChat})
	case phrase.Stop:
		return s.stop(ctx, caller, api.Within{ID: object})
	case phrase.Approve, phrase.ApproveAll:
		return s.approve(ctx, caller, api.ApproveInput{Code: object, Driving: api.Driving{Yes: intent == phrase.ApproveAll}})
	case phrase.Resume, phrase.Retry:
		return api.Resume.Call(ctx, s.host, caller, api.ResumeInput{ID: object, Retry: intent == phrase.Retry})
	case phrase.Tick:
		return s.tick(ctx, caller, object)
	case phrase.Run:
		return api.Run.Call(ctx, s.host, caller, phrase.ReadGoal(object))
	}
	return nil, fmt.Errorf("the phrase %s has no answer", intent)
}
