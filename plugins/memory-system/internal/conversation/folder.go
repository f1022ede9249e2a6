package conversation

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

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// version 1 had bare hashes of the owner's words, under another key. They are dropped, and the next message brings new ones.
const version = 2

// Folder is one agent's conversations. Its lock may be taken inside the store's, and never the other way round.
type Folder struct {
	dir  string
	keys *digest.Keys
}

// Open touches no file.
func Open(storeDir string, keys *digest.Keys) *Folder {
	return &Folder{dir: filepath.Join(storeDir, "conversations"), keys: keys}
}

func (f *Folder) pathOf(caller sdk.Caller) string {
	key := sha256.Sum256([]byte(caller.Home() + "\n" + caller.Person()))
	return filepath.Join(f.dir, fmt.Sprintf("%x.json", key[:8]))
}

func (f *Folder) paths() (paths []string) {
	entries, _ := os.ReadDir(f.dir) // There is no folder before the first turn.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(f.dir, entry.Name()))
		}
	}
	return paths
}

// Read gives the caller's conversation. It starts afresh from a file that is missing or damaged.
func (f *Folder) Read(caller sdk.Caller) *State {
	state, _ := read(f.pathOf(caller))
	return state
}

func read(path string) (state *State, encoded []byte) {
	state = &State{}
	encoded, _ = durable.Read(path)
	if len(encoded) == 0 || json.Unmarshal(encoded, state) != nil {
		return &State{}, encoded
	}
	if state.Version < version {
		state.Notices = slices.DeleteFunc(state.Notices, func(n Notice) bool { return slices.ContainsFunc(n.IDs, stored.IsGuessable) })
	}
	return state, encoded
}

// Update changes the caller's conversation. It does nothing for a caller of whom nothing may be kept.
func (f *Folder) Update(ctx context.Context, caller sdk.Caller, change func(*State)) error {
	if !access.MayKeep(caller) {
		return nil
	}
	return f.update(ctx, []string{f.pathOf(caller)}, func(state *State) {
		// What waits here is stored as this caller's later, so a tool call or a job must not take the person's place.
		if caller.Author() == sdk.Person || state.Caller.Home() == "" {
			state.Caller = caller
			state.Caller.Run = ""
		}
		change(state)
	})
}

// UpdateAll changes everyone's.
func (f *Folder) UpdateAll(ctx context.Context, change func(*State)) error {
	return f.update(ctx, f.paths(), change)
}

// Upgrade writes every conversation in the present format.
func (f *Folder) Upgrade() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return f.UpdateAll(ctx, func(*State) {})
}

func (f *Folder) update(ctx context.Context, paths []string, change func(*State)) error {
	if len(paths) == 0 {
		return nil
	}
	return durable.WithLock(ctx, filepath.Join(f.dir, durable.LockName), func() (err error) {
		for _, path := range paths {
			err = errors.Join(err, updateFile(path, change))
		}
		return err
	})
}

// updateFile writes only what has changed, and leaves no file where nothing is pending.
func updateFile(path string, change func(*State)) error {
	state, before := read(path)
	change(state)
	if state.isEmpty() {
		return durable.Remove(path)
	}
	state.Version = version
	after, err := json.Marshal(state)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return durable.WriteCache(path, after)
}
