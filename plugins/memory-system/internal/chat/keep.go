package chat

import (
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/sdk"
)

// pointedAt gives the request that "记住这个" stands for. It is the zero value where code has nothing sure to keep.
func pointedAt(message sdk.Message, last *conversation.Exchange) phrase.Phrase {
	keep := phrase.Phrase{Intent: phrase.Remember}
	switch {
	case message.Quoted != "":
		keep.Text = message.Quoted
		keep.Source = api.FromQuoted
	case last == nil || last.WasRequest() && (last.Partial || last.Answer == ""):
		return phrase.Phrase{}
	case last.WasRequest() && words.HasSubstance(last.Answer):
		// An answer seldom says what it answers.
		keep.Text = last.Text + "\n→ " + last.Answer
		keep.Source = api.FromAnswer
	default:
		keep.Text = last.Text
		if _, others := speech.Apart(last.Text); others != "" {
			keep.Source = api.FromQuoted
		}
	}
	return keep
}
