// Package waiting holds the owner's turns until the model has read them. They are on disk, so any process may add or learn.
package waiting

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
)

const (
	// Folder is the queue's place in the store's folder.
	Folder = "learning"
	// maxBytes is some thousands of turns. Past it the older half is dropped.
	maxBytes = 2 << 20
	// likeShare of a forgotten text's subject in a turn makes that turn the same thing said in other words.
	likeShare = 0.6
)

// Turn is one message of the owner's, with no secret in it.
type Turn struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Text    string    `json:"text"`
	// Asked is the question of the model's that a short message answers.
	Asked string `json:"asked,omitempty"`
	// Kept is the answer or the quoted message that it may be asking to keep.
	Kept     string     `json:"kept,omitempty"`
	KeptFrom api.Source `json:"kept_from,omitempty"`
	// Saved is the id of the memory that code has made of it.
	Saved string `json:"saved,omitempty"`
	// SecondLook holds the ids of memories that it may change, and that the model was not shown the first time.
	SecondLook []string `json:"second_look,omitempty"`
	// MayChange means that code saw a sign in it of a change to some memory.
	MayChange bool `json:"may_change,omitempty"`
	// Failures counts the calls with it that came to nothing.
	Failures int `json:"failures,omitempty"`
}

// Words is all the text that it holds.
func (t Turn) Words() string { return t.Text + "\n" + t.Asked + "\n" + t.Kept }

// Queue is one agent's. Its lock may be taken inside the store's, and never the other way round.
type Queue struct{ log durable.Log[Turn] }

// Open touches no file.
func Open(storeDir string) *Queue {
	return &Queue{log: durable.Log[Turn]{Path: filepath.Join(storeDir, Folder, "turns.jsonl"), MaxBytes: maxBytes}}
}

// Dir is the queue's folder.
func (q *Queue) Dir() string { return filepath.Dir(q.log.Path) }

// Add has a turn on disk when it returns.
func (q *Queue) Add(ctx context.Context, turn Turn) error { return q.log.Append(ctx, turn) }

// Read gives the turns, oldest first.
func (q *Queue) Read() ([]Turn, error) { return q.log.Read() }

// LatestChanges gives the last few turns that may change a memory, newest first.
// A reply waits for this, and while the model is down thousands of turns wait.
func (q *Queue) LatestChanges() (turns []Turn, _ error) {
	const mostRead, mostGiven = 200, 16
	backward, err := q.log.Backward()
	read := 0
	for turn := range backward {
		if turn.MayChange || turn.Saved != "" {
			turns = append(turns, turn)
		}
		if read++; read == mostRead || len(turns) == mostGiven {
			break
		}
	}
	return turns, err
}

// Revise passes each turn through change, and keeps those for which it returns true. A torn line goes too.
func (q *Queue) Revise(ctx context.Context, change func(*Turn) (keep bool)) error {
	info, err := os.Stat(q.log.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return q.log.Rewrite(ctx, func(turns []Turn) (kept []Turn, _ error) {
		for _, turn := range turns {
			if change(&turn) {
				kept = append(kept, turn)
			}
		}
		return kept, nil
	})
}

// Erase drops the turns that the memories with some ids were made of, and those that hold the phrases or say the same.
// The model would learn a fact from any wording of it.
func (q *Queue) Erase(ctx context.Context, phrases erasure.Phrases, ids ...string) error {
	return q.Revise(ctx, func(turn *Turn) bool {
		said := words.Canonical(turn.Text)
		isPartOf := func(phrase string) bool { return words.Contains(phrase, said) }
		return !slices.Contains(ids, turn.Saved) && !slices.ContainsFunc(phrases, isPartOf) && !resembles(turn.Words(), phrases)
	})
}

// resembles reports whether a text holds one of the phrases, or most of what one is about.
func resembles(text string, phrases erasure.Phrases) bool {
	if phrases.In(text) {
		return true
	}
	has := words.SubjectOf(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		subject := words.SubjectOf(phrase)
		return len(subject) > 0 && float64(len(subject.Within(has))) >= likeShare*float64(len(subject))
	})
}
