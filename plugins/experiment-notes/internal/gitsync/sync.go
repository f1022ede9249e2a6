// Package gitsync shares notes, and memories if asked, through a branch of a git remote.
// It never asks git to merge: it takes the remote's files, adds what they lack, and starts again if it loses the race to push.
package gitsync

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	pushTries    = 12
	memoriesFile = "memories.jsonl"
	goneFile     = "memories-gone.jsonl"
)

// Syncer syncs one store.
type Syncer struct {
	Notes *store.Store
	Host  sdk.Host
	// ConfiguredRemote is used when a sync names none. It may be "".
	ConfiguredRemote string
}

func (s Syncer) lastRemoteFile() string { return filepath.Join(s.Notes.OwnDir(), "remote") }

// LastRemote is where the notes were last synced to, or "".
func (s Syncer) LastRemote() string {
	remote, _ := durable.Read(s.lastRemoteFile()) // One that cannot be read has to be named again.
	return strings.TrimSpace(string(remote))
}

// Sync implements api.Sync.
func (s Syncer) Sync(ctx context.Context, caller sdk.Caller, in api.SyncInput) (result api.Synced, err error) {
	err = durable.WithLock(ctx, filepath.Join(s.Notes.OwnDir(), ".sync.lock"), func() error {
		remote, err := s.chooseRemote(in.Remote)
		if err != nil {
			return err
		}
		result.Remote = redact.Secrets(remote)
		c := checkout{dir: filepath.Join(s.Notes.OwnDir(), "checkout"), remote: remote}
		// Its history would hold what has since been forgotten.
		defer func() { _ = os.RemoveAll(c.dir) }()
		err = pushWithRetries(ctx, c, func() error { return s.exchange(ctx, caller, c, in, &result) })
		if err != nil {
			return err
		}
		if result.Remote != remote {
			// One with a password is not kept, and an older one must not take its place.
			return durable.Remove(s.lastRemoteFile())
		}
		return durable.Write(s.lastRemoteFile(), []byte(remote))
	})
	return result, err
}

func (s Syncer) chooseRemote(named string) (string, error) {
	last := s.LastRemote()
	remote := cmp.Or(named, s.ConfiguredRemote, last)
	if remote == last && strings.ContainsFunc(last, unicode.IsControl) {
		return "", sdk.Fail(sdk.Storage,
			lang.T("%s is damaged", "%s 已损坏", s.lastRemoteFile()),
			lang.T("Name the remote again.", "请重新指定远端。"))
	}
	if remote == "" {
		return "", sdk.Fail(sdk.InvalidInput,
			lang.T("no remote is given", "没有指定远端"),
			lang.T("Name one, or set sync_remote in the config.", "请指定一个，或在配置中设置 sync_remote。"))
	}
	if _, err := os.Stat(remote); err == nil {
		return filepath.Abs(remote) // Our folder is the CLI's.
	}
	return remote, nil
}

// pushWithRetries fetches, lets change alter the checkout, and pushes, until no other writer gets there first.
func pushWithRetries(ctx context.Context, c checkout, change func() error) error {
	for try := 1; ; try++ {
		if err := c.fetch(ctx); err != nil {
			return err
		}
		if err := change(); err != nil {
			return err
		}
		err := c.push(ctx)
		if err == nil || try == pushTries || ctx.Err() != nil || !strings.Contains(err.Error(), "rejected]") {
			return err
		}
		slog.Debug("a push was rejected, and the sync starts again", "try", try)
		time.Sleep(time.Duration(try) * (30*time.Millisecond + rand.N(70*time.Millisecond)))
		c.clearStaleLock()
	}
}

// exchange is one try. What it received stays if the push fails, and what it sent does not.
func (s Syncer) exchange(ctx context.Context, caller sdk.Caller, c checkout, in api.SyncInput, result *api.Synced) error {
	err := s.Notes.Write(ctx, func(tx *store.Tx) error {
		m := merger{tx: tx, checkout: c, onRemote: map[string]bool{}}
		err := m.merge(ctx, caller.Agent)
		result.Received += m.received
		result.Sent = m.sent
		return err
	})
	if err != nil || !in.Memories {
		return err
	}
	received, err := s.exchangeMemories(ctx, caller, c)
	result.Memories += received
	return err
}

func (s Syncer) exchangeMemories(ctx context.Context, caller sdk.Caller, c checkout) (received int, err error) {
	memories, err := durable.ReadLines[memory.Memory](c.path(memoriesFile))
	if err != nil {
		return 0, err
	}
	gone, err := durable.ReadLines[memory.Gone](c.path(goneFile))
	if err != nil {
		return 0, err
	}
	out, err := memory.Exchange.Call(ctx, s.Host, caller, memory.Shared{Remote: redact.Secrets(c.remote), Memories: memories, Gone: gone})
	if err != nil {
		return 0, err
	}
	return out.Received, errors.Join(durable.WriteLines(c.path(memoriesFile), out.Memories), durable.WriteLines(c.path(goneFile), out.Gone))
}
