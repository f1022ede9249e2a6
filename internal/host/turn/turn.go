// Package turn takes a chat turn through the plugins: the message, the prompt, the agent's tools, and the end.
package turn

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"unicode/utf8"

	"ganglion/internal/host"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// injectionBudget is the most that all plugins together add to a turn, in characters.
	injectionBudget = 3600
	// maxMessageCharacters keeps a pasted log from slowing every hook.
	maxMessageCharacters = 50_000

	attachmentGap = "\n"
)

// The operations through which an adapter reports a turn. Each hook has its own timeout.
var (
	MessageOp = sdk.Op[Turn, sdk.Verdict]{Name: "event.message"}
	PromptOp  = sdk.Op[Turn, sdk.Attachment]{Name: "event.prompt"}
	EndOp     = sdk.Op[Ended, sdk.None]{Name: "event.turn_end"}
)

// Turn is a chat message as OpenClaw gives it.
type Turn struct {
	Text string `json:"text"`
	// Quoted is what the channel says that the message replies to. With Forwarded, Text is not the sender's either.
	Quoted    string `json:"quoted,omitempty"`
	Forwarded bool   `json:"forwarded,omitempty"`
	DryRun    bool   `json:"dry_run,omitempty"`
	Late      bool   `json:"late,omitempty"`

	fromSay bool
}

// Ended is a turn that the model has answered.
type Ended struct {
	Turn
	Answer  string `json:"answer"`
	Private bool   `json:"private,omitempty"` // From the message's verdict.
}

// Options is what Turns needs beside the host.
type Options struct {
	// Unwrap sets a person's own words apart from what a channel has put around them.
	Unwrap func(text, quoted string) (own, others string)
	// ForModel gives what has been waiting for the caller's next turn, or "".
	ForModel func(ctx context.Context, caller sdk.Caller, dryRun bool) string
	// WaitsDir holds whose answers the plugins await.
	WaitsDir string
	Log      *slog.Logger
}

// Turns serves every turn of one host.
type Turns struct {
	host       *host.Host
	options    Options
	deciders   func() []decider
	waits      waits
	notices    notices
	beginnings beginnings
}

// New may be called before the host has its plugins.
func New(h *host.Host, options Options) *Turns {
	return &Turns{
		host:     h,
		options:  options,
		deciders: sync.OnceValue(func() []decider { return decidersOf(h) }),
		waits:    waits{dir: options.WaitsDir},
	}
}

// open gives a turn's message, and its caller with that message's language.
func (t *Turns) open(turn Turn, caller sdk.Caller) (sdk.Message, sdk.Caller) {
	own, quoted := t.options.Unwrap(lang.Clip(turn.Text, maxMessageCharacters), lang.Clip(turn.Quoted, maxMessageCharacters))
	if turn.Forwarded {
		quoted = strings.TrimSpace(own + "\n" + quoted)
		own = ""
	}
	caller.Lang = t.host.Languages.OfMessage(caller, own)
	return sdk.Message{Text: own, Quoted: quoted, DryRun: turn.DryRun, Late: turn.Late}, caller
}

// Message decides on a message while the person waits, and then queues it for the observers.
func (t *Turns) Message(ctx context.Context, caller sdk.Caller, turn Turn) (sdk.Verdict, error) {
	message, caller := t.open(turn, caller)
	if !turn.DryRun {
		t.host.Languages.Note(caller, message.Text)
	}
	began := t.host.Erasures().Mark(caller.Agent)
	verdict := t.slash(ctx, caller, message)
	if !verdict.Handled {
		verdict = t.decide(ctx, caller, message)
	}
	if verdict.Handled {
		verdict.Reply = t.host.WithOpening(ctx, caller, sdk.Speech{Intent: cmp.Or(verdict.Intent, "reply")}, verdict.Reply)
	}
	if !turn.DryRun {
		t.beginnings.note(caller, began)
		verdict.Private = verdict.Private || t.hasErasedSince(caller, began)
		t.tellObservers(ctx, caller, message, verdict, turn.fromSay)
	}
	return verdict, nil
}

func (t *Turns) hasErasedSince(caller sdk.Caller, mark host.ErasureMark) bool {
	return t.host.Erasures().Mark(caller.Agent) != mark
}

func (t *Turns) tellObservers(ctx context.Context, caller sdk.Caller, message sdk.Message, verdict sdk.Verdict, fromSay bool) {
	message.Handled = verdict.Handled
	if verdict.Intent != noIntent {
		message.Intent = verdict.Intent
	}
	if verdict.Private {
		message.Text = ""
		message.Quoted = ""
	}
	for _, hook := range t.host.Hooks(sdk.OnHeard.Name, caller.Agent) {
		if hook.Unanswered && (verdict.Handled || verdict.Private) {
			hook.Debug("a hook was left out, since the message was answered or private")
			continue
		}
		if hook.SparesSay && fromSay && verdict.Handled {
			hook.Debug("a hook was left out, since the command has its answer")
			continue
		}
		host.Queue(ctx, hook, sdk.OnHeard, caller, message)
	}
}

// Prompt gathers what to put before a message that goes to the model.
func (t *Turns) Prompt(ctx context.Context, caller sdk.Caller, turn Turn) (sdk.Attachment, error) {
	t.host.Release()
	message, caller := t.open(turn, caller)
	prompt := sdk.Prompt{Text: message.Text, Quoted: message.Quoted, Budget: injectionBudget, DryRun: turn.DryRun}
	var parts []string
	attach := func(text string) {
		if text != "" {
			parts = append(parts, text)
			prompt.Budget -= utf8.RuneCountInString(text) + len(attachmentGap)
		}
	}
	attach(t.notices.take(caller))
	if len(parts) == 0 {
		attach(t.options.ForModel(ctx, caller, turn.DryRun))
	}
	for hook, attachment := range host.Ask(ctx, t.host, sdk.OnPrompt, caller, &prompt) {
		size := utf8.RuneCountInString(attachment.Context)
		if size > prompt.Budget {
			hook.Debug("an attachment was dropped, since it passes the budget", "characters", size, "budget", prompt.Budget)
			continue
		}
		hook.Debug("an attachment was taken", "characters", size)
		attach(attachment.Context)
	}
	return sdk.Attachment{Context: strings.Join(parts, attachmentGap)}, nil
}

// End queues both sides of a turn for the observers.
func (t *Turns) End(ctx context.Context, caller sdk.Caller, ended Ended) (sdk.None, error) {
	if ended.Private || ended.DryRun || t.hasErasedSince(caller, t.beginnings.take(caller)) {
		return sdk.None{}, nil
	}
	message, caller := t.open(ended.Turn, caller)
	exchange := sdk.Exchange{Text: message.Text, Quoted: message.Quoted, Answer: lang.Clip(ended.Answer, maxMessageCharacters)}
	host.Announce(ctx, t.host, sdk.OnTurnEnd, caller, exchange)
	return sdk.None{}, nil
}
