// Package forget works out what a request to forget names beyond doubt, and has package scrub erase that.
// Where there is doubt it erases nothing, and gives a numbered list to pick from.
package forget

import (
	"context"
	"path/filepath"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// maxListed is the most candidates, or unread files, that a result has.
const maxListed = 10

// Forgetter serves one agent.
type Forgetter struct {
	Store         *store.Store
	Conversations *conversation.Folder
	Scrubber      *scrub.Scrubber
	Searcher      *recall.Searcher
	Host          sdk.Host
}

// Request is ids, words, or numbers from the last list.
type Request struct {
	Text string
	// Tentative means that it may be a figure of speech, unless a memory matches it.
	Tentative bool
}

// Forget implements api.Forget.
func (f *Forgetter) Forget(ctx context.Context, caller sdk.Caller, in api.ForgetInput) (api.Forgotten, error) {
	return f.Do(ctx, caller, Request{Text: in.Query})
}

// Do carries out a request.
func (f *Forgetter) Do(ctx context.Context, caller sdk.Caller, request Request) (api.Forgotten, error) {
	result, left, err := scrub.Write(ctx, f.Scrubber, caller, func(view *access.View) (api.Forgotten, scrub.Aftermath, error) {
		return f.carryOut(ctx, view, request)
	})
	result.Include(left)
	if err == nil && len(result.Candidates) > 0 {
		f.awaitPick(ctx, caller)
	}
	return result, err
}

// Preview gives the memories that Do would erase, or else what it would answer.
func (f *Forgetter) Preview(ctx context.Context, caller sdk.Caller, request Request) (doomed []api.Memory, _ api.Forgotten, _ error) {
	result, err := access.Read(ctx, f.Store, caller, func(view *access.View) (api.Forgotten, error) {
		planned, err := f.plan(view, request)
		doomed = listed(view, planned.doomed)
		return planned.result(), err
	})
	return doomed, result, err
}

func (f *Forgetter) carryOut(ctx context.Context, view *access.View, request Request) (result api.Forgotten, after scrub.Aftermath, _ error) {
	planned, err := f.plan(view, request)
	if err != nil {
		return result, after, err
	}
	result = planned.result()
	var pointsErr error
	switch {
	case len(planned.doomed) > 0 || planned.named != "":
		var with []stored.Entry
		with, after, err = f.Scrubber.Erase(ctx, view, planned.doomed, planned.named)
		if err != nil {
			return result, after, err
		}
		result = withErased(view, result, planned.doomed, with)
	case words.IsTelling(words.Canonical(request.Text)):
		// Nothing is certain yet, and leaving a sentence out of a summary or of learning does little harm.
		pointsErr = f.Scrubber.DropWaiting(ctx, view.Caller, erasure.Of(request.Text))
	}
	listErr := f.updateList(ctx, view, planned)
	if len(result.Candidates) > 0 {
		return result, after, listErr // Or a number would pick from an older list.
	}
	// With no list to show, a failure to note that must not hide that the memory is gone.
	result.Unread = unreadFiles(view)
	return result, after, pointsErr
}

// withErased adds to a result what went. A P0 memory's text is not repeated.
func withErased(view *access.View, result api.Forgotten, doomed, with []stored.Entry) api.Forgotten {
	result.Swept = len(doomed) == 0
	result.Erased = view.ShowAll(doomed, access.Asked)
	for i, memory := range result.Erased {
		result.Forgotten = append(result.Forgotten, memory.ID)
		if memory.Privacy == api.P0 {
			result.Erased[i].Text = ""
			result.Erased[i].Tags = []string{}
		}
	}
	for _, entry := range with {
		if entry.Status == api.Superseded {
			result.Earlier = append(result.Earlier, entry.ID)
		}
	}
	return result
}

// unreadFiles keeps a forget from passing for whole where some records could not be looked through.
func unreadFiles(view *access.View) (paths []string) {
	if !view.Caller.OwnerInPrivate() {
		return nil
	}
	for _, flaw := range view.Tx.Inspect().Flaws() {
		if flaw.Torn == nil {
			paths = append(paths, filepath.Join(view.Tx.Dir(), flaw.File))
		}
	}
	sealed, _ := view.Tx.SealedAt(view.Caller.Home()) // The forget has just read them.
	for _, entry := range sealed {
		if entry.Locked {
			paths = append(paths, filepath.Join(view.Tx.Dir(), entry.Ref.File.Name))
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return paths[:min(len(paths), maxListed)]
}

// listed shows candidates. Telling them apart takes no password.
func listed(view *access.View, entries []stored.Entry) []api.Memory {
	memories := view.ShowAll(entries, access.Asked)
	for i, memory := range memories {
		if memory.Privacy == api.P0 {
			memories[i].Text = redact.Secrets(memory.Text)
		}
	}
	return memories
}
