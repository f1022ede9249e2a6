package learn

import (
	"context"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/gist"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// doubtedCharacters is how much of a message is read for changes. What follows is mostly pasted.
	doubtedCharacters = 1000
	// remarkBytes bounds a message that gives a secret. In a longer one it is most likely part of a log.
	remarkBytes = 200
)

// doubtFrom gives what a message adds to the doubt about its sender's memories, or nil if that is nothing.
func (l *Learner) doubtFrom(ctx context.Context, caller sdk.Caller, message string) func(*conversation.Doubt) {
	if !access.MayKeep(caller) || caller.Author() != sdk.Person || !words.HasSubstance(message) {
		return nil
	}
	message = lang.Clip(message, doubtedCharacters)
	changes := speech.TellsOfChange(message)
	changesSecret := changes && facts.NamesASecret(message) || len(message) <= remarkBytes && redact.HasSecret(message)
	statements := statementsIn(message)
	numbers := conversation.NumberLengths(message)
	if !changes && !changesSecret && statements == "" {
		return nil
	}
	hasMemories := true
	mentioned, err := access.Read(store.WithPatience(ctx, patience), l.Scrubber.Store, caller, func(view *access.View) ([]string, error) {
		hasMemories = view.Tx.HasAt(caller.Home())
		if changes || !hasMemories {
			return nil, nil
		}
		return l.Searcher.Mentioned(view, statements)
	})
	changes = changes || err != nil
	if !hasMemories || !changes && !changesSecret && len(mentioned)+len(numbers) == 0 {
		return nil
	}
	now := l.Scrubber.Store.Now()
	return func(doubt *conversation.Doubt) {
		// The id of a typed line is a hash of its text, which must not outlive it here.
		if changes || slices.ContainsFunc(mentioned, stored.IsGuessable) {
			doubt.NoteChange(now)
		}
		if changesSecret {
			doubt.NoteSecret(now)
		}
		doubt.NoteNumbers(numbers, now)
		doubt.NoteMentions(slices.DeleteFunc(mentioned, stored.IsGuessable), now)
	}
}

var hasValue = words.NewPattern(`\d`)

// statementsIn leaves out the clauses that only ask. One with a number in it may give a value as well.
func statementsIn(message string) string {
	var statements []string
	for _, clause := range words.Clauses(words.NewSpan(message)) {
		if hasValue.In(clause.Folded) || !speech.IsQuestion(clause.Folded) && !gist.SurelyAsks(clause.Folded) {
			statements = append(statements, clause.Typed)
		}
	}
	return strings.Join(statements, " ")
}

// doubtAtHome carries what the owner says in a group over to their own memories, which no model then reads it for.
func (l *Learner) doubtAtHome(ctx context.Context, caller sdk.Caller, message string) error {
	if !caller.Owner || !caller.InGroup() {
		return nil
	}
	caller.Audience = sdk.Direct
	doubt := l.doubtFrom(ctx, caller, message)
	if doubt == nil {
		return nil
	}
	caller.Via = sdk.ViaBackground // The group is not where their pending words were said.
	return l.Conversations.Update(ctx, caller, func(state *conversation.State) { doubt(&state.Doubt) })
}
