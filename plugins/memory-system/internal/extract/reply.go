package extract

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ganglion/kit/text/jsontext"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// mostFacts is several to each turn of a full batch.
	mostFacts = 200
	// mostTries bounds the search for the object in a reply that has many braces.
	mostTries = 200
)

// reply is what the model answers. Its fields are public, since anyone's command can stand in for the model.
type reply struct {
	Facts []fact        `json:"facts"`
	Cues  cuesByID      `json:"cues"`
	Wrong jsontext.List `json:"wrong"`
}

type fact struct {
	Text     string        `json:"text"`
	Quote    string        `json:"quote"`
	Cues     jsontext.List `json:"cues"`
	Core     flag          `json:"core"`
	Rule     flag          `json:"rule"`
	Replaces jsontext.List `json:"replaces"`
	Date     string        `json:"date"`
}

// cuesByID is empty where a model has written a list in its place.
type cuesByID map[string]jsontext.List

func (c *cuesByID) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, (*map[string]jsontext.List)(c))
}

// flag is a boolean that a model may have put in quotes.
type flag bool

func (f *flag) UnmarshalJSON(data []byte) error {
	*f = flag(strings.EqualFold(strings.Trim(string(data), `"`), "true"))
	return nil
}

func nonsense(why lang.Text) error {
	return sdk.Fail(sdk.Failed, why, lang.T("The turns still wait. Try again, or use another model.", "这些对话仍在等待。请重试，或换一个模型。"))
}

// parseReply finds the answer among a model's reasoning, code fences and remarks. Of several it takes the fullest.
// One with no list of facts counts only if it has cues for a memory that isKnown, since it may be a piece of a broken one.
func parseReply(text string, isKnown func(id string) bool) (reply, error) {
	if _, answer, hasThought := strings.Cut(text, "</think>"); hasThought {
		text = answer
	}
	var found *reply
	for range mostTries {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			break
		}
		var one reply
		decoder := json.NewDecoder(strings.NewReader(text[at:]))
		if decoder.Decode(&one) != nil || one.Facts == nil && !slices.ContainsFunc(slices.Collect(maps.Keys(one.Cues)), isKnown) {
			text = text[at+1:]
			continue
		}
		if found == nil || one.size() >= found.size() {
			found = &one
		}
		text = text[at+int(decoder.InputOffset()):]
	}
	if found == nil || len(found.Facts) > mostFacts {
		return reply{}, nonsense(lang.T("the model did not answer with the JSON that was asked for", "模型没有按要求的 JSON 格式回答"))
	}
	return *found, nil
}

func (r reply) size() int { return len(r.Facts) + len(r.Cues) + len(r.Wrong) }
