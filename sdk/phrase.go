package sdk

import (
	"encoding/json"
	"fmt"
	"regexp"
	"time"
)

// A Phrase is something that a person says in chat to get a plugin's work. The host matches it, so a message that is
// none of a plugin's phrases costs that plugin nothing.
type Phrase struct {
	// Intent names the phrase, in verdicts and in the debug log.
	Intent string `json:"intent"`
	// Pattern is a regular expression for the message once it is trimmed and folded: lower case, simplified characters
	// and half-width punctuation. Its first group, as it was typed, is the phrase's object.
	Pattern string `json:"pattern"`
	// Op, if set, is the plugin's own operation that answers. The object fills its Arg, and its rendered result is the reply.
	// From someone whom that operation would refuse, the message goes to the model.
	// With no Op, the plugin's OnMessage hook decides, and finds the match in Message.Intent and Message.Object.
	Op string `json:"op,omitempty"`
	// Input is a JSON object with any other fields for Op, such as {"weekly": true}.
	Input string `json:"input,omitempty"`
}

// The ends of a pattern, which allow for the marks that people close with. Folding leaves "。" as it is.
const (
	// OrderEnd has no question mark, since "stop the task?" is no order.
	OrderEnd = `[\s.!。~]*$`
	// QuestionEnd is for a phrase that only shows something.
	QuestionEnd = `[\s.!?。~]*$`
)

// Await has the host pass the caller's messages to this plugin's OnMessage hook, whatever they say, as after a question.
// It holds in every process, until a time or until it is called again. List it in Definition.Calls.
var Await = Op[Awaited, None]{Name: "event.await", Summary: "Wait for a person's answer"}

// Awaited is the input of Await. The zero value ends the wait.
type Awaited struct {
	Until time.Time `json:"until,omitzero"`
}

// check takes the operation that would answer the phrase, or nil if the plugin has none.
func (p Phrase) check(answering *Operation) error {
	pattern, err := regexp.Compile(p.Pattern)
	var fields map[string]json.RawMessage
	switch {
	case p.Intent == "" || p.Pattern == "":
		return fmt.Errorf("the phrase %q needs an intent and a pattern", p.Intent+p.Pattern)
	case err != nil:
		return fmt.Errorf("the phrase %s: %w", p.Intent, err)
	case answering == nil:
		return fmt.Errorf("the phrase %s needs an Op that is the plugin's own, or else an OnMessage hook", p.Intent)
	case p.Op != "" && pattern.NumSubexp() > 0 && answering.Arg == "":
		return fmt.Errorf("the phrase %s has a group, and %s has no Arg for it; write (?:…) for a group that only groups", p.Intent, p.Op)
	case p.Input != "" && json.Unmarshal([]byte(p.Input), &fields) != nil:
		return fmt.Errorf("the Input of the phrase %s is not a JSON object", p.Intent)
	}
	return nil
}
