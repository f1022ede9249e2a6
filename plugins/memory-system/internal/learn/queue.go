package learn

import (
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// Of a longer message, which is mostly a paste, only the start and the end wait.
	turnStart, turnEnd = 3000, 1000
	// shortReply is the most units in a message that needs the model's question to be understood.
	shortReply      = 12
	askedCharacters = 200
)

// queuesFor reports whether a caller's turns wait for the model.
func (l *Learner) queuesFor(caller sdk.Caller) bool {
	return l.Settings.Learning && caller.Owner && l.listensTo(caller)
}

// cleared gives a text with its secrets masked, and "" for one that repeats a P0 memory or cannot be made safe.
func (l *Learner) cleared(ctx context.Context, caller sdk.Caller, text string) string {
	if text == "" {
		return ""
	}
	if runes := []rune(text); len(runes) > turnStart+turnEnd {
		// It is masked first, so that the cut parts no secret from its label.
		runes = []rune(redact.Secrets(text))
		text = string(runes[:min(len(runes), turnStart)]) + "\n…\n" + string(runes[max(0, len(runes)-turnEnd):])
	}
	text = redact.Secrets(text)
	// If the store cannot be read now, the turn is looked at again before the model sees it.
	sealed, _ := access.Read(store.WithPatience(ctx, patience), l.Scrubber.Store, caller, func(view *access.View) (erasure.Phrases, error) {
		return view.Tx.SealedWithin(caller.Home(), text)
	})
	if len(sealed) > 0 {
		slog.Debug("a text does not wait, since it repeats a P0 memory")
		return ""
	}
	return text
}

// loneCode is a message of one token with a digit or a sign in it.
var loneCode = words.NewPattern(`^[!-~]*[\d!@#$%^&*][!-~]{2,}$|^[!-~]{3,}[\d@#$%^&*]$`)

// mayBeBareSecret reports whether a message may give a secret whose label is in the exchange before it, or nowhere.
func mayBeBareSecret(message string, last *conversation.Exchange) bool {
	folded := words.Fold(strings.TrimSpace(message))
	if last == nil || !speech.AwaitsAnswer(last.Answer) && !facts.NamesASecret(last.Answer) {
		return loneCode.In(folded)
	}
	sentences := words.Sentences(last.Answer)
	return facts.NamesASecret(strings.Join(sentences[max(0, len(sentences)-2):], " ")) && len(words.Units(folded)) <= shortReply
}

// turnOf gives a message as it is to wait, with what the model needs of the exchange before it. Its Text is "" if it must not wait.
func (l *Learner) turnOf(ctx context.Context, caller sdk.Caller, message sdk.Message, last *conversation.Exchange) waiting.Turn {
	turn := waiting.Turn{ID: rand.Text()[:10], Time: l.Scrubber.Store.Now(), Session: caller.Session}
	turn.Text = l.cleared(ctx, caller, message.Text)
	switch {
	case message.Quoted != "" && phrase.PointsToKeep(message.Text):
		turn.Kept = l.cleared(ctx, caller, message.Quoted)
		turn.KeptFrom = api.FromQuoted
	case last == nil || last.Answer == "":
	case phrase.PointsToKeep(message.Text) || last.WasRequest() && phrase.KeepsSomething(message.Text):
		turn.Kept = last.Answer
		turn.KeptFrom = api.FromAnswer
	case len(words.Units(words.Fold(message.Text))) <= shortReply && speech.EndsAsQuestion(last.Answer):
		sentences := words.Sentences(last.Answer)
		turn.Asked = lang.Clip(sentences[len(sentences)-1], askedCharacters)
	}
	return turn
}

// Saved notes that code has made a memory of a message. The message waits too, since it may change other memories.
func (l *Learner) Saved(ctx context.Context, caller sdk.Caller, message sdk.Message, saved api.Saved) error {
	if saved.Privacy == api.P0 || !l.queuesFor(caller) || saved.Duplicate {
		return nil
	}
	turn := l.turnOf(ctx, caller, message, l.Conversations.Read(caller).LastIn(caller.Session, saved.Time))
	turn.Saved = saved.ID
	if turn.Kept == "" && !strings.Contains(turn.Text, saved.Text) && utf8.RuneCountInString(saved.Text) <= turnStart {
		turn.Kept = saved.Text
		turn.KeptFrom = saved.Source
	}
	return l.enqueue(ctx, turn)
}

func (l *Learner) enqueue(ctx context.Context, turn waiting.Turn) error {
	if turn.Text == "" {
		return nil
	}
	slog.Debug("a turn waits for the model", "keeps", turn.Kept != "")
	return l.Queue.Add(ctx, turn)
}

// OnTurnEnd keeps the model's answer beside the message that it answers, until the next message, which may ask to keep it.
func (l *Learner) OnTurnEnd(ctx context.Context, caller sdk.Caller, exchange sdk.Exchange) (none sdk.None, _ error) {
	if !l.queuesFor(caller) || exchange.Answer == "" {
		return none, nil
	}
	answer := l.cleared(ctx, caller, exchange.Answer)
	return none, l.Conversations.Update(ctx, caller, func(state *conversation.State) {
		if state.Last != nil && state.Last.Text == exchange.Text {
			state.Last.Answer = answer
			// What had to be masked or cut cannot be kept from here.
			state.Last.Partial = answer != exchange.Answer
		}
	})
}

// dropSession forgets the turns of a session that was deleted.
func (l *Learner) dropSession(ctx context.Context, session string) error {
	turns, err := l.Queue.Read()
	isOfSession := func(turn waiting.Turn) bool { return turn.Session == session }
	if err != nil || !slices.ContainsFunc(turns, isOfSession) {
		return err
	}
	return l.Queue.Revise(ctx, func(turn *waiting.Turn) bool { return !isOfSession(*turn) })
}
