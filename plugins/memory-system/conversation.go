package memory

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

const keptNotices = 5

// conversation is what is pending between one person's turns in one place. It
// is a file because `openclaw agent --local` and `ganglion say` end after each turn.
type conversation struct {
	Version int        `json:"version"`
	Caller  sdk.Caller `json:"caller"`
	// Notices are what was handled without the model since it last heard from this person.
	Notices []notice `json:"notices,omitempty"`
	// Points are sentences that wait to be stored.
	Points []point `json:"points,omitempty"`
	// Heard holds the digests of the words of the owner's last messages.
	Heard        [][]string `json:"digests,omitempty"`
	List         *shownList `json:"list,omitempty"`
	SetUpPending bool       `json:"set_up_pending,omitempty"`
}

// conversationVersion 1 had bare hashes of the owner's words, under another key. They are dropped, and the next message brings new ones.
const conversationVersion = 2

// notice holds ids and no text, so that forgetting a memory leaves nothing here.
type notice struct {
	Intent phrase.Intent `json:"intent"`
	IDs    []string      `json:"ids,omitempty"`
	// Open means that the model has yet to answer the rest of the message, or that the user has yet to pick a candidate.
	Open   bool `json:"open,omitempty"`
	Failed bool `json:"failed,omitempty"`
}

// point waits for its session's summary, or with a Kind to become a memory of its own.
type point struct {
	Session string     `json:"session"`
	Text    string     `json:"text"`
	Kind    facts.Kind `json:"kind,omitempty"`
	// Due means that it should be in the store by now. It stays here until it is.
	Due bool `json:"due,omitempty"`
}

func (c *conversation) isEmpty() bool {
	return len(c.Notices)+len(c.Points)+len(c.Heard) == 0 && c.List == nil && !c.SetUpPending
}

func (c *conversation) notify(next notice) {
	// A later forget answers a list, or takes its place.
	c.Notices = slices.DeleteFunc(c.Notices, func(n notice) bool { return n.Intent == phrase.Forget && next.Intent == phrase.Forget && n.Open })
	c.Notices = append(c.Notices[max(0, len(c.Notices)+1-keptNotices):], next)
}

// renameIDs passes each id that the conversation holds to rename.
func (c *conversation) renameIDs(rename func(string) string) {
	lists := make([][]string, 0, len(c.Notices)+1)
	for _, n := range c.Notices {
		lists = append(lists, n.IDs)
	}
	if c.List != nil {
		lists = append(lists, c.List.IDs)
	}
	for _, ids := range lists {
		for i, id := range ids {
			ids[i] = rename(id)
		}
	}
}

// conversations is the folder of one agent's.
type conversations string

func conversationsIn(storeDir string) conversations {
	return conversations(filepath.Join(storeDir, "conversations"))
}

func (c conversations) pathOf(caller sdk.Caller) string {
	key := sha256.Sum256([]byte(caller.Home() + "\n" + caller.Person()))
	return filepath.Join(string(c), fmt.Sprintf("%x.json", key[:8]))
}

func (c conversations) paths() (paths []string) {
	entries, _ := os.ReadDir(string(c)) // There is no folder before the first turn.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(string(c), entry.Name()))
		}
	}
	return paths
}

// readConversation starts afresh from a file that is missing or damaged, since nothing in one was promised to anyone.
func readConversation(path string) (state conversation, encoded []byte) {
	encoded, _ = durable.Read(path)
	if json.Unmarshal(encoded, &state) != nil {
		return conversation{}, encoded
	}
	if state.Version < conversationVersion {
		state.Notices = slices.DeleteFunc(state.Notices, func(n notice) bool { return slices.ContainsFunc(n.IDs, store.IsGuessable) })
	}
	return state, encoded
}

func (c conversations) update(ctx context.Context, paths []string, change func(*conversation)) error {
	if len(paths) == 0 {
		return nil
	}
	unlock, err := durable.Lock(ctx, filepath.Join(string(c), ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	for _, path := range paths {
		state, before := readConversation(path)
		change(&state)
		state.Version = conversationVersion
		after, encodeErr := json.Marshal(state)
		switch {
		case encodeErr != nil:
			err = errors.Join(err, encodeErr)
		case state.isEmpty():
			err = errors.Join(err, durable.Remove(path))
		case !bytes.Equal(before, after):
			err = errors.Join(err, durable.WriteCache(path, after))
		}
	}
	return err
}

func (c conversations) upgrade() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return c.update(ctx, c.paths(), func(*conversation) {})
}

func (v *visit) conversations() conversations { return conversationsIn(v.store.Dir()) }

func (v *visit) conversation() conversation {
	state, _ := readConversation(v.conversations().pathOf(v.caller))
	return state
}

// updateConversation changes the caller's own. It does nothing for a caller of whom nothing may be kept.
func (v *visit) updateConversation(change func(*conversation)) error {
	if v.mayKeep() != nil {
		return nil //nolint:nilerr // Not keeping is the right outcome.
	}
	return v.conversations().update(v.ctx, []string{v.conversations().pathOf(v.caller)}, func(state *conversation) {
		state.Caller = v.caller
		state.Caller.Run = ""
		change(state)
	})
}

func (v *visit) updateAllConversations(change func(*conversation)) error {
	return v.conversations().update(v.ctx, v.conversations().paths(), change)
}
