package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"ganglion/internal/adapter/openclaw/envelope"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// injectionBudget is the most that all plugins together add to a turn, in characters.
	injectionBudget = 2000
	// maxMessageCharacters keeps a pasted log from slowing every hook.
	maxMessageCharacters = 50_000
	// cueCharacters is how far into a message a cue may stand.
	cueCharacters = 500
	attachmentGap = "\n"
)

// emit asks the hooks of an event in turn, and yields the answers of those that
// did not fail. It reads *in afresh for each, so the consumer may change it between answers.
func emit[In, Out any](ctx context.Context, h *Host, event sdk.Op[In, Out], caller sdk.Caller, in *In) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		for _, hook := range h.hooks(event.Name) {
			if message, ok := any(in).(*sdk.Message); ok && !hook.wants(message.Text) {
				continue
			}
			out, err := event.Call(ctx, hook, caller, *in)
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				h.recordSkip(hook, err)
			} else if !yield(out) {
				return
			}
		}
	}
}

func (h *Host) recordSkip(skipped hook, err error) {
	// The supervisor has recorded what makes a plugin unavailable.
	if !sdk.HasCode(err, sdk.Unavailable) {
		h.faults.record(skipped.plugin.descriptor.ID, skipped.spec.Name+" was skipped: "+sdk.Explain(err, lang.English).Message)
	}
}

type hook struct {
	plugin *member
	spec   sdk.Spec
}

func (k hook) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	return k.plugin.call(ctx, k.spec, request)
}

func (k hook) wants(text string) bool {
	if k.spec.Cues == nil {
		return true
	}
	start := words.Fold(lang.Clip(text, cueCharacters))
	return slices.ContainsFunc(k.spec.Cues, func(cue string) bool { return strings.Contains(start, cue) })
}

func (h *Host) hooks(event string) []hook {
	var hooks []hook
	for _, m := range h.plugins {
		for _, operation := range m.descriptor.Operations {
			if operation.Name == event && m.enabled && m.problem == nil {
				hooks = append(hooks, hook{m, operation.Spec})
			}
		}
	}
	slices.SortStableFunc(hooks, func(a, b hook) int { return cmp.Compare(a.spec.Order, b.spec.Order) })
	return hooks
}

// Turn is a chat message as OpenClaw gives it.
type Turn struct {
	Text string `json:"text"`
	// Quoted is what the channel says that the message replies to. With Forwarded, Text is not the sender's either.
	Quoted    string `json:"quoted,omitempty"`
	Forwarded bool   `json:"forwarded,omitempty"`
	DryRun    bool   `json:"dry_run,omitempty"`
	Late      bool   `json:"late,omitempty"`
}

// open sets the person's own words apart, and gives the caller with their language.
func (h *Host) open(turn Turn, caller sdk.Caller) (envelope.Letter, sdk.Caller) {
	letter := envelope.Open(lang.Clip(turn.Text, maxMessageCharacters), lang.Clip(turn.Quoted, maxMessageCharacters))
	if turn.Forwarded {
		letter = envelope.Letter{Quoted: strings.TrimSpace(letter.Own + "\n" + letter.Quoted)}
	}
	language := lang.Of(letter.Own)
	if caller.Owner && inNoLanguage.In(letter.Own) {
		language = cmp.Or(h.lastLanguage(caller), language)
	}
	caller.Lang = h.Language(language)
	return letter, caller
}

func (h *Host) message(ctx context.Context, caller sdk.Caller, turn Turn) (sdk.Verdict, error) {
	letter, caller := h.open(turn, caller)
	message := sdk.Message{Text: letter.Own, Quoted: letter.Quoted, DryRun: turn.DryRun, Late: turn.Late}
	if !turn.DryRun {
		h.noteLanguage(caller, message.Text)
		var listeners sync.WaitGroup
		defer listeners.Wait()
		listeners.Go(func() { _, _ = broadcast(sdk.OnHeard)(h, ctx, caller, message) }) // It never fails.
	}
	verdict := h.slash(ctx, caller, message)
	if !verdict.Handled {
		verdict = h.phrase(ctx, caller, message)
	}
	if verdict.Handled {
		verdict.Reply = h.voiced(ctx, caller, sdk.Speech{Intent: cmp.Or(verdict.Intent, "reply")}, verdict.Reply)
	}
	return verdict, nil
}

// missed goes to the model when a plugin could not look at a message. Only that plugin knows whether it held a request.
const missed = "The plugin %s failed on this person's message (%s). If the message asked for its work, such as to remember or forget something, " +
	"that was not done. Tell them so, and do not say that it was."

func (h *Host) phrase(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	result := sdk.Verdict{Intent: "none"}
	for _, hook := range h.hooks(sdk.OnMessage.Name) {
		if !hook.wants(message.Text) {
			continue
		}
		verdict, err := sdk.OnMessage.Call(ctx, hook, caller, message)
		if err != nil && ctx.Err() == nil {
			h.recordSkip(hook, err)
			verdict.Notice = fmt.Sprintf(missed, hook.plugin.descriptor.ID, sdk.Explain(err, lang.English).Code)
		}
		h.notices.add(caller, verdict.Notice)
		if verdict.Handled || verdict.Private {
			return verdict
		}
		if result.Intent == "none" && verdict.Intent != "" {
			result = verdict
		}
	}
	return result
}

// voiced puts the hooks' opening above a message of ours.
func (h *Host) voiced(ctx context.Context, caller sdk.Caller, speech sdk.Speech, text string) string {
	if opening, _ := gather(sdk.OnSpeak)(h, ctx, caller, speech); opening.Context != "" && text != "" { // It never fails.
		return opening.Context + "\n" + text
	}
	return text
}

func (h *Host) prompt(ctx context.Context, caller sdk.Caller, turn Turn) (sdk.Attachment, error) {
	letter, caller := h.open(turn, caller)
	prompt := sdk.Prompt{Text: letter.Own, Quoted: letter.Quoted, Budget: injectionBudget, DryRun: turn.DryRun}
	all := sdk.Attachment{Context: h.notices.take(caller)}
	if all.Context == "" {
		all.Context = h.handOver(ctx, caller, turn.DryRun)
	}
	if all.Context == "" {
		all.Context = h.reminders.take(caller)
	}
	if all.Context != "" {
		prompt.Budget -= utf8.RuneCountInString(all.Context) + len(attachmentGap)
	}
	for attachment := range emit(ctx, h, sdk.OnPrompt, caller, &prompt) {
		size := utf8.RuneCountInString(attachment.Context)
		if size == 0 || size > prompt.Budget {
			continue
		}
		if all.Context != "" {
			all.Context += attachmentGap
		}
		all.Context += attachment.Context
		prompt.Budget -= size + len(attachmentGap)
	}
	return all, nil
}

func (h *Host) command(ctx context.Context, caller sdk.Caller, command sdk.Command) (sdk.Question, error) {
	for question := range emit(ctx, h, sdk.OnCommand, caller, &command) {
		if question.Title != "" {
			return question, nil
		}
	}
	return sdk.Question{}, nil
}

// gather relays an event, and joins what its hooks attach.
func gather[In any](event sdk.Op[In, sdk.Attachment]) func(*Host, context.Context, sdk.Caller, In) (sdk.Attachment, error) {
	return func(h *Host, ctx context.Context, caller sdk.Caller, in In) (all sdk.Attachment, _ error) {
		for attachment := range emit(ctx, h, event, caller, &in) {
			all.Context = strings.TrimSpace(all.Context + attachmentGap + attachment.Context)
		}
		return all, nil
	}
}

// broadcast relays an event whose hooks have nothing to say.
func broadcast[In any](event sdk.Op[In, sdk.None]) func(*Host, context.Context, sdk.Caller, In) (sdk.None, error) {
	return func(h *Host, ctx context.Context, caller sdk.Caller, in In) (none sdk.None, _ error) {
		for none = range emit(ctx, h, event, caller, &in) {
			continue
		}
		return none, nil
	}
}

func (h *Host) poll(ctx context.Context, caller sdk.Caller, poll sdk.Poll) (sdk.Verdict, error) {
	for verdict := range emit(ctx, h, sdk.OnPoll, caller, &poll) {
		if verdict.Handled {
			return verdict, nil
		}
	}
	return sdk.Verdict{}, nil
}

func (h *Host) lookup(ctx context.Context, caller sdk.Caller, lookup sdk.Lookup) (sdk.Passages, error) {
	all := sdk.Passages{Passages: []sdk.Passage{}}
	for found := range emit(ctx, h, sdk.OnSearch, caller, &lookup) {
		all.Passages = append(all.Passages, found.Passages...)
	}
	return all, nil
}

func (h *Host) tick(ctx context.Context, caller sdk.Caller, none sdk.None) (sdk.None, error) {
	_, err := broadcast(sdk.OnTick)(h, ctx, caller, none)
	h.catchUpLater(caller)
	return none, errors.Join(err, h.sendWaiting(ctx, caller))
}
