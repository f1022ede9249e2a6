// Command word-count is a small outside plugin. docs/writing-a-plugin.md walks through it.
package main

import (
	"context"
	"strings"

	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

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

var (
	countOp   = sdk.Op[text, count]{Name: "words.count", Summary: "Count the words in a text", Surfaces: sdk.Everywhere, Arg: "text", ReadOnly: true}
	shortenOp = sdk.Op[text, memory.Saved]{Name: "words.shorten", Summary: "Have the model shorten a text, and remember the result", Surfaces: sdk.Everywhere, Arg: "text"}
)

type service struct {
	config config
	host   sdk.Host
}

func (s *service) count(_ context.Context, _ sdk.Caller, in text) (count, error) {
	var result count
	for word := range strings.FieldsSeq(in.Text) {
		if len([]rune(word)) >= s.config.ShortestWord {
			result.Words++
		}
	}
	return result, nil
}

func (s *service) shorten(ctx context.Context, caller sdk.Caller, in text) (memory.Saved, error) {
	reply, err := sdk.Complete.Call(ctx, s.host, caller, sdk.Completion{System: "Say this in one sentence.", Prompt: in.Text})
	if err != nil {
		return memory.Saved{}, err
	}
	return memory.Save.Call(ctx, s.host, caller, memory.SaveInput{Text: reply.Text})
}

func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	rest, ok := strings.CutPrefix(message.Text, "count words:")
	if !ok {
		return sdk.Verdict{}, nil
	}
	result, err := s.count(ctx, caller, text{rest})
	return sdk.Verdict{Handled: true, Intent: "count_words", Reply: result.Render(caller.Lang)}, err
}

func main() {
	sdk.Serve(sdk.Define(sdk.Definition[config, *service]{
		ID:     "word-count",
		Groups: map[string]string{"words": "Count and shorten text"},
		Calls:  []string{sdk.Complete.Name, memory.Save.Name},
		Start:  func(_ sdk.Env, c config, host sdk.Host) (*service, error) { return &service{c, host}, nil },
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(countOp, (*service).count),
			sdk.Handle(shortenOp, (*service).shorten),
			sdk.Handle(sdk.OnMessage, (*service).onMessage),
		},
	}))
}
