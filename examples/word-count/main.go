// Command word-count is a small outside plugin. docs/writing-a-plugin.md walks through it.
package main

import (
	"context"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"ganglion/kit/durable"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Define(sdk.Definition[config, *service]{
		ID:     "word-count",
		Groups: map[string]string{"words": "Count and shorten text"},
		Calls:  []string{sdk.Complete.Name, memory.Save.Name},
		Start: func(env sdk.Env, c config, host sdk.Host) (*service, error) {
			return &service{env: env, config: c, host: host}, nil
		},
		Phrases: []sdk.Phrase{
			{Intent: "count_words", Pattern: `(?s)^(?:count words|统计词数):\s*(\S.*)`, Op: countOp.Name},
			{Intent: "word_tally", Pattern: `^(?:word tally|词数总计)` + sdk.QuestionEnd, Op: tallyOp.Name},
		},
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(countOp, (*service).count),
			sdk.Handle(tallyOp, (*service).tally),
			sdk.Handle(shortenOp, (*service).shorten),
			sdk.Handle(sdk.OnTurnEnd, (*service).onTurnEnd),
		},
	})
}

type config struct {
	ShortestWord int `json:"shortest_word,omitempty" jsonschema:"minimum=1,default=1" jsonschema_description:"Words with fewer letters are not counted."`
}

type text struct {
	Text string `json:"text" jsonschema:"minLength=1" jsonschema_description:"The text to work on."`
}

type count struct {
	Words int `json:"words"`
}

func (c count) Render(language lang.Code) string {
	return lang.T("Words: %d", "共 %d 个词", c.Words).In(language)
}

// tally is a result, and also what is stored.
type tally struct {
	Owner int `json:"owner"`
	Agent int `json:"agent"`
}

func (t tally) Render(language lang.Code) string {
	return lang.T("Words from you: %d. From the agent: %d.", "你说了 %d 个词，智能体说了 %d 个。", t.Owner, t.Agent).In(language)
}

var (
	countOp = sdk.Op[text, count]{
		Name: "words.count", Summary: "Count the words in a text", Surfaces: sdk.Everywhere, Arg: "text", ReadOnly: true,
	}
	tallyOp = sdk.Op[sdk.None, tally]{
		Name: "words.tally", Summary: "Show how many words each side has said", Surfaces: sdk.Everywhere, ReadOnly: true, OwnerOnly: true,
	}
	shortenOp = sdk.Op[text, memory.Saved]{
		Name: "words.shorten", Summary: "Have the model shorten a text, and remember the result", Surfaces: sdk.Everywhere, Arg: "text",
	}
)

type service struct {
	env    sdk.Env
	config config
	host   sdk.Host
}

func (s *service) wordsIn(text string) (words int) {
	for word := range strings.FieldsSeq(text) {
		if utf8.RuneCountInString(word) >= s.config.ShortestWord {
			words++
		}
	}
	return words
}

func (s *service) count(_ context.Context, _ sdk.Caller, in text) (count, error) {
	return count{Words: s.wordsIn(in.Text)}, nil
}

// tallyFile is in the agent's folder, and so in its backups.
func (s *service) tallyFile(caller sdk.Caller) durable.Doc[tally] {
	return durable.Doc[tally]{Path: filepath.Join(s.env.AgentDir(caller.Agent, "word-count"), "tally.json")}
}

func (s *service) tally(_ context.Context, caller sdk.Caller, _ sdk.None) (tally, error) {
	return s.tallyFile(caller).Read()
}

func (s *service) onTurnEnd(ctx context.Context, caller sdk.Caller, turn sdk.Exchange) (sdk.None, error) {
	if !caller.OwnerInPrivate() || caller.Incognito {
		return sdk.None{}, nil
	}
	_, err := s.tallyFile(caller).Update(ctx, func(t *tally) error {
		t.Owner += s.wordsIn(turn.Text)
		t.Agent += s.wordsIn(turn.Answer)
		return nil
	})
	return sdk.None{}, err
}

func (s *service) shorten(ctx context.Context, caller sdk.Caller, in text) (memory.Saved, error) {
	reply, err := sdk.Complete.Call(ctx, s.host, caller, sdk.Completion{System: "Say this in one sentence.", Prompt: in.Text})
	if err != nil {
		return memory.Saved{}, err
	}
	return memory.Save.Call(ctx, s.host, caller, memory.SaveInput{Text: reply.Text})
}
