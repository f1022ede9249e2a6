package host

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"ganglion/internal/envelope"
	"ganglion/internal/words"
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
			// The supervisor has recorded what makes a plugin unavailable.
			if err != nil && !sdk.HasCode(err, sdk.Unavailable) {
				h.faults.record(hook.plugin.descriptor.ID, event.Name+" was skipped: "+sdk.Explain(err, lang.English).Message)
			}
			if err == nil && !yield(out) {
				return
			}
		}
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
	Text   string `json:"text"`
	DryRun bool   `json:"dry_run,omitempty"`
	Late   bool   `json:"late,omitempty"`
}

// open returns the person's own words, and the caller with their language.
func (h *Host) open(turn Turn, caller sdk.Caller) (string, sdk.Caller) {
	text := envelope.Open(lang.Clip(turn.Text, maxMessageCharacters))
	language := lang.Of(text)
	if caller.Owner && inNoLanguage.In(text) {
		language = cmp.Or(h.lastLanguage(caller), language)
	}
	caller.Lang = h.Language(language)
	return text, caller
}

func (h *Host) message(ctx context.Context, caller sdk.Caller, turn Turn) (sdk.Verdict, error) {
	message := sdk.Message{DryRun: turn.DryRun, Late: turn.Late}
	message.Text, caller = h.open(turn, caller)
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

func (h *Host) phrase(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	result := sdk.Verdict{Intent: "none"}
	for verdict := range emit(ctx, h, sdk.OnMessage, caller, &message) {
		if verdict.Handled {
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
	prompt := sdk.Prompt{Budget: injectionBudget, DryRun: turn.DryRun}
	prompt.Text, caller = h.open(turn, caller)
	all := sdk.Attachment{Context: h.handOver(ctx, caller, turn.DryRun)}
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
