package turn_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"ganglion/internal/host/turn"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

type greeting struct {
	Name string `json:"name,omitempty"`
	Loud bool   `json:"loud,omitempty"`
}

func (g greeting) Render(lang.Code) string { return fmt.Sprint("hello ", g.Name, " ", g.Loud) }

// diary is what a plugin has been told, in order.
type diary struct{ Lines []string }

func diaryOp(id string) sdk.Op[sdk.None, diary] {
	return sdk.Op[sdk.None, diary]{Name: id + ".diary", Summary: "What was seen"}
}

var greetOp = sdk.Op[greeting, greeting]{Name: "talker.greet", Summary: "Greet", Arg: "name", OwnerOnly: true}

type witness struct {
	env   sdk.Env
	host  sdk.Host
	other string

	mu    sync.Mutex
	lines []string
}

func (w *witness) note(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lines = append(w.lines, fmt.Sprintf(format, args...))
}

func (w *witness) diary(context.Context, sdk.Caller, sdk.None) (diary, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return diary{w.lines}, nil
}

func (w *witness) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	w.note("decide %s %s", message.Intent, message.Object)
	slog.Debug("deciding", "text", message.Text, "msg", message.Text, slog.Group("in", "text", message.Text), "message", message,
		"error", fmt.Errorf("on %s", message.Text), "intent", sdk.Label(message.Intent))
	var until time.Time
	if message.Intent == "ask" {
		until = time.Now().Add(time.Hour)
	}
	_, err := sdk.Await.Call(ctx, w.host, caller, sdk.Awaited{Until: until})
	return sdk.Verdict{Intent: message.Intent, Private: message.Intent == "whisper"}, err
}

func (w *witness) onHeard(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.None, error) {
	for message.Text == "hold" && ctx.Err() == nil {
		if _, err := os.Stat(filepath.Join(w.env.Root, "released")); err == nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	if message.Text == "confer" {
		if _, err := diaryOp(w.other).Call(ctx, w.host, caller, sdk.None{}); err != nil {
			return sdk.None{}, err
		}
	}
	w.note("heard %q %s %v", message.Text, message.Intent, message.Handled)
	return sdk.None{}, os.WriteFile(filepath.Join(w.env.Root, "heard"), []byte(message.Text), 0o600)
}

func (w *witness) onTurnEnd(_ context.Context, _ sdk.Caller, exchange sdk.Exchange) (sdk.None, error) {
	w.note("ended %q %q %q", exchange.Text, exchange.Quoted, exchange.Answer)
	return sdk.None{}, nil
}

func (w *witness) onForget(context.Context, sdk.Caller, sdk.Erasure) (sdk.Leftovers, error) {
	w.note("heard forget")
	return sdk.Leftovers{}, nil
}

func (w *witness) drop(ctx context.Context, caller sdk.Caller, in greeting) (sdk.Leftovers, error) {
	return sdk.Erase.Call(ctx, w.host, caller, sdk.Erasure{Texts: []string{in.Name}})
}

var dropOp = sdk.Op[greeting, sdk.Leftovers]{Name: "talker.drop", Summary: "Erase", Arg: "name"}

func define(id, other string, phrases []sdk.Phrase, handlers ...sdk.Handler[*witness]) sdk.Plugin {
	return sdk.Define(sdk.Definition[sdk.None, *witness]{
		ID: id, Groups: map[string]string{id: "A witness"}, Calls: []string{sdk.Await.Name, sdk.Erase.Name, diaryOp(other).Name},
		Start: func(env sdk.Env, _ sdk.None, host sdk.Host) (*witness, error) {
			return &witness{env: env, host: host, other: other}, nil
		},
		Phrases:  phrases,
		Handlers: append(handlers, sdk.Handle(diaryOp(id), (*witness).diary)),
	})
}

func TestMain(m *testing.M) {
	phrases := []sdk.Phrase{
		{Intent: "shout", Pattern: `^大声问候\s*(.+)`, Op: greetOp.Name, Input: `{"loud": true}`},
		{Intent: "greet", Pattern: `^greet (.+)`, Op: greetOp.Name},
		{Intent: "ask", Pattern: `^ask me(?: about (.+))?$`},
		{Intent: "drop", Pattern: `^drop (.+)`, Op: dropOp.Name},
		{Intent: "whisper", Pattern: `^whisper`},
	}
	greet := func(_ *witness, _ context.Context, _ sdk.Caller, in greeting) (greeting, error) { return in, nil }
	opening := func(*witness, context.Context, sdk.Caller, sdk.Speech) (sdk.Attachment, error) {
		return sdk.Attachment{Context: "ahem"}, nil
	}
	sdktest.Register(
		define("talker", "watcher", phrases, sdk.Handle(greetOp, greet), sdk.Handle(dropOp, (*witness).drop),
			sdk.Handle(sdk.OnMessage, (*witness).onMessage),
			sdk.Handle(sdk.OnHeard, (*witness).onHeard).IfUnanswered(), sdk.Handle(sdk.OnSpeak, opening).IfData("talker-data")),
		define("watcher", "talker", nil, sdk.Handle(sdk.OnHeard, (*witness).onHeard), sdk.Handle(sdk.OnTurnEnd, (*witness).onTurnEnd),
			sdk.Handle(sdk.OnForget, (*witness).onForget)),
	)
	os.Exit(m.Run())
}

var owner = sdktest.Owner

func linesOf(r *sdktest.Rig, id, prefix string) (lines []string) {
	for _, line := range sdktest.Must(r, diaryOp(id), owner, sdk.None{}).Lines {
		if rest, ok := strings.CutPrefix(line, prefix+" "); ok {
			lines = append(lines, rest)
		}
	}
	return lines
}

func TestAPhraseIsAnsweredByItsOperation(t *testing.T) {
	r := sdktest.New(t, "")
	sdktest.Equal(t, r.Say(owner, " GREET Ann ").Verdict, sdk.Verdict{Handled: true, Intent: "greet", Text: "Ann", Reply: "hello Ann false"})
	sdktest.Equal(t, r.Say(owner, "大聲問候 阿國").Reply, "hello 阿國 true")
	sdktest.Equal(t, r.Hear(owner, sdktest.Turn{Text: "greet Ann", DryRun: true}).Reply, "talker would answer this.")
	sdktest.Equal(t, r.Say(sdktest.Stranger, "greet Ann").Handled, false)
	sdktest.Equal(t, linesOf(r, "talker", "decide"), nil)

	r.Write("talker-data", "")
	sdktest.Equal(t, r.Say(owner, "greet Ann").Reply, "ahem\nhello Ann false")
}

func TestDecidingReachesAPluginOnlyOnItsPhraseOrWhileItWaits(t *testing.T) {
	r := sdktest.New(t, "")
	r.Say(owner, "nice weather")
	r.Say(owner, "ask me about Tea")
	r.Say(sdktest.Stranger, "not my question")
	r.Say(sdktest.OwnerInGroup, "nor this chat's")
	sdktest.Equal(t, linesOf(r, "talker", "decide"), []string{"ask Tea"})

	other := sdktest.Open(t, r.Root, "")
	other.Say(owner, "green")
	other.Say(owner, "and that is all")
	sdktest.Equal(t, linesOf(other, "talker", "decide"), []string{" "})
}

func TestATurnDoesNotWaitForObserversAndTheirNextCallDoes(t *testing.T) {
	r := sdktest.New(t, "")
	var want []string
	for _, text := range []string{"hold", "second", "third"} {
		sdktest.Must(r, turn.MessageOp, owner, turn.Turn{Text: text})
		want = append(want, fmt.Sprintf("%q  false", text))
	}
	r.Write("released", "")
	sdktest.Equal(t, linesOf(r, "watcher", "heard"), want)
}

func TestAFloodOfEventsLosesNoneAndKeepsItsOrder(t *testing.T) {
	const events = 1200
	r := sdktest.New(t, `{"talker": {"enabled": false}}`)
	var want []string
	for i := range events {
		sdktest.Must(r, turn.EndOp, owner, turn.Ended{Turn: turn.Turn{Text: fmt.Sprint(i)}})
		want = append(want, fmt.Sprintf(`"%d" "" ""`, i))
	}
	sdktest.Equal(t, linesOf(r, "watcher", "ended"), want)
}

func TestAHostThatClosesDeliversItsLastEvents(t *testing.T) {
	r := sdktest.New(t, "")
	sdktest.Must(r, turn.MessageOp, owner, turn.Turn{Text: "goodbye"})
	r.Close()
	heard, _ := os.ReadFile(filepath.Join(r.Root, "heard"))
	sdktest.Equal(t, string(heard), "goodbye")
}

func TestObserversMayCallEachOther(t *testing.T) {
	r := sdktest.New(t, "")
	r.Say(owner, "confer")
	for _, id := range []string{"talker", "watcher"} {
		sdktest.Equal(t, linesOf(r, id, "heard"), []string{`"confer"  false`})
	}
}

func TestObserversHearTheVerdictAndNoPrivateWords(t *testing.T) {
	r := sdktest.New(t, "")
	r.Converse(owner, "greet Ann", "unused")
	r.Converse(owner, "whisper 4821", "I will keep 4821")
	sdktest.Must(r, sdk.Op[map[string]string, sdk.None]{Name: "say"}, owner, map[string]string{"text": "why", "quoted": "a headline", "answer": "because"})
	sdktest.Equal(t, linesOf(r, "watcher", "heard"), []string{`"greet Ann" greet true`, `"" whisper false`, `"why"  false`})
	sdktest.Equal(t, linesOf(r, "talker", "heard"), []string{`"why"  false`})
	sdktest.Equal(t, linesOf(r, "watcher", "ended"), []string{`"why" "a headline" "because"`})
}

func TestTheDebugLogSaysWhyAndHoldsNobodysWords(t *testing.T) {
	quiet := sdktest.New(t, "")
	quiet.Say(owner, "ask me about Zorblax")
	sdktest.Equal(t, quiet.Log(), "")

	r := sdktest.New(t, `{"host": {"log_level": "debug"}}`)
	r.Say(owner, "my cat is Zorblax")
	r.Say(owner, "greet Zorblax")
	r.Say(owner, "ask me about Zorblax")
	r.Close()
	sdktest.Holds(t, r.Log(), "no phrase of its plugin matches", "op=talker.greet", "phrase=ask", `text="(20 characters)"`, "error=internal", "intent=ask")
	sdktest.Lacks(t, r.Log(), "Zorblax")
}

func TestObserversGetNoWordsOfATurnThatErasedSome(t *testing.T) {
	r := sdktest.New(t, "")
	r.Say(owner, "drop Zorblax")
	r.Say(owner, "could you lose the name Quuxian")
	sdktest.Must(sdktest.Open(t, r.Root, ""), dropOp, owner, greeting{Name: "Quuxian"})
	sdktest.Must(r, turn.EndOp, owner, turn.Ended{Turn: turn.Turn{Text: "could you lose the name Quuxian"}, Answer: "Quuxian is gone"})
	r.Converse(owner, "thanks", "welcome")
	sdktest.Equal(t, linesOf(r, "watcher", "heard")[:2], []string{"forget", `"" drop true`})
	sdktest.Equal(t, linesOf(r, "watcher", "ended"), []string{`"thanks" "" "welcome"`})
}

func TestAForgetFollowsTheQueueEvenIfItsCallerGivesUp(t *testing.T) {
	r := sdktest.New(t, "")
	sdktest.Must(r, turn.MessageOp, owner, turn.Turn{Text: "hold"})
	gone, giveUp := context.WithCancel(t.Context())
	giveUp()
	left, err := sdk.Erase.Call(gone, r, owner, sdk.Erasure{Texts: []string{"hold"}})
	sdktest.NoError(t, err)
	sdktest.Holds(t, left.Failures, "watcher")
	r.Write("released", "")
	sdktest.Equal(t, linesOf(r, "watcher", "heard"), []string{`"hold"  false`, "forget"})
}

func TestTheModelHearsOfAPhraseThatWasAnsweredLate(t *testing.T) {
	r := sdktest.New(t, "")
	r.Hear(owner, sdktest.Turn{Text: "greet Ann", Late: true})
	sdktest.Holds(t, sdktest.Must(r, turn.PromptOp, owner, turn.Turn{Text: "greet Ann"}).Context, "has done", "hello Ann")
}
