package persona

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/intent"
	"ganglion/plugins/persona/internal/mood"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/style"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	initIntent     = "persona_init"
	stateIntent    = "persona_state"
	receiptsIntent = "persona_receipts"

	listedInChat = 20
	// longestRequest, in characters, is how much of a message may hold a new name or manner.
	longestRequest = 500
)

// phrases name no operation, since one whose system is turned off goes to the model, and so does one that comes late.
var phrases = []sdk.Phrase{
	{Intent: initIntent, Pattern: `^(?:(?:重新|继续)?(?:设置|初始化)人设|初始化` +
		`|(?:set ?up|init) (?:your )?persona|/persona(?:@\w+)?(?: init)?|/bootstrap)` + sdk.QuestionEnd},
	{Intent: stateIntent, Pattern: `^(?:(?:查看|你的)?情[感绪]状态|emotion(?:al)? (?:state|status)|/?persona state)` + sdk.QuestionEnd},
	{Intent: receiptsIntent, Pattern: `^(?:你?刚[才刚]你?都?(?:做|干|执行|运行|跑)了(?:些?什么|啥|哪些)(?:命令)?[呀啊]?` +
		`|what did you (?:just|actually|really) (?:do|run))` + sdk.QuestionEnd},
}

// answers reports whether the system that answers a phrase is on.
func (c Config) answers(phrase string) bool {
	switch phrase {
	case initIntent:
		return c.Bootstrap.Enabled
	case stateIntent:
		return c.Emotion.Enabled
	case receiptsIntent:
		return c.Output.Enabled
	}
	return false
}

const setAside = "The persona set-up had asked “%s”, and is now set aside. If this message answers that, keep it with ganglion_persona. " +
	"After your answer, tell them that “set up persona” (设置人设) goes on with it."

// onMessage gets the phrases, and the owner's messages while the set-up has a question open.
func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	if !isOwnersChat(caller) || message.Late {
		slog.Debug("a message is left to the model", "owners_chat", isOwnersChat(caller), "late", message.Late)
		return sdk.Verdict{}, nil
	}
	if s.config.answers(message.Intent) {
		return sdk.Verdict{Handled: true, Intent: message.Intent, Reply: s.replyToPhrase(ctx, caller, message)}, nil
	}
	if !s.config.Bootstrap.Enabled || message.DryRun || !mayKeep(caller) || caller.FromModel() {
		slog.Debug("a message cannot answer the set-up", "enabled", s.config.Bootstrap.Enabled, "dry_run", message.DryRun, "via", caller.Via)
		return sdk.Verdict{}, nil
	}
	question := s.guide.OpenQuestion(caller.Agent)
	reply, err := s.guide.Answer(ctx, caller, message.Text)
	if reply == "" && question != "" {
		return sdk.Verdict{Notice: fmt.Sprintf(setAside, question)}, err
	}
	if reply == "" {
		return sdk.Verdict{}, err
	}
	return sdk.Verdict{Handled: true, Intent: initIntent, Reply: reply}, err
}

func (s *service) replyToPhrase(ctx context.Context, caller sdk.Caller, message sdk.Message) string {
	if message.DryRun {
		return lang.T("persona would answer this.", "这条消息会由 persona 回答。").In(caller.Lang)
	}
	var result sdk.Renderer
	var err error
	switch message.Intent {
	case initIntent:
		result, err = s.guide.Begin(ctx, caller)
	case stateIntent:
		result, err = s.state(ctx, caller, api.StateInput{})
	case receiptsIntent:
		result, err = s.listReceipts(ctx, caller, api.ReceiptsInput{Limit: listedInChat})
	}
	return sdk.ReplyWith(result, err, caller.Lang)
}

// onHeard learns a style from a message, and lets it move the mood.
func (s *service) onHeard(ctx context.Context, caller sdk.Caller, message sdk.Message) (none sdk.None, err error) {
	if !mayKeep(caller) || caller.FromModel() {
		slog.Debug("nothing is learned from a message", "may_keep", mayKeep(caller), "via", caller.Via)
		return none, nil
	}
	taught, teaches := style.TaughtBy(message.Text)
	if teaches && s.config.Cognition.Enabled {
		slog.Debug("a message teaches a manner", "style", sdk.Label(taught.Style), "detail", sdk.Label(taught.Detail))
		err = s.guide.Amend(ctx, caller, taught)
	}
	if !s.config.Input.Enabled {
		return none, err
	}
	// "简洁一点" has the words of praise, and asks for a change.
	if event, ok := mood.EventIn(message.Text); ok && (!teaches || event != mood.Praise) {
		err = errors.Join(err, s.feel(ctx, caller, event))
	}
	return none, err
}

var offer = lang.T(
	"After your answer, tell the user in one sentence that they can give you a name and a manner by saying “set up persona”.",
	"回答之后，用一句话告诉用户：说“设置人设”可以给你起名字、定风格。")

func (s *service) onPrompt(ctx context.Context, caller sdk.Caller, prompt sdk.Prompt) (sdk.Attachment, error) {
	record, err := s.profiles.Read(caller.Agent)
	if err != nil || caller.Audience == sdk.Background {
		return sdk.Attachment{}, err
	}
	if mayKeep(caller) && !prompt.DryRun {
		own, _ := speech.Apart(lang.Clip(prompt.Text, longestRequest))
		s.turns.Begin(caller, own)
	}
	var lines []lang.Text
	if isOwnersChat(caller) {
		lines = s.hints(ctx, caller, prompt.Text)
	}
	if s.config.Bootstrap.Enabled && s.config.Bootstrap.Offer && mayKeep(caller) && record.NeedsOffer(caller.Workspace) {
		slog.Debug("the set-up is offered, since the agent has no identity")
		lines = append(lines, offer)
		if !prompt.DryRun {
			_, err = s.profiles.Update(ctx, caller.Agent, func(r *profile.Record) { r.Offered = true })
		}
	}
	lines = append(lines, lang.Plain(s.directive(caller, record)))
	if body := lang.Lines(lines...).In(caller.Lang); body != "" {
		return sdk.Attachment{Context: sdk.Fence("persona", "For this reply:", body)}, err
	}
	return sdk.Attachment{}, err
}

var mayRename = words.NewPattern(`叫[你我]|你.{0,4}叫|称呼|名字|改名|语气|口吻|说话|\b(?:call (?:me|you)|your(?:self| name| tone)|(?:talk|speak) (?:to me|like|more|less))`)

// hints tell the model how to take this request of the owner's.
func (s *service) hints(ctx context.Context, caller sdk.Caller, request string) (lines []lang.Text) {
	if s.config.Emotion.Enabled {
		state, _ := s.moods.Read(caller.Agent, s.now()) // `persona state` names a file that cannot be read.
		lines = append(lines, lang.Plain(state.Caution()))
	}
	if s.config.Input.Enabled && intent.IsCorrection(request) {
		lines = append(lines, lang.Plain("The user is correcting you. Redo that part their way, and check what else rested on the mistake."))
	}
	if s.config.Bootstrap.Enabled && mayRename.In(words.Fold(lang.Clip(request, longestRequest))) {
		lines = append(lines, lang.Plain("If they change your name, your manner or what you call them, keep it with ganglion_persona, in their words."))
	}
	if s.config.Cognition.Enabled && intent.HasManySteps(request) {
		tool, _ := sdk.Offers.Call(ctx, s.host, caller, sdk.Named{Name: tasks.Add.Name}) // With no answer, say nothing.
		if tool.Offered {
			lines = append(lines, lang.Plain("This request has several steps. Track them with the ganglion_task tool, with a check for each."))
		}
	}
	return lines
}

// directive restates the profile, each part under its own switch. Others get only who the agent is and how it speaks.
func (s *service) directive(caller sdk.Caller, record profile.Record) string {
	identity := s.config.Bootstrap.Enabled && record.HasIdentity()
	return s.styles.Of(record.Profile).Directive(record.Profile, style.Parts{
		Identity: identity,
		Habits:   identity && isOwnersChat(caller),
		Manner:   s.config.Output.Enabled && isOwnersChat(caller),
		Detail:   s.config.Cognition.Enabled && isOwnersChat(caller),
	})
}

func (s *service) onSpeak(_ context.Context, caller sdk.Caller, message sdk.Speech) (sdk.Attachment, error) {
	record, err := s.profiles.Read(caller.Agent)
	return sdk.Attachment{Context: s.styles.Of(record.Profile).Opening(message).In(caller.Lang)}, err
}

// onSessionEnd sets an open question aside, since /new means another subject. All else is on disk already.
func (s *service) onSessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (sdk.None, error) {
	if !s.config.Bootstrap.Enabled || end.Reason != "new" && end.Reason != "reset" {
		return sdk.None{}, nil
	}
	return sdk.None{}, s.guide.SetAside(ctx, caller.Agent)
}
