package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ganglion/internal/host"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	noIntent = "none"
	// cueCharacters is how far into a message a cue may stand.
	cueCharacters = 500
)

// missed goes to the model when a plugin could not look at a message. Only that plugin knows whether it held a request.
const missed = "The plugin %s failed on this person's message (%s). If the message asked for its work, such as to remember or forget something, " +
	"that was not done. Tell them so, and do not say that it was."

// decider is a plugin that may answer a message.
type decider struct {
	plugin  *host.Plugin
	hook    host.Hook // Its OnMessage, or the zero value.
	phrases []phrase
}

type phrase struct {
	sdk.Phrase
	pattern words.Pattern
}

// decidersOf gives them in the order of their OnMessage hooks.
func decidersOf(h *host.Host) (deciders []decider) {
	for _, p := range h.All() {
		hook, hasHook := h.Hook(p, sdk.OnMessage.Name)
		d := decider{plugin: p, hook: hook}
		for _, declared := range p.Descriptor.Phrases {
			d.phrases = append(d.phrases, phrase{declared, words.NewPattern(declared.Pattern)})
		}
		if p.Works() && (hasHook || len(d.phrases) > 0) {
			deciders = append(deciders, d)
		}
	}
	slices.SortStableFunc(deciders, func(a, b decider) int { return cmp.Compare(a.hook.Order, b.hook.Order) })
	return deciders
}

// match gives the first of the plugin's phrases that the caller has said and may use.
func (d decider) match(caller sdk.Caller, said words.Span) (found sdk.Phrase, object string, ok bool) {
	for _, p := range d.phrases {
		if p.Op != "" && !host.MayCall(caller, d.plugin.Descriptor.Operation(p.Op).Spec) {
			continue
		}
		if group, ok := p.pattern.Group(said); ok {
			return p.Phrase, group.Typed, true
		}
	}
	return sdk.Phrase{}, "", false
}

// takesUnasked reports whether a plugin with no phrases wants a message.
func (d decider) takesUnasked(said words.Span) bool {
	if len(d.phrases) > 0 {
		return false
	}
	start := lang.Clip(said.Folded, cueCharacters)
	return d.hook.Cues == nil || slices.ContainsFunc(d.hook.Cues, func(cue string) bool { return strings.Contains(start, cue) })
}

func (t *Turns) decide(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	said := words.NewSpan(strings.TrimSpace(message.Text))
	awaiting := t.waits.pluginsAwaiting(caller)
	result := sdk.Verdict{Intent: noIntent}
	for _, d := range t.deciders() {
		found, object, matches := d.match(caller, said)
		message.Intent = found.Intent
		message.Object = object
		if found.Op != "" {
			return t.answerByOperation(ctx, caller, d.plugin, found, message)
		}
		if d.hook.Plugin == nil {
			continue
		}
		if !matches && !slices.Contains(awaiting, d.plugin.ID()) && !d.takesUnasked(said) {
			d.hook.Debug("a hook was left out, since no phrase of its plugin matches, and that awaits no answer")
			continue
		}
		verdict := t.askHook(ctx, caller, d.hook, message)
		if verdict.Handled || verdict.Private || verdict.ForModel {
			return verdict
		}
		if result.Intent == noIntent && verdict.Intent != "" {
			result = verdict
		}
	}
	return result
}

func (t *Turns) askHook(ctx context.Context, caller sdk.Caller, hook host.Hook, message sdk.Message) sdk.Verdict {
	verdict, err := sdk.OnMessage.Call(ctx, hook, caller, message)
	if err == nil {
		hook.Debug("a hook decided", "phrase", sdk.Label(message.Intent), "intent", sdk.Label(verdict.Intent), "handled", verdict.Handled)
	} else if ctx.Err() == nil {
		hook.Skip(err)
		verdict.Notice = fmt.Sprintf(missed, hook.Plugin.ID(), sdk.Explain(err, lang.English).Code)
	}
	t.notices.add(caller, verdict.Notice)
	return verdict
}

func (t *Turns) answerByOperation(ctx context.Context, caller sdk.Caller, p *host.Plugin, said sdk.Phrase, message sdk.Message) sdk.Verdict {
	t.options.Log.Debug("a phrase is answered by its operation", "intent", sdk.Label(said.Intent), "op", sdk.Label(said.Op))
	reply := lang.T("%s would answer this.", "这条消息会由 %s 回答。", p.ID())
	if !message.DryRun {
		ctx, cancel := context.WithTimeout(ctx, sdk.OnMessage.Timeout)
		defer cancel()
		reply = t.rendered(ctx, caller, *p.Descriptor.Operation(said.Op), said.Input, message.Object)
	}
	if message.Late {
		t.notices.add(caller, "Ganglion has done what this message asks, and the person has not been told. Its answer: "+reply.In(caller.Lang))
	}
	return sdk.Verdict{Handled: true, Intent: said.Intent, Text: message.Object, Reply: reply.In(caller.Lang)}
}

// rendered runs an operation for a chat. fixed is a JSON object of its fields, or "".
func (t *Turns) rendered(ctx context.Context, caller sdk.Caller, operation sdk.Operation, fixed, arg string) lang.Text {
	fields := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(cmp.Or(fixed, "{}")), &fields) // Descriptor.Check has read it.
	if operation.Arg != "" && arg != "" {
		fields[operation.Arg], _ = json.Marshal(arg) // A string always encodes.
	}
	input, _ := json.Marshal(fields) // So does what was just decoded.
	response, err := t.host.Call(ctx, sdk.Request{Op: operation.Name, Caller: caller, Input: input, Render: true})
	if err != nil {
		return sdk.Wording(err, caller.Lang)
	}
	return lang.Plain(cmp.Or(response.Text, string(response.Data)))
}
