package notes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	pushTries  = 12
	ledgerFile = "ledger.jsonl"
)

// sync never asks git to merge: it takes the remote's files, adds what they lack, and starts again if it loses the race to push.
func (s *service) sync(ctx context.Context, caller sdk.Caller, in api.SyncInput) (result api.Synced, err error) {
	unlock, err := durable.Lock(ctx, filepath.Join(s.book.Dir(), ".sync.lock"))
	if err != nil {
		return result, err
	}
	defer unlock()
	lastUsed := filepath.Join(s.book.Dir(), "remote")
	last := s.lastRemote()
	c := checkout{ctx, filepath.Join(s.book.Dir(), "checkout"), cmp.Or(in.Remote, s.config.SyncRemote, last)}
	if strings.ContainsFunc(last, unicode.IsControl) && c.remote == last {
		return result, sdk.Fail(sdk.Storage, lang.T("%s is damaged", "%s 已损坏", lastUsed), lang.T("Name the remote again.", "请重新指定远端。"))
	}
	if c.remote == "" {
		return result, sdk.Fail(sdk.InvalidInput, lang.T("no remote is given", "没有指定远端"), lang.T("Name one, or set sync_remote in the config.", "请指定一个，或在配置中设置 sync_remote。"))
	}
	if _, err := os.Stat(c.remote); err == nil {
		c.remote, _ = filepath.Abs(c.remote) // Our folder is the CLI's.
	}
	// Its history would hold what has since been forgotten.
	defer func() { _ = os.RemoveAll(c.dir) }()
	result.Remote = redact.Secrets(c.remote)
	for try := 1; ; try++ {
		if err := s.exchange(c, caller, in.Memories, &result); err != nil {
			return result, err
		}
		if err = c.push(); err == nil || try == pushTries || ctx.Err() != nil || !lostRace(err) {
			break
		}
		time.Sleep(time.Duration(try) * (30*time.Millisecond + rand.N(70*time.Millisecond)))
		c.clearStaleLock()
	}
	if err != nil {
		return result, err
	}
	if result.Remote != c.remote {
		// One with a password is not kept, and an older one must not take its place.
		return result, durable.Remove(lastUsed)
	}
	return result, durable.Write(lastUsed, []byte(c.remote))
}

func lostRace(err error) bool {
	return strings.Contains(err.Error(), "rejected]")
}

func (s *service) exchange(c checkout, caller sdk.Caller, withMemories bool, result *api.Synced) error {
	if err := c.fetch(); err != nil {
		return err
	}
	result.Sent = 0
	if err := s.book.Write(c.ctx, func() error { return s.exchangeNotes(c, caller.Agent, result) }); err != nil || !withMemories {
		return err
	}
	in := memory.Shared{Remote: result.Remote}
	var err, goneErr error
	in.Memories, err = durable.ReadLines[memory.Memory](c.path("memories.jsonl"))
	in.Gone, goneErr = durable.ReadLines[memory.Gone](c.path("memories-gone.jsonl"))
	if err = errors.Join(err, goneErr); err != nil {
		return err
	}
	out, err := memory.Exchange.Call(c.ctx, s.host, caller, in)
	if err != nil {
		return err
	}
	result.Memories += out.Received
	return errors.Join(durable.WriteLines(c.path("memories.jsonl"), out.Memories), durable.WriteLines(c.path("memories-gone.jsonl"), out.Gone))
}

func (s *service) exchangeNotes(c checkout, agent string, result *api.Synced) error {
	theirs, err := durable.ReadLines[book.Entry](c.path(ledgerFile))
	ours, ownErr := s.book.Entries()
	if err = errors.Join(err, ownErr); err != nil {
		return err
	}
	if err := s.book.Merge(lacking(ours, theirs)); err != nil {
		return err
	}
	if err := s.book.EraseDeleted(); err != nil {
		return err
	}
	there := map[string]bool{}
	for _, file := range []string{book.Experiments, book.Lessons} {
		if err := s.receive(c, file, there, result); err != nil {
			return err
		}
	}
	sending := map[string][]api.Record{}
	var sharing []string
	if _, err := s.book.Each(agent, func(note api.Note) {
		if note.Withheld {
			return
		}
		if note.Agent != "" && !note.Shared {
			sharing = append(sharing, note.ID)
		}
		if file := book.FileOf(note.Record); !there[note.ID] {
			there[note.ID], sending[file] = true, append(sending[file], book.Redacted(note.Record))
			result.Sent++
		}
	}); err != nil {
		return err
	}
	err = s.book.Mark(book.Shared, 0, sharing...)
	for file, records := range sending {
		err = errors.Join(err, durable.AppendLines(c.path(file), records...))
	}
	ours, ownErr = s.book.Entries()
	ours = slices.DeleteFunc(ours, func(entry book.Entry) bool { return !there[entry.Note] && entry.Kind != book.Deleted })
	return errors.Join(err, ownErr, durable.AppendLines(c.path(ledgerFile), lacking(theirs, ours)...))
}

// lacking gives the entries of more that have is without.
func lacking(have, more []book.Entry) (missing []book.Entry) {
	known := make(map[string]bool, len(have))
	for _, entry := range have {
		known[entry.ID] = true
	}
	for _, entry := range more {
		if !known[entry.ID] {
			known[entry.ID], missing = true, append(missing, entry)
		}
	}
	return missing
}

// receive takes one of the remote's files in, and takes deleted notes out of it. A line that is no note stays there.
func (s *service) receive(c checkout, file string, there map[string]bool, result *api.Synced) error {
	content, err := c.read(file)
	if err != nil || len(content) == 0 {
		return err
	}
	var kept []byte
	var received []api.Record
	var tombstones []book.Entry
	for line := range bytes.Lines(content) {
		record, ok := book.Decode(line, file)
		if ok && s.book.IsDeleted(record.ID) {
			// Ours may be under an alias that other machines cannot read. This one tells nothing that the remote's history does not.
			tombstones = append(tombstones, book.Tombstone(record.ID))
			continue
		}
		if kept = append(kept, line...); !ok || there[record.ID] {
			continue
		}
		there[record.ID] = true
		if has, err := s.book.Has(record.ID); err != nil {
			return err
		} else if !has {
			received = append(received, book.Redacted(record))
		}
	}
	result.Received += len(received)
	return errors.Join(s.book.Append(file, received...), durable.Write(c.path(file), kept), durable.AppendLines(c.path(ledgerFile), tombstones...))
}
