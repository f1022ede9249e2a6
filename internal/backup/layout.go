// Package backup puts every store into one tar.gz file, and brings them back.
package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Names here are slash paths under OpenClaw's state folder, as they are in the archive.
const (
	agentsFolder = "ganglion/agents"
	notesFolder  = "ganglion/notes"
	sharedNotes  = "memory/experiments"
	keysFolder   = "ganglion/keys"
	configFile   = "ganglion/config.json"
	p0Key        = keysFolder + "/p0.age-key"

	maxDepth = 16
)

// Store is what went in or came back, of one plugin for one agent.
type Store struct {
	Agent string `json:"agent,omitempty"`
	Store string `json:"store"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// storeOf says which store a file belongs to. It is "" for anything else, which a backup never holds.
func storeOf(name string) (agent, store string) {
	parts := strings.Split(name, "/")
	switch {
	case !fs.ValidPath(name) || !filepath.IsLocal(filepath.FromSlash(name)) || strings.Contains(name, `\`) || isDisposable(parts):
		return "", ""
	case name == configFile:
		return "", "config"
	case path.Dir(name) == keysFolder:
		return "", "keys"
	case name == notesFolder+"/ledger.jsonl", name == notesFolder+"/remote",
		path.Dir(name) == sharedNotes && path.Ext(name) == ".jsonl":
		return "", "notes"
	case !strings.HasPrefix(name, agentsFolder+"/") || len(parts) < 4:
		return "", ""
	case len(parts) == 4:
		return parts[2], "messages"
	}
	return parts[2], parts[3]
}

var (
	disposableNames      = []string{".index", ".vectors", ".secrets", ".lease", ".started", sdk.RestoredFolder}
	disposableExtensions = []string{".lock", ".bak", ".orig", ".swp"}
)

// isDisposable finds what is made again or means something only while a process runs: caches, locks, and a loop's worktrees.
// An editor's backup goes with them, since it may hold what has been forgotten.
func isDisposable(parts []string) bool {
	if len(parts) > 5 && parts[3] == "loops" && parts[5] != "run.json" && parts[5] != "attempts" {
		return true
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains(disposableNames, part) || slices.Contains(disposableExtensions, path.Ext(part)) ||
			strings.HasSuffix(part, "~") || durable.IsLeftover(part)
	})
}

func count(stores []Store, name string, size int64) []Store {
	agent, store := storeOf(name)
	at := slices.IndexFunc(stores, func(s Store) bool { return s.Agent == agent && s.Store == store })
	if at < 0 {
		at = len(stores)
		stores = append(stores, Store{Agent: agent, Store: store})
	}
	stores[at].Files++
	stores[at].Bytes += size
	return stores
}

// Agents names those that have data.
func Agents(root string) (agents []string) {
	entries, _ := os.ReadDir(filepath.Join(root, agentsFolder)) // There is no folder before the first write.
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(root, agentsFolder, entry.Name())); err == nil && info.IsDir() {
			agents = append(agents, entry.Name())
		}
	}
	return agents
}

// walk gives the files of stores at or under a name. It follows links, since people keep their memories in a synced folder that way.
func walk(root, name string) (names []string, err error) {
	parts := strings.Split(name, "/")
	info, err := os.Stat(filepath.Join(root, name))
	switch _, store := storeOf(name); {
	case isDisposable(parts) || errors.Is(err, fs.ErrNotExist) && !durable.IsLink(filepath.Join(root, name)):
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, sdk.Fail(sdk.Storage,
			lang.T(
				"%s is a link that leads nowhere, so the backup would not be whole",
				"%s 是一个失效的链接，备份会因此不完整",
				filepath.Join(root, name)),
			lang.T("Bring its target back, or remove it.", "请恢复它指向的文件，或删除这个链接。"))
	case err != nil:
		return nil, err
	case len(parts) > maxDepth:
		return nil, sdk.Fail(sdk.Storage,
			lang.T("%s is more than %d folders deep", "%s 的目录层级超过了 %d 层", name, maxDepth),
			lang.T("Look for a link that leads back to its own folder.", "请检查是否有链接指回了自己所在的目录。"))
	case info.Mode().IsRegular() && store != "":
		return []string{name}, nil
	case !info.IsDir() || name == notesFolder+"/checkout":
		return nil, nil
	}
	entries, err := os.ReadDir(filepath.Join(root, name))
	for _, entry := range entries {
		below, belowErr := walk(root, name+"/"+entry.Name())
		names = append(names, below...)
		err = errors.Join(err, belowErr)
	}
	return names, err
}

// lockOf is the lock that a file's writers take, or "" for a file that is only ever replaced whole.
func lockOf(name string) string {
	switch agent, store := storeOf(name); {
	case store == "notes":
		return notesFolder + "/.lock"
	case store == "messages":
		return path.Join(agentsFolder, agent, ".outbox.lock")
	case agent != "":
		return path.Join(agentsFolder, agent, store, ".lock")
	}
	return ""
}

// lockAll keeps out the writers of all these files at once. It lets go and starts again when one store is busy, so that it holds up no other.
func lockAll(ctx context.Context, root string, names []string) (unlock func(), err error) {
	const (
		patience = 200 * time.Millisecond
		longest  = time.Minute
	)
	var locks []string
	for _, name := range names {
		if lock := lockOf(name); lock != "" && !slices.Contains(locks, lock) {
			locks = append(locks, lock)
		}
	}
	deadline := time.Now().Add(longest)
	for {
		unlock, err = lockEach(ctx, root, locks, patience)
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil || time.Now().After(deadline) {
			return unlock, err
		}
		time.Sleep(patience / 4)
	}
}

func lockEach(ctx context.Context, root string, locks []string, patience time.Duration) (unlock func(), err error) {
	var held []func()
	unlock = func() {
		for _, release := range held {
			release()
		}
	}
	for _, lock := range locks {
		waiting, cancel := context.WithTimeout(ctx, patience)
		release, err := durable.Lock(waiting, filepath.Join(root, lock))
		cancel()
		if err != nil {
			unlock()
			return nil, err
		}
		held = append(held, release)
	}
	return unlock, nil
}
