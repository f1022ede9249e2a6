// Package chat answers the messages that start, stop, ask after and apply a loop.
package chat

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/engine"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/notify"
	"ganglion/plugins/autoresearch-loop/internal/phrase"
	"ganglion/plugins/autoresearch-loop/internal/plan"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// replyWait leaves the message hook time to answer.
const replyWait = 3 * time.Second

// unclearStart is for the model, when a phrase lacks something that a run needs.
const unclearStart = "The user wants an autoresearch loop, and Ganglion has NOT started one: %s. " +
	"Ask them for what is missing, then call ganglion_loop with action start. Do not iterate by yourself.\n" +
	"%s\nGoal: %q. Verify: %q. Repository: %q."

// Responder answers phrases. It starts and applies runs through the host, which applies OpenClaw's exec policy.
type Responder struct {
	Host       sdk.Host
	Store      record.Store
	Planner    plan.Planner
	Engine     *engine.Engine
	Background *job.Group
}

// Answer decides on a message that has passed phrase.Gate. With no reply, the message goes on to the model.
func (c Responder) Answer(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	said := phrase.Parse(message.Text)
	if caller.OwnerInPrivate() {
		if reply, steered := c.steer(ctx, caller, said, message); steered {
			return sdk.Verdict{Handled: true, Intent: phrase.Steer, Reply: reply.In(caller.Lang)}
		}
	}
	if said.Intent == "" {
		slog.Debug("a message passed the gate, and asks nothing of a loop", "gate", sdk.Label(message.Intent))
		return sdk.Verdict{}
	}
	var reply lang.Text
	var err error
	switch {
	case !caller.OwnerInPrivate():
		slog.Debug("a phrase was refused, since it is not the owner's in a direct chat", "intent", sdk.Label(said.Intent))
		reply = lang.T("Only the owner can control a loop, in a direct chat.", "只有主人可以在私聊中控制迭代。")
	case said.Intent == phrase.Start:
		reply, err = c.start(ctx, caller, said, message)
	case message.DryRun:
		reply = lang.T("This would act on the latest loop.", "这条消息会作用于最近一次迭代。")
	case said.Intent == phrase.Stop:
		reply, err = c.stop(ctx, caller, said.ID)
	case said.Intent == phrase.Apply && !message.Late:
		reply = c.apply(caller, api.ApplyInput{Which: api.Which{ID: said.ID}, Skip: said.Skip})
	default:
		reply, err = c.status(ctx, caller, said.ID)
		// With no loop, 迭代进度 is about the user's own sprint.
		if sdk.HasCode(err, sdk.NotFound) && said.ID == "" {
			slog.Debug("a phrase goes to the model, since there has been no run", "intent", sdk.Label(said.Intent))
			return sdk.Verdict{}
		}
	}
	if err != nil {
		slog.Debug("a phrase is answered with an error", "intent", sdk.Label(said.Intent), "error", err)
		reply = sdk.Wording(err, caller.Lang)
	}
	text := reply.In(caller.Lang)
	return sdk.Verdict{Handled: text != "", Intent: said.Intent, Reply: text, Goal: said.Input.Goal, Verify: said.Input.Verify}
}

// steer takes a start with no command for guidance, while the agent is at work on a run.
func (c Responder) steer(ctx context.Context, caller sdk.Caller, said phrase.Phrase, message sdk.Message) (_ lang.Text, steered bool) {
	in, isSteering := said.AsSteering()
	if !isSteering {
		return lang.Text{}, false
	}
	runs := slices.DeleteFunc(c.Store.Readable(ctx, caller.Agent), func(r *record.Record) bool { return r.Status != api.Running })
	switch {
	case len(runs) == 0:
		return lang.Text{}, false
	case len(runs) > 1:
		return lang.T("Several loops are running, so nothing was changed. Name one: `ganglion loop steer --id %s TEXT`.",
			"有多个迭代正在运行，因此未做任何改动。请指明其中一个：`ganglion loop steer --id %s 内容`。", runs[0].ID), true
	case message.DryRun:
		return lang.T("This would steer the loop %s.", "这条消息会作为迭代 %s 的指引。", runs[0].ID), true
	}
	in.ID = runs[0].ID
	run, err := api.Steer.Call(ctx, c.Host, caller, in)
	if err != nil {
		return sdk.Wording(err, caller.Lang), true
	}
	return lang.Lines(lang.T("Noted for the loop %s, which goes on.", "已记下，迭代 %s 继续进行。", in.ID), run.Steering(), lang.Plain(run.Note)), true
}

// start gives no reply when something is unclear, and leaves the model to ask.
func (c Responder) start(ctx context.Context, caller sdk.Caller, said phrase.Phrase, message sdk.Message) (lang.Text, error) {
	if said.BadFlag != "" {
		slog.Debug("no run was started, since an option is wrong")
		return lang.T("Nothing was started: %s is not an option that I know, or its value is wrong. "+
			"Put the command in `backticks` if it is the command's own.",
			"没有开始：无法识别选项 %s，或它的值有误。如果它属于验证命令，请把命令放在 `反引号` 里。", said.BadFlag), nil
	}
	in := said.Input
	started, err := c.startOrPreview(ctx, caller, in, message)
	if sdk.HasCode(err, sdk.InvalidInput) {
		failure := sdk.Explain(err, caller.Lang)
		slog.Debug("no run was started, and the model is to ask for what is missing", "field", sdk.Label(failure.Field), "late", message.Late)
		notify.Remind(ctx, c.Host, caller, fmt.Sprintf(unclearStart,
			lang.Clip(failure.Message, 200), failure.Hint, lang.Clip(in.Goal, 200), lang.Clip(in.Verify, 200), in.Repo))
		return lang.Text{}, nil
	}
	if err != nil {
		return lang.Text{}, err
	}
	if !message.DryRun {
		slog.Debug("a phrase started a run", "run", sdk.Label(started.ID))
		notify.RemindOfRun(ctx, c.Host, caller, started)
	}
	return lang.Lines(started.Plan(), lang.Plain(started.Note)), nil
}

func (c Responder) startOrPreview(ctx context.Context, caller sdk.Caller, in api.StartInput, message sdk.Message) (api.Run, error) {
	switch {
	case in.Goal == "":
		return api.Run{}, invalid.Field("goal", lang.T("no goal is given", "没有给出目标"), lang.Text{})
	case message.Late: // The model answers whatever we do, so it is left to start the run.
		return api.Run{}, sdk.Fail(sdk.InvalidInput, lang.T("it has not been started yet", "尚未开始"), lang.Text{})
	case message.DryRun:
		planned, err := c.Planner.Plan(ctx, caller, in)
		if err != nil {
			return api.Run{}, err
		}
		return planned.Run, nil
	}
	started, err := api.Start.Call(ctx, c.Host, caller, in)
	return started.Run, err
}

func (c Responder) status(ctx context.Context, caller sdk.Caller, id string) (lang.Text, error) {
	r, err := c.Store.Find(ctx, caller, api.Which{ID: id})
	if err != nil {
		return lang.Text{}, err
	}
	return r.View(caller).Outcome(false), nil
}

// stop ends the run with an id, or with none every run that has not ended.
func (c Responder) stop(ctx context.Context, caller sdk.Caller, id string) (lang.Text, error) {
	runs := slices.DeleteFunc(c.Store.Readable(ctx, caller.Agent), func(r *record.Record) bool {
		return r.Status.Over() || id != "" && r.ID != id
	})
	slog.Debug("a phrase stops runs", "runs", len(runs))
	if len(runs) == 0 {
		return lang.T("No loop is running.", "当前没有正在运行的迭代。"), nil
	}
	// All are asked before any is waited for, so that a slow one keeps no other going.
	for _, r := range runs {
		if err := c.Store.RequestStop(r); err != nil {
			return lang.Text{}, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, replyWait)
	defer cancel()
	var lines []lang.Text
	for _, r := range runs {
		stopped, err := c.Engine.Stop(ctx, r)
		if err != nil {
			lines = append(lines, lang.T("Loop %s is stopping.", "迭代 %s 正在停止。", r.ID))
			continue
		}
		lines = append(lines, stopped.Outcome(false))
	}
	return lang.Lines(lines...), nil
}

// apply answers later if a holdout or a large checkout takes longer than a hook may.
func (c Responder) apply(caller sdk.Caller, in api.ApplyInput) lang.Text {
	if in.ID == "" && !c.Store.HasRuns(caller.Agent) {
		slog.Debug("a phrase goes to the model, since there has been no run", "intent", sdk.Label(phrase.Apply))
		return lang.Text{}
	}
	answer := make(chan lang.Text)
	c.Background.Go(func(ctx context.Context) {
		applied, err := api.Apply.Call(ctx, c.Host, caller, in)
		text := applied.Outcome(false)
		if err != nil {
			text = sdk.Wording(err, caller.Lang)
		}
		select {
		case answer <- text:
		case <-time.After(time.Second):
			notify.Reply(ctx, c.Host, caller, text)
		}
	})
	select {
	case text := <-answer:
		return text
	case <-time.After(replyWait):
		slog.Debug("applying outlasts the hook, so its outcome will be sent later")
		return lang.T("Applying. I will tell you how it went.", "正在应用，完成后会告诉你。")
	}
}
