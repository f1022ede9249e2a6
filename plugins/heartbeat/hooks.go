package heartbeat

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"ganglion/kit/erasure"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/scheduler"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// stamp is the time of something that is only counted. It is in UTC, so that counting loads no time zone.
func stamp() time.Time { return time.Now().UTC() }

func (s *service) onHeard(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.None, error) {
	return sdk.None{}, s.agent(caller).activity.Message(ctx, caller, stamp(), message.Text)
}

func (s *service) onToolUse(_ context.Context, caller sdk.Caller, use sdk.ToolUse) (sdk.None, error) {
	s.agent(caller).activity.ToolUse(caller, stamp(), use)
	return sdk.None{}, nil
}

func (s *service) onPoll(_ context.Context, caller sdk.Caller, poll sdk.Poll) (sdk.Verdict, error) {
	if !s.config.EndIdlePolls || !scheduler.IsIdlePoll(poll) {
		slog.Debug("a poll goes to the model", "end_idle_polls", s.config.EndIdlePolls, "has_events", poll.HasEvents)
		return sdk.Verdict{}, nil
	}
	slog.Debug("a poll is ended, since it carries nothing")
	s.agent(caller).activity.Count(stamp(), func(f *api.Figures) { f.PollsEnded++ })
	return sdk.Verdict{Handled: true}, nil
}

func (s *service) onTick(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.None, error) {
	a := s.agent(caller)
	s.deliverUntilNextBeat(caller.Unattended())
	idle, err := a.scheduler.IsIdle(s.now())
	if err == nil {
		slog.Debug("the jobs were looked at", "idle", idle)
	}
	if err == nil && !idle {
		s.ticks.Go(func(ctx context.Context) {
			_, err := a.scheduler.Tick(ctx, caller, s.now, "")
			err = errors.Join(err, a.desk.Make(ctx, caller.Unattended(), s.now())) // Here, since it reads a log that an idle tick need not.
			if err != nil && ctx.Err() == nil {
				slog.Warn("a tick failed", "error", err)
			}
		})
	}
	return sdk.None{}, errors.Join(err, a.activity.Flush(ctx))
}

func (s *service) onEmbed(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) (sdk.Coverage, error) {
	return s.agent(caller).skills.Embed(ctx, caller, in)
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (sdk.Imported, error) {
	return s.agent(caller).importer.Import(ctx, caller, s.now(), in)
}

// onForget leaves a job that holds the words to the owner, since it would not run the same without them.
func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (sdk.Leftovers, error) {
	a := s.agent(caller)
	words := erasure.All(in)
	left := sdk.Leftovers{Places: a.list.Holding(words)}
	if in.Outdated {
		slog.Debug("the records are kept, since the words were only corrected", "places", len(left.Places))
		return left, nil
	}
	slog.Debug("words are erased from the records", "places", len(left.Places))
	return left, errors.Join(
		a.activity.Forget(ctx, words),
		a.learned.Upgrade(ctx),
		a.inbox.Forget(ctx, words),
		a.store.Forget(ctx, words),
		a.reminders.Forget(ctx, words),
	)
}

func (s *service) onSettle(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.None, error) {
	a := s.agent(caller)
	if err := a.activity.Flush(ctx); err != nil {
		return sdk.None{}, err
	}
	return sdk.None{}, a.learned.Upgrade(ctx)
}

func (s *service) onCheckup(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.Findings, error) {
	a := s.agent(caller)
	var found sdk.Findings
	overview, err := a.reporter.Status(ctx, caller.Lang, s.now())
	found.AddFailure(caller.Lang, "heartbeat_state", sdk.Broken, err)
	found.AddFailure(caller.Lang, "heartbeat_reminders", sdk.Broken, a.reminders.Check())
	found.AddFailure(caller.Lang, "heartbeat_switches", sdk.Warning, a.desk.Check())
	found.AddFailure(caller.Lang, "heartbeat_imported", sdk.Warning, a.importer.CheckLedger())
	for _, problem := range overview.Problems {
		found.Add(caller.Lang, "heartbeat_jobs", sdk.Warning, lang.Plain(problem), lang.Text{})
	}
	for _, j := range overview.Jobs {
		if j.State == api.StateBlocked || j.State == api.StateBackingOff {
			found.Add(caller.Lang, "heartbeat_jobs", sdk.Warning,
				lang.T("The job “%s” is not getting done: %s", "定时作业“%s”没能完成：%s", j.Name, j.Reason),
				lang.T("`ganglion heartbeat history` has its receipts.", "`ganglion heartbeat history` 里有它的凭据。"))
		}
	}
	if a.importer.HasUncopied(caller.Workspace) {
		found.Add(caller.Lang, "heartbeat_checklist", sdk.Warning,
			lang.T("The workspace has a HEARTBEAT.md, which OpenClaw no longer reads", "工作区里有 HEARTBEAT.md，但 OpenClaw 已不再读取它"),
			lang.T("`ganglion heartbeat import` makes jobs of it.", "可用 `ganglion heartbeat import` 把它导入为定时作业。"))
	}
	return found, nil
}
