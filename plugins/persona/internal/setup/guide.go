// Package setup is the talk that fills in the profile, in a chat or a terminal. It saves the result as memories too.
package setup

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/style"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Guide leads the owner through the questions. While one is open, it has the host pass the owner's messages on.
type Guide struct {
	Profiles profile.Store
	Styles   style.Config
	Host     sdk.Host
	Now      func() time.Time
}

// Begin starts or resumes the questions.
func (g Guide) Begin(ctx context.Context, caller sdk.Caller) (api.Setup, error) {
	return g.move(ctx, caller, (*talk).begin)
}

// Answer takes a chat message for the open question. It gives no reply if none is open, or if the message is about something else.
func (g Guide) Answer(ctx context.Context, caller sdk.Caller, message string) (reply string, err error) {
	record, err := g.Profiles.Read(caller.Agent)
	if err != nil || !isAsking(record, g.Now()) {
		slog.Debug("the set-up has no question open")
		g.endWait(ctx, caller.Agent)
		return "", err
	}
	result, err := g.move(ctx, caller, func(t *talk) lang.Text { return t.answer(message) })
	return result.Message, err
}

// AskInTerminal asks each question at the caller's terminal. With nobody there, it leaves the question open for the chat.
func (g Guide) AskInTerminal(ctx context.Context, caller sdk.Caller) (api.Setup, error) {
	result, err := g.Begin(ctx, caller)
	for err == nil && result.Status == profile.InProgress {
		var typed sdk.Answer
		typed, err = sdk.Confirm.Call(ctx, g.Host, caller, sdk.Notice{Text: result.Message + "\n> "})
		if err != nil || !typed.Answered {
			break
		}
		result, err = g.move(ctx, caller, func(t *talk) lang.Text { return t.answerInTerminal(cmp.Or(typed.Text, "skip")) })
		if leaves.In(words.Fold(typed.Text)) {
			break
		}
	}
	return result, err
}

// Finish ends the set-up with the fields that are given, and the defaults for what is left.
func (g Guide) Finish(ctx context.Context, caller sdk.Caller, given api.Profile) (api.Setup, error) {
	for _, field := range profile.Fields {
		field.Set(&given, lang.OneLine(field.Of(given)))
	}
	return g.move(ctx, caller, func(t *talk) lang.Text {
		t.record.Profile = profile.Merge(given, t.record.Profile)
		return t.finish()
	})
}

// Amend changes the fields that are given, and the memories of the set-up, which would otherwise say the opposite.
func (g Guide) Amend(ctx context.Context, caller sdk.Caller, given api.Profile) error {
	_, err := g.amend(ctx, caller, given)
	return err
}

func (g Guide) amend(ctx context.Context, caller sdk.Caller, given api.Profile) (profile.Record, error) {
	record, err := g.Profiles.Update(ctx, caller.Agent, func(r *profile.Record) {
		if given.Style != "" && given.Style != r.Profile.Style { // The words of the old manner would contradict it.
			r.Profile.Manner = ""
		}
		r.Profile = profile.Merge(given, r.Profile)
		r.Told = r.Told || given.Name != "" || given.User != ""
	})
	if err != nil || len(record.Memories) == 0 {
		return record, err
	}
	return record, g.saveMemories(ctx, caller, record)
}

// SetAside closes the open question, if there is one. Begin asks it again.
func (g Guide) SetAside(ctx context.Context, agent string) error {
	record, err := g.Profiles.Read(agent)
	if err != nil || !isAsking(record, g.Now()) {
		return err
	}
	_, err = g.Profiles.Update(ctx, agent, func(r *profile.Record) { r.Asked = time.Time{} })
	g.endWait(ctx, agent)
	return err
}

// Reset erases the profile and its memories.
func (g Guide) Reset(ctx context.Context, caller sdk.Caller) (api.Setup, error) {
	var memories map[string]string
	_, err := g.Profiles.Update(ctx, caller.Agent, func(r *profile.Record) {
		memories = r.Memories
		r.Reset()
	})
	g.endWait(ctx, caller.Agent)
	g.forgetMemories(ctx, caller, memories)
	return api.Setup{Status: profile.NotStarted, Message: lang.T("The profile is erased.", "人设已清除。").In(caller.Lang)}, err
}

// move makes one move of the talk under the profile's lock, and then tells the host and memory-system what came of it.
func (g Guide) move(ctx context.Context, caller sdk.Caller, move func(*talk) lang.Text) (api.Setup, error) {
	t := talk{known: profile.FromWorkspace(caller.Workspace), styles: g.Styles, language: caller.Lang, now: g.Now()}
	var message lang.Text
	record, err := g.Profiles.Update(ctx, caller.Agent, func(r *profile.Record) {
		t.record = r
		message = move(&t)
	})
	if err != nil {
		return api.Setup{}, err
	}
	caller.Lang = t.language
	result := api.Setup{Status: record.Status, Profile: profile.Merge(record.Profile, t.known), Message: message.In(caller.Lang)}
	if isAsking(record, t.now) {
		return result, g.await(ctx, caller.Agent, sdk.Awaited{Until: record.Asked.Add(answerWithin)})
	}
	g.endWait(ctx, caller.Agent)
	if record.Status == profile.Completed {
		err = g.saveMemories(ctx, caller, record)
	}
	return result, err
}

// await is always for the owner's direct chat, since only that can answer, whoever opened or closed the question.
func (g Guide) await(ctx context.Context, agent string, wait sdk.Awaited) error {
	_, err := sdk.Await.Call(ctx, g.Host, sdk.Caller{Agent: agent, Owner: true, Audience: sdk.Direct}, wait)
	return err
}

// endWait only logs a failure. The profile says whether a question is open, so a wait that stays costs time and takes no message.
func (g Guide) endWait(ctx context.Context, agent string) {
	if err := g.await(ctx, agent, sdk.Awaited{}); err != nil {
		slog.Warn("the wait for an answer could not be ended", "error", err)
	}
}
