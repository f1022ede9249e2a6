package loop

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/phrase"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// replyWait leaves the message hook time to answer.
const replyWait = 3 * time.Second

func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	said := phrase.Parse(message.Text)
	if said.Intent == "" {
		return sdk.Verdict{}, nil
	}
	verdict := sdk.Verdict{Intent: said.Intent, Goal: said.Input.Goal, Verify: said.Input.Verify}
	var reply lang.Text
	var err error
	switch {
	case !caller.OwnerInPrivate():
		reply = lang.T("Only the owner can control a loop, in a direct chat.", "只有主人可以在私聊中控制迭代。")
	case said.Intent == phrase.Start:
		reply, err = s.startFromChat(ctx, caller, said, message)
	case message.DryRun:
		reply = lang.T("This would act on the latest loop.", "这条消息会作用于最近一次迭代。")
	case said.Intent == phrase.Stop:
		reply, err = s.stopFromChat(ctx, caller, said.ID)
	case said.Intent == phrase.Apply && !message.Late:
		reply = s.applyFromChat(caller, said.ID)
	default:
		var run api.Run
		// With no loop, 迭代进度 is about the user's own sprint.
		if run, err = s.status(ctx, caller, api.Which{ID: said.ID}); sdk.HasCode(err, sdk.NotFound) && said.ID == "" {
			return sdk.Verdict{}, nil
		}
		reply = run.Outcome(false)
	}
	if err != nil {
		reply = sdk.Wording(err, caller.Lang)
	}
	verdict.Reply = reply.In(caller.Lang)
	verdict.Handled = verdict.Reply != ""
	return verdict, nil
}

// startFromChat gives no reply when something is unclear, and leaves the model to ask.
func (s *service) startFromChat(ctx context.Context, caller sdk.Caller, said phrase.Phrase, message sdk.Message) (lang.Text, error) {
	if said.BadFlag != "" {
		return lang.T("Nothing was started: %s is not an option that I know, or its value is wrong. Put the command in `backticks` if it is the command's own.", "没有开始：无法识别选项 %s，或它的值有误。如果它属于验证命令，请把命令放在 `反引号` 里。", said.BadFlag), nil
	}
	var run api.Ended
	var err error
	switch {
	case said.Input.Goal == "":
		err = missing("goal", lang.T("no goal is given", "没有给出目标"), lang.Text{})
	case message.Late:
		err = missing("", lang.T("it has not been started yet", "尚未开始"), lang.Text{})
	case message.DryRun:
		var r *record
		if r, err = s.plan(ctx, caller, said.Input); err == nil {
			run.Run = r.Run
		}
	default:
		run, err = api.Start.Call(ctx, s.host, caller, said.Input)
	}
	if sdk.HasCode(err, sdk.InvalidInput) {
		failure := sdk.Explain(err, caller.Lang)
		s.remind(ctx, caller, fmt.Sprintf("The user wants an autoresearch loop, and Ganglion has NOT started one: %s. Ask them for what is missing, then call ganglion_loop with action start. Do not iterate by yourself.\n%s\nGoal: %q. Verify: %q. Repository: %q.",
			lang.Clip(failure.Message, 200), failure.Hint, lang.Clip(said.Input.Goal, 200), lang.Clip(said.Input.Verify, 200), said.Input.Repo))
		return lang.Text{}, nil
	}
	if err != nil {
		return lang.Text{}, err
	}
	if !message.DryRun {
		s.remind(ctx, caller, (&record{Run: run.Run}).forModel())
	}
	return lang.Lines(run.Plan(), lang.Plain(run.Note)), nil
}

func (s *service) stopFromChat(ctx context.Context, caller sdk.Caller, id string) (reply lang.Text, err error) {
	runs, _ := s.all(ctx, caller.Agent) // Doctor names the damaged ones.
	runs = slices.DeleteFunc(runs, func(r *record) bool { return r.Status.Over() || id != "" && r.ID != id })
	if len(runs) == 0 {
		return lang.T("No loop is running.", "当前没有正在运行的迭代。"), nil
	}
	for _, r := range runs {
		if err := r.store().RequestStop(r.key()); err != nil {
			return reply, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, replyWait)
	defer cancel()
	for _, r := range runs {
		text := lang.T("Loop %s is stopping.", "迭代 %s 正在停止。", r.ID)
		if stopped, err := s.halt(ctx, r); err == nil {
			text = stopped.Outcome(false)
		}
		reply = lang.Lines(reply, text)
	}
	return reply, nil
}

// applyFromChat answers later if a holdout or a large checkout takes longer than a hook may.
func (s *service) applyFromChat(caller sdk.Caller, id string) lang.Text {
	if id == "" && !s.hasRuns(caller) {
		return lang.Text{}
	}
	answer := make(chan lang.Text)
	s.Go(func(ctx context.Context) {
		run, err := api.Apply.Call(ctx, s.host, caller, api.ForceInput{Which: api.Which{ID: id}})
		text := run.Outcome(false)
		if err != nil {
			text = sdk.Wording(err, caller.Lang)
		}
		select {
		case answer <- text:
		case <-time.After(time.Second):
			_, _ = sdk.Notify.Call(ctx, s.host, caller, sdk.Notice{Text: text.In(caller.Lang)}) // `loop status` has it too.
		}
	})
	select {
	case text := <-answer:
		return text
	case <-time.After(replyWait):
		return lang.T("Applying. I will tell you how it went.", "正在应用，完成后会告诉你。")
	}
}

func (s *service) hasRuns(caller sdk.Caller) bool {
	entries, _ := os.ReadDir(s.runsDir(caller.Agent)) // There is no folder before the first run.
	return len(entries) > 0
}

// forModel makes up for our messages being absent from the chat's transcript.
func (r *record) forModel() string {
	return "The user has been told this. The ganglion_loop tool has status, stop and apply.\n" + lang.Clip(r.Outcome(false).English, 600)
}

func (s *service) remind(ctx context.Context, caller sdk.Caller, text string) {
	_, _ = sdk.Remind.Call(ctx, s.host, caller, sdk.Notice{Text: text, Topic: "loop"}) // The model can still ask by tool.
}
