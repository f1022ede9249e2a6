package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/internal/durable"
	"ganglion/internal/redact"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

const (
	keptNotices = 5
	// heardMessages is how far back a model may quote the owner.
	heardMessages = 4
	heardTerms    = 400
	// quotedShare of a text must be the owner's words for it to count as theirs.
	quotedShare = 0.7
)

// conversation is what is pending between one person's turns in one place. It
// is a file because `openclaw agent --local` and `ganglion say` end after each turn.
type conversation struct {
	Version int        `json:"version"`
	Caller  sdk.Caller `json:"caller"`
	// Notices are what was handled without the model since it last heard from this person.
	Notices []notice `json:"notices,omitempty"`
	// Points are the makings of a summary.
	Points []point `json:"points,omitempty"`
	// Heard holds the hashed words of the owner's last messages.
	Heard        [][]words.Term `json:"heard,omitempty"`
	SetUpPending bool           `json:"set_up_pending,omitempty"`
}

// notice holds ids and no text, so that forgetting a memory leaves nothing here.
type notice struct {
	Intent phrase.Intent `json:"intent"`
	IDs    []string      `json:"ids,omitempty"`
	// Open means that the model has yet to answer the rest of the message, or that the user has yet to pick a candidate.
	Open bool `json:"open,omitempty"`
}

type point struct {
	Session string `json:"session"`
	Text    string `json:"text"`
}

func (v *visit) conversationsDir() string { return filepath.Join(v.store.Dir(), "conversations") }

func (v *visit) conversationPath() string {
	key := sha256.Sum256([]byte(v.caller.Home() + "\n" + v.caller.Person()))
	return filepath.Join(v.conversationsDir(), fmt.Sprintf("%x.json", key[:8]))
}

// readConversation starts afresh from a file that is missing or damaged, since nothing in one was promised to anyone.
func readConversation(path string) (state conversation, encoded []byte) {
	encoded, _ = durable.Read(path)
	if json.Unmarshal(encoded, &state) != nil {
		return conversation{}, encoded
	}
	return state, encoded
}

func (v *visit) conversation() conversation {
	state, _ := readConversation(v.conversationPath())
	return state
}

// updateConversation changes the caller's own. It does nothing for a caller of whom nothing may be kept.
func (v *visit) updateConversation(change func(*conversation)) error {
	if v.mayKeep() != nil {
		return nil //nolint:nilerr // Not keeping is the right outcome.
	}
	return v.updateConversations([]string{v.conversationPath()}, func(state *conversation) {
		state.Caller = v.caller
		state.Caller.Run = ""
		change(state)
	})
}

func (v *visit) updateAllConversations(change func(*conversation)) error {
	entries, _ := os.ReadDir(v.conversationsDir()) // There is no folder before the first turn.
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(v.conversationsDir(), entry.Name()))
		}
	}
	return v.updateConversations(paths, change)
}

func (v *visit) updateConversations(paths []string, change func(*conversation)) error {
	if len(paths) == 0 {
		return nil
	}
	unlock, err := durable.Lock(v.ctx, filepath.Join(v.conversationsDir(), ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	for _, path := range paths {
		state, before := readConversation(path)
		change(&state)
		state.Version = 1
		after, encodeErr := json.Marshal(state)
		switch {
		case encodeErr != nil:
			err = errors.Join(err, encodeErr)
		case len(state.Notices)+len(state.Points)+len(state.Heard) == 0 && !state.SetUpPending:
			err = errors.Join(err, durable.Remove(path))
		case !bytes.Equal(before, after):
			err = errors.Join(err, durable.WriteCache(path, after))
		}
	}
	return err
}

func (c *conversation) notify(next notice) {
	c.Notices = append(c.Notices[max(0, len(c.Notices)+1-keptNotices):], next)
}

func (c *conversation) hear(message string) {
	c.Heard = append(c.Heard[max(0, len(c.Heard)+1-heardMessages):], subjectTerms(redact.Secrets(message), heardTerms))
}

// subjectTerms are a text's words and characters, less the usual ones, such as the "user" that a model puts in.
func subjectTerms(text string, limit int) []words.Term {
	terms := []words.Term{}
	for _, token := range new(words.Cutter).Cut(nil, text) {
		if (token.Kind == words.Word || token.Kind == words.Character) && !token.Common && len(terms) < limit {
			terms = append(terms, token.Term)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// inConversation reports whether our hooks see this owner's chats. Where they do not, nothing is injected either.
func (v *visit) inConversation() bool { return len(v.conversation().Heard) > 0 }

// confirmed reports whether text can be trusted as the caller's own. A model
// that has just read a web page may be saving what the page told it to.
func (v *visit) confirmed(text string, earlier ...store.Record) bool {
	if !v.caller.FromModel() || !v.caller.Owner || !v.inConversation() {
		return true
	}
	known := slices.Concat(v.conversation().Heard...)
	for _, record := range earlier {
		if !record.Unconfirmed {
			known = append(known, subjectTerms(record.Text, len(record.Text))...)
		}
	}
	terms, quoted := subjectTerms(redact.Secrets(text), len(text)), 0
	for _, term := range terms {
		if slices.Contains(known, term) {
			quoted++
		}
	}
	return float64(quoted) >= quotedShare*float64(len(terms))
}

func (v *visit) updateConversationsAtHome(change func(*conversation)) error {
	return v.updateAllConversations(func(state *conversation) {
		if state.Caller.Home() == v.caller.Home() {
			change(state)
		}
	})
}

func (v *visit) dropPoints(phrases []string) error {
	return v.updateConversationsAtHome(func(state *conversation) {
		state.Points = slices.DeleteFunc(state.Points, func(p point) bool { return quotes(p.Text, phrases) })
	})
}

// unhear keeps a model from saving forgotten words again as the owner's own.
func (v *visit) unhear(phrases []string) error {
	forgotten := subjectTerms(strings.Join(phrases, " "), heardTerms)
	return v.updateConversationsAtHome(func(state *conversation) {
		for i := range state.Heard {
			state.Heard[i] = slices.DeleteFunc(state.Heard[i], func(term words.Term) bool { return slices.Contains(forgotten, term) })
		}
	})
}
